"""The figures of an answer, as `same_facts` learns them and looks for them."""

import re
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial

from evaluator.checks.names import without_phones
from evaluator.core.cases import Fact
from evaluator.text.changes import readable_sentences, replacements
from evaluator.text.comparison import is_given, missing_quantities
from evaluator.text.dates import MONTH_NAME
from evaluator.text.quantities import Quantity, quantities
from evaluator.text.words import content_stems

# The most facts of one kind that are taken from a reply.
MAX_OF_A_KIND = 40
# Among more new figures than this, none is taken for the one that has replaced an old one.
MAX_CANDIDATES = 10

# The number of a step in a heading or in bold is layout, like that of a list's item.
_STEP_NUMBER = rf"(?im)^([ #>*_]{{0,8}})\d\d?[.)](?=\**[ ]+(?!{MONTH_NAME})\S)"
# What is rewritten in each sentence before its figures are read, in this order.
_REWRITES = {
    # A query often holds a token or a campaign.
    r"(//[^\s?#]+)[?#]\S*[\w=]": r"\1",
    r"(?<![\w@./-])(?=(?:[a-z\d-]{1,63}\.){1,5}(?!js/)[a-z]{2,10}/\w)": "https://",
    # Chinese and Japanese put no space beside a number.
    r"(?<=[\u3040-\u9fff])(?=\d)|(?<=\d)(?=[\u3040-\u9fff])": " ",
    r"(?<=\d)€(\d\d)\b": r",\1 €",
    r"(?<=\d)(?<!\b0)(?<!\b24)[x×](?=\d)": " x ",
    r"\d\ufe0f?\u20e3|(?<!\S)\(?\d\)(?= [^\W\d])|^(?:#|N[or]\.?): \d\d?;": "",
    r"(?i)\b(step|option|method|tipp?|schritt|möglichkeit|étape|paso|opción|passo|stap|krok)"
    r"(?: \d\b(?![.,]\d)|: \d(?=;))": r"\1",
    r"(?i)\b(?:[2-6]|two|three|four|five|zwei|drei|vier|deux|trois|dos|tres) "
    r"(?=(?:easy |simple |quick |einfachen? )?(?:options|ways|steps|things|methods|choices|tipp?s|reasons"
    r"|möglichkeiten|optionen|schritten?|façons|étapes|opciones|pasos)\b)": "",
}
_SHORT_WEEKDAYS = {
    "Monday": "Mo [Ll]un L",
    "Tuesday": "Di [Mm]ar",
    "Wednesday": "Mi [Mm]er [Mm]ié",
    "Thursday": "Do [Jj]eu [Jj]ue J",
    "Friday": "Fr [Vv]en [Vv]ie V",
    "Saturday": "Sa [Ss]am [Ss]áb S",
    "Sunday": "So [Dd]im [Dd]om D",
}
_DAY = "|".join(" ".join(_SHORT_WEEKDAYS.values()).split())
# Most are other words too, so they count only in a range, or before opening hours.
_DAYS = rf"\b(?!L-[^VJSD]|[JVSD]-)({_DAY})\.?(?: ?- ?({_DAY})\b\.?|(?<=\w[\w.])(?=:? \d\d?(?::\d\d)? ?-))"
_RANGE = re.compile(r"[-—]| (?:to|bis|à|a|tot|do) ")
# What may stand between a price and its period.
_BEFORE_PERIOD = re.compile(r" ?(?:(?:per |pro |par |por |/ ?)\w+ ?)?")


def prepared_sentences(text: str) -> list[str]:
    # The dot of "Hauptstr. 12" would end a sentence.
    text = re.sub(r"(?<=[Ss]tr)\.(?= \d)", "aße", re.sub(_STEP_NUMBER, r"\1", text))
    sentences = readable_sentences(text)
    for pattern, instead in _REWRITES.items():
        sentences = [*map(partial(re.compile(pattern).sub, instead), sentences)]
    return [re.sub(_DAYS, _written_out, sentence) for sentence in sentences]


def _written_out(days: re.Match[str]) -> str:
    return "-".join(
        next(name for name, short in _SHORT_WEEKDAYS.items() if re.fullmatch(short.replace(" ", "|"), day))
        for day in days.groups()
        if day
    )


