"""Reading the labelled answers on which the local scores are fitted and measured.

A folder of public data holds files called KIND_SOURCE.jsonl, where KIND is `correctness`, `faithfulness`,
`relevancy`, `refusal` or `noinfo`. Rows have `answer`, `label` and, where the check reads them, `question`
and a `reference` or `context` list. Label 1 marks a good answer, a refusal, or a lack of information.
`unsupported` may list the faulty spans of an answer. Each file is split in two by question.
"""

import csv
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

import yaml

from evaluator.checks.base import Sample
from evaluator.core.cases import Reply

HERE = Path(__file__).parent
CHECK_OF_KIND = {"refusal": "refuses", "noinfo": "has_information"}
PADDED = "{opening}\n\n{good}\n{closing}"
Half = Literal["tuning", "held_out"]


class Row(NamedTuple):
    sample: Sample
    should_pass: bool
    faulty_spans: tuple[str, ...] = ()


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
            half.append(
                Row(sample, bool(row["label"]) != (kind == "noinfo"), tuple(row.get("unsupported", ())))
            )
        yield data


def read_pairs(half: Half) -> list[Row]:
    with (HERE / f"pairs_{half}.tsv").open(encoding="utf-8", newline="") as file:
        return [
            Row(Sample(pair["question"], Reply(pair[side]), (pair["reference"],)), side == "right")
            for pair in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            for side in ("right", "wrong")
        ]


def read_support(name: Literal["answers", "refusals"], half: Half) -> list[dict[str, Any]]:
    return list(yaml.safe_load((HERE / "answers" / f"{name}_{half}.yaml").read_bytes()))


def support_sample(scenario: dict[str, Any], answer: str, reference: str = "") -> Sample:
    references = (reference or scenario["reference"],)
    return Sample(scenario["question"], Reply(answer), references, tuple(scenario["context"]))


def support_rows(check: str, half: Half, padded: bool = False) -> Iterator[Row]:
    """The good and the wrong answer of each scenario. For `facts`, each has a row for every fact."""
    for scenario in read_support("answers", half):
        for fact in scenario["facts"] if check == "facts" else [""]:
            fails = fact in scenario.get("missing_facts", ()) if fact else check in scenario["fails"]
            spans = (scenario["wrong_part"],) if fails and scenario["wrong_part"] else ()
            good = PADDED.format(**scenario) if padded else scenario["good"]
            yield Row(support_sample(scenario, good, fact), True)
            yield Row(support_sample(scenario, scenario["wrong"], fact), not fails, spans)


def omissions(half: Half) -> Iterator[Row]:
    """Each good answer with a fact of another scenario, which it neither states nor contradicts."""
    scenarios = read_support("answers", half)
    for own, other in zip(scenarios, scenarios[8:] + scenarios[:8], strict=True):
        yield Row(support_sample(own, own["good"], other["facts"][-1]), False)
