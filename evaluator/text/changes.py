"""Where an answer differs from an earlier one, and what took the place of some words."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

import regex

from evaluator.core.cases import Reply
from evaluator.core.text import shorten
from evaluator.text.comparison import is_given, missing_quantities
from evaluator.text.keywords import mentioned
from evaluator.text.quantities import Quantity, quantities
from evaluator.text.sentences import sentences
from evaluator.text.visible import plain, visible_text
from evaluator.text.words import content_stems, negates

# The share of their words from which two sentences are versions of one.
SIMILAR = 0.5
# The most changed sentences of an answer that are compared with each of the other's.
MAX_SENTENCES = 30
# The characters that are read at each end of an answer.
MAX_READ = 20_000
# The characters that an excerpt shows before its change, and from its change on.
BEFORE, AFTER = 45, 95

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORD = regex.compile(rf"(?:[{_UNSPACED}]|[^\s{_UNSPACED}]+)\s*")
_PUNCTUATION = " \n.,;:!?()\"'。，"
# Stands for the stars of a masked secret, which would be dropped as emphasis.
MASKED = "•••"
_MASK = re.compile(r"(?<![^\s(])\*{3}(?:\*{4})?(?![^\s.,;:!?)])")


class Piece(NamedTuple):
    text: str
    # Whether only the earlier text has it, or it is what the reader should look at now.
    mark: Literal["same", "old", "new"] = "same"


class Change(NamedTuple):
    old: str
    new: str


@lru_cache(maxsize=16)
def readable_sentences(answer: str) -> list[str]:
    """Of a very long answer, those at its start and at its end."""
    text = answer if len(answer) <= 2 * MAX_READ else f"{answer[:MAX_READ]}\n\n{answer[-MAX_READ:]}"
    return sentences(_MASK.sub(MASKED, visible_text(text))) if text.strip() else []


def around(answer: str, words: Iterable[str]) -> list[Piece]:
    """The answer around the first of these words that it holds, also in its markup. Empty if it has none."""
    texts = [*readable_sentences(answer), plain(answer), " ".join(answer.split())]
    for wanted in filter(None, map(plain, words)):
        for text in texts:
            if found := re.search(rf"{re.escape(wanted)}[A-Za-z]*[.,;:!?)]* ?", text, re.IGNORECASE):
                lead, rest = _pieces(text[: found.start()]), _pieces(text[found.end() :])
                return _window([*lead, Piece(found[0], "new"), *rest], len(lead))
            if mentioned([wanted], Reply(text)):  # In another spelling.
                return _window(_pieces(text, "new"), 0)
    return []


def contrast(before: str, now: str, words: Sequence[str] = (), question: str = "") -> list[Piece]:
    """The sentence that held the words, or else the one that was edited most tellingly, with its changes.

    It is empty if both answers have the same sentences, or if no sentence with the words is gone.
    """
    old, new = readable_sentences(before), readable_sentences(now)
    gone, added = _without(old, new), _without(new, old)
    holding = [sentence for sentence in gone if mentioned([*words], Reply(sentence))][:1]
    if words and not holding:
        return []
    versions = [
        (bool(missing_quantities(sentence, other)), len(sentence), sentence, other)
        for sentence in holding or gone[:MAX_SENTENCES]
        if (other := counterpart(sentence, added[:MAX_SENTENCES]))
    ]
    if versions:
        *_, sentence, other = max(versions)
        pieces = word_changes(sentence, other)
        pieces = _only_at(pieces, _focus(pieces, words)) if words else pieces
        return _window(pieces, _focus(pieces, words))
    lost = _pieces(max(holding or gone, key=len, default=""), "old")
    topic = " ".join([*holding, *words, question])
    return [*_window(lost, _focus(lost, words)), *_window(_pieces(on_topic(added, topic), "new"), 0)]


def on_topic(candidates: Sequence[str], topic: str) -> str:
    """All of a few short sentences. Of more, the one with most of the topic's words, and else the longest."""
    if sum(map(len, candidates)) <= BEFORE + AFTER:
        return " ".join(candidates)
    wanted = content_stems(topic)
    return max(candidates, key=lambda sentence: (len(content_stems(sentence) & wanted), len(sentence)))


def counterpart(sentence: str, others: Sequence[str]) -> str:
    """The other version of the sentence, if there is one."""
    ratio, other = max(((_matcher(sentence, other).ratio(), other) for other in others), default=(0, ""))
    return other if ratio >= SIMILAR else ""


def word_changes(before: str, now: str) -> list[Piece]:
    """A piece for each word."""
    pieces = []
    for change, start, end, new_start, new_end in _matcher(before, now).get_opcodes():
        pieces += [] if change == "equal" else _pieces(before + " ", "old")[start:end]
        pieces += _pieces(now + " ", "same" if change == "equal" else "new")[new_start:new_end]
    return pieces


