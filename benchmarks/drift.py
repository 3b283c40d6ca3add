"""How often the drift check raises a false alarm, and how often it finds a slide, on simulated nightly runs.

python benchmarks/drift.py

Of 100 cases, 70 pass with probability 0.995, 25 with one between 0.4 and 0.95, and 5 with 0.05.
"""

import random
from collections.abc import Iterator
from dataclasses import replace

from evaluator.analysis.drift import find_drift
from evaluator.analysis.history import compare_cases, extend_history
from evaluator.log.events import CaseEnd, Run, RunEnd, RunStart

BOTS = 100
NIGHTS = 60
SLIDE_NIGHTS = 20


def nights(seed: int, count: int, decline: float) -> Iterator[bool]:
    """Whether each night reports drift, while every case's chance falls by that share over all nights."""
    rng = random.Random(seed)
    rates = [0.995] * 70 + [rng.uniform(0.4, 0.95) for _ in range(25)] + [0.05] * 5
    baseline: Run | None = None
    for night in range(count):
        passes = (rng.random() < rate * (1 - decline * night / (count - 1)) for rate in rates)
        cases = [
            CaseEnd(suite="faq", id=str(number), status="passed" if passed else "failed")
            for number, passed in enumerate(passes)
        ]
        run, past = Run(RunStart(), cases, RunEnd()), baseline.history if baseline else None
        history = extend_history(past, run, compare_cases(run, baseline, past), {})
        baseline = replace(run, history=history)
        drift = find_drift(history)
        yield bool(drift.slides or drift.broken)


def main() -> None:
    alarmed = sum(any(nights(seed, NIGHTS, 0)) for seed in range(BOTS))
    print(f"unchanged, {NIGHTS} nights: {alarmed} of {BOTS} bots had an alarm")
    for decline in (0.05, 0.1, 0.15):
        found = sum(any(nights(seed, SLIDE_NIGHTS, decline)) for seed in range(BOTS))
        print(f"down {decline:.0%} in {SLIDE_NIGHTS} nights: found for {found} of {BOTS} bots")


if __name__ == "__main__":
    main()
