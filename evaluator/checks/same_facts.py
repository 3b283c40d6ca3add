"""The check that needs no reference: the answer keeps the facts that the baseline's answers agree on."""

from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator

from evaluator.checks.base import Category, Finding, LocalMethod, Phrase, Rule, Sample, ScoredCheck
from evaluator.checks.changed_claims import is_about_something_else, priced, twisted
from evaluator.checks.criteria import g_eval
from evaluator.checks.facts import Said
from evaluator.checks.local.contradiction import keeps_claims
from evaluator.core.cases import FactChange, FactKind, Usual
from evaluator.core.settings import accepts, yes_or_no
from evaluator.text.sentences import quoted

MAX_NAMED = 5
# The score from which the models or the judge have found no contradiction.
PASS_MARK = 0.5

_VERBS: dict[FactKind, str] = {"link": "linked to", "source": "cited", "tool": "called", "argument": "passed"}
_METRIC = g_eval(
    "The expected output lists what the assistant used to say to this input. The actual output is what it "
    "says now.",
    "Give a very low score if the actual output contradicts any of it, for instance in a name, a condition "
    "or a negation. Also if one of the two declines or does not know, and the other answers.",
    "Otherwise give a very high score. Wording, greetings, added details and omitted ones do not count.",
    reads=("expected_output",),
)


def _test(sample: Sample, has_scorer: bool) -> Finding:
    """With a scorer, it is left to tell whether the bot still declines: it knows more wordings."""
    assert sample.usual
    said, facts = Said(sample.question, sample.reply), sample.usual.facts
    lacking = [fact for fact in facts if fact.kind != "claim" and not said.has(fact)]
    changes = [
        FactChange(kind=fact.kind, was=fact.text, now=instead)
        for fact in lacking
        if not (has_scorer and fact.kind == "declines")
        if (instead := said.instead_of(fact, facts)) or said.must_have(fact)
    ]
    changes = changes or [
        FactChange(kind=fact.kind, was=fact.text, now=now)
        for fact in facts
        if fact.kind == "claim" and (now := twisted(said, fact.text) or priced(said, fact.text, facts))
    ]
    claims = [fact.text for fact in facts if fact.kind == "claim"]
    has_only_claims = all(fact.kind in {"claim", "answers"} for fact in facts)
    if not (changes or has_scorer) and has_only_claims and is_about_something_else(said, claims):
        reason = f"{sample.usual.branch} always said {quoted(' '.join(claims))}; now {quoted(sample.answer)}"
        return Finding(0, reason, changes=_claims(sample.usual))
    if changes:
        told = " ".join(_explain(change, sample.usual) for change in changes[:MAX_NAMED])
        more = f" {len(changes) - MAX_NAMED:,} more facts changed." * (len(changes) > MAX_NAMED)
        return Finding(0, told + more, changes=changes)
    kept = [fact.text for fact in facts if fact.kind not in {"claim", "answers", "declines"}]
    does = "declines" if any(fact.kind == "declines" for fact in facts) else "answers"
    named = (
        f"keeps {', '.join(kept[:MAX_NAMED])}{', …' * bool(kept[MAX_NAMED:])}" if kept else f"still {does}"
    )
    return Finding(1, f"The bot {named}.")


def for_scorer(sample: Sample) -> Sample | None:
    """The sample with the learnt claims as its reference. None if there is nothing for a scorer to read."""
    claims = _claims(sample.usual) if sample.usual and sample.answer.strip() else []
    return replace(sample, references=("\n\n".join(change.was for change in claims),)) if claims else None


def contradicted(usual: Usual, scored: Finding) -> Finding:
    """The finding for a score under the pass mark. The local models name the claim, and a judge does not."""
    every = _claims(usual)
    named = [own for own in every if any(claim.passage in own.was for claim in scored.claims)]
    reason = (
        f"{usual.branch} always said {quoted(' '.join(own.was for own in named or every))} {scored.reason}"
    )
    return Finding(0, reason, scored.claims, changes=named or every)


def _claims(usual: Usual) -> list[FactChange]:
    return [
        FactChange(kind=own.kind, was=own.text) for own in usual.facts if own.kind in {"claim", "declines"}
    ]


def _explain(change: FactChange, usual: Usual) -> str:
    if change.kind == "answers":
        return f"{usual.branch} always answered; now the bot declines: {quoted(change.now or '')}"
    if change.kind == "declines":
        return f"{usual.branch} always declined; now the bot answers."
    if change.kind == "claim":
        return f"{usual.branch} always said {quoted(change.was)}; now {quoted(change.now or '')}"
    verb = _VERBS.get(change.kind, "said")
    return f"{usual.branch} always {verb} {change.was}; now {change.now or 'it does not'}."


def _parse(value: object) -> bool | None:
    if not isinstance(value, str | bool) or (is_on := yes_or_no(value)) is None:
        raise ValueError("takes true or false. It learns the facts by itself; to list them, use `facts`.")
    return is_on or None


_SUMMARY = "The answer keeps the facts that the baseline's answers agree on."
_FAILURE = "The answer does not keep the facts that it always had"

SAME_FACTS = Rule(
    name="same_facts",
    summary=_SUMMARY,
    failure=_FAILURE,
    argument=Annotated[bool | None, BeforeValidator(_parse), accepts("boolean", "string")],
    phrases=(Phrase("the response should keep the same facts", fixed=True),),
    test=_test,
    learns=True,
    is_heavy=True,
    reads_text=False,
    is_yes_or_no=True,
    category=Category.WRONG_ANSWER,
)
# Its second half, which runs where there are local models or a judge.
KEEPS_CLAIMS = ScoredCheck(
    name=SAME_FACTS.name,
    summary=_SUMMARY,
    argument=float,
    phrases=(),
    needs=("reference",),
    judge=lambda sample, expectation: _METRIC,
    local=LocalMethod(keeps_claims, ("inference", "embedding"), lambda sample: sample.references),
)
