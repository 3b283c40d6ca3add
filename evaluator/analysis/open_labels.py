"""The answers of a run, as labels that still need their verdict."""

from collections.abc import Iterator

from evaluator.analysis.label import Label, can_be_labelled
from evaluator.checks.library import CHECKS, RUBRIC, family, is_scored
from evaluator.checks.routing import PAGE
from evaluator.log.events import CaseEnd, CheckResult, Given, Try, Turn


def predates_labels(case: CaseEnd) -> bool:
    """An older log lacks the context and the history that its checks were given."""
    scored = ([check for check in turn.checks if is_scored(check.name)] for turn in case.turns)
    return any(checks[0].given is None for checks in scored if checks)


def open_labels(case: CaseEnd, attempt: Try) -> Iterator[tuple[int, Label]]:
    """One for each scored check, with its turn's number. Its verdict is the scorer's."""
    for number, turn in enumerate(attempt.turns, 1):
        given = Given()
        for check in turn.checks:
            given = check.given or given
            if can_be_labelled(check.name) and check.scorer != PAGE:
                yield number, _label(case, turn, check, given)


def _label(case: CaseEnd, turn: Turn, result: CheckResult, given: Given) -> Label:
    """It holds only the evidence that the check reads, since that is what the person must judge by."""
    check = CHECKS[family(result.name)]
    reads_all = bool(check.family) or check.name == RUBRIC or "goal" in check.needs
    needs = (*check.needs, "reference", "context", "sources") if reads_all else check.needs
    references = given.references if "reference" in needs else []
    context = given.context if "context" in needs and (reads_all or not references) else []
    return Label.model_validate(
        {
            "case": case.label,
            "check": result.name,
            "expected": result.expected,
            "verdict": "wrong" if result.status == "failed" else "right",
            "goal": given.goal if "goal" in needs else "",
            "history": given.history,
            "earlier_calls": given.earlier_calls if reads_all and any(given.earlier_calls) else [],
            "question": turn.question,
            "answer": turn.markdown or turn.answer,
            "tool_calls": turn.tool_calls if reads_all or not turn.answer else [],
            "references": references,
            "context": context,
            "sources": turn.sources if "sources" in needs and not context else [],
        }
    )
