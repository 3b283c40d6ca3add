"""An earlier run's answers, in the bot's place."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from evaluator.core.cases import Ask, Case, Reply
from evaluator.core.errors import TargetError
from evaluator.core.secrets import MASK
from evaluator.core.text import well_formed
from evaluator.log.events import CaseEnd, Run, Try, Turn
from evaluator.runner.plan import Plan

_REMEDY = "Run without --replay to ask the bot."


class Recording:
    def __init__(self, run: Run, plan: Plan) -> None:
        self._run, self._plan = run, plan
        self._redact = plan.source.redact
        planned = plan.as_logged()
        self._cases = {case.key: case for case in run.cases}
        # An edit to what a case expects can change its id, if that is derived, but not what it asks.
        self._unplanned: dict[tuple[str, str], list[CaseEnd]] = defaultdict(list)
        for case in run.cases:
            if case.derived_id and case.turns and case.key not in planned:
                self._unplanned[case.suite, case.turns[0].question].append(case)

    def target(self, suite: str, case: Case, repeat: int) -> "Playback":
        return Playback(self, suite, case, repeat)

    def masked(self, question: str) -> str:
        return self._redact(well_formed(question))

    def lost_a_secret(self, turn: Turn) -> bool:
        """Old logs lack `masked`. There, `***` counts only if the spec has secrets: it may be Markdown."""
        return bool(MASK in turn.answer and self._redact.secrets) if turn.masked is None else turn.masked

    def find(self, suite: str, case: Case, repeat: int, question: str) -> Try | None:
        key = self._plan.logged_key(suite, case)
        found = self._cases.get(key)
        alike = self._unplanned.get((key[0], self.masked(question)), []) if case.derived_id else []
        if found is None and len(alike) == 1 and not case.fields:
            [found] = alike
        tries = self._run.load_full(found).counted_tries if found else []
        return tries[repeat] if repeat < len(tries) else None


class Playback:
    """The target and the conversations of one try."""

    def __init__(self, recording: Recording, suite: str, case: Case, repeat: int) -> None:
        self._recording = recording
        self._which = suite, case, repeat
        self._try: Try | None = None
        self._position = 0

    def converse(self, fields: Mapping[str, Any]) -> "Playback":
        return self

    async def send(self, ask: Ask) -> Reply:
        message = ask.message
        self._try = self._try or self._recording.find(*self._which, message)
        turns = self._try.turns[self._position :] if self._try else []
        self._position += 1
        fault = self._try.fault if self._try and self._try.status == "errored" else None
        if fault and (not turns or turns[0].latency_ms is None):
            raise TargetError("replay", f"The replayed run got no answer: {fault.message}")
        if not turns or turns[0].question not in (message, self._recording.masked(message)):
            raise TargetError("replay", f"The replayed run did not ask this question here. {_REMEDY}")
        turn = turns[0]
        if self._recording.lost_a_secret(turn):
            problem = "The logged answer has a secret masked, so the checks cannot see what the bot said."
            raise TargetError("replay", f"{problem} {_REMEDY}")
        return turn.reply

    async def close(self) -> None:
        pass
