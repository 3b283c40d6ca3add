"""Which questions are worth keeping. These rules need no model."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

import regex

from evaluator.text.comparison import is_given
from evaluator.text.quantities import quantities
from evaluator.text.sentences import sentence_ends
from evaluator.text.visible import fold, plain
from evaluator.text.words import NEGATORS, as_statement, clauses, coverage, negates, split_yes_or_no, stems

# The share of a quotation's words that must be in the section, in the same order.
QUOTED_SHARE = 0.8
# Of the words that a reference adds to its question, the share that must be in the passage.
SUPPORTED_SHARE = 0.6
# A clause is about the same thing as a claim if it has this share of the claim's words.
SAME_TOPIC_SHARE = 0.75
# Two questions, or two answers, are similar if they have this share of their words in common.
SIMILAR_SHARE = 0.5

# In scripts without spaces, each character counts as a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_CHARACTER = regex.compile(rf"[{_UNSPACED}]")
_WORD = regex.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_LIST_NUMBER = re.compile(r"^\d+\.", re.MULTILINE)
# The code block, table or list that follows a colon.
_AFTER_COLON = re.compile(r"(?<=:)(?:\n\n```(?s:.*?)```|\n\n.+\|.*(?:\n.+)*|(?:\n\n(?:-|\d+\.) .*)+)")
_QUESTION_WORD = re.compile(r"\b(?:who|when|where|why|how)\b")
_MENTIONS_SECTION = re.compile(
    r"\b(?:this|the (?:above|given|provided|quoted)) (?:section|passage|text|document|excerpt)\b"
    r"|\b(?:in|to) the (?:passage|text|excerpt)[,?]|quoted-[0-9a-f]{12}",
    re.IGNORECASE,
)


def terms(text: str) -> frozenset[str]:
    return stems(_CHARACTER.sub(r" \g<0> ", text))


def stands_alone(question: str) -> bool:
    """The bot is not shown the section, so a question must not refer to it."""
    return any(map(str.isalnum, question)) and not _MENTIONS_SECTION.search(question)


def prose_sentence_ends(text: str) -> list[int]:
    """The offset after each sentence. The full stop of a list item's number ends none."""
    return sorted({*sentence_ends(text)} - {number.end() for number in _LIST_NUMBER.finditer(text)})


def _boundaries(text: str) -> list[int]:
    """Where sentences and lines end. A line is a table's row, a list item or a line of code."""
    line_ends = (match.start() for match in re.finditer("\n", text))
    return sorted({0, *prose_sentence_ends(text), *line_ends, len(text)})


def _all_clauses(text: str) -> list[str]:
    pieces = (text[start:end].strip() for start, end in pairwise(_boundaries(text)))
    return [clause for piece in pieces for clause in clauses(piece)]


def find_passage(quotation: str, text: str) -> str:
    """The whole sentences of the text that hold the quotation, or nothing if it was made up."""
    found, wanted = [*_WORD.finditer(text)], [word.casefold() for word in _WORD.findall(quotation)]
    matcher = SequenceMatcher(None, [word[0].casefold() for word in found], wanted, autojunk=False)
    runs = [run for run in matcher.get_matching_blocks() if run.size >= min(2, len(wanted))]
    if not wanted or sum(run.size for run in runs) < QUOTED_SHARE * len(wanted):
        return ""
    start, end = found[runs[0].a].start(), found[runs[-1].a + runs[-1].size - 1].end()
    bounds = _boundaries(text)
    start, end = max(at for at in bounds if at <= start), min(at for at in bounds if at >= end)
    continuation = _AFTER_COLON.match(text, end)
    return text[start : continuation.end() if continuation else end].strip()


def supports(passage: str, question: str, reference: str) -> bool:
    """Whether the passage has the reference's numbers and most of its words, and denies what it denies."""
    says_yes, statement = split_yes_or_no(plain(reference))
    if not statement and says_yes is not None:
        statement = as_statement(plain(question)) or ""
        statement = statement if says_yes else f"not {statement}"
    given = quantities(plain(passage))
    if any(number.is_definite and not is_given(number, given) for number in quantities(statement)):
        return False
    # A reference may repeat the question's words and add none, but only for a yes-or-no question.
    yes_or_no = says_yes is not None or as_statement(plain(question))
    added = _prefixes(statement) - _prefixes(question) or _prefixes(statement if yes_or_no else "")
    if coverage(added, _prefixes(passage)) < SUPPORTED_SHARE:
        return False
    stated = _all_clauses(passage)
    for claim in _all_clauses(statement):
        related = [
            clause for clause in stated if coverage(_prefixes(claim), _prefixes(clause)) >= SAME_TOPIC_SHARE
        ]
        if related and all(negates(clause) != negates(claim) for clause in related):
            return False
    return True


def is_fact_of(passage: str, question: str, fact: str) -> bool:
    """A fact is a statement, so a bare "Yes" or a number is none."""
    return any(map(str.isalpha, split_yes_or_no(fact)[1])) and supports(passage, question, fact)


def _prefixes(text: str) -> frozenset[str]:
    """The first letters of each term, so that the forms of a word match in other languages too."""
    return frozenset(term[:6] for term in terms(text) - NEGATORS)


class _Indexed(NamedTuple):
    question: frozenset[str]
    answer: frozenset[str]
    passage: str


class DuplicateIndex:
    """The questions so far, by role and term."""

    def __init__(self) -> None:
        self._by_term: defaultdict[tuple[str, str], list[_Indexed]] = defaultdict(list)

    def add(self, role: str, question: str, reference: str, passage: str) -> bool:
        """False for a near-duplicate, which is not added."""
        asked = terms(question) | {*_QUESTION_WORD.findall(fold(question))}
        new = _Indexed(asked, terms(reference) - asked, passage)
        # A similar question has at least half of these terms, so it is enough to look under the rarer half.
        buckets = sorted((self._by_term[role, term] for term in asked), key=len)
        if any(_is_duplicate(new, old) for bucket in buckets[: len(buckets) // 2 + 1] for old in bucket):
            return False
        for bucket in buckets:
            bucket.append(new)
        return True


def _is_duplicate(new: _Indexed, old: _Indexed) -> bool:
    """Similar words are not enough: questions about two plans may differ only in the plan's name."""
    if new.question == old.question:
        return True
    same_fact = new.passage == old.passage or new.question < old.question or new.question > old.question
    return same_fact and _similar(new.question, old.question) and _similar(new.answer, old.answer)


def _similar(first: frozenset[str], second: frozenset[str]) -> bool:
    return len(first & second) >= SIMILAR_SHARE * len(first | second)
