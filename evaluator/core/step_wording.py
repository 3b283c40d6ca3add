"""The wording of a step as a pattern, and the wording that an unknown step may have meant."""

import re
from collections.abc import Iterable
from functools import cache

from evaluator.core.errors import nearest, polarity

_TOKENS = r'"\{(?P<quoted>\w+)\}"|\{(?P<bare>\w+)\}|\(s\)|… |.'
# Words that most steps have, and that therefore say nothing about which one was meant.
_COMMON = (
    "i a an the be is of to with and should not response answer reply chatbot bot have has at than value text"
)


@cache
def pattern_of(wording: str) -> re.Pattern[str]:
    """`"{a}"` is quoted text, `{a}` a figure, `(s)` a plural and `… ` any words."""

    def part(match: re.Match[str]) -> str:
        quoted, bare = match["quoted"], match["bare"]
        if quoted or bare:
            return f'["“](?P<{quoted}>.*?)["”]' if quoted else rf"(?P<{bare}>[-+.\d].*?)"
        return {"(s)": "s?", "… ": "(?:.+ )?", " ": r"\s+"}.get(match[0]) or re.escape(match[0])

    return re.compile(re.sub(_TOKENS, part, wording.removesuffix(":")) + r"[:.]?", re.IGNORECASE | re.DOTALL)


def nearest_wording(step: str, wordings: Iterable[str]) -> str | None:
    """One that shares at least half of the distinctive words of each, and that does not say the opposite."""
    words = _distinctive_words(step)

    def is_related(wording: str) -> bool:
        theirs = _distinctive_words(wording)
        shared = sum(nearest(word, words, 0.66) is not None for word in theirs)
        return 2 * shared >= max(len(words), len(theirs), 1) and polarity(wording) == polarity(step)

    return nearest(step, filter(is_related, wordings), 0.5)


@cache
def _distinctive_words(step: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+", step.lower().replace("(s)", ""))
    return [word for word in words if not nearest(word, _COMMON.split(), 0.82)]
