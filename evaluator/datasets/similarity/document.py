"""What the console and the PDF say of a comparison of models."""

from collections.abc import Sequence
from datetime import UTC, datetime

from evaluator.analysis.formatting import NONE
from evaluator.core.text import plural
from evaluator.datasets.similarity.statistics import Mean, Row, Similarity
from evaluator.reports.blocks import (
    Cell,
    Column,
    Document,
    Entries,
    Entry,
    HeatMap,
    Section,
    Sentences,
    Table,
    Toned,
    toned,
)
from evaluator.reports.excerpts import contrast

DIVERGENT = 10
# The characters that are shown of each answer.
EXCERPT = 450

# A cosine, with its question and its model.
Pair = tuple[float, Row, str]


def similarity_document(report: Similarity) -> Document:
    pairs = [(cosine, row, name) for row in report.questions for name, cosine in row.cosines.items()]
    pairs.sort(key=lambda pair: pair[0])
    flagged = [pair for pair in reversed(pairs) if pair[2] in pair[1].contradictions]
    divergent = [pair for pair in pairs[:DIVERGENT] if pair[0] < 0.995]
    matrix = HeatMap([*report.matrix], [[*row.values()] for row in report.matrix.values()])
    sections = [
        Section(f"Cosine with {report.reference}", [_models(report), Sentences(report.notes, aside=True)]),
        Section("All pairs", [matrix]),
    ]
    if any(one.roles for one in report.models.values()):
        sections.append(Section("By role", [_roles(report)]))
    for title, listed in (("Contradictions", flagged), ("Most divergent answers", divergent)):
        if listed:
            sections.append(Section(title, [_entries(report, listed)]))
    tiles: list[tuple[Toned, str]] = [
        ((f"{len(report.questions):,}", "plain"), "Questions"),
        ((str(len(report.matrix)), "plain"), "Models"),
    ]
    if report.embedding:
        tiles.append(((f"{len(flagged):,}", "bad" if flagged else "plain"), "Contradictions"))
    facts = [report.file, f"{datetime.now(UTC):%Y-%m-%d}", report.embedding or "stored vectors"]
    verdict = toned(report.verdict) if report.verdict else ("Compared", "plain")
    return Document("Model similarity", facts, verdict, _summary(report, len(flagged)), tiles, sections)


def _summary(report: Similarity, flagged: int) -> str:
    means = {name: one.mean for name, one in report.models.items() if one.mean is not None}
    if report.verdict == "error":
        lacking = ", ".join(name for name, one in report.models.items() if one.missing)
        return f"Answers are missing for {lacking} or {report.reference}. Fill them in with `collect`."
    nearest = max(means, key=means.__getitem__)
    lead = (
        f"Nearest to {report.reference}: {nearest}" if len(means) > 1 else f"{nearest} and {report.reference}"
    )
    parts = [f"{lead}, with a mean cosine of {_figure(means[nearest])}."]
    if report.threshold is not None:
        below = [name for name, mean in means.items() if mean < report.threshold]
        parts.append(f"Below the threshold of {report.threshold:g}: {', '.join(below) or 'none'}.")
    if flagged:
        parts.append(f"Read the {plural(flagged, 'likely contradiction')}, which the cosine does not show.")
    return " ".join(parts)


def _figure(value: float | None) -> str:
    return NONE if value is None else f"{value:.3f}"


def _cells(mean: Mean, threshold: float | None = None) -> list[Cell]:
    judged = threshold is not None and mean.mean is not None
    tone = ("passed" if (mean.mean or 0) >= (threshold or 0) else "failed") if judged else None
    interval = NONE if mean.low is None else f"{_figure(mean.low)} to {_figure(mean.high)}"
    return [toned(tone, _figure(mean.mean)) if tone else _figure(mean.mean), interval, f"{mean.n:,}"]


_FIGURES = Column("Mean"), Column("95% interval", 2.5), Column("Questions")


def _models(report: Similarity) -> Table:
    flags = [Column("Contradictions", 2)] if report.embedding else []
    rows = [
        [name, *_cells(one, report.threshold), *(f"{one.contradictions:,}" for _ in flags)]
        for name, one in report.models.items()
    ]
    return Table([Column("Model", 4, "L"), *_FIGURES, *flags], rows)


def _roles(report: Similarity) -> Table:
    rows = [
        [role or "(none)", name, *_cells(report.models[name].roles[role])]
        for role in next(iter(report.models.values())).roles
        for name in report.models
    ]
    return Table([Column("Role", 3, "L"), Column("Model", 3, "L"), *_FIGURES], rows)


def _entries(report: Similarity, pairs: Sequence[Pair]) -> Entries:
    entries = []
    for cosine, row, name in pairs:
        flag, names = row.contradictions.get(name), (report.reference, name)
        lines: list[tuple[str | Toned, str]] = [("Role", row.role)] if row.role else []
        lines += [(("Conflict", "bad"), flag)] if flag else []
        sides: Sequence[tuple[str, str]] = ()
        if row.answers.keys() >= set(names):
            excerpts = contrast(row.answers[report.reference], row.answers[name], EXCERPT)
            sides = [*zip(names, excerpts, strict=True)]
        else:
            lines.append(("Model", name))
        entries.append(Entry((_figure(cosine), "bad" if flag else "plain"), row.question, lines, sides))
    return Entries(entries)
