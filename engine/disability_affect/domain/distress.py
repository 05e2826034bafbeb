"""Looking after the reader: the content note, and which posts can be folded away. No statistic uses this."""

import re
from dataclasses import dataclass, field

from disability_affect.domain.paper_measures import NOT_A_DIAGNOSIS
from disability_affect.domain.records import Post
from disability_affect.domain.text import folded

CONTENT_NOTE = (
    "These posts are by real people, many of them in distress. Some describe suicide, self-harm, abuse "
    f"or discrimination. {NOT_A_DIAGNOSIS}"
)
FOLDING = (
    "Posts that mention suicide or self-harm can be folded until you open them. They are found by a list of "
    "English words, so some will be missed. Folding changes no statistic."
)
FOLDED = "Folded: this post may mention suicide or self-harm."

_MENTION = (  # compiled on first use, as most readers fold nothing
    r"suicid|sucid|\bunaliv|\bkms\b|overdos|euthanas|\bsewer ?slide"
    r"|\bself[\s-]?(?:harm|injur|mutilat)"
    r"|\b(?:kill|hurt|harm|cut|cutt|hang|hung|shoot|shot|burn|off|drown|poison|stab|stabb)(?:s|ed|ing)?\s+"
    r"(?:my|him|her|your|them|our)\s?sel(?:f|ves)"
    r"|\b(?:end(?:s|ed|ing)?|tak(?:e|es|en|ing)|took)\s+(?:my|his|her|their|your)\s+(?:own\s+)?(?:life|lives)\b"
    r"|\bend(?:ed|ing)?\s+it\s+all\b|\b(?:want(?:s|ed|ing)?\s+to|wanna)\s+(?:just\s+)?(?:die|be\s+dead|end\s+it)\b"
    r"|\bwish(?:ed|ing)?\s+(?:that\s+)?i\s+(?:was|were|could\s+just|could|would)\s+(?:dead|die|never\s+born)\b"
    r"|\b(?:better\s+off|rather\s+be)\s+dead\b|\b(?:slit|cut|cutting)\s+my\s+(?:wrists?|arms?|thighs?)\b"
    r"|\b(?:don'?t|do\s+not)\s+(?:want\s+to|wanna)\s+(?:be\s+alive|exist|live\s+any\s?more)\b"
)


@dataclass
class Folds:
    """Which posts are hidden until the reader opens them."""

    enabled: bool
    opened: set[int] = field(default_factory=set)  # post keys

    def hides(self, post: Post) -> bool:
        return self.enabled and post.key not in self.opened and mentions_self_harm(post.with_title)


def mentions_self_harm(text: str) -> bool:
    return bool(re.search(_MENTION, folded(text)))
