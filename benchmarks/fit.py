"""Fits the regressions behind the local scores, and writes evaluator/checks/local/weights.json.

python benchmarks/fit.py FOLDER

FOLDER holds the public data that labelled.py describes. Only the tuning halves are read. The script prints
the share of good answers that pass and of bad ones that fail, cross-validated by question.
"""

import argparse
import asyncio
import hashlib
import json
import math
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from labelled import Row, omissions, read_folder, read_pairs, support_rows

from evaluator.checks.inference.engine import Engine, LocalConfig
from evaluator.checks.local import correctness, grounding
from evaluator.checks.local.evidence import WEIGHTS, WEIGHTS_FILE, Features
from evaluator.checks.local_scorer import engine_for
from evaluator.text.sentences import sentences
from evaluator.text.visible import fold, plain

# The pairs are all English. Read by the multilingual model, they stand in for pairs in other languages.
OTHER_MODEL = "pairs, multilingual model"
# How much the good answers of each set count together, and how much the bad ones.
Counts = dict[str, tuple[float, float]]
GROUNDING: Counts = {
    "support": (2.2, 1.4),
    "ragtruth": (2.4, 2.6),
    "begin": (1, 4),
    "mtrag": (1, 0.5),
    "pairs": (0.5, 0.4),
    OTHER_MODEL: (0.2, 0.3),
}
CORRECTNESS: Counts = {
    "support": (1.3, 1),
    "facts": (1, 1),
    "pairs": (1, 1.2),
    OTHER_MODEL: (1, 1.5),
    "omissions": (0, 1),
    "evouna": (1.5, 2),
    "truthfulqa": (0.4, 0.4),
}
# Keeps the weights small.
PENALTY = 0.01
# An answer passes `faithfulness` if all its claims together are sound with this chance.
SOUND = 0.42
FOLDS = 5


class Part(NamedTuple):
    """A claim of the answer, or a sentence of the reference."""

    features: dict[str, Features]
    # False for the other claims of an answer whose fault is marked.
    is_trained_on: bool = True


# None for an answer that a rule fails.
Measure = Callable[[Engine, Row], Awaitable[list[Part] | None]]


async def measure_claims(engine: Engine, row: Row) -> list[Part] | None:
    supports = await grounding.verify_answer(engine, row.sample)
    if any(support.refuted or support.unrelated for support in supports) or not (supports or row.should_pass):
        return None
    spans = [fold(piece).rstrip(".") for span in row.faulty_spans for piece in sentences(span)]
    marked = [
        any(span in fold(item.claim) or fold(item.claim)[:40] in span for span in spans) for item in supports
    ]
    return [
        Part(support.features, is_marked or not any(marked))
        for support, is_marked in zip(supports, marked, strict=True)
        if support.features
    ]


async def measure_reference(engine: Engine, row: Row) -> list[Part] | None:
    """Only references of one sentence, and no bare yes or no. Of several, the one that fits best."""
    question = plain(row.sample.question)
    given = await correctness.read_position(engine, row.sample.answer, question)
    found = []
    for reference in await correctness.closest_references(engine, row.sample):
        wanted = await correctness.read_position(engine, reference, question)
        if len(wanted.sentences) != 1 or not given.sentences:
            return []
        found.append((await correctness.compare(engine, question, given, wanted, *wanted.sentences)).features)
    if None in found:
        return []
    best = max(
        filter(None, found),
        key=lambda own: own["entailment"] + 5 * own["share_of_words"],
        default=None,
    )
    return [Part({"stated": best})] if best else None