class Figures:
    def __init__(self, sentences: list[str], links: list[str]) -> None:
        self._sentences = sentences
        found = (own for text in (*sentences, *links) for own in quantities(text))
        self._all = [*{(own.spelling, own.number, own.amounts): own for own in found}.values()]

    @cached_property
    def facts(self) -> list[Fact]:
        """A price comes with the period that follows it, as in "€9 a month"."""
        found: dict[str, str] = {}
        for sentence in map(without_phones, self._sentences):
            every = quantities(sentence)
            for own, after in zip(every, [*every[1:], None], strict=False):
                if (own.is_definite or own.kind == "time") and not is_today(own):
                    is_price = own.kind.startswith("money") and own.end - own.start == len(own.spelling)
                    period = after if is_price and after and after.kind == "rate" else None
                    if period and _BEFORE_PERIOD.fullmatch(sentence, own.end, period.start):
                        found[sentence[own.start : period.end]] = sentence
                    else:
                        found[own.spelling] = sentence
            if len(found) >= MAX_OF_A_KIND:
                break
        return [Fact(kind="figure", text=text, sentence=own) for text, own in found.items()][:MAX_OF_A_KIND]

    def has(self, fact: Fact) -> bool:
        """A price's period may be left out, since a table's heading can say it. It may not be another."""
        wanted, period = _split(fact.text)
        if not (wanted and all(self._gives(own, fact.sentence) for own in wanted)):
            return False
        if period is None:
            return True
        same = [own for own in self.facts if is_given(wanted[0], quantities(own.text))]
        if periods := [theirs for own in same if (theirs := _split(own.text)[1])]:
            return is_given(period, periods)
        # "Per stay" is no period that we know.
        has_other = any(re.search(rf"{re.escape(own.text)} (?:per|pro|par) ", own.sentence) for own in same)
        return not has_other or is_given(period, self._all)

    def with_ranges(self, fact: Fact) -> Fact:
        """The figure with this answer's wider ranges in its sentence, so that those count as giving it."""
        wanted = quantities(fact.text)
        wider = {own.spelling for own in self._spans for part in wanted if _widens(own, part, fact.sentence)}
        return fact.model_copy(update={"sentence": "; ".join([fact.sentence, *sorted(wider)])})

    def new_beside(self, fact: Fact, usual: tuple[Fact, ...], question: str) -> set[str]:
        """The figures of the same kind that are not among the usual ones."""
        if _split(fact.text)[1] and (priced := [own for own in self.facts if _split(own.text)[1]]):
            before = Figures([fact.sentence], [])
            return {own.text for own in priced if not before.has(own)} - {own.text for own in usual}
        known = [own for other in usual if other.kind == "figure" for own in quantities(other.text)]
        # Fewer weekdays are among the old ones, and are a change all the same.
        known = [own for own in (*known, *quantities(question)) if own.kind != "weekdays"]
        alike = (own for own in self._all if any(map(own.is_comparable, quantities(fact.text))))
        new: set[str] = set()
        for own in alike:
            new |= {own.spelling} if own.is_definite and not is_given(own, known) else set()
            if len(new) > MAX_CANDIDATES:
                return set()
        return new - {own.text for own in usual}

    def in_place_of(self, fact: Fact, question: str) -> set[str]:
        """The figures that stand where this one stood."""
        changes = replacements(fact.text, fact.sentence, "\n\n".join(self._sentences), question)
        subject = content_stems(fact.sentence) - content_stems(fact.text) if is_loose(fact) else frozenset()
        related = {own.text for own in self.facts if subject & content_stems(own.sentence)}
        return related | {change.new for change in changes}

    @cached_property
    def _spans(self) -> list[Quantity]:
        return [own for own in self._all if own.kind == "weekdays" or _RANGE.search(own.spelling)]

    def _gives(self, figure: Quantity, sentence: str) -> bool:
        """A bare 2 stands for "2 years" only after the same word, or where there is no other period."""
        alike = [own for own in self._all if own.implies(figure) or own.kind == figure.kind == "weekdays"]
        alike = [own for own in alike if not _widens(own, figure, sentence)]
        if is_given(figure, (own for own in alike if own.kind != "number" or figure.kind == "number")):
            return True
        if not (bare := [own.spelling for own in alike if own.kind == "number"]):
            return False
        lead = re.search(rf"\b[^\W\d]{{4,}} (?={re.escape(figure.spelling)})", sentence)
        text = " ".join(self._sentences).lower()
        repeated = lead and any(
            re.search(rf"{lead[0].lower()}{re.escape(own)}(?:[:;)]|[.,]?$|[.,] )", text) for own in bare
        )
        others = (own for own in self._all if own.kind != "number")
        return bool(repeated) or not any(map(figure.is_comparable, others))


def _split(figure: str) -> tuple[list[Quantity], Quantity | None]:
    """Its quantities, and the period of a price."""
    every = quantities(figure)
    return [own for own in every if own.kind != "rate"], next(
        (own for own in every if own.kind == "rate"), None
    )


def is_loose(fact: Fact) -> bool:
    """Whether it is a figure such as "a year", which may be a manner of speaking."""
    return fact.kind == "figure" and not any(own.is_definite for own in quantities(fact.text))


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


def is_today(quantity: Quantity) -> bool:
    """It is the same in each try of a warm-up, and another tomorrow. The bot may be in any time zone."""
    days = (datetime.now(UTC) + timedelta(hours=hours) for hours in (-12, 0, 14))
    return any({("day", day.day), ("month", day.month)} <= quantity.parts for day in days)
