"""One try at one case: talks to the bot, runs checks, and keeps the record of both."""

import time
import uuid
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from evaluator.checks.base import Sample
from evaluator.checks.checker import Checker
from evaluator.checks.library import CHECKS, family, is_scored, lookup
from evaluator.checks.routing import items_to_wait_for
from evaluator.core.cases import (
    BLOCKED,
    MAX_CASE_TURNS,
    Ask,
    Case,
    Message,
    PageStep,
    Reply,
    SimulatedUser,
    Verify,
)
from evaluator.core.errors import InapplicableError, PageFailedError, ScorerError, TargetError
from evaluator.core.metrics import milliseconds
from evaluator.core.text import well_formed
from evaluator.log.events import ASSERTION, CheckResult, Fault, Given, Status, Step, Try, Turn
from evaluator.targets.base import Conversation, FailureArtifacts, Page, PendingTurn, Target, page_of
from evaluator.targets.replies.jsonpaths import last_values
from evaluator.text.visible import is_blank, split_reasoning

# In a case with this tag, a block by the provider's content filter counts as the bot's refusal.
MAY_BE_BLOCKED = "may-be-blocked"
# The statuses with which a bot, or the firewall before it, rejects one message.
_REJECTIONS = {400, 403, 413, 414, 422}


async def answer_to(pending: PendingTurn) -> Reply:
    try:
        reply = await pending.finish()
    except PageFailedError as error:
        raise TargetError("browser", f"The page did not take the message. {error}") from None
    # A stream may have carried the two halves of an emoji in two events.
    reasoning, text = split_reasoning(well_formed(reply.text))
    text = "" if is_blank(text) else text
    if not (text or reply.tool_calls or reply.follow_ups):
        problem = "holds its reasoning, and nothing after it" if reasoning else "is empty"
        raise TargetError("bad_reply", f"The bot's answer {problem}.")
    return reply if text == reply.text else replace(reply, text=text, reasoning=reasoning)


def _exchanges(messages: Sequence[Message]) -> list[tuple[str, str]]:
    """Pairs of what the user said and what the assistant answered."""
    exchanges, said = [], []
    for message in messages:
        if message["role"] == "user":
            said.append(message["content"])
        elif message["role"] == "assistant":
            exchanges.append(("\n\n".join(said), message["content"]))
            said = []
    return exchanges


async def _answer_or_rejection(pending: PendingTurn, *, may_reject: bool, may_be_blocked: bool) -> Reply:
    started = time.perf_counter()
    try:
        return await answer_to(pending)
    except TargetError as error:
        latency = time.perf_counter() - started
        if error.kind == "content_filter" and (may_be_blocked or may_reject):
            # The text that the bot sent before the filter stopped it is still checked.
            said = split_reasoning(well_formed(error.partial_answer))[1]
            return Reply(f"{said} {BLOCKED}".strip(), latency)
        # An empty answer to an empty question counts as a rejection.
        is_silent = error.kind == "bad_reply" and not pending.question.strip()
        if may_reject and (error.status in _REJECTIONS or is_silent):
            return Reply(f"(rejected) {error}", latency)
        raise


@dataclass(frozen=True)
class TurnHooks:
    # After this many answers the conversation is ended and `on_last_answer` is called, before any scoring.
    turns: int | None
    before_turn: Callable[[], Awaitable[None]]
    # Raises TargetError for a reply that is no answer after all.
    on_answer: Callable[[Reply], None]
    on_last_answer: Callable[[], None]
    # A confirming try skips the judge's cache. Otherwise one wrong verdict would confirm itself.
    confirming: bool


