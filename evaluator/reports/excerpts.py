"""Short quotations from long answers."""

from evaluator.core.text import printable, shorten
from evaluator.log.events import Run

# Words of agreement to keep before the first difference.
LEAD = 8
# The characters that a run's answers may add to a report, which must still open, and the least for one.
MAX_QUOTED, MIN_ALLOWANCE = 50_000_000, 2000


def allowance(run: Run) -> int:
    """The characters that a report shows of each of the run's answers."""
    turns = sum(len(one.turns) for case in run.cases for one in (case, *case.tries))
    return min(max(MAX_QUOTED // max(turns, 1), MIN_ALLOWANCE), 1_000_000)


def within(text: str, limit: int) -> str:
    rest = len(text) - limit
    return f"{text[:limit]}… [{rest:,} more characters are in results.jsonl]" if rest > 0 else text


def contrast(before: str, after: str, limit: int = 140) -> tuple[str, str]:
    """Both texts from just before where they first differ."""
    old, new = printable(before).split(), printable(after).split()
    same = next(
        (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )
    fits = len(" ".join(old[: same + LEAD])) < limit
    start = 0 if fits else max(0, same - LEAD)
    lead = "… " if start else ""
    return shorten(lead + " ".join(old[start:]), limit), shorten(lead + " ".join(new[start:]), limit)
