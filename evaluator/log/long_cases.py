"""Keeping long answers on disk, so that a run's memory does not grow with them."""

import json
import os
import sys
import tempfile
import weakref
from functools import cached_property
from pathlib import Path
from typing import IO, TypeVar

from evaluator.core.cases import source_name
from evaluator.core.text import digest
from evaluator.log.events import CaseEnd, CaseKey, Try, Turn

# A case whose line has more bytes than this is truncated.
MAX_KEPT = 2500
EXCERPT = 200

AnyTry = TypeVar("AnyTry", bound=Try)


class LongCaseStore:
    def __init__(self, folder: Path | None = None) -> None:
        """The file has no name, so nothing of it is left however the process ends."""
        self._folder = folder
        self._places: dict[CaseKey, tuple[int, int]] = {}

    def put(self, case: CaseEnd, line: bytes) -> CaseEnd:
        """Returns the case with all that the analysis needs. `line` is its JSON."""
        if len(line) <= MAX_KEPT:
            return case.compact()
        try:
            start = self._file.seek(0, os.SEEK_END)
            stored = self._file.write(line) == len(line)
        except OSError:
            stored = False
        if not stored:  # The disk is full, so the case stays in memory.
            return case
        self._places[case.key] = start, len(line)
        tries = [_truncated(extra) for extra in case.tries]
        return _truncated(case).model_copy(update={"tries": tries, "truncated": True}).compact()

    def load_full(self, case: CaseEnd) -> CaseEnd:
        if not (case.truncated and case.key in self._places):
            return case
        start, length = self._places[case.key]
        self._file.seek(start)
        # Unlike pydantic's parser, this takes half of a surrogate pair, which another program's log may hold.
        stored = CaseEnd.model_validate(json.loads(self._file.read(length)))
        stored.order = case.order
        return stored

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile(dir=self._folder, buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file


def _truncated(attempt: AnyTry) -> AnyTry:
    return attempt.model_copy(update={"turns": [_excerpt(turn) for turn in attempt.turns]})


def _excerpt(turn: Turn) -> Turn:
    """The hash tells apart two answers with the same beginning."""
    answer = turn.answer if len(turn.answer) <= EXCERPT else f"{turn.answer[:EXCERPT]}… {digest(turn.answer)}"
    return turn.model_copy(
        update={
            "answer": answer,
            "reasoning": "",
            "sources": [*dict.fromkeys(map(sys.intern, filter(None, map(source_name, turn.sources))))],
            "fields": {},
            "follow_ups": [],
            "tool_calls": [],
            "links": [],
            "markdown": None,
            "checks": [own.model_copy(update={"given": None}) if own.given else own for own in turn.checks],
        }
    )
