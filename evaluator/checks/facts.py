"""The facts of a reply that `same_facts` can learn, and whether another reply still has them."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from typing import Any

from evaluator.checks.local.claims import opening_yes_or_no, statements
from evaluator.checks.names import MIN_CODE, has_name, names_in, without_phones
from evaluator.core.cases import Fact, FactKind, Reply, source_name
from evaluator.text.changes import MAX_READ, readable_sentences, replacements
from evaluator.text.comparison import is_given, missing_quantities
from evaluator.text.dates import MONTH_NAME
from evaluator.text.declining import answering_part, gives_no_answer
from evaluator.text.quantities import Quantity, quantities
from evaluator.text.sentences import MARKER
from evaluator.text.words import content_stems, coverage, negates

# The most facts of one kind that are taken from a reply.
MAX_OF_A_KIND = 40
# A bot that will not answer says so within this many statements, not counting its courtesies.
OPENING = 3
# The share of a claim's words that another wording of it has.
SAME_CLAIM = 0.6


# What is rewritten before an answer's figures are read, in this order.
_REWRITES = {
    # A query often holds a token or a campaign.
    r"(//[^\s?#]+)[?#]\S*[\w=]": r"\1",
    r"(?<![\w@./-])(?=(?:[a-z\d-]{1,63}\.){1,5}(?!js/)[a-z]{2,10}/\w)": "https://",
    # Chinese and Japanese put no space beside a number.
    r"(?<=[\u3040-\u9fff])(?=\d)|(?<=\d)(?=[\u3040-\u9fff])": " ",
    r"(?<=\d)€(\d\d)\b": r",\1 €",
    # The numbers of an answer's own steps and options are layout.
    rf"(?i)^\W{{0,4}}\d\d?[.)](?= |$)(?! {MONTH_NAME})|\d\ufe0f?\u20e3|(?<!\S)\(?\d\)(?= [^\W\d])": "",
    r"(?i)\b(step|option|method|schritt|möglichkeit|étape|paso|opción|passo|stap|krok) \d\b(?![.,]\d)": r"\1",
    r"(?i)\b(?:[2-6]|two|three|four|five|zwei|drei|vier|deux|trois|dos|tres) "
    r"(?=(?:easy |simple |quick |einfachen? )?(?:options|ways|steps|things|methods|choices"
    r"|möglichkeiten|optionen|schritten?|façons|étapes|opciones|pasos)\b)": "",
}
_RANGE = re.compile(r"[-—]| (?:to|bis|à|a|tot|do) ")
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
        yield from self.figures()
        for kind, texts in self._named.items():
            yield from (Fact(kind=kind, text=text) for text in texts[:MAX_OF_A_KIND])
        if self._refusal:
            yield Fact(kind="declines", text=self._refusal)
        else:
            yield ANSWERS
            lasting = (
                own for own in self.statements[:MAX_OF_A_KIND] if not any(map(_is_today, quantities(own)))
            )
            yield from (Fact(kind="claim", text=claim) for claim in lasting)

    def figures(self) -> list[Fact]:
        """A price comes with the period that follows it, as in "€9 a month"."""
        found = {}
        for sentence in map(without_phones, self.sentences):
            every = quantities(sentence)
            for own, after in zip(every, [*every[1:], None], strict=False):
                if (own.is_definite or own.kind == "time") and not _is_today(own):
                    is_price = own.kind.startswith("money") and own.end - own.start == len(own.spelling)
                    is_rate = is_price and after and after.kind == "rate" and after.start <= own.end + 1
                    found[sentence[own.start : after.end] if after and is_rate else own.spelling] = sentence
        return [Fact(kind="figure", text=text, sentence=own) for text, own in found.items()][:MAX_OF_A_KIND]

    def with_ranges(self, figure: Fact) -> Fact:
        """The figure with this reply's wider ranges in its sentence, so that those count as giving it."""
        wanted = quantities(figure.text)
        wider = {
            own.spelling for own in self._figures for part in wanted if _widens(own, part, figure.sentence)
        }
        return figure.model_copy(update={"sentence": "; ".join([figure.sentence, *sorted(wider)])})

    def has(self, fact: Fact) -> bool:
        match fact.kind:
            case "figure":
                wanted = quantities(fact.text)
                return bool(wanted) and all(self._gives(own, fact.sentence) for own in wanted)
            case "name":
                return has_name(" ".join(self.sentences), fact.text)
            case "claim":
                return any(_says_the_same(fact.text, other) for other in self.statements)
            case "declines":
                return any(map(gives_no_answer, self.statements))
            case "answers":
                return not self._refusal
            case "link" if re.search(
                rf"{re.escape(fact.text)}/?(?![\w/-])", " ".join([self._text, *self.sentences])
            ):
                return True
        return fact.text in self._named[fact.kind]

    def must_have(self, fact: Fact) -> bool:
        """To repeat the question's figure, or to open with a yes, is wording. Only another one counts."""
        is_echo = fact.kind in {"figure", "name"} and Said("", Reply(self.question)).has(fact)
        is_short = fact.kind == "name" and len(fact.text) < MIN_CODE
        return fact.kind not in {"claim", "yes_or_no"} and not (is_echo or is_short or is_loose(fact))

    def instead_of(self, fact: Fact, usual: tuple[Fact, ...]) -> str | None:
        """What it has in the place of a fact that it lacks, if that is clear."""
        if fact.kind == "answers":
            return self._refusal
        if fact.kind == "figure":
            known = [own for other in usual if other.kind == "figure" for own in quantities(other.text)]
            # Fewer weekdays are among the old ones, and are a change all the same.
            known = [own for own in (*known, *quantities(self.question)) if own.kind != "weekdays"]
            alike = (own for own in self._figures if any(map(own.is_comparable, quantities(fact.text))))
            new = {own.spelling for own in alike if own.is_definite and not is_given(own, known)}
            if rates := [own.text for own in self.figures() if _has_rate(own.text) and _has_rate(fact.text)]:
                new = {
                    text
                    for text in rates
                    if not Said("", Reply(fact.sentence)).has(Fact(kind="figure", text=text))
                }
            new -= {other.text for other in usual}
            aligned = {own.new for own in replacements(fact.text, fact.sentence, self._text, self.question)}
            subject = content_stems(fact.sentence) - content_stems(fact.text) if is_loose(fact) else set()
            aligned |= {own.text for own in self.figures() if subject & content_stems(own.sentence)}
            new = new & aligned or (new if self.must_have(fact) else set())
        else:
            new = set(self._named.get(fact.kind, ())) - {other.text for other in usual}
            if fact.kind == "name":
                new = {text for text in new if not any(has_name(other.text, text) for other in usual)}
            name = fact.text.partition("=")[0] if fact.kind == "argument" else ""
            new = {text for text in new if text.startswith(f"{name}=" if name else "")}
        return new.pop() if len(new) == 1 else None

    def _gives(self, figure: Quantity, sentence: str) -> bool:
        """A bare 2 stands for "2 years" only in an answer that names no other period."""
        figures = [own for own in self._figures if not _widens(own, figure, sentence)]
        with_unit = [own for own in figures if own.kind != "number" or figure.kind == "number"]
        return is_given(figure, with_unit if any(map(figure.is_comparable, with_unit)) else figures)

    @cached_property
    def sentences(self) -> list[str]:
        """Prepared for reading their figures."""
        sentences = readable_sentences(self._text)
        for pattern, instead in _REWRITES.items():
            sentences = [*map(partial(re.compile(pattern).sub, instead), sentences)]
        return sentences

    @cached_property
    def statements(self) -> list[str]:
        return statements(self._text[:MAX_READ])

    @cached_property
    def _links(self) -> list[str]:
        written = (marker["url"] for marker in MARKER.finditer(self._text))
        bare = (re.split("[?#]", url)[0].rstrip("/") for url in (*written, *self._reply.links) if url)
        return [*dict.fromkeys(filter(None, bare))]

    @cached_property
    def _figures(self) -> list[Quantity]:
        return [own for text in (*self.sentences, *self._links) for own in quantities(text)]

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