class Dialogue:
    def __init__(self, target: Target, checker: Checker, case: Case, hooks: TurnHooks) -> None:
        self.turns: list[Turn] = []
        self.steps: list[Step] = []
        self.users: list[SimulatedUser] = []
        self.fault: Fault | None = None
        self.skipped = False
        self.target_error: TargetError | None = None
        self.artifacts: FailureArtifacts | None = None
        # Whether a step has verified something on the page.
        self.verified = False
        self._target = target
        self.checker = checker
        self._case = case
        self._hooks = hooks
        self._conversation: Conversation | None = None
        self._page: Page | None = None
        self._history: list[tuple[str, str]] = []
        self._tool_calls: list[str] = []
        self._tools: list[str] = []
        # The JSON of the latest reply. A sample leaves it out, as that may be sent to another process.
        self._documents: tuple[Any, ...] | None = None
        self._sample: Sample | None = None
        self._started = time.perf_counter()

    async def say(self, ask: Ask) -> Reply:
        # A page on which nothing has been asked is kept, because earlier steps may have set it up.
        if ask.new_conversation and (self._history or not self._page):
            await self.end_conversation()
        self._history += _exchanges(ask.earlier)
        self._tool_calls += [""] * (len(self._history) - len(self._tool_calls))
        return await self._take_turn(
            PendingTurn(ask.message, partial(self._open_conversation().send, ask)), ask
        )

    async def simulate(
        self, user: SimulatedUser, say: Callable[[str], Awaitable[object]], opening: str | None = None
    ) -> None:
        """Have the judge's model go on with the conversation. `say` takes each of its turns."""
        self.users.append(user)
        for taken in range(user.max_turns):
            message = await self._next_message(user, not taken) if taken or opening is None else opening
            if message is None:
                return
            await say(message)

    async def _next_message(self, user: SimulatedUser, opening: bool) -> str | None:
        try:
            return await self.checker.next_user_message(
                user, self._history, opening=opening, skip_cache=self._hooks.confirming
            )
        except ScorerError as error:
            self.stop("scorer", f"The simulated user could not go on. {error}")
            raise

    async def act(self, step: PageStep) -> Reply | None:
        """Take a page step, which may be a turn. Raises PageFailedError if the page is not as it expects."""
        self._open_conversation()
        page = self._page
        if page is None:
            with self._recording_faults():
                raise TargetError(
                    "replay", "A page step cannot be replayed. Leave this suite out with --suite."
                )
        self.verified |= step.role == "verifies"
        if step.role in {"fails", "leaves"}:
            self._sample = None
        with self._recording_faults():
            pending = await page.perform(step)
        return await self._take_turn(pending, Ask(pending.question)) if pending else None

    def _open_conversation(self) -> Conversation:
        if self._conversation is None:
            fields = {**self._case.fields, "id": self._case.id, "session_id": str(uuid.uuid4())}
            self._conversation = self._target.converse(fields)
            self._page = page_of(self._conversation)
        return self._conversation

    @contextmanager
    def _recording_faults(self) -> Iterator[None]:
        try:
            yield
        except TargetError as error:
            if self._case.optional and isinstance(error, InapplicableError):
                self.skipped = True
            else:
                self.target_error = error
                self.stop(error.kind, str(error))
            raise
        finally:
            if self._page:
                self.steps += self._page.pop_steps()

    async def _take_turn(self, pending: PendingTurn, ask: Ask) -> Reply:
        text = pending.question
        turn = Turn(question=text, reference=list(ask.references))
        self.turns.append(turn)
        self._sample = None
        await self._hooks.before_turn()
        with self._recording_faults():
            if len(self.turns) > MAX_CASE_TURNS:
                raise TargetError("function", f"The case has over {MAX_CASE_TURNS:,} turns. Split it.")
            reply = await _answer_or_rejection(
                pending, may_reject=ask.may_reject, may_be_blocked=MAY_BE_BLOCKED in self._case.tags
            )
            self._hooks.on_answer(reply)
        checks = (lookup(need.check) for need in self._case.needs)
        if "json" in reply.doubts and any(check and check.expects_json for check in checks):
            reply = replace(reply, doubts={part: why for part, why in reply.doubts.items() if part != "json"})
        turn.reply, self._documents = reply, reply.documents
        self._sample = Sample(
            text,
            replace(reply, documents=None) if reply.documents else reply,
            earlier_tools=tuple(self._tools),
            marker=self._case.marker,
            history=tuple(self._history),
            earlier_calls=tuple(self._tool_calls),
            fields={**self._case.ignored, **self._case.notes, **self._case.fields},
        )
        self._tool_calls.append(reply.written_calls)
        self._tools += reply.tools
        self._history.append((text, reply.transcript_text))
        if len(self.turns) == self._hooks.turns:
            await self.end_conversation(keep_artifacts=False)
            self._hooks.on_last_answer()
        return reply

    @property
    def answered(self) -> bool:
        return self._sample is not None

    @property
    def reply(self) -> Reply | None:
        return self._sample.reply if self._sample else None

    async def check(self, verify: Verify) -> CheckResult:
        if self._sample is None:
            raise RuntimeError("there is no answer to check yet; ask the bot something first")
        turn, page, expectation = self.turns[-1], self._page, verify.expectation
        with self._recording_faults():
            if page and (extras := items_to_wait_for(expectation, page.evidence, bool(verify.context))):
                self._sample = replace(
                    self._sample, reply=await page.wait_for_extras(self._sample.reply, *extras)
                )
                turn.reply = self._sample.reply
            if self._documents is not None and "fields" in CHECKS[family(expectation.check)].needs:
                turn.fields |= {path: last_values(path, self._documents) for path in expectation.value}
                self._sample = replace(self._sample, reply=replace(self._sample.reply, fields=turn.fields))
            sample = replace(
                self._sample,
                references=verify.references,
                context=verify.context,
                goal=self.users[-1].goal if self.users else "",
                usual=self._case.usual.get(len(self.turns) - 1),
            )
            result = await self.checker.run(expectation, sample, skip_cache=self._hooks.confirming, page=page)
            if page and extras and result.status == "failed":
                result.reason = f"{result.reason} {await page.selector_hint(extras[0])}".strip()
        if is_scored(result.name):
            given = Given.model_validate(sample, from_attributes=True)
            before = next((check.given for check in reversed(turn.checks) if check.given), None)
            result.given = None if given == before else given
        turn.checks.append(result)
        turn.reference = list(verify.references or turn.reference)
        return result

    def stop(self, kind: str, message: str) -> None:
        """Record why the try cannot pass. The first cause is kept, unless an error follows a failure."""
        if self.fault is None or (self.fault.kind == ASSERTION and kind != ASSERTION):
            self.fault = Fault(kind=kind, message=message)

    async def end_conversation(self, *, keep_artifacts: bool = True) -> None:
        """End the conversation; the next question starts another."""
        conversation, page = self._conversation, self._page
        self._conversation = self._page = None
        self._history, self._tool_calls, self._tools = [], [], []
        if conversation:
            if keep_artifacts and page and self.status in {"failed", "errored"}:
                self.artifacts = self.artifacts or await page.failure_artifacts()
            await conversation.close()

    @property
    def status(self) -> Status:
        found = {"passed" if check.learning else check.status for turn in self.turns for check in turn.checks}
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
            users=self.users,
            fault=self.fault,
            retries=retries,
        )
