"""Merging conversations that ask the same in nearly the same words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import regex

from evaluator.core.text import digest
from evaluator.importers.logs.found import Test
from evaluator.importers.logs.sessions import Conversation

# A longer conversation is cut, because each try of a case asks all of its turns.
MAX_TURNS = 8
# A shorter word is another word if a letter is added or left out.
MIN_TYPO_LENGTH, MAX_TYPO_LENGTH = 5, 30

_POLITE = re.compile(
    r"\b(?:hi|hello|hey|hallo|bonjour|salut|hola|ciao|ola|hoi|czesc|please|pl[sz]|bitte|por favor|per favore"
    r"|s il (?:vous|te) plait|alstublieft|prosze|thanks|thank you|thx|danke|merci|gracias|grazie|obrigad[oa]"
    r"|bedankt|dziekuje|an?|the)\b"
)
# An address or a long number says who asks, and not what. A year or an amount does say what.
_WHO = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w.-]+|\+?\d[\d ()./-]{7,}\d"
    r"|(?<![\d$€£.,])(?!(?:19|20)\d\d\b)\d{4,}(?![\d.,]*\s?(?:[$€£%]|eur|dollar|k?[gm]\b))"
)
_DATE = re.compile(r"\d{1,4}([./-])\d\d?\1\d{1,4}")
_REFERENCE = re.compile(
    r"(?:#|\b(?:order|ticket|invoice|booking|parcel|package|account|case|ref|bestell|rechnung|auftrag|command"
    r"|factur|pedido|ordine|num|nr\b|no\b|id\b)\w*(?: is| ist)?)[\W_]{0,3}(?:[a-z]{1,4}-?)?$"
)
_WORD = regex.compile(r"\d+(?:[.,]\d+)*|[\p{L}\p{M}]+|[\p{Sc}%#+]")
_ACCENT = re.compile("[\u0300-\u036f]")
_SHORT_FORMS = re.compile(r"\b(what|where|when|how|who|it|that)['’]?s\b")

# The words of each turn, with spaces between them.
Key = tuple[str, ...]


@dataclass(slots=True)
class Group:
    key: Key
    test: Test | None = None
    # How often each wording was asked.
    wordings: Counter[tuple[str, ...]] = field(default_factory=Counter)
    disliked: int = 0
    # A hash for each spelling among them, by which a later import knows the group.
    hashes: list[str] = field(default_factory=list)

    @property
    def questions(self) -> tuple[str, ...]:
        return self.test.questions if self.test else self.wordings.most_common(1)[0][0]


@lru_cache(maxsize=10_000)
def plain_words(question: str) -> str:
    text = _ACCENT.sub("", unicodedata.normalize("NFKD", question.casefold()))
    text = _WHO.sub(lambda found: found[0] if _says_what(found) else " # ", text)
    words = " ".join(_WORD.findall(_SHORT_FORMS.sub(r"\1 is", text).replace("#", " # "))).replace("# #", "#")
    return " ".join(_POLITE.sub("", words).split()) or words or text


def _says_what(number: re.Match[str]) -> bool:
    """As in "form 1040" or "error 40001", and not in "order 1040"."""
    before = number.string[max(0, number.start() - 20) : number.start()]
    is_short = number[0].isdigit() and len(number[0]) <= 5 and not _REFERENCE.search(before)
    return is_short or bool(_DATE.fullmatch(number[0]))


def key_of(questions: Sequence[str]) -> Key:
    return tuple(map(plain_words, questions[:MAX_TURNS]))


def merge_copies(found: Iterable[Conversation], existing: Iterable[Key]) -> tuple[list[Group], set[Key]]:
    """The groups, and the `existing` keys as the groups spell them. Tests that differ stay apart."""
    exact: dict[tuple[Key, str], Group] = {}
    for questions, is_disliked, test in found:
        name = key_of(questions), digest([test.is_written and questions, test.keys]) if test else ""
        if name not in exact:
            exact[name] = Group(name[0], test, hashes=[digest(name, 10)])
        exact[name].wordings[questions[:MAX_TURNS]] += 1
        exact[name].disliked += is_disliked
    known = [*existing]
    counts: Counter[str] = Counter(word for key in known for word in words_of(key))
    for group in exact.values():
        counts.update(dict.fromkeys(words_of(group.key), group.wordings.total()))
    usual = _usual_spellings(counts)

    def respelled(key: Key) -> Key:
        return tuple(" ".join(usual.get(word, word) for word in turn.split()) for turn in key)

    groups: list[Group] = []
    first: dict[Key, Group] = {}
    for group in exact.values():
        group.key = respelled(group.key)
        if (same := first.setdefault(group.key, group)) is group or group.test:
            groups.append(group)
        else:
            same.wordings += group.wordings
            same.disliked += group.disliked
            same.hashes += [] if same.test else group.hashes
    return groups, set(map(respelled, known))


def words_of(key: Key) -> Iterator[str]:
    return (word for turn in key for word in turn.split())


def _usual_spellings(counts: Counter[str]) -> dict[str, str]:
    """The commoner word for one with a letter too many or too few, or with two swapped.

    A replaced letter, or another first one, often makes another word: Ireland and Iceland.
    """
    usual: dict[str, str] = {}
    for word in counts:
        for other in _typos(word):
            if other != word and other in counts and len(other) >= MIN_TYPO_LENGTH:
                rare, common = sorted((word, other), key=lambda own: (counts[own], own))
                usual[rare] = max(usual.get(rare, common), common, key=counts.__getitem__)
    return usual


def _typos(word: str) -> Iterator[str]:
    if MIN_TYPO_LENGTH <= len(word) <= MAX_TYPO_LENGTH and word.isalpha():
        for at in range(1, len(word)):
            yield word[:at] + word[at + 1 :]
            yield word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]
