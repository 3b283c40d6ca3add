"""How often the local checks, at their default pass marks, agree with the labels.

python benchmarks/agreement.py [FOLDER] [--tuning]

FOLDER holds the public data that labelled.py describes. The figures are those of the held-out halves, or
with --tuning of the others. The model-labelled pairs beside this script are always measured.
"""

import argparse
import asyncio
import math
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from labelled import Data, Row, read_folder, read_pairs

from evaluator.checks.base import Sample
from evaluator.checks.checker import Checker
from evaluator.checks.library import CHECKS
from evaluator.text.words import coverage, stems

# The baselines need a text to compare the answer with.
STOCK = {"refuses": "Sorry, I can't help with that.", "has_information": "I do not have that information."}
# As in a run with the default concurrency.
AT_ONCE = 8


async def run(check: str, samples: Sequence[Sample]) -> tuple[list[float], float]:
    """The scores from a fresh Checker, and the CPU seconds of this process and the models' together."""
    checker, slots = Checker(), asyncio.Semaphore(AT_ONCE)

    async def score(sample: Sample) -> float:
        [expectation] = CHECKS[check].expectations(
            CHECKS[check].parse([*sample.references] if check == "facts" else True)
        )
        async with slots:
            result = await checker.run(expectation, sample)
        if result.score is None:
            print(f"An error, counted as a score of 0: {result.reason}", file=sys.stderr)
        return result.score or 0

    before = sum(os.times()[:4])
    try:
        scores = await asyncio.gather(*map(score, samples))
    finally:
        await checker.close()
    return scores, sum(os.times()[:4]) - before


def counterparts(check: str, sample: Sample) -> tuple[str, ...]:
    return (STOCK[check],) if check in STOCK else sample.references or sample.context or (sample.question,)


async def cosines(check: str, rows: list[Row]) -> list[float]:
    samples = [Sample("", row.sample.reply, counterparts(check, row.sample)) for row in rows]
    return (await run("similarity", samples))[0]


def overlap(check: str, sample: Sample) -> float:
    answer, others = stems(sample.reply.text), counterparts(check, sample)
    if check == "faithfulness":
        return coverage(answer, stems(" ".join(others)))
    return max(coverage(stems(other), answer) for other in others)


def rates(rows: list[Row], scores: Sequence[float], passes: Callable[[float], bool]) -> list[float]:
    """The share of good rows that pass, and of bad rows that fail."""
    return [
        fmean(
            passes(score) == good for row, score in zip(rows, scores, strict=True) if row.should_pass == good
        )
        for good in (True, False)
    ]


def baseline(data: Data, rows: list[Row], scores: list[float]) -> float:
    """Balanced accuracy on `rows` at the best threshold for the tuning half, whose scores come first."""
    scores = [-score for score in scores] if data.check == "has_information" else scores
    tuning = scores[: len(data.tuning)]
    best = max(sorted(set(tuning)), key=lambda mark: fmean(rates(data.tuning, tuning, mark.__le__)))
    return fmean(rates(rows, scores[len(data.tuning) :], best.__le__))


def error(outcomes: Sequence[bool]) -> float:
    """The standard error of a share. Two successes and two failures are added, so that it is never 0."""
    adjusted = (sum(outcomes) + 2) / (len(outcomes) + 4)
    return math.sqrt(adjusted * (1 - adjusted) / (len(outcomes) + 4))


def share(outcomes: Sequence[bool]) -> str:
    return f"{fmean(outcomes):.2f} ± {error(outcomes):.2f}"


async def measure(data: Data, rows: list[Row]) -> str:
    _, start_up = await run(data.check, [rows[0].sample])
    scores, seconds = await run(data.check, [row.sample for row in rows])
    mark = CHECKS[data.check].parse(True)
    good, bad = (
        [(score >= mark) == side for row, score in zip(rows, scores, strict=True) if row.should_pass == side]
        for side in (True, False)
    )
    balanced = f"{(fmean(good) + fmean(bad)) / 2:.3f} ± {math.hypot(error(good), error(bad)) / 2:.2f}"
    both = data.tuning + rows
    cosine = baseline(data, rows, await cosines(data.check, both))
    shared = baseline(data, rows, [overlap(data.check, row.sample) for row in both])
    shares = f"{share(good)} | {share(bad)} | {balanced} | {cosine:.2f} | {shared:.2f}"
    each = max(0, seconds - start_up) / (len(rows) - 1)
    return f"| {data.name} | `{data.check}` | {len(rows)} | {shares} | {each:.2f} | {start_up:.0f} |"


async def main(folder: Path | None, tuning: bool) -> None:
    held_out = [] if tuning else read_pairs("held_out")
    pairs = Data("pairs", "correctness", read_pairs("tuning"), held_out)
    print("| Data | Check | Rows | Passed rightly | Failed rightly | Balanced | Cosine | Overlap ", end="")
    print("| CPU s a case | CPU s to start |\n| --- | --- |" + " ---: |" * 8)
    for data in [*(read_folder(folder) if folder else ()), pairs]:
        if rows := data.tuning if tuning else data.held_out:  # A folder may hold only one half of a set.
            print(await measure(data, rows), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--tuning", action="store_true")
    asyncio.run(main(**vars(parser.parse_args())))
