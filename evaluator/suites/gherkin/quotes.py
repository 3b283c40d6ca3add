"""The quotation marks that people type, and the ones inside quoted text."""

import re

from evaluator.core.secrets import MASK
from evaluator.targets.browser import steps as page_steps

# Each opening mark, with those that close it.
PAIRS = {
    '"': '"”',
    "“": '”"',
    "”": "”",
    "„": '“”"',
    "'": "'’",
    "‘": "’'",
    "‚": "‘’",
    "«": "»",
    "»": "«",
    "「": "」",
}

_OPENING = re.compile(rf"(?<=\s)[{''.join(PAIRS)}]")
_BETWEEN = re.compile(r"""(?<=\S)['’‘“»«"](\s+(?:with|set\s+to)\s+)['‘‚„«»"]""", re.IGNORECASE)
_CLOSES_THEN_OPENS = re.compile(r"""[^"“”]*[^\s"“”\\]["”][\s,](?:[^"“”]*\s)?["“]""")


def straightened(step: str) -> list[str]:
    """The step with "straight quotes" around its text, and then around each of two texts."""
    if not (opening := _OPENING.search(step)):
        return [step]
    start, mark = opening.start(), opening[0]
    end = max(map(step.rfind, PAIRS[mark]))
    if end <= start:
        return [step]
    text = step[start + 1 : end]
    # French sets spaces inside its marks.
    text = text.strip() if mark == "«" else text.replace("\\'", "'") if mark == "'" else text
    texts = [text, _BETWEEN.sub(r'"\1"', text, count=1)]
    if mark not in '"“' and re.search(rf"^[^{mark}]*\S[{PAIRS[mark]}] [\w ]+ {mark}", text):
        # `'tea' in the 'title'` must be seen for what it is: two texts.
        texts = [re.sub(rf"[{PAIRS[mark]}]( [\w ]+ ){mark}(?=[^{mark}]*$)", r'"\1"', text, count=1)]
    return [f'{step[:start]}"{one}"{step[end + 1 :]}' for one in dict.fromkeys(texts)]


def spans_two(text: str) -> bool:
    """Whether quoted text is really the end of one argument and the start of another: `a" but not "b`."""
    return bool(_CLOSES_THEN_OPENS.match(text)) and len(re.findall(r'(?<!\\)["“”]', text)) % 2 == 0


def masked(step: str) -> str:
    """The step without what it fills in, whatever its quotes."""
    readings = (step, *straightened(step)) if "fill" in step.lower() else ()
    return next((hidden for one in readings if (hidden := page_steps.masked(one)) != one), step)


def filled_in(step: str) -> str | None:
    """The value that `masked` hides."""
    for one in (step, *straightened(step)):
        if (hidden := page_steps.masked(one)) != one:
            before, _, after = hidden.rpartition(MASK)
            return one[len(before) : -len(after)]
    return None


def without_secret(step: str) -> str:
    return masked(step) if any(map(page_steps.secret_in, straightened(step))) else step
