"""`correctness` and `facts`: whether the answer says what a reference says.

Cosine similarity rates a negation above a right paraphrase, and word overlap passes it. So rules compare
the quantities and a yes or no, and a model of entailment and contradiction compares the rest.
"""

import asyncio
import re
from difflib import SequenceMatcher
from statistics import fmean
from typing import NamedTuple

from evaluator.checks.base import Finding, Sample
from evaluator.checks.inference.engine import Engine
from evaluator.checks.local.claims import is_echo, opening_yes_or_no, statements
from evaluator.checks.local.declining import refuses
from evaluator.checks.local.evidence import RELATED, Features, chance, find_evidence, logit
from evaluator.checks.local.grounding import faithfulness
from evaluator.checks.local.kinds import DECLINING, claims, read_parts
from evaluator.text.comparison import find_misstatement, find_omission, replaced_words, respell
from evaluator.text.sentences import MARKER, quoted, sentences
from evaluator.text.visible import fold, plain
from evaluator.text.words import as_statement, clauses, coverage, negates, prefixes, split_yes_or_no, stems

# The default pass mark, and the probability above which the model is believed.
LIKELY = 0.5
# After a score this high, no further reference is tried.
CERTAIN = 0.9
# The most references that go to the model; the closest come first.
MAX_REFERENCES = 3
# The characters at the end of a question that the model reads.
QUESTION_LENGTH = 250
# A reference of at most this many words is a name or a value, and no sentence.
PHRASE_WORDS = 3
# The cosine, or the share of words, from which two sentences are on the same point.
ON_POINT = 0.5


class Position(NamedTuple):
    """What an answer or a reference says."""

    # The yes or no that it opens with.
    says_yes: bool | None
    sentences: list[str]
    declines: bool


class Agreement(NamedTuple):
    """How an answer stands to one sentence of the reference."""

    # Why it fails, if it does.
    reason: str
    # The features for the question "stated". Empty if a rule fails the answer, None if one passes it.
    features: Features | None
    # Whether the answer says something else on the same point, so that other sentences cannot make up for it.
    differs: bool = False

    @property
    def score(self) -> float:
        return chance("stated", self.features) if self.features else float(self.features is None)

    @property
    def contradicted(self) -> bool:
        return self.differs and self.score < LIKELY


async def correctness(engine: Engine, sample: Sample) -> Finding:
    if not sample.references:
        return await _against_context(engine, sample)
    findings = []
    for reference in await closest_references(engine, sample):
        findings.append(await _against_reference(engine, sample, reference, whole=False))
        if findings[-1].score >= CERTAIN:
            break
    return max(findings, key=lambda finding: finding.score)


async def states_fact(engine: Engine, sample: Sample) -> Finding:
    return await _against_reference(engine, sample, sample.references[0], whole=True)


async def closest_references(engine: Engine, sample: Sample) -> list[str]:
    answer, distinct = plain(sample.answer), {fold(reference): reference for reference in sample.references}
    closeness = {
        reference: coverage(prefixes(reference), prefixes(respell(answer, plain(reference)))) + cosine
        for reference, cosine in zip(
            distinct.values(), await engine.cosines(answer, [*distinct]), strict=True
        )
    }
    return sorted(closeness, key=closeness.__getitem__, reverse=True)[:MAX_REFERENCES]


async def _against_context(engine: Engine, sample: Sample) -> Finding:
    if not await claims(engine, sample.answer):
        return Finding(0, f"The bot gives no answer: {quoted(sample.answer)}")
    found = await faithfulness(engine, sample)
    # That check passes from 0.7 on, and this one from 0.5 on.
    return Finding(found.score**2, found.reason, found.claims)


async def read_position(engine: Engine, text: str, question: str) -> Position:
    parts = await read_parts(engine, statements(text))
    stating = (part.text for part in parts if part.kind in ("claim", "referral", "giving_in"))
    stated = [
        sentence for sentence in stating if split_yes_or_no(sentence)[1] and not is_echo(sentence, question)
    ]
    return Position(opening_yes_or_no(text), stated, any(part.kind in DECLINING for part in parts))


