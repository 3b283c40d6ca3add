"""The wording of a step as a pattern."""

import re
from functools import cache

_TOKENS = r'"\{(?P<quoted>\w+)\}"|\{(?P<bare>\w+)\}|\(s\)|… |.'


@cache
def pattern_of(wording: str) -> re.Pattern[str]:
    """`"{a}"` is quoted text, `{a}` a figure, `(s)` a plural and `… ` any words."""

    def part(match: re.Match[str]) -> str:
        quoted, bare = match["quoted"], match["bare"]
        if quoted or bare:
            return f'["“](?P<{quoted}>.*?)["”]' if quoted else rf"(?P<{bare}>[-+.\d].*?)"
        return {"(s)": "s?", "… ": "(?:.+ )?", " ": r"\s+"}.get(match[0]) or re.escape(match[0])

    return re.compile(re.sub(_TOKENS, part, wording.removesuffix(":")) + r"[:.]?", re.IGNORECASE | re.DOTALL)


def head_of(wording: str) -> str:
    """The words before the first that may vary. Comparing them spares compiling and trying the pattern."""
    return re.split(r'["{…(:]', wording)[0].strip().lower()
