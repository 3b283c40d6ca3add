"""Writing and reading `results.jsonl`. Secrets are masked here, and every report is made from the log."""

import contextlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any, Self, TypeVar

from pydantic import ValidationError

from evaluator.core.errors import InputError, Place, describe
from evaluator.core.events import FORMAT, CaseEnd, CaseKey, History, Record, Run, RunEnd, RunStart, Verdict
from evaluator.core.secrets import Redactor
from evaluator.core.text import shorten, well_formed
from evaluator.spec.files import shown

LOG_NAME = "results.jsonl"
MAX_UNZIPPED_BYTES = 2_000_000_000
MAX_MESSAGE = 2000

_IDENTIFIERS = {"event", "suite", "id", "status", "first_status", "kind", "metric", "regression"}
_IDENTIFIERS |= {"started", "fingerprint", "screenshot", "priority", "version", "trace"}
# Made by us from an image or a number, and useless once a chance match with a secret is masked.
_OPAQUE = {"logo", "color"}
# Legal inside a JSON string, but many line readers split at them.
_LINE_BREAKS = ("\x85", "\u2028", "\u2029")
_MESSAGES = {"message", "reason", "console_errors", "failed_requests"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)

Event = TypeVar("Event", bound=Record)


class LogWriter:
    def __init__(self, path: Path, redact: Redactor) -> None:
        self._path = path
        self._file = path.open("wb")
        self._redact = redact

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def write(self, event: Event) -> Event:
        """Mask and append the event, and return it as it was stored."""
        stored = self.masked(event)
        self.append(stored)
        return stored

    def masked(self, event: Event) -> Event:
        return type(event).model_validate(self._scrubbed(event.model_dump(), ""))

    def append(self, event: Record) -> None:
        """For an event that is masked already."""
        self._file.write(_line(event))
        self._file.flush()

    def amend(self, cases: Mapping[CaseKey, CaseEnd]) -> None:
        """Replace these cases' lines, since a case has one. The log is whole at every moment."""
        draft = self._path.with_name(f".{self._path.name}.new")
        with self._path.open("rb") as old, draft.open("wb") as new:
            for line in old:
                event = json.loads(line)
                case = cases.get((event["suite"], event["id"])) if event["event"] == "case_end" else None
                new.write(_line(case) if case else line)
        self._file.close()
        draft.replace(self._path)
        self._file = self._path.open("ab")

    def _scrubbed(self, value: Any, key: str, *, foreign: bool = False) -> Any:
        """`foreign` marks the bot's own JSON, whose keys are text like any other."""
        if isinstance(value, str) and (foreign or key not in _OPAQUE):
            ours = key in _IDENTIFIERS and not foreign
            text = (self._redact.identifier if ours else self._redact)(well_formed(value))
            # Only now, because a cut through a secret would leave a part that nothing recognises.
            return shorten(text, MAX_MESSAGE) if key in _MESSAGES and not foreign else text
        if isinstance(value, list):
            return [self._scrubbed(item, key, foreign=foreign) for item in value]
        if not isinstance(value, dict):
            return value
        if foreign or key in {"sources", "expected", "verdict"}:
            return {self._scrubbed(k, ""): self._scrubbed(v, k, foreign=True) for k, v in value.items()}
        return {name: self._scrubbed(item, name) for name, item in value.items()}


def _line(event: Record) -> bytes:
    line = json.dumps(event.model_dump(mode="json"), ensure_ascii=False, allow_nan=False)
    for mark in _LINE_BREAKS:
        line = line.replace(mark, f"\\u{ord(mark):04x}")
    return f"{line}\n".encode()


def read_run(path: Path, name: str | None = None) -> Run:
    """Open an output folder, its `results.jsonl`, or an artifact zip. Errors call it `name`, if given."""
    path = path / LOG_NAME if path.is_dir() else path
    name = name or shown(path)
    try:
        with path.open("rb") as file:
            zipped = file.read(4) == b"PK\x03\x04"
            file.seek(0)
            return _read_archive(file, name) if zipped else _parse(file, name)
    except OSError as error:
        remedy = f"Give a run's output folder, its {LOG_NAME} or its artifact zip."
        raise InputError.at(Place(name), f"cannot be read ({error.strerror}). {remedy}") from None


def read_beside_log(path: Path, name: str) -> bytes | None:
    """Another file of the run that `read_run` opens at `path`."""
    with contextlib.suppress(OSError, LookupError, *_ZIP_ERRORS):
        if not zipfile.is_zipfile(path):
            return ((path if path.is_dir() else path.parent) / name).read_bytes()
        with zipfile.ZipFile(path) as archive:
            return archive.read(next((one for one in archive.namelist() if one.endswith(name)), name))
    return None


def _read_archive(file: IO[bytes], name: str) -> Run:
    try:
        with zipfile.ZipFile(file) as archive:
            logs = [member for member in archive.infolist() if Path(member.filename).name == LOG_NAME]
            if len(logs) != 1:
                raise InputError.at(
                    Place(name), f"must hold exactly one {LOG_NAME}. Give the zip of one run."
                )
            if logs[0].file_size > MAX_UNZIPPED_BYTES:
                raise InputError.at(
                    Place(name), "holds a log too large to unpack. Unzip it and give the folder."
                )
            with archive.open(logs[0]) as member:
                return _parse(io.BufferedReader(member), name)  # type: ignore[type-var]
    except _ZIP_ERRORS as error:
        raise InputError.at(
            Place(name), f"is a damaged zip ({describe(error)}). Download it again."
        ) from None


def _parse(lines: Iterable[bytes], name: str) -> Run:
    start, end, history = None, None, None
    cases: dict[CaseKey, CaseEnd] = {}
    verdicts = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = Place(name, number)
        try:
            data = json.loads(line)
            kind = data.get("event")
            if start is None:
                start = _start(data, place)
            elif kind == "case_end":
                case = CaseEnd.model_validate(data)
                cases[case.key] = case
            elif kind == "verdict":
                verdict = Verdict.model_validate(data)
                verdicts[verdict.key] = verdict.verdict
            elif kind == "history":
                history = History.model_validate(data)
            elif kind == "run_end":
                end = RunEnd.model_validate(data)
        except (ValueError, AttributeError, RecursionError) as error:
            if start and not line.endswith(b"\n"):
                break  # The run was killed while it wrote this line.
            detail = error.errors()[0]["msg"] if isinstance(error, ValidationError) else "not a JSON object"
            raise InputError.at(place, f"is not a line of a run log ({detail}). Use an intact log.") from None
    if start is None:
        raise InputError.at(Place(name), "is empty. Give the log of a finished run.")
    standing = {key: verdict for key, verdict in verdicts.items() if verdict}
    return Run(start, sorted(cases.values(), key=lambda case: case.order), end, history, standing)


def _start(data: dict[str, Any], place: Place) -> RunStart:
    if data.get("event") != "run_start":
        raise InputError.at(place, f"does not start like a run log. Give a run's {LOG_NAME}.")
    if data.get("format") != FORMAT:
        raise InputError.at(
            place, f"has format {data.get('format')}; this version reads {FORMAT}. Upgrade to open it."
        )
    return RunStart.model_validate(data)
