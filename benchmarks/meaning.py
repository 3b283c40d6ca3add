"""How often `compare` says that an answer changed in meaning, and `similarity` that two contradict.

python benchmarks/meaning.py [FILE] [--tuning]

The model-labelled pairs beside this script are always measured: the held-out ones, or with --tuning the
others. FILE holds rows of `question`, `answer` and `label`, in which several answers to one question have
the label 1. It is split in two by question in the same way.
"""

import argparse
import asyncio
import csv
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, starmap
from pathlib import Path
from statistics import fmean

from evaluator.checks.base import Sample
from evaluator.checks.checker import Checker
from evaluator.checks.facts import Said
from evaluator.checks.inference.engine import Engine, LocalConfig
from evaluator.checks.meaning import contradiction, cosines, difference, min_cosine
from evaluator.core.cases import Expectation, Reply, Usual

# A question and two answers.
Triples = list[tuple[str, str, str]]


def from_pairs(tuning: bool) -> Iterator[tuple[str, Triples]]:
    path = Path(__file__).with_name("pairs_tuning.tsv" if tuning else "pairs_held_out.tsv")
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    yield "Short, reworded", [(row["question"], row["reference"], row["right"]) for row in rows]
    for change in sorted({row["change"] for row in rows}):
        chosen = [row for row in rows if row["change"] == change]
        yield f"Short, other {change}", [(row["question"], row["reference"], row["wrong"]) for row in chosen]
    yield "Short, other subject", mismatched([(row["question"], row["right"]) for row in rows])


def from_file(path: Path, tuning: bool) -> Iterator[tuple[str, Triples]]:
    answers = defaultdict(list)
    for row in map(json.loads, path.read_bytes().splitlines()):
        if row["label"] and hashlib.sha256(row["question"].encode()).digest()[0] % 2 != tuning:
            answers[row["question"]].append(row["answer"])
    yield (
        "Long, by another author",
        [(q, *two) for q, found in answers.items() for two in combinations(found, 2)],
    )
    yield "Long, other subject", mismatched([(question, found[0]) for question, found in answers.items()])


def mismatched(answers: list[tuple[str, str]]) -> Triples:
    return [(*own, other[1]) for own, other in zip(answers, answers[7:] + answers[:7], strict=True)]


async def flagged(group: Triples, engine: Engine) -> float:
    found = await asyncio.gather(*(contradiction(engine, *triple) for triple in group))
    return fmean(bool(contrast and contrast.first and contrast.second) for contrast in found)


async def failing_same_facts(groups: list[Triples]) -> list[float]:
    """As for a bot that gave the first answer in every try."""
    checker = Checker()

    async def fails(question: str, before: str, now: str) -> bool:
        usual = Usual("main", tuple(Said(question, Reply(before)).facts()))
        result = await checker.run(Expectation("same_facts", True), Sample(question, Reply(now), usual=usual))
        return result.status != "passed"

    try:
        return [fmean(await asyncio.gather(*starmap(fails, group))) for group in groups]
    finally:
        await checker.close()


def main(file: Path | None, tuning: bool) -> None:
    groups = dict([*from_pairs(tuning), *(from_file(file, tuning) if file else ())])
    pairs = [(before, now) for group in groups.values() for _, before, now in group]
    scores = dict(zip(pairs, asyncio.run(cosines(pairs, LocalConfig())), strict=True))
    print(
        "| The second answer | Pairs | Listed | By the cosine alone | Without the model | Contradiction ",
        end="",
    )
    print("| `same_facts` |\n| --- |" + " ---: |" * 6)
    failing = dict(zip(groups, asyncio.run(failing_same_facts([*groups.values()])), strict=True))
    engine = Engine(LocalConfig())
    for name, group in groups.items():
        shares = (
            fmean(bool(difference(question, old, new, scores[old, new])) for question, old, new in group),
            fmean(scores[old, new] < min_cosine(old, new) for _, old, new in group),
            fmean(bool(difference(question, old, new, None)) for question, old, new in group),
            asyncio.run(flagged(group, engine)),
            failing[name],
        )
        print(f"| {name} | {len(group)} | {' | '.join(f'{share:.0%}' for share in shares)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--tuning", action="store_true")
    main(**vars(parser.parse_args()))
