"""One try at one case: talks to the bot, runs checks, and keeps the record of both."""

import time
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from evaluator.checks.base import Sample
from evaluator.checks.checker import Checker
from evaluator.core.cases import Expectation, Reply
from evaluator.core.errors import TargetError
from evaluator.core.events import ASSERTION, CheckResult, Fault, Status, Step, Try, Turn
from evaluator.targets.base import Conversation, Target


def milliseconds(seconds: float) -> float:
    return round(seconds * 1000, 1)


@dataclass(frozen=True)
class Terms:
    # After this many answers the conversation is ended and `on_last_answer` is called, before any scoring.
    turns: int | None
    on_last_answer: Callable[[], None]
    # A confirming try asks the judge afresh, or one wrong verdict would confirm itself.
    confirming: bool


class Dialogue:
    def __init__(self, target: Target, checker: Checker, fields: Mapping[str, Any], terms: Terms) -> None:
        self.references: tuple[str, ...] = ()
        self.context: tuple[str, ...] = ()
        self.turns: list[Turn] = []
        self.steps: list[Step] = []
        self.fault: Fault | None = None
        self.skipped = False
        self.target_error: TargetError | None = None
        self.screenshot: bytes | None = None
        self._target = target
        self._checker = checker
        self._fields = fields
        self._terms = terms
        self._conversation: Conversation | None = None
        self._history: list[tuple[str, str]] = []
        self._last: Sample | None = None
        self._started = time.perf_counter()

    async def say(self, text: str) -> Reply:
        if self._conversation is None:
            self._conversation = self._target.converse({**self._fields, "session_id": str(uuid.uuid4())})
        turn = Turn(question=text, reference=list(self.references))
        self.turns.append(turn)
        self._last = None
        try:
            reply = await self._conversation.send(text, "\n\n".join(self.context))
            if not reply.text.strip():
                raise TargetError("bad_reply", "The bot's answer is empty.")
        except TargetError as error:
            self.target_error = error
            self.stop(error.kind, str(error))
            raise
        turn.answer, turn.latency_ms = reply.text, milliseconds(reply.latency)
        turn.first_text_ms = None if reply.first_text is None else milliseconds(reply.first_text)
        turn.sources, turn.follow_ups, turn.tools = (
            list(reply.sources),
            list(reply.follow_ups),
            list(reply.tools),
        )
        self._last = Sample(text, reply, history=tuple(self._history))
        self._history.append((text, reply.text))
        if len(self.turns) == self._terms.turns:
            await self.hang_up(photograph=False)
            self._terms.on_last_answer()
        return reply

    @property
    def answered(self) -> bool:
        return self._last is not None

    async def check(self, expectation: Expectation, references: tuple[str, ...] = ()) -> CheckResult:
        """Check the last answer, against `references` if given and else against the dialogue's own."""
        if self._last is None:
            raise RuntimeError("there is no answer to check yet; ask the bot something first")
        sample = replace(self._last, references=references or self.references, context=self.context)
        result = await self._checker.run(expectation, sample, afresh=self._terms.confirming)
        turn = self.turns[-1]
        turn.checks.append(result)
        turn.reference = list(sample.references)
        return result

    def stop(self, kind: str, message: str) -> None:
        """Record why the try cannot pass. The first cause is kept, unless an error follows a failure."""
        if self.fault is None or (self.fault.kind == ASSERTION and kind != ASSERTION):
            self.fault = Fault(kind=kind, message=message)

    async def hang_up(self, *, photograph: bool = True) -> None:
        """End the conversation; the next question starts another."""
        conversation, self._conversation, self._history = self._conversation, None, []
        if conversation:
            if photograph and self.status in {"failed", "errored"} and self.screenshot is None:
                self.screenshot = await conversation.screenshot()
            await conversation.close()

    @property
    def status(self) -> Status:
        found = {check.status for turn in self.turns for check in turn.checks}
        if self.fault:
            found.add("failed" if self.fault.kind == ASSERTION else "errored")
        if "errored" in found:
            return "errored"
        if "failed" in found:
            return "failed"
        return "skipped" if self.skipped or found == {"skipped"} else "passed"

    def record(self, retries: int) -> Try:
        return Try(
            status=self.status,
            duration_ms=milliseconds(time.perf_counter() - self._started),
            turns=self.turns,
            steps=self.steps,
            fault=self.fault,
            retries=retries,
        )
