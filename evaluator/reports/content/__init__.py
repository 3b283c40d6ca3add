"""What every report of a run says, as plain text."""

from evaluator.reports.content.cases import (
    CHANGES,
    KINDS,
    Finding,
    call_text,
    check_text,
    findings,
    reasons,
    user_text,
    worst_first,
    wrong_checks,
)
from evaluator.reports.content.caveats import notes
from evaluator.reports.content.heading import column_names, footnotes, headline, run_facts, tally
from evaluator.reports.content.scores import ScoreRow, change_text, score_rows

__all__ = [
    "CHANGES",
    "KINDS",
    "Finding",
    "ScoreRow",
    "call_text",
    "change_text",
    "check_text",
    "column_names",
    "findings",
    "footnotes",
    "headline",
    "notes",
    "reasons",
    "run_facts",
    "score_rows",
    "tally",
    "user_text",
    "worst_first",
    "wrong_checks",
]
