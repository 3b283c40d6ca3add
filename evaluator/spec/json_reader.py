"""JSON and JSON Lines, with the line of each object and with numbers kept as typed."""

import bisect
import json
import re
from typing import Any

from evaluator.core.errors import InputError, Place
from evaluator.core.settings import UnquotedScalar
from evaluator.spec.tree import MAX_DEPTH, Map, Records, Seq

# pandas writes NaN for an empty cell. Readers tell this one object from a "NaN" that someone typed.
EMPTY_CELL = UnquotedScalar("NaN")

# A file that was joined from several may have a byte order mark between its values.
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_SURROGATE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(?P<half>\\ud[89a-f]..)", re.IGNORECASE)


def parse_json(text: str, file: str) -> Any:
    values = parse_json_values(text, file)
    _, first = next(values, (1, None))
    for line, _ in values:
        raise InputError.at(Place(file, line), "starts a second JSON value. Keep one.")
    return first


def parse_json_values(text: str, file: str) -> Records:
    """Each value of the file with its line: one for JSON, many for JSON Lines."""
    return _Reader(text, file).values()


def _replace_lone_surrogate(escape: re.Match[str]) -> str:
    """Half of a surrogate pair, as a cut emoji leaves, could not be sent or stored."""
    return "\\ufffd" if escape["half"] else escape[0]


def _constant(name: str) -> UnquotedScalar:
    return EMPTY_CELL if name == "NaN" else UnquotedScalar(name)


class _Reader:
    def __init__(self, text: str, file: str) -> None:
        self._text = text = (
            _SURROGATE.sub(_replace_lone_surrogate, text) if "\\ud" in text or "\\uD" in text else text
        )
        self._file = file
        self._breaks = [match.start() for match in re.finditer("\n", text)]
        self._depth = 0
        # Not strict, so that a tab or a line break may be typed into a text.
        decoder: Any = json.JSONDecoder(
            strict=False, parse_int=UnquotedScalar, parse_float=UnquotedScalar, parse_constant=_constant
        )
        decoder.parse_object, decoder.parse_array = self._object, self._array
        # Only the pure-Python scanner tells these two hooks where a value starts.
        decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
        self._decoder = decoder

    def values(self) -> Records:
        text, position = self._text, 0
        while (position := _BETWEEN_VALUES.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            line = self._line_at(position)
            try:
                value, position = self._decoder.raw_decode(text, position)
            except json.JSONDecodeError as error:
                problem = f"is not valid JSON ({error.msg}, column {error.colno})."
                place = Place(self._file, error.lineno)
                raise InputError.at(place, f"{problem} Check the quotes and commas.") from None
            yield line, value

    def _line_at(self, position: int) -> int:
        return bisect.bisect_left(self._breaks, position) + 1

    def _object(self, start: tuple[str, int], strict: bool, scan: Any, *hooks: Any) -> tuple[Map, int]:
        mapping = Map(self._line_at(start[1]))
        self._descend(mapping.line)
        pairs, end = json.decoder.JSONObject(start, strict, scan, None, list, hooks[-1])  # type: ignore[attr-defined]
        self._depth -= 1
        for key, value in pairs:
            if key in mapping:
                raise InputError.at(Place(self._file, mapping.line), f"`{key}` is given twice. Keep one.")
            mapping.put(key, value, value.line if isinstance(value, Map | Seq) else mapping.line)
        return mapping, end

    def _array(self, start: tuple[str, int], scan: Any) -> tuple[Seq, int]:
        items = Seq(self._line_at(start[1]))
        self._descend(items.line)

        def scan_item(text: str, position: int) -> tuple[Any, int]:
            value, end = scan(text, position)
            items.put(value, self._line_at(position))
            return value, end

        _, end = json.decoder.JSONArray(start, scan_item)  # type: ignore[attr-defined]
        self._depth -= 1
        return items, end

    def _descend(self, line: int) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            problem = f"is nested more than {MAX_DEPTH} levels deep. Flatten it."
            raise InputError.at(Place(self._file, line), problem)
