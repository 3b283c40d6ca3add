"""Learning what the bot always says, for `same_facts`. It is kept in each case's history."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse

from evaluator.analysis.rules import HISTORY_TRIES, USUAL_TRIES
from evaluator.checks.facts import Said
from evaluator.checks.figures import MAX_OF_A_KIND, is_loose
from evaluator.checks.library import learns
from evaluator.core.cases import Fact, Reply
from evaluator.core.secrets import MASK
from evaluator.log.events import AcceptedChange, CaseEnd, SeenFact

# A fact may lack in one of this many tries. Otherwise one odd answer would end its protection for good.
TRIES_PER_MISS = 20


def is_usual(fact: SeenFact) -> bool:
    return len(fact.seen) >= USUAL_TRIES and fact.seen.count("0") <= len(fact.seen) // TRIES_PER_MISS


def with_accepted(
    facts: Sequence[SeenFact], label: str, accepted: Sequence[AcceptedChange]
) -> list[SeenFact]:
    """A new value takes over the old one's tries, so that it is checked from the first run on."""
    kept = [*facts]
    for change in (own for own in accepted if own.case == label):
        place = change.turn - 1, change.kind, change.was
        if not (old := next((own for own in kept if (own.turn, own.kind, own.text) == place), None)):
            continue
        # A claim with the old value would now be contradicted.
        claims = (own for own in kept if (own.turn, own.kind) == (old.turn, "claim"))
        gone = [old, *(own for own in claims if old.kind == "yes_or_no" or _said(own.text).has(old))]
        kept = [own for own in kept if own not in gone]
        if change.now:
            sentence = old.sentence.replace(old.text, change.now)
            kept.append(old.model_copy(update={"text": change.now, "sentence": sentence}))
    return kept


def learn(facts: Sequence[SeenFact], case: CaseEnd) -> list[SeenFact]:
    """The facts with this case's tries added. It must have its answers at full length."""
    turns: dict[int, list[tuple[Said, bool]]] = {}
    for attempt in case.all_tries:
        for number, turn in enumerate(attempt.turns):
            for check in turn.checks:
                if learns(check.name) and check.status != "errored":
                    turns.setdefault(number, []).append(
                        (Said(turn.question, turn.reply), check.status != "failed")
                    )
                    break
    # A turn that no try reached, or in which every try failed, has changed nothing.
    learning = {
        number: [said for said, _ in own] for number, own in turns.items() if any(kept for _, kept in own)
    }
    return [fact for fact in facts if fact.turn not in learning] + [
        fact
        for number, replies in learning.items()
        for fact in _of_turn(number, [fact for fact in facts if fact.turn == number], replies)
    ]


def _of_turn(number: int, known: list[SeenFact], replies: list[Said]) -> Iterator[SeenFact]:
    """A fact that half of the replies lack is forgotten."""
    facts = [*known]

    def add(new: Fact) -> None:
        alike = [own for own in facts if own.kind == new.kind]
        is_known = any(_is_the_same(own, new) for own in alike)
        if not is_known and MASK not in new.text and len(alike) < MAX_OF_A_KIND:
            facts.append(SeenFact(**dict(new), turn=number, seen=""))

    def all_have(fact: Fact) -> bool:
        return all(said.has(fact) for said in replies)

    def with_ranges(fact: Fact) -> Fact:
        """A bot may say "up to 5 days" in one try, and "3-5 days" in the next."""
        for said in replies if fact.kind == "figure" else ():
            fact = said.figures.with_ranges(fact)
        return fact

    first = [*replies[0].facts()]
    for new in filterfalse(is_loose, first):
        add(with_ranges(new))
    # The first may word a figure more exactly or more loosely than all have it: "15 March 2027", "a year".
    shared: list[Fact] = [fact for fact in facts if fact.kind == "figure" and all_have(fact)]
    later = {fact.text: fact for said in replies[1:] for fact in said.figures.facts}
    for new in map(with_ranges, filterfalse(is_loose, later.values())):
        if all_have(new) and not any(_said(own.text).has(new) for own in shared):
            add(new)
            shared.append(new)
    for new in filter(is_loose, first):
        add(new)
    for fact in facts:
        seen = (fact.seen + "".join(str(int(said.has(fact))) for said in replies))[-HISTORY_TRIES:]
        if 2 * seen.count("1") > len(seen):
            yield fact.model_copy(update={"seen": seen})


def _is_the_same(known: Fact, new: Fact) -> bool:
    if known.kind in {"figure", "claim"}:
        return _said(new.text).has(known) and _said(known.text).has(new)
    return known.text == new.text or known.kind == "declines"


@lru_cache(maxsize=256)
def _said(text: str) -> Said:
    return Said("", Reply(text))
