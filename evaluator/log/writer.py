"""Writing `results.jsonl`. Secrets are masked here, and every report is made from what is written."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Self, TypeVar

from evaluator.core.cases import Record
from evaluator.core.files import write_atomically
from evaluator.core.secrets import MASK, MAX_MESSAGE, Redactor
from evaluator.log.events import (
    CachedScore,
    CaseEnd,
    CaseKey,
    ExtraTry,
    Run,
    RunEnd,
    RunStart,
    Try,
    TryEnd,
    Turn,
)
from evaluator.log.long_cases import LongCaseStore

# Legal inside a JSON string, but many line readers split at them.
_LINE_BREAKS = re.compile("\x85|\u2028|\u2029".encode())

# What pydantic writes for half of a surrogate pair in a key. Anywhere else, it raises an error.
_REPLACED = "\ufffd".encode()

Event = TypeVar("Event", bound=Record)


class LogWriter:
    """Whatever stops the process, the file is a log up to its last whole line."""

    def __init__(self, path: Path, redact: Redactor, start: RunStart, earlier: Run | None = None) -> None:
        """The cases and cached scores of `earlier` are taken over. It may be the log that is replaced."""
        self._path = path
        self.redact = redact
        self._store = LongCaseStore(path.parent)
        self._needs_rewrite = False
        self._personal_data_masked = 0
        self._cached_scores = dict(earlier.cached_scores) if earlier else {}
        self.start = self.masked(start)
        # As they were logged, but truncated.
        self.cases: dict[CaseKey, CaseEnd] = {}
        for case in map(earlier.load_full, earlier.cases) if earlier else ():
            self._keep(_line(case))
        self._rewrite()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def run(self, end: RunEnd | None = None) -> Run:
        cases = sorted(self.cases.values(), key=lambda case: case.order)
        return Run(self.start, cases, end, load_full=self._store.load_full)

    def add(self, case: CaseEnd) -> CaseEnd:
        line = self._masked_line(case)
        self._append(line)
        return self._keep(line)

    def add_try(self, key: CaseKey, extra: ExtraTry) -> CaseEnd:
        """For a try that is masked already. Returns the case with it."""
        self._append(_line(TryEnd(suite=key[0], id=key[1], result=extra)))
        self._needs_rewrite = True
        case = self._store.load_full(self.cases[key])
        return self._keep(_line(case.model_copy(update={"tries": [*case.tries, extra]})))

    def tidy(self) -> None:
        """Rewrite the log so that each case has one line, with its extra tries in it.

        Personal data that a check has found is then masked in the cases that ended before, too.
        """
        if len(self.redact.personal_data) > self._personal_data_masked:
            self._personal_data_masked, self._needs_rewrite = len(self.redact.personal_data), True
            self._cached_scores = self.redact.record(self._cached_scores)
            for case in [*self.cases.values()]:
                whole = self._store.load_full(case)
                if (masked := self.masked(whole)) is not whole:
                    self._keep(_line(masked))
        if self._needs_rewrite:
            self._needs_rewrite = False
            self._file.close()
            self._rewrite()

    def add_cached_score(self, reply: CachedScore) -> None:
        reply = self.masked(reply)
        self._cached_scores[reply.key] = reply.verdict
        self.append(reply)

    def append(self, event: Record) -> None:
        """For an event that is masked already."""
        self._append(_line(event))

    def masked(self, event: Event) -> Event:
        masked = self.redact.record(event)
        if masked is not event:
            for given, logged in zip(_turns(event), _turns(masked), strict=True):
                logged.masked = logged.masked or _masks(logged) != _masks(given)
        return masked

    def _masked_line(self, case: CaseEnd) -> bytes:
        """Without secrets, masking only shortens a long message, and mends what UTF-8 cannot hold."""
        with suppress(ValueError):
            if (
                not self.redact.has_secrets
                and len(line := _line(case)) <= MAX_MESSAGE
                and _REPLACED not in line
            ):
                return line
        return _line(self.masked(case))

    def _keep(self, line: bytes) -> CaseEnd:
        case = CaseEnd.model_validate_json(line)
        self.cases[case.key] = kept = self._store.put(case, line)
        return kept

    def _append(self, line: bytes) -> None:
        view = memoryview(line)
        while view:
            view = view[self._file.write(view) :]

    def _rewrite(self) -> None:
        cached_scores = (
            CachedScore(key=key, verdict=verdict) for key, verdict in self._cached_scores.items()
        )
        cases = map(self._store.load_full, self.cases.values())
        with write_atomically(self._path) as new:
            new.writelines(map(_line, chain([self.start], cached_scores, cases)))
        self._file = self._path.open("ab", buffering=0)


def _turns(event: Record) -> list[Turn]:
    tries = event.all_tries if isinstance(event, CaseEnd) else [event] if isinstance(event, Try) else []
    return [turn for attempt in tries for turn in attempt.turns]


def _masks(turn: Turn) -> int:
    return repr(
        [turn.answer, turn.sources, turn.follow_ups, turn.tool_calls, turn.links, turn.markdown, turn.fields]
    ).count(MASK)


def masked_run(run: Run, redact: Redactor) -> Run:
    return replace(
        run,
        start=redact.record(run.start),
        cases=redact.record(run.cases),
        end=redact.record(run.end),
        history=redact.record(run.history),
        load_full=lambda case: redact.record(run.load_full(case)),
    )


def _line(event: Record) -> bytes:
    # With an indent, pydantic writes a space after each colon, as the log has always had.
    line = event.__pydantic_serializer__.to_json(event, indent=0).replace(b",\n", b", ").replace(b"\n", b"")
    if not line.isascii():
        line = _LINE_BREAKS.sub(lambda mark: rb"\u%04x" % ord(mark[0].decode()), line)
    return line + b"\n"
