"""Splitting an answer into the claims that it makes. Needs no model."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from evaluator.checks.local.phrases import substance
from evaluator.text.quantities import figures
from evaluator.text.sentences import MARKER, marked_blocks, sentences, unmarked, without_code
from evaluator.text.words import polarity

# A list item of at most this many words means little without the line that leads into the list.
FRAGMENT = 4

_SOURCE_LIST = re.compile(
    r"(?:\w+ )?(?:sources?|references?|citations?|further reading)(?::|$)", re.IGNORECASE
)
_POINTER = re.compile(
    r"\W*(?:(?:for|see|read|learn|find|out|more|also|details|information|please|visit|check|refer|to|the|our"
    r"|at|in|on|here|and|page|you|can)\b\W*)*",
    re.IGNORECASE,
)


class Sentence(NamedTuple):
    # As written, with its markers and links.
    marked: str
    # Empty where the sentence claims nothing.
    claim: str


def claims(answer: str) -> list[str]:
    """The statements of an answer, each once, in plain text.

    Pleasantries, questions, headings, code, lists of sources and "I don't know" are none. A bare yes
    or no is one only if it stands alone.
    """
    stated = [piece for one in read(answer) if one.claim for piece in sentences(one.claim)]
    return list(dict.fromkeys([claim for claim in stated if polarity(claim)[1]] or stated))


def read(answer: str) -> Iterator[Sentence]:
    lead = ""
    for block in marked_blocks(without_code(answer)):
        # A footnote's definition, or an entry in a list of sources.
        first = MARKER.match(block[0])
        listed = bool(first and (_SOURCE_LIST.match(lead) or block[0][first.end() :].startswith(":")))
        for marked in block:
            text = unmarked(marked)
            claim = "" if listed or _SOURCE_LIST.match(text) or _only_points(marked) else substance(text)
            if text.endswith(":"):
                lead = text
                claim = claim if any(figure.firm for figure in figures(claim)) else ""
            elif len(text.split()) > FRAGMENT:
                lead = lead if _SOURCE_LIST.match(lead) else ""
            elif _SOURCE_LIST.match(text) or _SOURCE_LIST.match(lead):
                lead, claim = lead or text, ""
            elif claim and len(block) == 1 and substance(lead) and not _is_sentence(claim):
                claim = f"{lead} {claim}"
            yield Sentence(marked, claim)


def _is_sentence(text: str) -> bool:
    return text.endswith(".") and len(text.split()) > 2


def _only_points(marked: str) -> bool:
    """As "See [our returns page](…) for details" does."""
    rest, markers = MARKER.subn(" ", marked)
    return markers > 0 and _POINTER.fullmatch(rest) is not None