async def fit(
    engine: Engine, sets: dict[str, list[Row]], counts: Counts, measure: Measure, mark: float
) -> dict[str, dict[str, float]]:
    """An answer is good if none of its parts is faulty, so the chances of the parts are multiplied."""
    rows = [(name, row) for name in counts for row in sets[name]]
    check = "faithfulness" if measure is measure_claims else "correctness"
    measured = await asyncio.gather(
        *(
            measure(engine if name == OTHER_MODEL else engine_for(engine, check, row.sample), row)
            for name, row in rows
        )
    )
    parts = [part for found in measured for part in found or ()]
    owner = torch.tensor([index for index, found in enumerate(measured) for _ in found or ()])
    good = torch.tensor([row.should_pass for _, row in rows])
    groups = {name: torch.tensor([name == other for other, _ in rows]) for name in counts}
    weight = sum(
        count * (own & side) / (own & side).sum().clamp(min=1)
        for name, own in groups.items()
        for count, side in zip(counts[name], (good, ~good), strict=True)
    )
    folds = torch.tensor(
        [hashlib.sha256(row.sample.question.encode()).digest()[1] % FOLDS for _, row in rows]
    )
    tables = {
        head: torch.tensor([[*map(float, part.features[head].values())] for part in parts])
        for head in parts[0].features
    }
    trained_on, has_parts = (
        torch.tensor([part.is_trained_on for part in parts]),
        torch.tensor([*map(bool, measured)]),
    )

    def log_chance(weights: dict[str, Any], counted: Any) -> Any:
        sign = {head: 1 if head == "stated" else -1 for head in tables}
        each = sum(
            torch.nn.functional.logsigmoid(sign[head] * (table @ weights[head][:-1] + weights[head][-1]))
            for head, table in tables.items()
        )
        return torch.zeros(len(rows)).index_add(0, owner, each * counted) - 1e-6

    def train(chosen: Any) -> dict[str, Any]:
        weights = {
            head: torch.zeros(table.shape[1] + 1, requires_grad=True) for head, table in tables.items()
        }
        optimizer: Any = torch.optim.LBFGS(weights.values(), max_iter=500, line_search_fn="strong_wolfe")

        def loss() -> Any:
            optimizer.zero_grad()
            passes = log_chance(weights, trained_on)
            total = -(
                torch.where(good, passes, torch.log(-torch.expm1(passes))) * weight * (chosen & has_parts)
            ).sum()
            total += PENALTY * sum(
                ((weights[head][:-1] * table.std(0)) ** 2).sum() for head, table in tables.items()
            )
            total.backward()
            return total

        optimizer.step(loss)
        return {head: values.detach() for head, values in weights.items()}

    chances = sum(log_chance(train(folds != fold), 1).exp() * (folds == fold) for fold in range(FOLDS))
    passed = (chances >= mark) & torch.tensor([found is not None for found in measured])
    decided = torch.tensor([found != [] or measure is measure_claims for found in measured])
    for name, own in groups.items():
        shares = ((passed == good)[own & decided & side].float().mean() for side in (good, ~good))
        print(f"{measure.__name__}, {name}: {' / '.join(f'{share:.2f}' for share in shares)}")
    return {
        head: dict(
            zip(
                [*parts[0].features[head], "bias"],
                (round(value, 3) for value in values.tolist()),
                strict=True,
            )
        )
        for head, values in train(folds >= 0).items()
    }


async def main(folder: Path, engine: Engine) -> None:
    public = {data.name: data.tuning for data in read_folder(folder)}
    sets = public | {"support": [*support_rows("faithfulness", "tuning", padded=True)]}
    # Short answers, with a reference that is a whole sentence as their context.
    sets["pairs"] = sets[OTHER_MODEL] = [
        row._replace(sample=replace(row.sample, context=row.sample.references))
        for row in read_pairs("tuning")
        if row.sample.references[0].count(" ") >= 4
    ]
    WEIGHTS.update(await fit(engine, sets, GROUNDING, measure_claims, SOUND))
    WEIGHTS["scale"] = {"support": round(math.log(grounding.SUPPORTED) / math.log(SOUND), 3)}
    sets = public | {"support": [*support_rows("correctness", "tuning")]}
    sets["facts"] = [*support_rows("facts", "tuning")]
    sets["pairs"] = sets[OTHER_MODEL] = read_pairs("tuning")
    sets["omissions"] = [*omissions("tuning")]
    WEIGHTS.update(await fit(engine, sets, CORRECTNESS, measure_reference, correctness.LIKELY))
    WEIGHTS_FILE.write_text(json.dumps(WEIGHTS, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    asyncio.run(main(parser.parse_args().folder, Engine(LocalConfig())))
