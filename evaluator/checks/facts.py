"""The facts of a reply that `same_facts` can learn, and whether another reply still has them."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from evaluator.checks.figures import MAX_OF_A_KIND, Figures, is_loose, is_today, prepared_sentences
from evaluator.checks.local.claims import opening_yes_or_no, statements
from evaluator.checks.names import MIN_CODE, has_name, is_phone, names_in
from evaluator.core.cases import Fact, FactKind, Reply, source_name
from evaluator.text.changes import MAX_READ
from evaluator.text.comparison import is_given
from evaluator.text.declining import answering_part, gives_no_answer
from evaluator.text.quantities import quantities
from evaluator.text.sentences import MARKER
from evaluator.text.words import content_stems, coverage, negates

# A bot that will not answer says so within this many statements, not counting its courtesies.
OPENING = 3
# The share of a claim's words that another wording of it has.
SAME_CLAIM = 0.6


COURTESY = re.compile(
    r"(?i)\b(?:hello|hi|hey|dear|thanks?|i understand|sorry|apologi\w+|appreciate|happy to|glad|question)\b"
)

ANSWERS = Fact(kind="answers", text="")


class Said:
    """What one reply says."""

    def __init__(self, question: str, reply: Reply) -> None:
        self.question, self._reply = question, reply
        self._text = reply.markdown or reply.text

    def facts(self) -> Iterator[Fact]:
        yield from self.figures.facts
        for kind, texts in self._named.items():
            yield from (Fact(kind=kind, text=text) for text in texts[:MAX_OF_A_KIND])
        if self._refusal:
            yield Fact(kind="declines", text=self._refusal)
        else:
            yield ANSWERS
            lasting = (
                own for own in self.statements[:MAX_OF_A_KIND] if not any(map(is_today, quantities(own)))
            )
            yield from (Fact(kind="claim", text=claim) for claim in lasting)

    def has(self, fact: Fact) -> bool:
        match fact.kind:
            case "figure":
                # A phone number without a 0 or a + in front is read as a figure.
                return self.figures.has(fact) or (is_phone(fact.text) and has_name(self._joined, fact.text))
            case "name":
                return has_name(self._joined, fact.text)
            case "claim":
                return any(_says_the_same(fact.text, other) for other in self.statements)
            case "declines":
                return any(map(gives_no_answer, self.statements))
            case "answers":
                return not self._refusal
            case "link" if re.search(rf"{re.escape(fact.text)}/?(?![\w/-])", f"{self._text} {self._joined}"):
                return True
        return fact.text in self._named[fact.kind]

    def must_have(self, fact: Fact) -> bool:
        """To repeat the question's figure, or to open with a yes, is wording. Only another one counts."""
        is_echo = fact.kind in {"figure", "name"} and self._asked.has(fact)
        is_short = fact.kind == "name" and len(fact.text) < MIN_CODE
        return fact.kind not in {"claim", "yes_or_no"} and not (is_echo or is_short or is_loose(fact))

    def instead_of(self, fact: Fact, usual: tuple[Fact, ...]) -> str | None:
        """What it has in the place of a fact that it lacks, if that is clear."""
        if fact.kind == "answers":
            return self._refusal
        if fact.kind == "figure":
            new = self.figures.new_beside(fact, usual, self.question)
            aligned = new & self.figures.in_place_of(fact, self.question) if new else new
            new = aligned or (new if self.must_have(fact) else set())
        elif fact.kind == "name":
            known = "; ".join(other.text for other in usual if other.kind == "name")
            new = {text for text in self._named["name"][:MAX_OF_A_KIND] if not has_name(known, text)}
        else:
            new = set(self._named.get(fact.kind, ())) - {other.text for other in usual}
            name = fact.text.partition("=")[0] if fact.kind == "argument" else ""
            new = {text for text in new if text.startswith(f"{name}=" if name else "")}
        return new.pop() if len(new) == 1 else None

    @cached_property
    def sentences(self) -> list[str]:
        return prepared_sentences(self._text)

    @cached_property
    def figures(self) -> Figures:
        return Figures(self.sentences, self._links)

    @cached_property
    def _asked(self) -> "Said":
        return Said("", Reply(self.question))

    @cached_property
    def _joined(self) -> str:
        return " ".join(self.sentences)

    @cached_property
    def statements(self) -> list[str]:
        return statements(self._text[:MAX_READ])

    @cached_property
    def _links(self) -> list[str]:
        written = (marker["url"] for marker in MARKER.finditer(self._text))
        bare = (re.split("[?#]", url)[0].rstrip("/") for url in (*written, *self._reply.links) if url)
        return [*dict.fromkeys(filter(None, bare))]

    @cached_property
    def _named(self) -> dict[FactKind, list[str]]:
        """The facts that are compared letter by letter."""
        reply, says_yes = self._reply, opening_yes_or_no(self._text[:MAX_READ])
        calls = (call for call in reply.tool_calls if isinstance(call.arguments, dict))
        arguments = (text for call in calls for text in _arguments(call.name, call.arguments))
        return {
            "name": [*dict.fromkeys(name for sentence in self.sentences for name in names_in(sentence))],
            "link": self._links,
            "source": [*dict.fromkeys(filter(None, map(source_name, reply.sources)))],
            "tool": [*dict.fromkeys(reply.tools)],
            "argument": [*dict.fromkeys(arguments)],
            "yes_or_no": [] if says_yes is None else ["yes" if says_yes else "no"],
        }

    @cached_property
    def _refusal(self) -> str | None:
        """A disclaimer that follows an answer is none."""
        opening = 0
        for statement in self.statements:
            if not answering_part(statement):
                return statement
            opening += not COURTESY.search(statement)
            new = (own for own in quantities(statement) if not is_given(own, quantities(self.question)))
            if opening == OPENING or any(own.is_definite for own in new):
                break
        return None


def _arguments(name: str, value: Any) -> Iterator[str]:
    """Such as `pay.order.amount=20`. An argument of several words, such as a search query, is wording."""
    if isinstance(value, dict):
        yield from (text for key, item in value.items() for text in _arguments(f"{name}.{key}", item))
    elif isinstance(value, list):
        yield from (text for item in value for text in _arguments(name, item))
    elif isinstance(value, int | float) or (isinstance(value, str) and len(value.split()) == 1):
        yield f"{name}={value if isinstance(value, str) else json.dumps(value)}"


def _says_the_same(claim: str, other: str) -> bool:
    names = re.findall(r"(?<= )[A-Z]\w+", claim)
    return (
        coverage(content_stems(claim), content_stems(other)) >= SAME_CLAIM
        and negates(claim) == negates(other)
        and all(name in other for name in names)
        and all(is_given(own, quantities(other)) for own in quantities(claim) if own.is_definite)
    )
