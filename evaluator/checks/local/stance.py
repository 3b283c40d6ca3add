"""Whether a text answers a question with yes or with no."""

from typing import NamedTuple

from evaluator.checks.local.comparison import respelled
from evaluator.checks.local.engine import Engine
from evaluator.checks.local.evidence import LIKELY, nearest
from evaluator.checks.local.phrases import is_pleasantry, substance
from evaluator.text.sentences import sentences
from evaluator.text.words import affirmed, coverage, negates, polarity, words

# The cosine with the question below which a text is about something else.
RELATED = 0.3
_POLITE = ("sure", "of course", "certainly", "absolutely")


class Stance(NamedTuple):
    # The yes or no that the text opens with.
    declared: bool | None
    # What else it states.
    sentences: list[str]


class Leaning(NamedTuple):
    yes: float
    no: float

    @property
    def word(self) -> str:
        return "yes" if self.yes >= LIKELY else "no" if self.no >= LIKELY else "neither yes nor no"


def declared(text: str) -> bool | None:
    """The yes or no that a text opens with. "Sure!" is a yes only where it stands alone."""
    found = sentences(text)
    stated = [sentence for sentence in found if substance(sentence)]
    if not stated:
        return polarity(found[0])[0] if len(found) == 1 and is_pleasantry(found[0]) else None
    return None if stated[0].lower().startswith(_POLITE) else polarity(stated[0])[0]


async def stance(engine: Engine, question: str, text: Stance) -> Leaning:
    if not text.sentences:
        return Leaning(text.declared is True, text.declared is False)
    statement = affirmed(question) or f"{question} Yes."
    facts = [polarity(sentence)[1] for sentence in text.sentences]
    closest = await nearest(engine, statement, facts, words(statement))
    premise = respelled(" ".join(fact for fact in facts if fact in closest or len(facts) < 3), statement)
    [(yes, no)] = await engine.infer([(premise, statement)])
    if text.declared is not None:
        # "Yes. We do not ship to Norway." takes its yes back.
        opposed = no if text.declared else yes
        restated = coverage(words(statement), words(closest[0])) == 1 and negates(closest[0]) == text.declared
        kept = 1 - opposed * restated
        return Leaning(kept, 0) if text.declared else Leaning(0, kept)
    if max(yes, no) < LIKELY:
        # An answer may lean on the question: "It turns off by itself."
        [(yes, no)] = await engine.infer([(f"{question} {premise}", f"{question} Yes.")])
    # The model also calls it a contradiction when two texts are merely about different things.
    vectors = await engine.embed([question, premise])
    related = float(vectors[0] @ vectors[1]) >= RELATED or (negates(premise) and len(premise.split()) < 8)
    return Leaning(yes, no * related)
