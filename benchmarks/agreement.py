"""How often the local checks, at their default pass marks, agree with people's labels.

python benchmarks/agreement.py FOLDER

FOLDER holds files called CHECK_SOURCE.jsonl, whose rows have `question`, `answer`, `label` (1 for a
good answer) and, where the check needs one, a `reference` or `context` list.
"""

import asyncio
import json
import sys
from pathlib import Path
from statistics import fmean

from evaluator.checks.base import Sample
from evaluator.checks.checker import Checker
from evaluator.checks.library import CHECKS
from evaluator.core.cases import Expectation, Reply


def measure(checker: Checker, name: str, file: Path) -> None:
    expectation = Expectation(name, CHECKS[name].parse(True))
    agreed: dict[bool, list[bool]] = {True: [], False: []}
    for row in map(json.loads, file.read_bytes().splitlines()):
        evidence = tuple(row.get("reference", ())), tuple(row.get("context", ()))
        sample = Sample(row["question"], Reply(row["answer"]), *evidence)
        result = asyncio.run(checker.run(expectation, sample))
        if result.status == "errored":
            sys.exit(f"{file}: {result.reason}")
        good = bool(row["label"])
        agreed[good].append((result.status == "passed") == good)
    passed, failed = fmean(agreed[True]), fmean(agreed[False])
    print(
        f"{file.stem:<24} good pass {passed:.2f}  bad fail {failed:.2f}  balanced {(passed + failed) / 2:.2f}"
    )


def main(folder: Path) -> None:
    checker = Checker()
    for file in sorted(folder.glob("*.jsonl")):
        if (name := file.stem.partition("_")[0]) in CHECKS:
            measure(checker, name, file)
    asyncio.run(checker.close())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
