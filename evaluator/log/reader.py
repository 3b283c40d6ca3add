"""Reading `results.jsonl`."""

import contextlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from pydantic import ValidationError

from evaluator.core.errors import InputError, Place, describe
from evaluator.core.files import display_path
from evaluator.log.events import (
    FORMAT,
    CachedScore,
    CaseEnd,
    CaseKey,
    ExtraTry,
    History,
    Run,
    RunEnd,
    RunStart,
    TryEnd,
)
from evaluator.log.long_cases import LongCaseStore

LOG_NAME = "results.jsonl"
MAX_UNZIPPED_BYTES = 2_000_000_000
# Of one line of a log, or of another file of the run. A small zip can hold far more.
MAX_LINE_BYTES, MAX_ZIPPED_LINE_BYTES = 1_000_000_000, 128_000_000

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def read_run(path: Path, name: str | None = None, store: LongCaseStore | None = None) -> Run:
    """Open an output folder, its `results.jsonl`, or an artifact zip.

    Errors call it `name`, if given. With a store, the cases come truncated.
    """
    path = path / LOG_NAME if path.is_dir() else path
    name = name or display_path(path)
    try:
        with path.open("rb") as file:
            zipped = file.read(4) == b"PK\x03\x04"
            file.seek(0)
            if zipped:
                return _read_archive(file, name, store)
            return _parse(_lines(file, name, MAX_LINE_BYTES), name, store)
    except OSError as error:
        remedy = f"Give a run's output folder, its {LOG_NAME} or its artifact zip."
        raise InputError.at(Place(name), f"cannot be read ({error.strerror}). {remedy}") from None


def read_beside_log(path: Path, name: str) -> bytes | None:
    """Another file of the run that `read_run` opens at `path`."""
    with contextlib.suppress(OSError, LookupError, *_ZIP_ERRORS):
        if not zipfile.is_zipfile(path):
            return ((path if path.is_dir() else path.parent) / name).read_bytes()
        with zipfile.ZipFile(path) as archive:
            member = archive.getinfo(next((own for own in archive.namelist() if own.endswith(name)), name))
            return archive.read(member) if member.file_size <= MAX_ZIPPED_LINE_BYTES else None
    return None


def _read_archive(file: IO[bytes], name: str, store: LongCaseStore | None) -> Run:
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
                lines = _lines(io.BufferedReader(member), name, MAX_ZIPPED_LINE_BYTES)  # type: ignore[type-var]
                return _parse(lines, name, store)
    except _ZIP_ERRORS as error:
        raise InputError.at(
            Place(name), f"is a damaged zip ({describe(error)}). Download it again."
        ) from None


def _lines(file: IO[bytes], name: str, limit: int) -> Iterator[bytes]:
    for number, line in enumerate(iter(lambda: file.readline(limit + 1), b""), 1):
        if len(line) > limit:
            remedy = "Unzip it and give the folder." if limit < MAX_LINE_BYTES else "Use an intact log."
            raise InputError.at(Place(name, number), f"is longer than {limit // 1_000_000:,} MB. {remedy}")
        yield line


def _parse(lines: Iterable[bytes], name: str, store: LongCaseStore | None) -> Run:
    start, end, history = None, None, None
    cases: dict[CaseKey, CaseEnd] = {}
    further: dict[CaseKey, list[ExtraTry]] = {}
    cached_scores = {}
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
                cases[case.key] = store.put(case, line) if store else case
            elif kind == "try_end":
                ended = TryEnd.model_validate(data)
                further.setdefault((ended.suite, ended.id), []).append(ended.result)
            elif kind == "verdict":
                verdict = CachedScore.model_validate(data)
                cached_scores[verdict.key] = verdict.verdict
            elif kind == "history":
                history = History.model_validate(data).compact()
            elif kind == "run_end":
                end = RunEnd.model_validate(data)
        except (ValueError, AttributeError, RecursionError) as error:
            if start and not line.endswith(b"\n"):
                break  # The run was killed while it wrote this line.
            detail = error.errors()[0]["msg"] if isinstance(error, ValidationError) else "not a JSON object"
            raise InputError.at(place, f"is not a line of a run log ({detail}). Use an intact log.") from None
    if start is None:
        raise InputError.at(Place(name), "is empty. Give the log of a finished run.")
    for key in further.keys() & cases.keys():
        case = store.load_full(cases[key]) if store else cases[key]
        case.tries += further[key]
        cases[key] = store.put(case, json.dumps(case.model_dump(mode="json")).encode()) if store else case
    standing = {key: verdict for key, verdict in cached_scores.items() if verdict}
    run = Run(start, sorted(cases.values(), key=lambda case: case.order), end, history, standing)
    return replace(run, load_full=store.load_full) if store else run


def _start(data: dict[str, Any], place: Place) -> RunStart:
    if data.get("event") != "run_start":
        raise InputError.at(place, f"does not start like a run log. Give a run's {LOG_NAME}.")
    if data.get("format") != FORMAT:
        raise InputError.at(
            place, f"has format {data.get('format')}; this version reads {FORMAT}. Upgrade to open it."
        )
    return RunStart.model_validate(data)
