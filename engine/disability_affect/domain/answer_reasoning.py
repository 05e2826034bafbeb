"""The wrappers that open models put around their reasoning, and around the answer that follows it."""

import re

_TAGS = "think thinking thought thoughts reasoning reflection analysis scratchpad seed:think".split()
_REASONING = {
    **{f"<{tag}>": f"</{tag}>" for tag in _TAGS},
    "[THINK]": "[/THINK]",  # Magistral
    "◁think▷": "◁/think▷",  # Kimi
    "<|begin_of_thought|>": "<|end_of_thought|>",  # OpenThinker, Sky-T1
    "<|START_THINKING|>": "<|END_THINKING|>",  # Command R
    "<|channel>thought": "<channel|>",  # Gemma
    "<unused94>": "<unused95>",  # MedGemma
}
_ANSWER = {
    **{f"<{tag}>": f"</{tag}>" for tag in ("answer", "response", "output", "solution", "final_answer")},
    "<|begin_of_solution|>": "<|end_of_solution|>",
    "<|START_RESPONSE|>": "<|END_RESPONSE|>",
    "<|START_TEXT|>": "<|END_TEXT|>",
}
_REASONING_STARTS = re.compile("|".join(map(re.escape, _REASONING)), re.IGNORECASE)
# A chat template may open the reasoning itself, so a closing tag counts alone.
_REASONING_ENDS = re.compile("|".join(map(re.escape, _REASONING.values())), re.IGNORECASE)

# Granite uses plain words, which count only at the very start.
_GRANITE_STARTS = ("Here is my thought process:", "Here's my thought process:")
_GRANITE_ENDS = re.compile(r"Here(?: is|'s) my response:")

# gpt-oss writes in channels. A server that drops special tokens leaves "analysisWe need…assistantfinalHi".
_HARMONY_STARTS = re.compile(
    r"(?:<\|start\|>)?(?:assistant)?<\|channel\|>|(?:assistant)?analysis(?=[A-Z])|assistantfinal"
)
_HARMONY_FINAL = re.compile(r"<\|channel\|> ?final[^<]{0,40}<\|message\|>|assistantfinal")
_HARMONY_ENDS = re.compile(r"<\|(?:return|end)\|>")


def without_reasoning(text: str) -> str:
    """The answer after any reasoning, or "" if it never got that far. Other text comes back as it is."""
    answer = text.lstrip()
    wrapped = False
    if channels := _HARMONY_FINAL.split(answer)[1:]:
        if _HARMONY_STARTS.match(answer) or "<|channel|>" in answer or answer.startswith("analysis"):
            answer = _HARMONY_ENDS.split(channels[-1], maxsplit=1)[0].strip()
            wrapped = True
    elif _HARMONY_STARTS.match(answer):
        return ""
    if answer.startswith(_GRANITE_STARTS):
        _, *rest = _GRANITE_ENDS.split(answer, maxsplit=1)
        answer = "".join(rest).lstrip()
        wrapped = True
    if rest := _REASONING_ENDS.split(answer)[1:]:
        answer = rest[-1].lstrip()
        wrapped = True
    if _REASONING_STARTS.match(answer):
        # Some models never close the reasoning, and go straight on to a wrapped answer.
        opened = max(answer.rfind(start) for start in _ANSWER)
        if opened < 0 or not answer.rstrip().endswith(tuple(_ANSWER.values())):
            return ""
        answer = answer[opened:]
    for start, end in _ANSWER.items():
        if answer.startswith(start):
            return answer.removeprefix(start).partition(end)[0].strip()
    return answer if wrapped else text
