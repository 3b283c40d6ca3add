"""Short quotations from long answers."""

from evaluator.core.text import printable, shorten

# Words of agreement to keep before the first difference.
LEAD = 8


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
