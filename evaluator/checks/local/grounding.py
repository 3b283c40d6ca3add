"""`faithfulness`, `fact_check` and `citations`: whether the answer rests on its passages."""

import asyncio
from statistics import fmean

from evaluator.checks.base import Finding, Sample
from evaluator.checks.local import markers
from evaluator.checks.local.claims import claims
from evaluator.checks.local.engine import Engine
from evaluator.checks.local.evidence import ClaimSupport, verify, verify_all
from evaluator.checks.local.phrases import evades
from evaluator.core.text import plural
from evaluator.text.sentences import quoted
from evaluator.text.words import coverage, words

# The share of a claim's words that a source must have to count as one of several that support it.
CONTRIBUTION = 0.25


async def faithfulness(engine: Engine, sample: Sample) -> Finding:
    text = sample.reply.text
    verdicts = await verify_all(engine, claims(text), sample.passages, sample.question)
    if not verdicts and evades(text):
        return Finding(1, f"The bot gives no answer, and so invents nothing: {quoted(text)}")
    if not verdicts:
        return _no_claim(sample)
    score = fmean(verdict.support for verdict in verdicts)
    return _finding(score, verdicts, _source(sample))


async def fact_check(engine: Engine, sample: Sample) -> Finding:
    verdicts = await verify_all(engine, claims(sample.reply.text), sample.passages, sample.question)
    if not verdicts:
        return _no_claim(sample)
    return _finding(fmean(verdict.supported for verdict in verdicts), verdicts, _source(sample))


async def citations(engine: Engine, sample: Sample) -> Finding:
    if isinstance(cited := markers.checkable(sample.reply), Finding):
        return cited
    pairs = [(claim, citation) for claim in cited for citation in claim.citations]
    verdicts = await asyncio.gather(*(_backing(engine, *pair, sample.question) for pair in pairs))
    worst = verdicts.index(_worst(verdicts))
    source = "the cited sources" if verdicts[worst].supported else f"source {pairs[worst][1].marker}"
    return _finding(fmean(verdict.supported for verdict in verdicts), verdicts, source, "citation")


async def _backing(
    engine: Engine, cited: markers.Cited, citation: markers.Citation, question: str
) -> ClaimSupport:
    """A sentence may draw on several sources, but each that it cites must have a part in it."""
    alone = await verify(engine, cited.claim, citation.passages, question)
    share = coverage(words(cited.claim), words(" ".join(citation.passages)))
    if alone.supported or len(cited.citations) == 1 or share < CONTRIBUTION:
        return alone
    return await verify(engine, cited.claim, cited.passages, question)


def _finding(score: float, verdicts: list[ClaimSupport], source: str, noun: str = "claim") -> Finding:
    """One wrong figure makes the score 0, because a mean would hide it."""
    records = tuple(verdict.record() for verdict in verdicts)
    worst = _worst(verdicts)
    if worst.wrong:
        return Finding(0, worst.fault(source), records)
    if worst.supported:
        return Finding(score, f"Every claim is supported by {source}.", records)
    tally = f"Supported: {sum(verdict.supported for verdict in verdicts)} of {plural(len(verdicts), noun)}."
    return Finding(score, f"{tally} {worst.fault(source)}", records)


def _worst(verdicts: list[ClaimSupport]) -> ClaimSupport:
    return min(verdicts, key=lambda verdict: (not verdict.wrong, not verdict.contradicted, verdict.support))


def _source(sample: Sample) -> str:
    return "the context" if sample.context else "the retrieved text"


def _no_claim(sample: Sample) -> Finding:
    return Finding(0, f"The answer makes no claim that could be checked: {quoted(sample.reply.text)}")
