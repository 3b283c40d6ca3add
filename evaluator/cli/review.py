"""The commands `analyze` and `compare`."""

import asyncio
import json
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

import click

from evaluator.analysis.review.breakdown import RunBreakdown, break_down
from evaluator.analysis.review.report import Narrative, Report, analysis_report, comparison_report
from evaluator.analysis.review.series import AnswerChanges, RunComparison, compare_runs
from evaluator.analysis.summary import Baseline, analyse
from evaluator.checks.local.engine import LocalConfig
from evaluator.cli.guard import exit_code_of
from evaluator.core.errors import Exit, InputError, Place, ScorerError, describe
from evaluator.core.extras import missing_extra
from evaluator.core.files import display_path
from evaluator.core.secrets import MAX_MESSAGE, Redactor
from evaluator.core.text import shorten, well_formed
from evaluator.importers.eea_log import is_eea_log, read_eea_log
from evaluator.importers.report_settings import load_review_settings
from evaluator.llm.endpoint import JudgeConfig
from evaluator.log.events import Run
from evaluator.log.reader import LOG_NAME, read_run
from evaluator.log.writer import masked_run
from evaluator.reports.blocks import Document
from evaluator.reports.console import document_text, escape_for_terminal, make_console, print_document
from evaluator.reports.folder import report_files
from evaluator.reports.review import analysis_document, comparison_document
from evaluator.reports.wording import notes

# The judge reads this many rows of each list, and the reports keep this many characters of its reply.
NARRATED_ROWS, MAX_NARRATIVE = 12, 6000

AnyReport = TypeVar("AnyReport", bound=Report)


@dataclass(frozen=True)
class ReviewFlags:
    spec: Path | None
    output: Path | None
    llm: bool
    as_json: bool
    color: bool


def analyze_command(path: Path, baseline: Path | None, sections: Collection[str], flags: ReviewFlags) -> Exit:
    def analyze(redact: Redactor) -> Exit:
        review = _Review("analysis", [baseline, path] if baseline else [path], flags, redact)
        report = analysis_report(review.runs, review.compare() if baseline else None)
        return review.write(report, analysis_document, sections)

    return exit_code_of(analyze)


def compare_command(paths: Sequence[Path], flags: ReviewFlags) -> Exit:
    def compare(redact: Redactor) -> Exit:
        # So that `compare reports/*` works a second time.
        runs = [path for path in paths if not _is_report_folder(path)]
        if len(runs) < 2:
            raise InputError.at(None, "`compare` needs two or more runs. For one run, use `analyze`.")
        review = _Review("comparison", runs, flags, redact)
        return review.write(comparison_report(review.runs, review.compare()), comparison_document, ())

    return exit_code_of(compare)


def _is_report_folder(path: Path) -> bool:
    reports = ("analysis.json", "comparison.json", "similarity.json")
    return any((path / name).is_file() for name in reports) and not (path / LOG_NAME).exists()


class _Review:
    """The steps that both commands share: read and analyse the runs, then write and print a report."""

    def __init__(self, name: str, paths: Sequence[Path], flags: ReviewFlags, redact: Redactor) -> None:
        self._flags, self._redact = flags, redact
        self._settings = load_review_settings(flags.spec, os.environ, redact)
        # A log from elsewhere may hold a secret that only this spec knows of.
        runs = [masked_run(run, redact) for run in _read_runs(paths)]
        self._json, self._pdf = report_files(name, flags.output, paths)
        self._analyses = [analyse(run, Baseline()) for run in runs]
        sources = [redact(display_path(path)) for path in paths]
        self.runs: list[RunBreakdown] = list(map(break_down, self._analyses, sources))
        self._notes = list(notes(self._analyses[-1]))
        for source, run in zip(sources, runs, strict=True):
            if run.start.shard:
                self._notes.append(f"{source} is only shard {run.start.shard}. `merge` gives the whole run.")
        if (dates := [run.start.started for run in runs if run.start.started]) != sorted(dates):
            self._notes.insert(
                0, "The runs are compared in the order given, which is not that of their dates."
            )

    def compare(self) -> RunComparison:
        comparison = compare_runs(self._analyses)
        if comparison.meaning.changed:  # Otherwise the model need not be loaded.
            _keep_changed_meanings(comparison.meaning, self._settings.local)
        return comparison

    def write(
        self, report: AnyReport, to_document: Callable[[AnyReport], Document], sections: Collection[str]
    ) -> Exit:
        from evaluator.reports.pdf.document import render_pdf

        settings, flags = self._settings, self._flags
        report.notes = [*map(self._redact, self._notes)]
        if flags.llm:
            report.narrative = _narrative(to_document(report), settings.judge, self._redact)
        document, branding = to_document(report), settings.branding or self._analyses[-1].run.start.branding
        branding = branding.model_copy(update={"title": self._redact(branding.title or "")})
        self._json.write_bytes(report.model_dump_json(indent=2).encode() + b"\n")
        self._pdf.write_bytes(render_pdf(document, branding, settings.font, self._json.name))
        console = make_console(color=flags.color, stderr=flags.as_json)
        if flags.as_json:
            # CI systems take "##" in the output for the start of a command.
            click.echo(json.dumps(report.model_dump(mode="json"), indent=2).replace("##", "#\\u0023"))
        else:
            print_document(console, document, sections)
            console.print()
        pdf = escape_for_terminal(display_path(self._pdf))
        console.print(f"Reports: {pdf} and {self._json.name}", soft_wrap=True)
        return Exit.PASSED


def _read_runs(paths: Sequence[Path]) -> list[Run]:
    eea = [path for path in paths if is_eea_log(path)]
    runs = [read_eea_log(path) if path in eea else read_run(path) for path in paths]
    if eea and (ours := [path for path in paths if path not in eea]):
        problem = f"is a log of the EEA chatbot tests, and {display_path(ours[0])} is not"
        raise InputError.at(
            Place(display_path(eea[0])), f"{problem}, so their cases do not match. Compare logs of one kind."
        )
    return runs


def _narrative(document: Document, judge: JudgeConfig | str, redact: Redactor) -> Narrative:
    from evaluator.llm.narrative import narrate

    if isinstance(judge, str):
        return Narrative(error=redact(judge))
    try:
        text = asyncio.run(narrate(judge, document_text(document, NARRATED_ROWS), redact))
    except Exception as error:  # Whatever goes wrong, the rest of the report is still written.
        reason = str(error) if isinstance(error, ScorerError) else describe(error)
        return Narrative(model=redact(judge.model), error=shorten(redact(well_formed(reason)), MAX_MESSAGE))
    return Narrative(model=redact(judge.model), text=shorten(redact(well_formed(text)), MAX_NARRATIVE))


def _keep_changed_meanings(meaning: AnswerChanges, local: LocalConfig) -> None:
    from evaluator.checks.local.meaning import cosines, difference

    problem = (remedy := missing_extra("local")) and f"Detecting a change of subject {remedy}"
    pairs = [(answer.before, answer.now) for answer in meaning.changed]
    try:
        scores = [] if problem else asyncio.run(cosines(pairs, local))
    except ScorerError as error:
        scores, problem = [], str(error)
    if problem:
        meaning.note = f"Only figures, names, negations and refusals were compared. {problem}"
    for answer, cosine in zip_longest(meaning.changed, scores):
        answer.cosine = cosine and round(cosine, 3)
        answer.reason = difference(answer.question, answer.before, answer.now, cosine)
    meaning.changed = [answer for answer in meaning.changed if answer.reason]
