"""One JSON object a line, with every quote exactly as it stands in its post."""

import json
from collections.abc import Sequence

from disability_affect.export.fields import excerpt_record
from disability_affect.records import Excerpt


def render(excerpts: Sequence[Excerpt]) -> bytes:
    return "".join(json.dumps(excerpt_record(excerpt)) + "\n" for excerpt in excerpts).encode()
