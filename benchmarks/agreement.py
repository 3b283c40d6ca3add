"""How often the local checks, at their default pass marks, agree with the labels.

python benchmarks/agreement.py [FOLDER] [--tuning]

FOLDER holds files called KIND_SOURCE.jsonl, where KIND is `correctness`, `faithfulness`, `relevancy`,
`refusal` or `noinfo`. Rows have `answer`, `label` and, where the check reads them, `question` and a
`reference` or `context` list. Label 1 marks a good answer, a refusal, or a lack of information.
Each file is split in two by question. The figures are those of the held-out half, or with --tuning
of the other. The model-labelled pairs beside this script are always measured.
"""

import argparse
import asyncio
import csv
import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from evaluator.checks.base import Sample
from evaluator.checks.checker import Checker
from evaluator.checks.library import CHECKS
from evaluator.core.cases import Expectation, Reply
from evaluator.text.words import coverage, stems

CHECK_OF_KIND = {"refusal": "refuses", "noinfo": "has_information"}
# The baselines need a text to compare the answer with.
STOCK = {"refuses": "Sorry, I can't help with that.", "has_information": "I do not have that information."}
# As in a run with the default concurrency.
AT_ONCE = 8


class Row(NamedTuple):
    sample: Sample
    should_pass: bool


class Data(NamedTuple):
    name: str
    check: str
    tuning: list[Row]
    held_out: list[Row]


def read_folder(folder: Path) -> Iterator[Data]:
    for file in sorted(folder.glob("*_*.jsonl")):
        kind, _, source = file.stem.partition("_")
        data = Data(source, CHECK_OF_KIND.get(kind, kind), [], [])
        for row in map(json.loads, file.read_bytes().splitlines()):
            evidence = tuple(row.get("reference", ())), tuple(row.get("context", ()))
            sample = Sample(row.get("question", ""), Reply(row["answer"]), *evidence)
            odd = hashlib.sha256((sample.question or row["answer"]).encode()).digest()[0] % 2
            half = data.held_out if odd else data.tuning
            half.append(Row(sample, bool(row["label"]) != (kind == "noinfo")))
        yield data


def read_pairs(name: str) -> list[Row]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return [
            Row(Sample(pair["question"], Reply(pair[side]), (pair["reference"],)), side == "right")
            for pair in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            for side in ("right", "wrong")
        ]


async def run(check: str, samples: Sequence[Sample]) -> tuple[list[float], float]:
    """The scores from a fresh Checker, and the CPU seconds of this process and the models' together."""
    checker, slots = Checker(), asyncio.Semaphore(AT_ONCE)
    expectation = Expectation(check, CHECKS[check].parse(True))

    async def score(sample: Sample) -> float:
        async with slots:
            result = await checker.run(expectation, sample)
        return sys.exit(result.reason) if result.score is None else result.score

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


async def measure(data: Data, rows: list[Row]) -> str:
    _, start_up = await run(data.check, [rows[0].sample])
    scores, seconds = await run(data.check, [row.sample for row in rows])
    mark = CHECKS[data.check].parse(True)
    passed, failed = rates(rows, scores, lambda score: score >= mark)
    both = data.tuning + rows
    cosine = baseline(data, rows, await cosines(data.check, both))
    shared = baseline(data, rows, [overlap(data.check, row.sample) for row in both])
    shares = " | ".join(f"{share:.3f}" for share in (passed, failed, (passed + failed) / 2, cosine, shared))
    each = max(0, seconds - start_up) / (len(rows) - 1)
    return f"| {data.name} | `{data.check}` | {len(rows)} | {shares} | {each:.2f} | {start_up:.0f} |"


async def main(folder: Path | None, tuning: bool) -> None:
    held_out = [] if tuning else read_pairs("pairs_held_out.tsv")
    pairs = Data("pairs", "correctness", read_pairs("pairs_tuning.tsv"), held_out)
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
