"""The commands `analyze` and `compare`."""

import asyncio
import json
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import click

from evaluator.analysis.review.breakdown import break_down
from evaluator.analysis.review.report import Narrative, build_report
from evaluator.analysis.review.series import AnswerChanges, compare_runs
from evaluator.analysis.summary import Baseline, analyse
from evaluator.checks.inference.engine import LocalConfig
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


@dataclass(frozen=True)
class ReviewFlags:
    spec: Path | None
    output: Path | None
    llm: bool
    as_json: bool
    color: bool


def analyze_command(path: Path, baseline: Path | None, sections: Collection[str], flags: ReviewFlags) -> Exit:
    paths = [baseline, path] if baseline else [path]
    return exit_code_of(lambda redact: _review("analysis", paths, sections, flags, redact))


def compare_command(paths: Sequence[Path], flags: ReviewFlags) -> Exit:
    def compare(redact: Redactor) -> Exit:
        # So that `compare reports/*` works a second time.
        runs = [path for path in paths if not _is_report_folder(path)]
        if len(runs) < 2:
            raise InputError.at(None, "`compare` needs two or more runs. For one run, use `analyze`.")
        return _review("comparison", runs, (), flags, redact)

    return exit_code_of(compare)


def _is_report_folder(path: Path) -> bool:
    reports = ("analysis.json", "comparison.json", "similarity.json")
    return any((path / name).is_file() for name in reports) and not (path / LOG_NAME).exists()


def _review(
    name: str, paths: Sequence[Path], sections: Collection[str], flags: ReviewFlags, redact: Redactor
) -> Exit:
    """The two commands make the same report. `name` is that of its files, and chooses its layout."""
    from evaluator.reports.pdf.document import render_pdf

    settings = load_review_settings(flags.spec, os.environ, redact)
    # A log from elsewhere may hold a secret that only this spec knows of.
    runs = [masked_run(run, redact) for run in _read_runs(paths)]
    json_file, pdf_file = report_files(name, flags.output, paths)
    analyses = [analyse(run, Baseline()) for run in runs]
    sources = [redact(display_path(path)) for path in paths]
    comparison = compare_runs(analyses) if len(runs) > 1 else None
    if comparison and comparison.meaning.changed:  # Otherwise the model need not be loaded.
        _keep_changed_meanings(comparison.meaning, settings.local)
    remarks = [*map(redact, (*_notes_on_inputs(runs, sources), *notes(analyses[-1])))]
    report = build_report([*map(break_down, analyses, sources)], runs[-1].cases, comparison, remarks)
    to_document = analysis_document if name == "analysis" else comparison_document
    if flags.llm:
        report.narrative = _narrative(to_document(report, runs[-1]), settings.judge, redact)
    document, branding = to_document(report, runs[-1]), settings.branding or runs[-1].start.branding
    branding = branding.model_copy(update={"title": redact(branding.title or "")})
    json_file.write_bytes(report.model_dump_json(indent=2).encode() + b"\n")
    pdf_file.write_bytes(render_pdf(document, branding, settings.font, json_file.name))
    console = make_console(color=flags.color, stderr=flags.as_json)
    if flags.as_json:
        # CI systems take "##" in the output for the start of a command.
        click.echo(json.dumps(report.model_dump(mode="json"), indent=2).replace("##", "#\\u0023"))
    else:
        print_document(console, document, sections)
        console.print()
    pdf = escape_for_terminal(display_path(pdf_file))
    console.print(f"Reports: {pdf} and {json_file.name}", soft_wrap=True)
    return Exit.PASSED


def _notes_on_inputs(runs: Sequence[Run], sources: Sequence[str]) -> Iterator[str]:
    if (dates := [run.start.started for run in runs if run.start.started]) != sorted(dates):
        yield "The runs are compared in the order given, which is not that of their dates."
    for source, run in zip(sources, runs, strict=True):
        if run.start.shard:
            yield f"{source} is only shard {run.start.shard}. `merge` gives the whole run."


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
    from evaluator.checks.meaning import cosines, difference

    problem = (remedy := missing_extra("local")) and f"Detecting a change of subject {remedy}"
    pairs = [(answer.before, answer.now) for answer in meaning.changed]
    try:
        scores = [] if problem else asyncio.run(cosines(pairs, local))
    except ScorerError as error:
        scores, problem = [], str(error)
    if problem:
        meaning.note = f"Only figures, names, negations and refusals were compared. {problem}"
    for answer, cosine in zip_longest(meaning.changed, scores):
        answer.reason = difference(answer.question, answer.before, answer.now, cosine)
    meaning.changed = [answer for answer in meaning.changed if answer.reason]
