"""What `analyze` and `compare` report. These are `analysis.json` and `comparison.json`."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from evaluator.analysis.review import advice
from evaluator.analysis.review.advice import Risk
from evaluator.analysis.review.series import Comparison
from evaluator.analysis.review.single import Outline, RunReview
from evaluator.analysis.stats import average
from evaluator.core.text import plural
from evaluator.log.events import FORMAT, Record


class Narrative(Record):
    """The judge's own account of the report, or why there is none."""

    model_written: Literal[True] = True
    model: str | None = None
    text: str | None = None
    error: str | None = None


class Report(Record):
    format: int = FORMAT
    summary: list[str]
    risks: list[Risk]
    # What a reader must know in order not to misread the figures.
    notes: list[str] = Field(default_factory=list)
    narrative: Narrative | None = None


class AnalysisReport(Report):
    insights: list[str]
    run: RunReview
    baseline: Outline | None
    comparison: Comparison | None


class ComparisonReport(Report):
    runs: list[Outline]
    mean_pass_rate: float | None
    comparison: Comparison


def analysis_report(
    run: RunReview, baseline: Outline | None, comparison: Comparison | None
) -> AnalysisReport:
    return AnalysisReport(
        summary=[
            *advice.summarise_run(run),
            *(advice.summarise_comparison(comparison) if comparison else ()),
        ],
        risks=advice.ranked(
            [*(advice.comparison_risks(comparison) if comparison else ()), *advice.run_risks(run)]
        ),
        insights=list(advice.insights(run)),
        run=run,
        baseline=baseline,
        comparison=comparison,
    )


def comparison_report(runs: Sequence[Outline], comparison: Comparison) -> ComparisonReport:
    short = [str(number) for number, run in enumerate(runs, 1) if not run.complete]
    warning = [f"Cut short, and so only in part here: run {', '.join(short)}."] if short else []
    if errored := len(comparison.changes["errored"]):
        warning.append(f"{plural(errored, 'case')} could not be evaluated in the last run.")
    return ComparisonReport(
        summary=[*warning, *advice.summarise_comparison(comparison)],
        risks=advice.ranked([*advice.comparison_risks(comparison), *advice.series_risks(runs, comparison)]),
        runs=list(runs),
        mean_pass_rate=average(run.pass_rate for run in runs),
        comparison=comparison,
    )
