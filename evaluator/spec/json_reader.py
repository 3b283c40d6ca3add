"""JSON and JSON Lines, with the line of each object and with numbers kept as typed."""

import bisect
import json
import re
from typing import Any

from evaluator.core.errors import InputError, Place
from evaluator.core.settings import Bare
from evaluator.spec.tree import Map, Seq

# pandas writes NaN for an empty cell. Readers tell this one object from a "NaN" that someone typed.
EMPTY_CELL = Bare("NaN")


def _constant(name: str) -> Bare:
    return EMPTY_CELL if name == "NaN" else Bare(name)


def parse_json(text: str, file: str, first_line: int = 1) -> Any:
    breaks = [match.start() for match in re.finditer("\n", text)]

    def parse_object(start: tuple[str, int], strict: bool, scan: Any, *_: Any) -> tuple[Map, int]:
        pairs, end = json.decoder.JSONObject(start, strict, scan, None, list)  # type: ignore[attr-defined]
        mapping = Map(first_line + bisect.bisect_left(breaks, start[1]))
        for key, value in pairs:
            if key in mapping:
                raise InputError.at(Place(file, mapping.line), f"`{key}` is given twice. Keep one.")
            mapping.put(key, value, getattr(value, "line", mapping.line))
        return mapping, end

    def parse_array(start: tuple[str, int], scan: Any) -> tuple[Seq, int]:
        values, end = json.decoder.JSONArray(start, scan)  # type: ignore[attr-defined]
        items = Seq(first_line + bisect.bisect_left(breaks, start[1]))
        for value in values:
            items.put(value, getattr(value, "line", items.line))
        return items, end

    # Only the pure-Python scanner tells its hooks where a value starts.
    decoder: Any = json.JSONDecoder(parse_int=Bare, parse_float=Bare, parse_constant=_constant)
    decoder.parse_object, decoder.parse_array = parse_object, parse_array
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        remedy = "Name the file .jsonl if it holds an object a line." if error.msg == "Extra data" else ""
        problem = f"is not valid JSON ({error.msg}, column {error.colno})."
        place = Place(file, first_line + error.lineno - 1)
        raise InputError.at(place, f"{problem} {remedy or 'Check the quotes and commas.'}") from None
    except RecursionError:
        raise InputError.at(Place(file, first_line), "is nested too deeply. Flatten it.") from None


def parse_json_lines(text: str, file: str) -> Seq:
    items = Seq(1)
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            items.put(parse_json(line, file, number), number)
    return items