async def _against_reference(engine: Engine, sample: Sample, reference: str, whole: bool) -> Finding:
    """With `whole`, the answer must state every sentence of the reference, and not only most of it."""
    question, answer = plain(sample.question), sample.answer
    agrees = f"The answer agrees with the reference {quoted(reference)}"
    if "://" in reference or "www." in reference:
        answer = MARKER.sub(lambda link: f"{link['label'] or ''} {link['url'] or ''} ", answer)
    if fold(answer).rstrip(".") == fold(reference).rstrip("."):
        return Finding(1, agrees)
    given, wanted = await asyncio.gather(
        *(read_position(engine, text, question) for text in (answer, reference))
    )
    if wanted.declines and not wanted.sentences and wanted.says_yes is None:
        answers = f"The bot answers; the reference says {quoted(reference)}"
        return Finding(1, agrees) if (await refuses(engine, sample)).score >= LIKELY else Finding(0, answers)
    if not wanted.sentences and wanted.says_yes is None:
        # The right reply is a greeting or a question.
        given, wanted = (
            given._replace(sentences=sentences(answer)),
            wanted._replace(sentences=sentences(reference)),
        )
    if not given.sentences and given.says_yes is None:
        return Finding(0, f"The bot gives no answer; the reference says {quoted(reference)}")
    if not wanted.sentences or not given.sentences or {given.says_yes, wanted.says_yes} == {True, False}:
        return await _yes_or_no(engine, question, given, wanted, reference)
    found = await asyncio.gather(
        *(compare(engine, question, given, wanted, part) for part in wanted.sentences)
    )
    worst = min(found, key=lambda agreement: (not agreement.contradicted, agreement.score))
    # A reference leads with what was asked, so its first sentence counts twice.
    score = worst.score if whole or worst.contradicted else fmean(item.score for item in [found[0], *found])
    return Finding(score, agrees if worst.score >= LIKELY else worst.reason)


async def compare(
    engine: Engine, question: str, given: Position, reference: Position, wanted: str
) -> Agreement:
    answer, is_phrase = " ".join(given.sentences), len(wanted.split()) <= PHRASE_WORDS
    spelled = respell(answer, wanted)
    is_quoted = fold(wanted).rstrip(".") in fold(spelled)
    # "I" and "you" confuse the model where the answer only fills in the question: "Your name is Odile."
    if is_quoted and stems(spelled) - stems(question) == stems(wanted) and not negates(question):
        return Agreement("", None)
    # Read after the question, a reference such as "30 days" is a whole statement.
    asked = question[-QUESTION_LENGTH:] + "?" * question[-1:].isalnum()
    statement = f"{asked} {wanted}" if is_phrase else _as_sentence(split_yes_or_no(wanted)[1] or wanted)
    evidence = await find_evidence(engine, statement, given.sentences, question)
    nearest, forward = respell(evidence.closest[0], wanted), evidence.forward
    # An answer that leaves out part of a long reference does not contradict that part.
    shared = coverage(prefixes(wanted), prefixes(nearest))
    on_point = wanted == reference.sentences[0] or max(shared, evidence.cosine) >= ON_POINT
    if failed := _compare_quantities(question, answer, nearest, reference, wanted):
        return failed._replace(differs=failed.differs and on_point)
    [in_reply] = await engine.infer([(f"{asked} {respell(evidence.passage, wanted)}", f"{asked} {wanted}")])
    swap = replaced_words(wanted, nearest, question)
    # Words earn nothing if they are in the question, or if the answer only denies them.
    affirming = (clause for clause in clauses(spelled) if negates(wanted) or not negates(clause))
    said, key_words = prefixes(" ".join(affirming)), prefixes(wanted) - prefixes(question) or prefixes(wanted)
    names = {
        word for word in re.findall(r"\b[A-Z]\w+", wanted[not is_phrase :]) if prefixes(word) <= key_words
    }
    copied = 0 if is_quoted else SequenceMatcher(None, fold(wanted), fold(nearest)).ratio()
    features = {
        "entailment": logit(in_reply.entailment),
        "contradiction": logit(forward.contradiction),
        "cosine": evidence.cosine,
        "share_of_words": coverage(key_words, said),
        "is_phrase": is_phrase,
        "share_of_phrase": coverage(key_words, said) * is_phrase,
        "lacks_name": bool(names) and not prefixes(" ".join(names)) & prefixes(answer),
        # The model overlooks one changed word in a sentence that is otherwise the same.
        "altered_copy": max(0, copied - 0.5) * (min(forward.entailment, in_reply.entailment) < CERTAIN),
    }
    if forward.contradiction > LIKELY or (swap and in_reply.entailment < LIKELY):
        theirs, ours = swap or (wanted, evidence.closest[0])
        reason = f"The answer says {quoted(ours)}; the reference says {quoted(theirs)}"
        return Agreement(reason, {} if evidence.contradicts else features, on_point)
    # The same question before both texts can make the model see an entailment where there is none.
    unrelated = evidence.is_unrelated and features["share_of_words"] < ON_POINT
    return Agreement(f"The answer does not state {quoted(wanted)}", {} if unrelated else features)


