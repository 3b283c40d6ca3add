"""Running rules. One that may take long runs in a child process, so that it holds up no request."""

import asyncio
import contextlib
import pickle
import sys
from dataclasses import replace
from typing import Any

from evaluator.checks.base import Finding, Rule
from evaluator.checks.library import CHECKS
from evaluator.core.cases import Reply
from evaluator.core.errors import ScorerError, as_scorer_error
from evaluator.text.visible import as_typed, unseen_characters

# The characters up to which a rule takes a few milliseconds.
SHORT_ANSWER = 20_000
# The limit for one rule on one answer, and for each further million characters.
SECONDS = 2.0
# Unlike multiprocessing, this neither forks nor imports the user's `__main__` again.
_START = "import sys; sys.path[:] = sys.argv[1:]; from evaluator.checks.rule_process import serve; serve()"


class RuleRunner:
    def __init__(self) -> None:
        self._child: asyncio.subprocess.Process | None = None
        self._lock = asyncio.Lock()

    async def run(self, rule: Rule, reply: Reply, argument: Any) -> Finding:
        if len(reply.text) <= SHORT_ANSWER and rule.is_quick(reply, argument):
            return _tested(rule, reply, argument)
        limit = SECONDS * (1 + len(reply.text) / 1_000_000)
        async with self._lock:
            try:
                outcome = await self._in_child((rule.name, reply, argument), limit)
            except TimeoutError:
                await self.close()
                raise ScorerError(
                    f"The check took over {limit:.0f}s on this answer. Simplify its pattern."
                ) from None
            except BaseException:
                await self.close()
                raise
        if isinstance(outcome, ScorerError):
            raise outcome
        return outcome

    async def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with contextlib.suppress(ProcessLookupError):
                child.kill()
            await child.communicate()

    async def _in_child(self, job: object, limit: float) -> Finding | ScorerError:
        if self._child is None:
            pipe, nowhere = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
            command = (sys.executable, "-c", _START, *map(str, sys.path))
            self._child = await asyncio.create_subprocess_exec(
                *command, stdin=pipe, stdout=pipe, stderr=nowhere
            )
            assert self._child.stdout
            await self._child.stdout.readline()  # It is ready.
        stdin, stdout = self._child.stdin, self._child.stdout
        assert stdin and stdout
        async with asyncio.timeout(limit):
            stdin.write(pickle.dumps(job))
            size = int(await stdout.readline())
            outcome: Finding | ScorerError = pickle.loads(await stdout.readexactly(size))
        return outcome


def serve() -> None:
    import jsonschema  # noqa: F401 (Loading it must not count towards a check's time.)

    replies = sys.stdout.buffer
    replies.write(b"\n")
    while True:
        replies.flush()
        name, reply, argument = pickle.load(sys.stdin.buffer)
        rule = CHECKS[name]
        assert isinstance(rule, Rule)
        try:
            outcome = pickle.dumps(_tested(rule, reply, argument))
        except Exception as error:
            outcome = pickle.dumps(as_scorer_error(error))
        replies.write(b"%d\n%s" % (len(outcome), outcome))


def _tested(rule: Rule, reply: Reply, argument: Any) -> Finding:
    """A reader cannot tell why a rule failed if the cause is a character that does not show."""
    finding = rule.test(reply, argument)
    if finding.score:
        return finding
    written = argument if isinstance(argument, str) else ""
    unseen = unseen_characters(reply.text + written)
    if unseen and rule.test(replace(reply, text=as_typed(reply.text)), as_typed(written) or argument).score:
        where = "the answer" if unseen_characters(reply.text) else "the check"
        cause = f"The cause is an invisible character in {where}: {', '.join(unseen[:3])}."
        return replace(finding, reason=f"{finding.reason} {cause}")
    return finding
