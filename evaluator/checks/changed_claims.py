"""The changes of a claim that `same_facts` finds without a model."""

import re
from functools import lru_cache

from evaluator.checks.facts import COURTESY, Said
from evaluator.checks.names import without_phones
from evaluator.core.cases import Fact
from evaluator.text.comparison import is_given
from evaluator.text.quantities import quantities
from evaluator.text.words import NEGATORS, content_stems, negates

# An answer is about something else if it has none of this many words of the usual claims.
MIN_SUBJECT_WORDS = 5

_FREE = re.compile(
    r"(?i)(?<!feel )(?<!-)\b(?:free|kostenlos|kostenfrei|gr[aá]tis|gratuit|bezpłatn|darmow)(?!dom|z| to )"
)
_UNPAID = re.compile(
    r"(?i)\b(?:no|not|nothing|without|waived?|complimentary|inclu\w+|inkl\w*|on us|cover"
    r"|kein\w*|nichts?|ohne|sans|offerte?|sin)\b|n't"
)


def twisted(said: Said, claim: str) -> str | None:
    """The same sentence with a "not" more or less, or with its figures in other places."""
    if claim in said.statements:
        return None
    words = content_stems(claim) - NEGATORS
    for other in said.statements:
        theirs = content_stems(other) - NEGATORS
        is_copy = len(words) > 1 and words <= theirs and len(theirs - words) <= 1
        if is_copy and _negates(claim) != _negates(other) and not said.has(Fact(kind="claim", text=claim)):
            return other
    # A row of a table or an item of a list may have gained or lost the line that leads into it.
    versions = [
        other for other in said.statements if _ends_alike(_without_figures(claim), _without_figures(other))
    ]
    return versions[0] if versions and all(_has_other_figures(claim, other) for other in versions) else None


def _ends_alike(first: str, second: str) -> bool:
    return first == second or first.endswith(f": {second}") or second.endswith(f": {first}")


def _has_other_figures(claim: str, other: str) -> bool:
    ours, theirs = (reversed(quantities(without_phones(text))) for text in (claim, other))
    return any(own.is_definite and not new.implies(own) for own, new in zip(ours, theirs, strict=False))


def priced(said: Said, claim: str, usual: tuple[Fact, ...]) -> str | None:
    """For a claim that something is free: the sentence that now gives it a price."""
    if not _FREE.search(claim) or any(_FREE.search(own) or _UNPAID.search(own) for own in said.sentences):
        return None
    known = [own for text in (said.question, *(fact.text for fact in usual)) for own in quantities(text)]
    subject = content_stems(claim)
    for sentence in said.sentences:
        prices = (own for own in quantities(sentence) if own.kind.startswith("money") and own.number)
        if any(not is_given(own, known) for own in prices) and subject & content_stems(sentence):
            return sentence
    return None


def is_about_something_else(said: Said, claims: list[str]) -> bool:
    """Whether it shares no word with the claims or the question, as an error message does."""
    usual = content_stems(" ".join(claim for claim in claims if not COURTESY.search(claim)))
    # In a script without spaces, these are whole clauses.
    words = {word for word in usual if word < "\u0e00"}
    shared = content_stems(" ".join(said.sentences)) & (usual | content_stems(said.question))
    return len(words) >= MIN_SUBJECT_WORDS and not shared


def _negates(sentence: str) -> bool:
    return negates(re.sub(r"(?i)\b(?:no (?:problem|worries)|not a problem|kein problem)\b", "", sentence))


@lru_cache(maxsize=4096)
def _without_figures(sentence: str) -> str:
    for figure in reversed(quantities(sentence)):
        sentence = f"{sentence[: figure.start]}#{sentence[figure.end :]}"
    return sentence.lower()
