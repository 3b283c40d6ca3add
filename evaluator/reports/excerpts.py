"""Shortening long answers."""

from collections.abc import Sequence

from evaluator.core.text import printable, shorten
from evaluator.log.events import Run
from evaluator.reports.blocks import Line
from evaluator.text.changes import Piece

# The words to keep before the first difference between two answers.
CONTEXT_WORDS = 8
# The characters of answers that one report may hold and still open.
MAX_QUOTED = 50_000_000
MIN_PER_ANSWER, MAX_PER_ANSWER = 2000, 1_000_000


def answer_limit(run: Run) -> int:
    """The characters that junit.xml and the page show of each of the run's answers."""
    turns = sum(len(attempt.turns) for case in run.cases for attempt in (case, *case.tries))
    return min(max(MAX_QUOTED // max(turns, 1), MIN_PER_ANSWER), MAX_PER_ANSWER)


def limited_text(line: Line, limit: int) -> str:
    """Only what the bot replied is cut."""
    rest = len(line.text) - limit
    if rest > 0 and line.style in {"answer", "before", "list"}:
        return f"{line.text[:limit]}… [{rest:,} more characters are in results.jsonl]"
    return line.text


def excerpt_line(label: str, pieces: Sequence[Piece]) -> Line:
    return Line(label, "".join(piece.text for piece in pieces).strip(), "excerpt", pieces=pieces)


def before_and_now(pieces: Sequence[Piece], label: str = "Now") -> list[Line]:
    """A line for each side of a change."""
    sides = {"Before": "old", label: "new"}
    return [
        excerpt_line(name, [piece for piece in pieces if piece.mark in ("same", mark)])
        for name, mark in sides.items()
        if any(piece.mark == mark or (piece.mark == "same" and piece.text.strip("… ")) for piece in pieces)
        if mark == "new" or any(piece.mark == "old" for piece in pieces)
    ]


def from_first_difference(before: str, after: str, limit: int = 140) -> tuple[str, str]:
    """Both texts from just before where they first differ."""
    old, new = printable(before).split(), printable(after).split()
    same = next(
        (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )
    fits = len(" ".join(old[: same + CONTEXT_WORDS])) < limit
    start = 0 if fits else max(0, same - CONTEXT_WORDS)
    lead = "… " if start else ""
    return shorten(lead + " ".join(old[start:]), limit), shorten(lead + " ".join(new[start:]), limit)
