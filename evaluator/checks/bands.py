"""A fact-check score in words, the same whoever gave it."""

_BANDS = (
    (0.95, "Fully supported."),
    (0.8, "Mostly supported."),
    (0.4, "Partly supported."),
    (0.2, "Mostly not supported."),
    (0, "Not supported."),
)


def band(score: float) -> str:
    return next(words for lowest, words in _BANDS if score >= lowest)
