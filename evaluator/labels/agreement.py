"""How well scores agree with verdicts, and the pass mark that would do best."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from statistics import median_low
from typing import NamedTuple

# The fewest right answers, and the fewest wrong ones, from which a pass mark is chosen.
MIN_EACH = 10
FOLDS = 10
# For a 95% interval.
Z = 1.96

_MARKS = [hundredths / 100 for hundredths in range(1, 100)]


class Point(NamedTuple):
    score: float
    is_right: bool
    # The points of one answer, such as its facts, are left out of the cross-validation together.
    answer: str


class Share(NamedTuple):
    agreed: int
    total: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which holds for few answers and for shares near 0 or 1 too."""
        middle, size = self.agreed + Z * Z / 2, self.total + Z * Z
        margin = Z * math.sqrt(self.agreed * (self.total - self.agreed) / self.total + Z * Z / 4)
        return max(0, (middle - margin) / size), min(1, (middle + margin) / size)


class Agreement(NamedTuple):
    right_passed: Share
    wrong_failed: Share

    @classmethod
    def of(cls, outcomes: Iterable[tuple[bool, bool]]) -> "Agreement":
        """Each outcome says whether an answer is right, and whether it passed."""
        agreed: dict[bool, list[bool]] = {True: [], False: []}
        for is_right, passed in outcomes:
            agreed[is_right].append(is_right == passed)
        return cls(*(Share(sum(side), len(side)) for side in agreed.values()))

    @property
    def balanced(self) -> Fraction:
        """The mean of both sides. Most answers are right, so a plain share would reward passing them all."""
        return sum((Fraction(side.agreed, side.total or 1) for side in self), Fraction()) / 2


def best_mark(points: Sequence[Point]) -> float:
    """Of several that do equally well, the middle one leaves the most room on both sides."""
    results = {
        mark: Agreement.of((point.is_right, point.score >= mark) for point in points).balanced
        for mark in _MARKS
    }
    best = max(results.values())
    return median_low(mark for mark, result in results.items() if result == best)


def cross_validated(points: Sequence[Point]) -> Agreement:
    """The agreement if each answer gets the best mark of the other folds."""
    # Sorted, so that each fold gets its share of wrong answers, whatever the order of the file.
    answers = dict.fromkeys(
        point.answer for point in sorted(points, key=lambda own: (own.is_right, own.answer))
    )
    fold_of = {answer: position % FOLDS for position, answer in enumerate(answers)}
    marks = [best_mark([point for point in points if fold_of[point.answer] != fold]) for fold in range(FOLDS)]
    return Agreement.of((point.is_right, point.score >= marks[fold_of[point.answer]]) for point in points)