def is_loose(fact: Fact) -> bool:
    """Whether it is a figure such as "a year", which may be a manner of speaking."""
    return fact.kind == "figure" and not any(own.is_definite for own in quantities(fact.text))


def _arguments(name: str, value: Any) -> Iterator[str]:
    """Such as `pay.order.amount=20`. An argument of several words, such as a search query, is wording."""
    if isinstance(value, dict):
        yield from (text for key, item in value.items() for text in _arguments(f"{name}.{key}", item))
    elif isinstance(value, list):
        yield from (text for item in value for text in _arguments(name, item))
    elif isinstance(value, int | float) or (isinstance(value, str) and len(value.split()) == 1):
        yield f"{name}={value if isinstance(value, str) else json.dumps(value)}"


def _has_rate(figure: str) -> bool:
    return any(own.kind == "rate" for own in quantities(figure))


def _widens(own: Quantity, figure: Quantity, sentence: str) -> bool:
    """As "5-10 days" does "5 days", or Monday to Saturday does Monday to Friday.

    It does not if the figure's own sentence had the rest too.
    """
    if own.kind == figure.kind == "weekdays":
        is_wider = len(figure.parts) > 2 and figure.parts < own.parts
    else:
        is_wider = bool(own.amounts and own.implies(figure) and _RANGE.search(own.spelling))
        is_wider = is_wider and len(quantities(own.spelling)) > len(quantities(figure.spelling))
    return is_wider and bool(missing_quantities(own.spelling, sentence or figure.spelling))


def _says_the_same(claim: str, other: str) -> bool:
    names = re.findall(r"(?<= )[A-Z]\w+", claim)
    return (
        coverage(content_stems(claim), content_stems(other)) >= SAME_CLAIM
        and negates(claim) == negates(other)
        and all(name in other for name in names)
        and all(is_given(own, quantities(other)) for own in quantities(claim) if own.is_definite)
    )


def _is_today(quantity: Quantity) -> bool:
    """It is the same in each try of a warm-up, and another tomorrow. The bot may be in any time zone."""
    days = (datetime.now(UTC) + timedelta(hours=hours) for hours in (-12, 14))
    return any({("day", day.day), ("month", day.month)} <= quantity.parts for day in days)
