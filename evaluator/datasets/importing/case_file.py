"""The file of cases that `import` adds to, and the list of what it has put there before."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_text, read_verbatim, replace_file
from evaluator.importers.logs.messages import normalized, request_of
from evaluator.spec.yaml_reader import YAML, parse_yaml
from evaluator.suites.columns import Columns, normalize_key
from evaluator.suites.fixtures.reader import read_records
from evaluator.suites.tables.files import TABLES, read_tables, validate_writable, write_table
from evaluator.suites.tables.table import Table

Case = dict[str, Any]

_LIST_HEAD = (
    "# Format 1. What `chatbot-eval import` has added, so that a case which you delete stays deleted.\n"
)
# What YAML would refuse, or take for a line break.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False)


class CaseFile:
    def __init__(self, path: Path) -> None:
        self._path, self._suffix = path, path.suffix.lower()
        self._place = Place(display_path(path))
        if self._suffix not in (*YAML, ".jsonl", *TABLES):
            raise InputError.at(
                self._place, "is not a file that can be added to. End it in .yml, .jsonl, .csv or .xlsx."
            )
        self._exists = path.exists() and bool(path.stat().st_size)
        # Hidden, so that a suite's folder may hold it.
        self._list = path.with_name(f".{path.name}.imported")
        listed = read_text(self._list) if self._exists and self._list.exists() else _LIST_HEAD
        if not listed.startswith("# Format 1."):
            raise InputError.at(
                Place(display_path(self._list), 1), "is not in format 1. Upgrade to open it, or remove it."
            )
        self.imported = set(listed.splitlines()[1:])

    def cases(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """The id and the questions of each case that it has."""
        for _, records in read_records(self._path, Columns(), "utf-8") if self._exists else ():
            for _, record in records:
                if isinstance(record, InputError):
                    raise record
                fields = normalized(record if isinstance(record, dict) else {"question": record})
                yield str(fields.get("id", "")), request_of(fields)

    def add(self, cases: Sequence[Case], hashes: Sequence[str]) -> None:
        """What the file has stays as it is."""
        if self._suffix in TABLES:
            write_table(self._longer_table(cases))
        else:
            text = read_verbatim(self._path) if self._exists else ""
            text += "\n" * bool(text and not text.endswith("\n"))
            new = (
                self._as_yaml(text, cases)
                if self._suffix in YAML
                else "".join(f"{_json(case)}\n" for case in cases)
            )
            replace_file(self._path, (text + (new.replace("\n", "\r\n") if "\r\n" in text else new)).encode())
        replace_file(
            self._list,
            (_LIST_HEAD + "".join(f"{own}\n" for own in sorted({*self.imported, *hashes}))).encode(),
        )

    def _as_yaml(self, text: str, cases: Sequence[Case]) -> str:
        """JSON's values are YAML too, and far quicker to write."""
        dash = re.search(r"(?m)^( *)- ", text)
        indent = dash[1] if dash else "  "
        new = [] if dash or re.search(r"(?m)^cases:", text) else ["cases:\n"]
        new += (
            "".join(
                f"{indent}{'  ' if number else '- '}{line}\n" for number, line in enumerate(_yaml_lines(case))
            )
            for case in cases
        )
        if self._exists and not _ends_with(text + "".join(new[: len(new) - len(cases) + 1]), cases[0]):
            remedy = "End it with its list of cases, each after a dash, or name another file."
            raise InputError.at(self._place, f"cannot be added to at its end. {remedy}")
        return "".join(new)

    def _longer_table(self, cases: Sequence[Case]) -> Table:
        table = read_tables(self._path, Columns(), "utf-8")[0] if self._exists else Table(self._path, [], [])
        validate_writable(table)
        columns = {normalize_key(name): name for name in table.header}
        columns |= {normalize_key(part): name for name, part in Columns().parts(table.header).items()}
        for key in dict.fromkeys(key for case in cases for key in case):
            if columns.setdefault(normalize_key(key), key) not in table.header:
                table.header.append(key)
        for row in table.rows:
            row += [""] * (len(table.header) - len(row))
        for case in cases:
            cells = {
                columns[normalize_key(key)]: own if isinstance(own, str) else _json(own)
                for key, own in case.items()
            }
            table.rows.append([cells.get(name, "") for name in table.header])
            table.lines += [line + 1 for line in table.lines[-1:]]
        return table


def _ends_with(text: str, case: Case) -> bool:
    try:
        tree = parse_yaml(text, "")
    except InputError:
        return False
    listed = tree.get("cases") if isinstance(tree, dict) else tree
    return isinstance(listed, list) and isinstance(listed[-1], dict) and listed[-1].get("id") == case["id"]


def _yaml_lines(case: Case) -> Iterator[str]:
    for key, value in case.items():
        if key == "turns":
            yield from ("turns:", *(f"  - question: {_json(turn['question'])}" for turn in value))
        elif key == "expect":
            yield from ("expect:", *(f"  {name}: {_json(argument)}" for name, argument in value.items()))
        else:
            yield f"{key}: {_json(value)}"


def _json(value: Any) -> str:
    return _UNSAFE.sub(lambda sign: f"\\u{ord(sign[0]):04x}", _ENCODER.encode(value))
