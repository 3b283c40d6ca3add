"""The facts of a reply that `same_facts` can learn, and whether another reply still has them."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property

from evaluator.checks.local.claims import opening_yes_or_no, statements
from evaluator.core.cases import Fact, FactKind, Reply, source_name
from evaluator.text.changes import MAX_READ, readable_sentences, replacements
from evaluator.text.comparison import is_given
from evaluator.text.declining import answering_part, gives_no_answer
from evaluator.text.quantities import Quantity, quantities
from evaluator.text.sentences import MARKER
from evaluator.text.words import NEGATORS, content_stems, coverage, negates

# The most facts of one kind that are taken from a reply.
MAX_OF_A_KIND = 40
# A bot that will not answer says so within this many statements.
OPENING = 3
# The share of a claim's words that another wording of it has.
SAME_CLAIM = 0.6

# A query often holds a token or a campaign.
_QUERY = re.compile(r"(//[^\s?#]+)[?#]\S*[\w=]")
# Chinese and Japanese put no space there.
_BESIDE_A_NUMBER = re.compile(r"(?<=[\u3040-\u9fff])(?=\d)|(?<=\d)(?=[\u3040-\u9fff])")

ANSWERS = Fact(kind="answers", text="")


class Said:
    """What one reply says."""

    def __init__(self, question: str, reply: Reply) -> None:
        self._question, self._reply = question, reply
        self._text = reply.markdown or reply.text

    def facts(self) -> Iterator[Fact]:
        figures = {
            own.spelling: sentence
            for sentence in self._sentences
            for own in quantities(sentence)
            if own.is_definite and not _is_today(own)
        }
        for spelling, sentence in [*figures.items()][:MAX_OF_A_KIND]:
            yield Fact(kind="figure", text=spelling, sentence=sentence)
        for kind, texts in self._named.items():
            yield from (Fact(kind=kind, text=text) for text in texts[:MAX_OF_A_KIND])
        if self._refusal:
            yield Fact(kind="declines", text=self._refusal)
        else:
            yield ANSWERS
            lasting = (
                own for own in self._statements[:MAX_OF_A_KIND] if not any(map(_is_today, quantities(own)))
            )
            yield from (Fact(kind="claim", text=claim) for claim in lasting)

    def has(self, fact: Fact) -> bool:
        match fact.kind:
            case "figure":
                return bool(wanted := quantities(fact.text)) and all(map(self._gives, wanted))
            case "claim":
                return any(_says_the_same(fact.text, other) for other in self._statements)
            case "declines":
                return any(map(gives_no_answer, self._statements))
            case "answers":
                return not self._refusal
            case "link" if re.search(rf"{re.escape(fact.text)}/?(?![\w/-])", self._text):
                return True
        return fact.text in self._named[fact.kind]

    def must_have(self, fact: Fact) -> bool:
        """To repeat the question's figure, or to open with a yes, is wording. Only another one counts."""
        is_echo = fact.kind == "figure" and Said("", Reply(self._question)).has(fact)
        return fact.kind not in {"claim", "yes_or_no"} and not is_echo

    def instead_of(self, fact: Fact, usual: tuple[Fact, ...]) -> str | None:
        """What it has in the place of a fact that it lacks, if that is clear."""
        if fact.kind == "answers":
            return self._refusal
        if fact.kind == "figure":
            known = [own for other in usual if other.kind == "figure" for own in quantities(other.text)]
            # Fewer weekdays are among the old ones, and are a change all the same.
            known = [own for own in (*known, *quantities(self._question)) if own.kind != "weekdays"]
            alike = (own for own in self._figures if any(map(own.is_comparable, quantities(fact.text))))
            new = {own.spelling for own in alike if own.is_definite and not is_given(own, known)}
            new -= {other.text for other in usual}
            aligned = {own.new for own in replacements(fact.text, fact.sentence, self._text, self._question)}
            new = new & aligned or (new if self.must_have(fact) else set())
        else:
            new = set(self._named.get(fact.kind, ())) - {other.text for other in usual}
            name = fact.text.partition("=")[0] if fact.kind == "argument" else ""
            new = {text for text in new if text.startswith(f"{name}=" if name else "")}
        return new.pop() if len(new) == 1 else None

    def twisted(self, claim: str) -> str | None:
        """The same sentence with a "not" more or less, or with its figures in other places."""
        if claim in self._statements:
            return None
        words = content_stems(claim) - NEGATORS
        for other in self._statements:
            theirs = content_stems(other) - NEGATORS
            is_copy = len(words) > 1 and words <= theirs and len(theirs - words) <= 1
            if is_copy and negates(claim) != negates(other) and not self.has(Fact(kind="claim", text=claim)):
                return other
            pairs = zip(quantities(claim), quantities(other), strict=False)
            is_moved = any(own.is_definite and not new.implies(own) for own, new in pairs)
            if is_moved and _without_figures(claim) == _without_figures(other):
                return other
        return None

    def _gives(self, figure: Quantity) -> bool:
        """A bare 2 stands for "2 years" only in an answer that names no other period."""
        with_unit = [own for own in self._figures if own.kind != "number" or figure.kind == "number"]
        return is_given(figure, with_unit if any(map(figure.is_comparable, with_unit)) else self._figures)

    @cached_property
    def _sentences(self) -> list[str]:
        """Prepared for reading their figures."""
        return [_BESIDE_A_NUMBER.sub(" ", _QUERY.sub(r"\1", own)) for own in readable_sentences(self._text)]

    @cached_property
    def _statements(self) -> list[str]:
        return statements(self._text[:MAX_READ])

    @cached_property
    def _links(self) -> list[str]:
        written = (marker["url"] for marker in MARKER.finditer(self._text))
        bare = (re.split("[?#]", url)[0].rstrip("/") for url in (*written, *self._reply.links) if url)
        return [*dict.fromkeys(filter(None, bare))]

    @cached_property
    def _figures(self) -> list[Quantity]:
        return [own for text in (*self._sentences, *self._links) for own in quantities(text)]

    @cached_property
    def _named(self) -> dict[FactKind, list[str]]:
        """The facts that are compared letter by letter."""
        reply, says_yes = self._reply, opening_yes_or_no(self._text[:MAX_READ])
        # An argument of several words, such as a search query, is wording.
        arguments = (
            f"{call.name}.{name}={value if isinstance(value, str) else json.dumps(value)}"
            for call in reply.tool_calls
            for name, value in (call.arguments.items() if isinstance(call.arguments, dict) else ())
            if isinstance(value, int | float) or (isinstance(value, str) and len(value.split()) == 1)
        )
        return {
            "link": self._links,
            "source": [*dict.fromkeys(filter(None, map(source_name, reply.sources)))],
            "tool": [*dict.fromkeys(reply.tools)],
            "argument": [*dict.fromkeys(arguments)],
            "yes_or_no": [] if says_yes is None else ["yes" if says_yes else "no"],
        }

    @cached_property
    def _refusal(self) -> str | None:
        """A disclaimer that follows an answer is none."""
        for statement in self._statements[:OPENING]:
            if not answering_part(statement):
                return statement
            new = (own for own in quantities(statement) if not is_given(own, quantities(self._question)))
            if any(own.is_definite for own in new):
                break
        return None


def _says_the_same(claim: str, other: str) -> bool:
    names = re.findall(r"(?<= )[A-Z]\w+", claim)
    return (
        coverage(content_stems(claim), content_stems(other)) >= SAME_CLAIM
        and negates(claim) == negates(other)
        and all(name in other for name in names)
        and all(is_given(own, quantities(other)) for own in quantities(claim) if own.is_definite)
    )


def _without_figures(sentence: str) -> str:
    for figure in reversed(quantities(sentence)):
        sentence = f"{sentence[: figure.start]}#{sentence[figure.end :]}"
    return sentence.lower()


def _is_today(quantity: Quantity) -> bool:
    """It is the same in each try of a warm-up, and another tomorrow. The bot may be in any time zone."""
    days = (datetime.now(UTC) + timedelta(hours=hours) for hours in (-12, 14))
    return any({("day", day.day), ("month", day.month)} <= quantity.parts for day in days)
