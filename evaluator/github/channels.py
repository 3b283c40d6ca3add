"""Talking to the runner: workflow commands, the job summary and the step's outputs."""

import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from evaluator.core.errors import Place
from evaluator.reports.console import escape_for_terminal

# The runner shows no more annotations of one level for a step.
MAX_ANNOTATIONS = 10

# A place in a workbook is `book.xlsx[Sheet]`, which names no file of the repository.
_SHEET = re.compile(r"(?<=\.xls[xm])\[[^\[\]]*\]$", re.IGNORECASE)


class Channels:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._summary = environ.get("GITHUB_STEP_SUMMARY")
        self._outputs = environ.get("GITHUB_OUTPUT")

    def annotate(self, level: Literal["error", "warning"], message: str, place: Place | None = None) -> None:
        where = {"file": _SHEET.sub("", place.file), "line": place.line} if place else {}
        properties = ",".join(f"{name}={_property(str(value))}" for name, value in where.items() if value)
        print(
            f"::{level}{' ' if properties else ''}{properties}::{_data(escape_for_terminal(message, 3000))}",
            flush=True,
        )

    @contextmanager
    def commands_paused(self) -> Iterator[None]:
        """Users' own steps may print the bot's words, and the runner obeys whatever looks like a command."""
        token = secrets.token_hex(16)
        print(f"::stop-commands::{token}", flush=True)
        try:
            yield
        finally:
            print(f"\n::{token}::", flush=True)

    def write_summary(self, markdown: str) -> None:
        _append(self._summary, markdown + "\n")

    def write_outputs(self, outputs: Mapping[str, str]) -> None:
        """Every value is one line."""
        _append(
            self._outputs,
            "".join(f"{name}={' '.join(value.splitlines())}\n" for name, value in outputs.items()),
        )


def _append(path: str | None, text: str) -> None:
    if path:
        try:
            with Path(path).open("a", encoding="utf-8", errors="replace") as file:
                file.write(text)
        except OSError as error:
            print(f"::warning::The runner's file {_data(path)} cannot be written ({error.strerror}).")


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
