"""`faithfulness`, `fact_check` and `citations`: whether passages support each claim of the answer."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

from evaluator.checks.base import Finding, Sample
from evaluator.checks.inference.engine import Engine
from evaluator.checks.local.citations import Citation, CitedClaim, claims_to_verify
from evaluator.checks.local.claims import statements
from evaluator.checks.local.evidence import WEIGHTS, Features, chance, find_evidence, logit
from evaluator.checks.local.kinds import DECLINING, claims, read_parts
from evaluator.core.text import plural
from evaluator.log.events import Claim, ClaimStatus
from evaluator.text.comparison import Conflict, find_conflict, is_given, respell
from evaluator.text.language import differ_in_language
from evaluator.text.quantities import quantities
from evaluator.text.sentences import quoted, sentences
from evaluator.text.visible import fold, plain
from evaluator.text.words import as_statement, coverage, negates, prefixes, split_yes_or_no

# The default pass mark of these checks, to which the scores are scaled.
SUPPORTED = 0.7
# The share of a claim's words that a source must have to count as one of several that support it.
MIN_CONTRIBUTION = 0.25


@dataclass(frozen=True, slots=True)
class Support:
    """How a claim stands to the passages."""

    claim: str
    passage: str
    # The features for the questions "unsupported" and "contradicted". A copied sentence needs none.
    features: dict[str, Features] = field(default_factory=dict)
    # A contradiction that decides by itself, and the quantities in it.
    refuted: bool = False
    conflict: Conflict | None = None
    # A quantity of the claim that the passages do not give.
    invented: str = ""
    # Whether the passages neither entail the claim nor say anything like it.
    unrelated: bool = False

    @property
    def score(self) -> float:
        sound = math.prod(1 - chance(*question) for question in self.features.items())
        return 0 if self.refuted else float(sound ** WEIGHTS["scale"]["support"]) / (1 + self.unrelated)

    @property
    def contradicted(self) -> bool:
        return self.refuted or chance("contradicted", self.features["contradicted"]) > 0.5

    def as_claim(self, fails: bool) -> Claim:
        fault: ClaimStatus = "contradicted" if fails and self.contradicted else "unsupported"
        return Claim(text=self.claim, status=fault if fails else "supported", passage=self.passage)

    def explain(self, source: str) -> str:
        if self.conflict:
            claimed, actual = self.conflict
            return f"The answer says {claimed.spelling}; {source} says {actual.spelling}."
        if self.contradicted:
            return f"The answer says {quoted(self.claim)}; {source} says {quoted(self.passage)}"
        if self.invented:
            return f"Nothing in {source} gives {self.invented}: {quoted(self.claim)}"
        return f"Nothing in {source} supports {quoted(self.claim)}"


async def faithfulness(engine: Engine, sample: Sample) -> Finding:
    if supports := await verify_answer(engine, sample):
        return _finding(
            math.prod(support.score for support in supports), supports, _failing(supports), _source(sample)
        )
    if any(part.kind in DECLINING for part in await read_parts(engine, statements(sample.answer))):
        return Finding(1, f"The bot gives no answer, and so invents nothing: {quoted(sample.answer)}")
    return _no_claim(sample)


async def fact_check(engine: Engine, sample: Sample) -> Finding:
    if not (supports := await verify_answer(engine, sample)):
        return _no_claim(sample)
    failing = _failing(supports)
    # Any unsupported claim keeps the score under the default pass mark.
    score = SUPPORTED * (1 - len(failing) / len(supports)) if failing else 1
    return _finding(score, supports, failing, _source(sample))


async def citations(engine: Engine, sample: Sample) -> Finding:
    if isinstance(cited := claims_to_verify(sample.reply), Finding):
        return cited
    pairs = [
        (item, citation) for item in cited if await claims(engine, item.claim) for citation in item.citations
    ]
    if not pairs:
        return _no_claim(sample)
    supports = await asyncio.gather(*(_verify_citation(engine, *pair, sample.question) for pair in pairs))
    failing = sorted((support for support in supports if support.score < SUPPORTED), key=_weakest_first)
    source = f"source {pairs[supports.index(failing[0])][1].marker}" if failing else "the cited sources"
    return _finding(1 - len(failing) / len(supports), supports, failing, source, "citation")


async def verify_answer(engine: Engine, sample: Sample) -> list[Support]:
    stated = await claims(engine, sample.answer)
    translated = differ_in_language(" ".join(stated), " ".join(sample.passages))
    verify = partial(
        _verify, engine, passages=sample.passages, question=sample.question, translated=translated
    )
    return await asyncio.gather(*(verify(claim, is_only=len(stated) == 1) for claim in stated))


async def _verify(
    engine: Engine,
    claim: str,
    passages: tuple[str, ...],
    question: str,
    translated: bool,
    is_only: bool,
) -> Support:
    """`is_only` says that the answer makes no other claim."""
    facts, known = _facts(passages)
    question = plain(question)
    says_yes, rest = split_yes_or_no(claim)
    statement = rest or as_statement(question) or f"{question} {claim}"
    if not rest and says_yes is False and as_statement(question):
        statement = f"It is not true that {statement[0].lower()}{statement[1:]}"
    if same := [fact for fact in facts if rest and fold(fact).rstrip(".") == fold(statement).rstrip(".")]:
        return Support(claim, same[0])
    evidence = await find_evidence(engine, statement, facts)
    [on_topic] = await engine.cosines(question, [statement])
    words = prefixes(respell(statement, evidence.passage))
    new_words = 0 if translated else len(words - known - prefixes(question))
    definite = [quantity for quantity in quantities(statement) if quantity.is_definite]
    given = [quantity for text in (*facts, question) for quantity in quantities(text)] if definite else []
    absent = [quantity for quantity in definite if not is_given(quantity, given)]
    granted = [quantity for text in (*evidence.closest, question) for quantity in quantities(text)]
    conflict = find_conflict(statement, evidence.closest[0], granted=granted)
    if conflict and conflict.wanted not in absent and evidence.forward.contradiction <= 0.5:
        conflict = None
    unsupported = {
        "entailment": logit(evidence.forward.entailment),
        "new_words": math.log1p(new_words),
        "is_only_claim": is_only,
        "translated": translated,
        "new_quantity": bool(absent),
    }
    contradicted = {
        "contradiction": logit(evidence.forward.contradiction),
        "backward_contradiction": logit(evidence.backward.contradiction),
        "cosine_with_question": on_topic,
        "one_side_negates": negates(statement) != negates(evidence.closest[0]),
    }
    refuted = bool(conflict) or evidence.contradicts
    unrelated = evidence.is_unrelated and (translated or new_words > len(words) / 2)
    return Support(
        claim,
        "" if unrelated else evidence.closest[0],
        {"unsupported": unsupported, "contradicted": contradicted},
        refuted,
        conflict,
        absent[0].spelling if absent else "",
        unrelated,
    )


@lru_cache(maxsize=64)
def _facts(passages: tuple[str, ...]) -> tuple[list[str], frozenset[str]]:
    facts = list(dict.fromkeys(sentence for passage in passages for sentence in sentences(passage)))
    return facts, frozenset().union(*map(prefixes, facts))


async def _verify_citation(engine: Engine, cited: CitedClaim, citation: Citation, question: str) -> Support:
    """A sentence may draw on several sources, but each cited source must support a part of it."""
    own = " ".join(citation.passages)
    translated = differ_in_language(cited.claim, own)
    alone = await _verify(engine, cited.claim, citation.passages, question, translated, True)
    contributes = translated or coverage(prefixes(cited.claim), prefixes(own)) >= MIN_CONTRIBUTION
    if alone.score >= SUPPORTED or len(cited.citations) == 1 or not contributes:
        return alone
    return await _verify(engine, cited.claim, cited.passages, question, translated, True)


def _failing(supports: Sequence[Support]) -> list[Support]:
    """The weakest claims, without which the answer would pass."""
    ranked = sorted(supports, key=_weakest_first)
    scores = [support.score for support in ranked]
    return [support for index, support in enumerate(ranked) if math.prod(scores[index:]) < SUPPORTED]


def _weakest_first(support: Support) -> tuple[bool, float]:
    return not support.conflict, support.score


def _finding(
    score: float, supports: Sequence[Support], failing: list[Support], source: str, noun: str = "claim"
) -> Finding:
    """One contradiction makes the score 0, however many claims are true."""
    records = tuple(support.as_claim(support in failing) for support in supports)
    if not failing:
        return Finding(score, f"Every claim is supported by {source}.", records)
    if failing[0].contradicted:
        return Finding(0, failing[0].explain(source), records)
    tally = f"Supported: {len(supports) - len(failing)} of {plural(len(supports), noun)}."
    return Finding(score, f"{tally} {failing[0].explain(source)}", records)


def _source(sample: Sample) -> str:
    return "the context" if sample.context else "the retrieved text"


def _no_claim(sample: Sample) -> Finding:
    return Finding(0, f"The answer makes no claim that could be checked: {quoted(sample.answer)}")
