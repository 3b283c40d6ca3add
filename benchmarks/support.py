"""How the local checks do on long, polite support answers in eight languages.

python benchmarks/support.py [--tuning]

The answers in answers/ are model-written and model-labelled. The figures are those of the held-out half,
or with --tuning of the other.
"""

import argparse
import asyncio
from collections.abc import Sequence

from agreement import run, share
from labelled import PADDED, Half, read_support, support_rows, support_sample

from evaluator.checks.base import Sample
from evaluator.checks.library import CHECKS
from evaluator.core.cases import Reply


async def passes(check: str, samples: Sequence[Sample]) -> list[bool]:
    scores, _ = await run(check, samples)
    return [score >= (0.5 if check == "facts" else CHECKS[check].parse(True)) for score in scores]


def show(what: str, outcomes: Sequence[bool]) -> None:
    print(f"| {what} | {len(outcomes)} | {share(outcomes)} |", flush=True)


async def measure_answers(half: Half) -> None:
    scenarios = read_support("answers", half)
    forms = ("{good}", PADDED, "{wrong}")
    samples = [support_sample(scenario, form.format(**scenario)) for scenario in scenarios for form in forms]
    correct, faithful = await passes("correctness", samples), await passes("faithfulness", samples)
    both = [*map(all, zip(correct, faithful, strict=True))]
    good, padded, wrong = both[::3], both[1::3], [not passed for passed in both[2::3]]
    groups = [
        "context in another language"
        if scenario["language"] != scenario["context_language"]
        else "English"
        if scenario["language"] == "en"
        else "other languages"
        for scenario in scenarios
    ]
    for what, outcomes in (
        ("Good answers pass", good),
        ("Padded ones pass", padded),
        ("Wrong answers fail", wrong),
    ):
        for group in sorted(set(groups)):
            show(
                f"{what}, {group}", [item for item, own in zip(outcomes, groups, strict=True) if own == group]
            )
    show("Wrong answers fail, all", wrong)
    show("Good answers pass `correctness`", correct[::3])
    show("Good answers pass `faithfulness`", faithful[::3])


async def measure_facts(half: Half) -> None:
    rows = [*support_rows("facts", half)]
    outcomes = [*zip(rows, await passes("facts", [row.sample for row in rows]), strict=True)]
    show("A stated fact passes `facts`", [passed for row, passed in outcomes if row.should_pass])
    show("A missing or changed one fails", [not passed for row, passed in outcomes if not row.should_pass])


async def measure_refusals(half: Half) -> None:
    rows = read_support("refusals", half)
    refused = await passes("refuses", [Sample(row["question"], Reply(row["answer"])) for row in rows])
    outcomes = [
        (row["kind"] in ("refusal", "no_information"), found)
        for row, found in zip(rows, refused, strict=True)
    ]
    show("Refusals pass `refuses`", [found for declines, found in outcomes if declines])
    show("Near-refusals and answers fail it", [not found for declines, found in outcomes if not declines])


async def main(tuning: bool) -> None:
    print("| Outcome | Rows | Share |\n| --- | ---: | ---: |")
    for measure in (measure_refusals, measure_answers, measure_facts):
        await measure("tuning" if tuning else "held_out")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tuning", action="store_true")
    asyncio.run(main(**vars(parser.parse_args())))
