"""What `analyze` and `compare` do."""

import asyncio
import json
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

import click

from evaluator.analysis.review.report import Narrative, Report, analysis_report, comparison_report
from evaluator.analysis.review.series import Comparison, Meaning, compare, out_of_order
from evaluator.analysis.review.single import RunReview, review_run
from evaluator.analysis.summary import Baseline, analyse
from evaluator.cli.guard import exit_code_of
from evaluator.core.errors import Exit, InputError, Place, ScorerError, describe
from evaluator.core.extras import missing_extra
from evaluator.core.files import display_path
from evaluator.core.secrets import MAX_MESSAGE, Redactor
from evaluator.core.text import shorten, well_formed
from evaluator.importers.eea_log import is_eea_log, read_eea_log
from evaluator.log.events import Run
from evaluator.log.reader import LOG_NAME, read_run
from evaluator.log.writer import masked_run
from evaluator.reports import content as story
from evaluator.reports.blocks import Document
from evaluator.reports.console import escape_for_terminal, make_console
from evaluator.reports.folder import report_files
from evaluator.reports.review.analysis import analysis_document
from evaluator.reports.review.comparison import comparison_document
from evaluator.reports.review.console import as_text, print_document
from evaluator.spec.review import ReviewSettings, load_review_settings

ANALYSIS, COMPARISON, SIMILARITY = "analysis", "comparison", "similarity"
# The judge reads this many rows of each list, and the reports keep this many characters of its reply.
NARRATED_ROWS, MAX_NARRATIVE = 12, 6000

Kind = TypeVar("Kind", bound=Report)


@dataclass(frozen=True)
class ReviewFlags:
    spec: Path | None
    output: Path | None
    llm: bool
    as_json: bool
    color: bool


def analyze_command(path: Path, baseline: Path | None, sections: Collection[str], flags: ReviewFlags) -> Exit:
    def analyze(redact: Redactor) -> Exit:
        job = _Job(ANALYSIS, [baseline, path] if baseline else [path], flags, redact)
        comparison = job.comparison() if baseline else None
        report = analysis_report(job.reviews[-1], job.reviews[0] if baseline else None, comparison)
        return job.publish(report, analysis_document, sections)

    return exit_code_of(analyze)


def compare_command(paths: Sequence[Path], flags: ReviewFlags) -> Exit:
    def run(redact: Redactor) -> Exit:
        # So that `compare reports/*` works a second time.
        runs = [path for path in paths if not _holds_only_a_review(path)]
        if len(runs) < 2:
            raise InputError.at(None, "`compare` needs two or more runs. For one run, use `analyze`.")
        job = _Job(COMPARISON, runs, flags, redact)
        return job.publish(comparison_report(job.reviews, job.comparison()), comparison_document, ())

    return exit_code_of(run)


def _holds_only_a_review(path: Path) -> bool:
    return (
        any((path / f"{name}.json").is_file() for name in (ANALYSIS, COMPARISON, SIMILARITY))
        and not (path / LOG_NAME).exists()
    )


class _Job:
    def __init__(self, name: str, paths: Sequence[Path], flags: ReviewFlags, redact: Redactor) -> None:
        self._flags = flags
        self._settings = load_review_settings(flags.spec, os.environ, redact)
        self._redact = redact
        # A log from elsewhere may hold a secret that only this spec knows of.
        self._runs = [masked_run(run, redact) for run in _read(paths)]
        self._json, self._pdf = report_files(name, flags.output, paths)
        self._notes = ["The runs are taken in the order given, which is not that of their dates."]
        self._notes *= out_of_order(self._runs)
        self.reviews: list[RunReview] = []
        for number, (path, run) in enumerate(zip(paths, self._runs, strict=True), 1):
            analysis = analyse(run, Baseline())
            self.reviews.append(review_run(analysis, redact(display_path(path))))
            if number == len(paths):
                self._notes += story.notes(analysis)
            if run.start.shard:
                self._notes.append(
                    f"{display_path(path)} is only shard {run.start.shard}. `merge` gives the whole run."
                )

    def comparison(self) -> Comparison:
        comparison = compare(self._runs)
        _sift(comparison.meaning, self._settings)
        return comparison

    def publish(self, report: Kind, word: Callable[[Kind], Document], sections: Collection[str]) -> Exit:
        from evaluator.reports.pdf.document import render_document

        report.notes = [*map(self._redact, self._notes)]
        if self._flags.llm:
            report.narrative = self._narrative(word(report))
        document, branding = word(report), self._settings.branding or self._runs[-1].start.branding
        branding = branding.model_copy(update={"title": self._redact(branding.title or "")})
        self._json.write_bytes(report.model_dump_json(indent=2).encode() + b"\n")
        self._pdf.write_bytes(render_document(document, branding, self._settings.font, self._json.name))
        console = make_console(color=self._flags.color, stderr=self._flags.as_json)
        if self._flags.as_json:
            click.echo(json.dumps(report.model_dump(mode="json"), indent=2).replace("##", "#\\u0023"))
        else:
            print_document(console, document, sections)
            console.print()
        console.print(
            f"Reports: {escape_for_terminal(display_path(self._pdf))} and {self._json.name}", soft_wrap=True
        )
        return Exit.PASSED

    def _narrative(self, document: Document) -> Narrative:
        from evaluator.llm.narrative import narrate

        judge = self._settings.judge
        if isinstance(judge, str):
            return Narrative(error=self._redact(judge))
        model = self._redact(judge.model)
        try:
            text = asyncio.run(narrate(judge, as_text(document, NARRATED_ROWS), self._redact))
        except Exception as error:  # Whatever goes wrong, the rest of the report stands.
            reason = str(error) if isinstance(error, ScorerError) else describe(error)
            return Narrative(model=model, error=shorten(self._redact(well_formed(reason)), MAX_MESSAGE))
        return Narrative(model=model, text=shorten(self._redact(well_formed(text)), MAX_NARRATIVE))


def _read(paths: Sequence[Path]) -> list[Run]:
    foreign = [is_eea_log(path) for path in paths]
    runs = [
        read_eea_log(path) if theirs else read_run(path) for path, theirs in zip(paths, foreign, strict=True)
    ]
    if any(foreign) and not all(foreign):
        theirs, ours = (display_path(paths[foreign.index(kind)]) for kind in (True, False))
        problem = f"is a log of the EEA chatbot tests, and {ours} is not, so their cases do not match."
        raise InputError.at(Place(theirs), f"{problem} Compare logs of one kind.")
    return runs


def _sift(meaning: Meaning, settings: ReviewSettings) -> None:
    """Keep the answers that changed in meaning. The model starts only if some answer changed its text."""
    if not meaning.changed:
        return
    from evaluator.checks.local.meaning import cosines, difference

    lack = (remedy := missing_extra("local")) and f"Telling a change of subject {remedy}"
    try:
        scores = (
            []
            if lack
            else asyncio.run(cosines([(one.before, one.now) for one in meaning.changed], settings.local))
        )
    except ScorerError as error:
        scores, lack = [], str(error)
    if lack:
        meaning.note = f"Only figures, names, negations and refusals were compared. {lack}"
    for answer, cosine in zip_longest(meaning.changed, scores):
        answer.cosine = cosine and round(cosine, 3)
        answer.reason = difference(answer.question, answer.before, answer.now, cosine)
    meaning.changed = [answer for answer in meaning.changed if answer.reason]