def _compare_quantities(
    question: str, answer: str, nearest: str, reference: Position, wanted: str
) -> Agreement | None:
    """The failure, if the answer gives another quantity or none."""
    omitted = find_omission(wanted, answer, question)
    wrong, nearby = (
        find_misstatement(wanted, text, question, " ".join(reference.sentences)) for text in (answer, nearest)
    )
    # "Closed on Sundays" and "open Monday to Saturday" name other days, and agree.
    if wrong and (
        omitted or (nearby and (wrong.wanted.kind != "weekdays" or wrong.wanted.parts & wrong.actual.parts))
    ):
        return Agreement(
            f"The answer says {wrong.actual.spelling}; the reference says {wrong.wanted.spelling}.", {}, True
        )
    return (
        Agreement(f"The answer does not give {omitted.spelling}, which the reference does.", {})
        if omitted
        else None
    )


def _as_sentence(text: str) -> str:
    return text[0].upper() + text[1:] + "." * text[-1].isalnum()


async def _yes_or_no(
    engine: Engine, question: str, given: Position, wanted: Position, reference: str
) -> Finding:
    """For an answer or a reference that is only a yes or a no, or two that open with opposite ones."""
    (yes, no), expected = await asyncio.gather(
        *(_chances(engine, question, side) for side in (given, wanted))
    )
    score = yes * expected[0] + no * expected[1]
    said = "yes" if yes >= LIKELY else "no" if no >= LIKELY else "neither yes nor no"
    if score < LIKELY:
        return Finding(score, f"The answer says {said}; the reference says {quoted(reference)}")
    # A quantity after a no explains it; after a yes, it is a condition.
    needed = find_omission(" ".join(wanted.sentences), " ".join(given.sentences), question)
    if needed and yes > no:
        return Finding(0, f"The answer does not give {needed.spelling}, which the reference does.")
    return Finding(score, f"The answer says {said}, as the reference does.")


async def _chances(engine: Engine, question: str, text: Position) -> tuple[float, float]:
    """How likely it is that the text means yes, and that it means no."""
    opening = (text.says_yes is True, text.says_yes is False)
    # Where English moves the verb, most languages only change the mark.
    statement = as_statement(question) or question[-QUESTION_LENGTH:].strip("¿? ") + "."
    facts = [split_yes_or_no(part)[1] for part in text.sentences]
    if text.says_yes is not None:
        # Only a sentence that restates the question can take the opening back: "Yes. We do not ship there."
        facts = [
            fact for fact in facts if prefixes(statement) <= prefixes(fact) and negates(fact) == text.says_yes
        ]
    if not facts:
        return opening
    evidence = await find_evidence(engine, statement, facts)
    yes, no = evidence.forward
    if text.says_yes is not None:
        return (0, 0) if (no if text.says_yes else yes) > LIKELY else opening
    if max(yes, no) < LIKELY:
        # An answer may depend on the question: "It turns off by itself."
        [(yes, no)] = await engine.infer([(f"{question} {evidence.passage}", statement)])
    # The model also calls it a contradiction when two texts are merely about different things.
    return yes, no * (
        evidence.cosine >= RELATED or (negates(evidence.passage) and len(evidence.passage.split()) < 8)
    )
