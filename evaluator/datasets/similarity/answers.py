"""The models' columns of a sheet, which hold answers or the vectors of answers."""

import math
from collections.abc import Sequence

from evaluator.core.errors import InputError, suggest
from evaluator.datasets.sheet import is_free
from evaluator.suites.tables.table import Table

Vector = Sequence[float]
# A text, a unit vector, or nothing.
Answer = str | Vector | None


def read_answers(sheet: Table, reference: str, chosen: Sequence[str]) -> dict[str, list[Answer]]:
    """By model, the reference first. Without `chosen`, every column that is no part of the questions."""
    models = [name for name in sheet.header if name and is_free(name)]
    for name in (reference, *chosen):
        if not name or name not in sheet.header:
            remedy = suggest(name, models) if models else "Fill one with `chatbot-eval collect --model NAME`."
            raise InputError.at(sheet.place(), f"has no column `{name}`. {remedy}")
    names = [*dict.fromkeys([reference, *(chosen or models)])]
    if len(names) < 2:
        remedy = "Add one with `chatbot-eval collect --model NAME`."
        raise InputError.at(sheet.place(), f"has no other model to compare with `{reference}`. {remedy}")
    return {name: _column(sheet, name) for name in names}


def _column(sheet: Table, name: str) -> list[Answer]:
    """A bot may answer `[1, 2]`, so such a cell is a vector only where it is long or most are like it."""
    cells = [cell.strip() for cell in sheet.column(name)]
    numbers = [*map(_numbers, cells)]
    lists = [one for one in numbers if one]
    if 2 * len(lists) < sum(map(bool, cells)) and all(len(one) < 64 for one in lists):
        return [cell or None for cell in cells]
    answers: list[Answer] = []
    for row, (cell, vector) in enumerate(zip(cells, numbers, strict=True)):
        if not cell.startswith("["):
            answers.append(cell or None)
        elif vector and 0 < (length := math.hypot(*vector)) < math.inf:
            answers.append([number / length for number in vector])
        else:
            problem = f"the vector under `{name}` is cut short, all zeros or not numbers."
            raise InputError.at(sheet.place(row), f"{problem} Empty the cell, or collect the answer again.")
    return answers


def _numbers(cell: str) -> list[float] | None:
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    try:
        return [*map(float, cell[1:-1].replace(",", " ").split())]
    except ValueError:
        return None
