"""Sentences, words and figures of English text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from evaluator.checks.matching import fold, plain

# MiniLM ignores what follows its 256th token, so texts are scored in pieces of about 150 words.
CHUNK = 700

_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|No|vs)\.)\s+(?=[^a-z])|(?<=[。！？])"
)
_LINE_MARKUP = re.compile(r"^\s*(?:[-*+>]|#{1,6}|\d{1,2}[.)])\s+")
_LINK = re.compile(r"!?\[([^\[\]]{0,500})\]\([^()\s]{0,2000}\)|\[\^?\d{1,3}\^?\]")
_WORD = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+|[%$€£]")
_FILLER_TEXT = """
a an the and or but of to in on at by for with from as is are was were be been being am it its this that
these those i you your we our us they their them he she his her do does did have has had will would can
could may should s t ll re ve d m so if then than there which who what when where how also about into
"""
_FILLERS = frozenset(_FILLER_TEXT.split())
_SMALL_NUMBERS = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: str(value) for value, word in enumerate(_SMALL_NUMBERS.split())} | {
    word: str(20 + 10 * index) for index, word in enumerate(_TENS.split())
}
_COMPOUND = re.compile(rf"\b({'|'.join(_TENS.split())})[- ]({'|'.join(_SMALL_NUMBERS.split()[1:10])})\b")
_SYMBOLS = {"%": "percent", "$": "dollar", "€": "euro", "£": "pound"}
_CURRENCY_FIRST = re.compile(r"([$€£]) ?(\d+(?:[.,]\d+)*)")


@dataclass(frozen=True, slots=True)
class Figure:
    """A number with the word that follows it."""

    number: str
    unit: str
    spelling: str


def sentences(text: str) -> list[str]:
    found: list[str] = []
    for block in re.split(r"\n\s*\n|\n(?=\s*(?:[-*+>|#]|\d{1,2}[.)]))", text):
        prose = plain(_LINK.sub(lambda link: link[1] or "", _LINE_MARKUP.sub("", block)))
        for sentence in _SENTENCE_END.split(prose):
            found.extend(_pack(sentence.split(), CHUNK))
    return [sentence for sentence in found if any(map(str.isalnum, sentence))] or [plain(text)]


def chunks(text: str) -> list[str]:
    return _pack(sentences(text), CHUNK)


def _pack(parts: Iterable[str], limit: int) -> list[str]:
    packed: list[str] = []
    for part in parts:
        if packed and len(packed[-1]) + len(part) < limit:
            packed[-1] += " " + part
        else:
            packed.extend(part[start : start + limit] for start in range(0, len(part), limit))
    return packed or [""]


def _tokens(text: str) -> list[str]:
    text = _CURRENCY_FIRST.sub(r"\2 \1", fold(text))
    text = _COMPOUND.sub(lambda number: _SPELLED[number[1]][0] + _SPELLED[number[2]], text)
    return _WORD.findall(text)


def _stem(token: str) -> str:
    if token[0].isdigit():
        return re.sub(r"[.:]00$", "", re.sub(r",(?=\d{3}\b)", "", token))
    token = _SPELLED.get(token) or _SYMBOLS.get(token) or token
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", token)


def words(text: str) -> set[str]:
    """The stems of the words that carry meaning."""
    tokens = _tokens(text)
    return {_stem(token) for token in [token for token in tokens if token not in _FILLERS] or tokens}


def coverage(wanted: set[str], found: set[str]) -> float:
    return len(wanted & found) / len(wanted) if wanted else 0.0


def figures(text: str) -> list[Figure]:
    tokens = _tokens(text)
    return [
        Figure(number, _stem(following), f"{token} {following}")
        for token, following in pairwise(tokens)
        if (number := _stem(token))[0].isdigit() and following not in _FILLERS and not following[0].isdigit()
    ]


def conflict(claim: str, evidence: str) -> tuple[Figure, Figure] | None:
    """A figure of the claim that the evidence lacks, with the one it gives in that unit instead."""
    known = words(evidence)
    stated = words(claim)
    for figure in figures(claim):
        if figure.number not in known:
            for rival in figures(evidence):
                if rival.unit == figure.unit and rival.number not in stated:
                    return figure, rival
    return None
