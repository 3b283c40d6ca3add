"""The `similarity` command, and the report that it prints and writes as a PDF."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from evaluator.analysis.formatting import NONE
from evaluator.analysis.verdict import EXITS
from evaluator.core.errors import Exit, InputError
from evaluator.core.files import display_path
from evaluator.core.secrets import Redactor
from evaluator.core.settings import parse_share
from evaluator.core.text import plural
from evaluator.datasets.sheet import read_sheet, sheet_path
from evaluator.datasets.similarity.comparison import (
    Mean,
    ModelComparison,
    QuestionResult,
    SimilarityReport,
    read_answers,
)
from evaluator.importers.report_settings import load_review_settings
from evaluator.log.events import Branding
from evaluator.reports.blocks import (
    Cell,
    Column,
    Document,
    Entries,
    Entry,
    Line,
    Section,
    Sentences,
    Table,
    Toned,
    toned,
)
from evaluator.reports.console import escape_for_terminal, make_console, print_document
from evaluator.reports.excerpts import from_first_difference
from evaluator.reports.folder import report_files
from evaluator.reports.pdf.document import render_pdf

CONSOLE_ROWS = 12
MAX_DIVERGENT = 10
# Answers with a higher cosine are practically the same, and are not listed as divergent.
SAME_COSINE = 0.995
EXCERPT_CHARS = 450

# A cosine, with its question and its model.
Pair = tuple[float, QuestionResult, str]


def compare_models(
    redact: Redactor,
    judge_model: str,
    models: Sequence[str],
    file_name: str,
    encoding: str,
    threshold: str | None,
    embedding: str | None,
    spec: Path | None,
    output: Path | None,
    color: bool,
) -> Exit:
    try:
        min_cosine = None if threshold is None else parse_share(threshold)
    except ValueError as error:
        raise InputError.at(None, f"--threshold: {error}") from None
    sheet = read_sheet(sheet_path(file_name), encoding)
    settings = load_review_settings(spec, os.environ, redact)
    local = settings.local.model_copy(update={"embedding": embedding} if embedding else {})
    answers = read_answers(sheet, judge_model.strip(), models)
    comparison = ModelComparison(sheet, answers, local)
    if comparison.has_text:
        columns = escape_for_terminal(", ".join(answers))
        make_console(stderr=True).print(f"Reading the columns {columns}. Use --model to compare fewer.")
    report = comparison.report(min_cosine, redact)
    document = _document(report)
    json, pdf = report_files("similarity", output)
    json.write_bytes(report.model_dump_json(indent=2).encode() + b"\n")
    pdf.write_bytes(render_pdf(document, settings.branding or Branding(), settings.font, json.name))
    console = make_console(color=color)
    print_document(console, document, (), CONSOLE_ROWS)
    console.print(f"\nReports: {escape_for_terminal(display_path(pdf))} and {json.name}", soft_wrap=True)
    return EXITS[report.verdict or "passed"]


def _document(report: SimilarityReport) -> Document:
    pairs = [(cosine, row, name) for row in report.questions for name, cosine in row.cosines.items()]
    pairs.sort(key=lambda pair: pair[0])
    flagged = [pair for pair in reversed(pairs) if pair[2] in pair[1].contradictions]
    divergent = [pair for pair in pairs[:MAX_DIVERGENT] if pair[0] < SAME_COSINE]
    rows = [[name, *map(_format, row.values())] for name, row in report.matrix.items()]
    matrix = Table([Column("", 3, "L"), *map(Column, report.matrix)], rows, len(rows))
    sections = [
        Section(
            f"Cosine with {report.reference}", [_model_table(report), Sentences(report.notes, aside=True)]
        ),
        Section("All pairs", [matrix]),
    ]
    if any(model.roles for model in report.models.values()):
        sections.append(Section("By role", [_role_table(report)]))
    for title, listed in (("Contradictions", flagged), ("Most divergent answers", divergent)):
        if listed:
            sections.append(Section(title, [_answer_pairs(report, listed)]))
    tiles: list[tuple[Toned, str]] = [
        ((f"{len(report.questions):,}", "plain"), "Questions"),
        ((str(len(report.matrix)), "plain"), "Models"),
    ]
    if report.embedding:
        tiles.append(((f"{len(flagged):,}", "bad" if flagged else "plain"), "Contradictions"))
    facts = [report.file, f"{datetime.now(UTC):%Y-%m-%d}", report.embedding or "stored vectors"]
    verdict = toned(report.verdict) if report.verdict else ("Compared", "plain")
    return Document("Model similarity", facts, verdict, _summary(report, len(flagged)), tiles, sections)


def _summary(report: SimilarityReport, flagged: int) -> str:
    means = {name: model.mean for name, model in report.models.items() if model.mean is not None}
    if report.verdict == "error":
        incomplete = ", ".join(name for name, model in report.models.items() if model.missing)
        return f"Answers are missing for {incomplete} or {report.reference}. Fill them in with `collect`."
    nearest = max(means, key=means.__getitem__)
    lead = (
        f"Nearest to {report.reference}: {nearest}" if len(means) > 1 else f"{nearest} and {report.reference}"
    )
    parts = [f"{lead}, with a mean cosine of {_format(means[nearest])}."]
    if report.threshold is not None:
        below = [name for name, mean in means.items() if mean < report.threshold]
        parts.append(f"Below the threshold of {report.threshold:g}: {', '.join(below) or 'none'}.")
    if flagged:
        parts.append(f"Read the {plural(flagged, 'likely contradiction')}, which the cosine does not show.")
    return " ".join(parts)


def _format(value: float | None) -> str:
    return NONE if value is None else f"{value:.3f}"


def _mean_cells(mean: Mean, threshold: float | None = None) -> list[Cell]:
    value: Cell = _format(mean.mean)
    if threshold is not None and mean.mean is not None:
        value = toned("passed" if mean.mean >= threshold else "failed", _format(mean.mean))
    interval = NONE if mean.low is None else f"{_format(mean.low)} to {_format(mean.high)}"
    return [value, interval, f"{mean.n:,}"]


_MEAN_COLUMNS = Column("Mean"), Column("95% interval", 2.5), Column("Questions")


def _model_table(report: SimilarityReport) -> Table:
    extra = [Column("Contradictions", 2)] if report.embedding else []
    rows = [
        [name, *_mean_cells(model, report.threshold), *(f"{model.contradictions:,}" for _ in extra)]
        for name, model in report.models.items()
    ]
    return Table([Column("Model", 4, "L"), *_MEAN_COLUMNS, *extra], rows)


def _role_table(report: SimilarityReport) -> Table:
    rows = [
        [role or "(none)", name, *_mean_cells(report.models[name].roles[role])]
        for role in next(iter(report.models.values())).roles
        for name in report.models
    ]
    return Table([Column("Role", 3, "L"), Column("Model", 3, "L"), *_MEAN_COLUMNS], rows)


def _answer_pairs(report: SimilarityReport, pairs: Sequence[Pair]) -> Entries:
    entries = []
    for cosine, row, name in pairs:
        flag, names = row.contradictions.get(name), (report.reference, name)
        lines = [Line("Role", row.role)] if row.role else []
        lines += [Line(("Conflict", "bad"), flag)] if flag else []
        sides: Sequence[tuple[str, str]] = ()
        if row.answers.keys() >= set(names):
            excerpts = from_first_difference(row.answers[report.reference], row.answers[name], EXCERPT_CHARS)
            sides = [*zip(names, excerpts, strict=True)]
        else:
            lines.append(Line("Model", name))
        entries.append(Entry((_format(cosine), "bad" if flag else "plain"), row.question, lines, sides))
    return Entries(entries)