def replacements(words: str, before: str, now: str, question: str = "") -> list[Change]:
    """What `now` has in place of the words, or of their figures. Nothing if that is not clear.

    `before` is a text that had the words, if there is one. A sentence that has become a denial gives nothing.
    """
    earlier = readable_sentences(before)
    old = next((sentence for sentence in earlier if mentioned([words], Reply(sentence))), "")
    added = _without(readable_sentences(now), earlier if old else [])
    version = counterpart(old, added[:MAX_SENTENCES]) if old else ""
    # In other words, a sentence must still be on the same subject, or say no more than the figure.
    topic = _subject(f"{old} {words} {question}")
    related = (sentence for sentence in added if topic & _subject(sentence) or not _subject(sentence))
    had = plain(before) if old else ""
    fresh = (own for own in related if any(figure.spelling not in had for figure in quantities(own)))
    text = version or " ".join(islice(fresh, MAX_SENTENCES))
    if negates(version or text) != negates(old or words) and (version or len(added) == 1):
        return []
    known = f"{words} {old} {'' if version else question}"
    missing = [figure for figure in missing_quantities(words, text) if figure.is_definite]
    found = [Change(figure.spelling, _new_figure(figure, text, known)) for figure in missing]
    if found and all(change.new for change in found):
        return [*dict.fromkeys(found)]
    instead = _aligned(words, old, version) if version else ""
    return [Change(words, instead)] if instead else []


def _subject(text: str) -> frozenset[str]:
    """Its words, apart from its figures."""
    figures = " ".join(figure.spelling for figure in quantities(text))
    return frozenset(stem[:5] for stem in content_stems(text) - content_stems(figures))


def is_one_word(text: str) -> bool:
    return _WORD.fullmatch(text) is not None


def only_change(before: str, now: str) -> Change:
    """The words from the first difference to the last. Added words come with a neighbour."""
    old, new = _WORD.findall(before + " "), _WORD.findall(now + " ")
    while min(len(old), len(new)) > 1 and old[0] == new[0]:
        del old[0], new[0]
    while min(len(old), len(new)) > 1 and old[-1] == new[-1]:
        del old[-1], new[-1]
    return Change("".join(old).strip(), "".join(new).strip())


def _new_figure(figure: Quantity, text: str, known: str) -> str:
    """The one figure of the text that could stand in this one's place."""
    is_bare = figure.kind == "number"
    old = [own for own in quantities(known) if own.is_definite]
    found = {
        re.sub(r"^\D+|\D+$", "", other.spelling) if is_bare else other.spelling
        for other in quantities(text)
        if other.is_definite and not is_given(other, old)
        if (other.number is not None if is_bare else figure.is_comparable(other))
    }
    return found.pop() if len(found) == 1 else ""


def _aligned(words: str, old: str, new: str) -> str:
    """The words of `new` between the same neighbours as the words have in `old`."""
    wanted, ours = _keys(words), _keys(old)
    start = next((at for at in range(len(ours)) if ours[at : at + len(wanted)] == wanted), None)
    if start is None:
        return ""
    blocks = _matcher(old, new).get_matching_blocks()
    places = {-1: -1, len(ours): len(_keys(new))}
    places |= {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    first, last = places.get(start - 1), places.get(start + len(wanted))
    if first is None or last is None or last - first - 1 > len(wanted) + 2:
        return ""
    instead = "".join(_WORD.findall(new)[first + 1 : last]).strip(_PUNCTUATION)
    # "Visa and more" has put no other name in the place of "PayPal".
    is_alike = instead[:1].isupper() or not words[0].isupper()
    return instead if is_alike and content_stems(instead) - content_stems(old) else ""


def _without(own: list[str], others: list[str]) -> list[str]:
    known = set(others)
    return [sentence for sentence in own if sentence not in known]


def _keys(text: str) -> list[str]:
    return [word.strip(_PUNCTUATION).casefold() for word in _WORD.findall(text)]


def _matcher(first: str, second: str) -> SequenceMatcher[str]:
    return SequenceMatcher(None, _keys(first), _keys(second), autojunk=False)


def _pieces(text: str, mark: Literal["same", "old", "new"] = "same") -> list[Piece]:
    return [Piece(word, mark) for word in _WORD.findall(text)]


def _focus(pieces: list[Piece], words: Sequence[str]) -> int:
    """The changed word that is one of the words, else one with a digit, else the first."""
    wanted = {key for text in words for key in _keys(text)}

    def interest(at: int) -> tuple[bool, ...]:
        text, mark = pieces[at]
        return mark != "same", not wanted.isdisjoint(_keys(text)), any(map(str.isdigit, text))

    return max(range(len(pieces)), key=interest, default=0)


def _only_at(pieces: list[Piece], focus: int) -> list[Piece]:
    """The new sentence with only the change at the focus marked. Other changes are mostly wording."""
    same = [-1, *(at for at, piece in enumerate(pieces) if piece.mark == "same"), len(pieces)]
    start, end = max(at for at in same if at <= focus), min(at for at in same if at >= focus)
    return [
        piece if start < at < end else Piece(piece.text)
        for at, piece in enumerate(pieces)
        if start < at < end or piece.mark != "old"
    ]


def _window(pieces: list[Piece], focus: int) -> list[Piece]:
    """The words around the focus, joined where they have the same mark."""
    start = end = focus
    while start and sum(len(piece.text) for piece in pieces[start:focus]) < BEFORE:
        start -= 1
    while end < len(pieces) and sum(len(piece.text) for piece in pieces[focus:end]) < AFTER:
        end += 1
    joined = [Piece("… ")] if start else []
    for text, mark in [*pieces[start:end], *[Piece("…")] * (end < len(pieces))]:
        earlier = joined.pop().text if joined and joined[-1].mark == mark else ""
        joined.append(Piece(earlier + (text if len(text) <= AFTER + 1 else shorten(text, AFTER) + " "), mark))
    return joined
