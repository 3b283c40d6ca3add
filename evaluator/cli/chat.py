"""The `chat` command: talk to the bot, and save a conversation as a scenario."""

import asyncio
import os
import re
import sys
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from evaluator.core.cases import Ask
from evaluator.core.errors import Exit, InputError, Place, Problem, TargetError
from evaluator.core.extras import missing_extra
from evaluator.core.files import display_path
from evaluator.core.secrets import Redactor
from evaluator.core.text import escape_ci_commands, one_line, printable, slug
from evaluator.log.events import Turn
from evaluator.reports.console import escape_for_terminal, make_console, print_problems
from evaluator.reports.folder import unused_path
from evaluator.runner.dialogue import answer_to
from evaluator.runner.standalone import StandaloneTarget, load_bot
from evaluator.targets.base import Conversation, PendingTurn, Target
from evaluator.targets.config import BUILT_IN_FIELDS

HELP = "/save [TITLE] makes a scenario of the conversation, /new starts another, and /quit ends it."
# A saved answer is expected to have this many of its numbers.
MAX_NUMBERS = 5

_NUMBER = re.compile(r"(?<![\w\[.,])\d+(?:[.,:]\d+)*(?![\w\]])")
_TOOL = re.compile(r"[\w.-]+")


def chat(
    redact: Redactor, spec: Path, single: str | None, suite: str | None, fields: Sequence[str], headed: bool
) -> Exit:
    bot = load_bot(spec, os.environ, suite, redact)
    session = _ChatSession(bot, _parse_fields(fields, bot), headed)
    with asyncio.Runner() as loop:
        try:
            if single is not None:
                loop.run(session.ask(single))
            else:
                for line in _input_lines(bot):
                    loop.run(session.handle(line))
        finally:
            loop.run(session.close())
    return Exit.NOT_EVALUATED if session.failed else Exit.PASSED


def _parse_fields(given: Sequence[str], bot: StandaloneTarget) -> dict[str, str]:
    if wrong := [field for field in given if "=" not in field]:
        raise InputError.at(None, f"--field {wrong[0]} has no value. Write it like --field role=admin.")
    fields = dict(field.split("=", 1) for field in given)
    if missing := sorted(bot.target.placeholders - BUILT_IN_FIELDS - {*fields, *bot.suite.fields}):
        problem = f"the request uses {{{{{missing[0]}}}}}. Give it with --field {missing[0]}=VALUE."
        raise InputError.at(Place(display_path(bot.source.path)), problem)
    return fields


def _input_lines(bot: StandaloneTarget) -> Iterator[str]:
    """Until /quit, Ctrl-D or Ctrl-C."""
    if interactive := sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  It gives input() its editing keys and history.
        print(f"Talking to {escape_for_terminal(bot.source.spec.name)}. {HELP}")
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("\nYou: " if interactive else "").strip()).lower() not in {"/quit", "/exit"}:
            if line:
                yield line


class _ChatSession:
    def __init__(self, bot: StandaloneTarget, fields: Mapping[str, str], headed: bool) -> None:
        self.failed = False
        self._bot, self._fields, self._headed = bot, fields, headed
        self._redact = bot.source.redact
        self._target: Target | None = None
        self._conversation: Conversation | None = None
        self._turns: list[Turn] = []

    async def handle(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        if command == "/save":
            self._save(rest.strip())
        elif command == "/new":
            await self._end_conversation()
            print("A new conversation.")
        elif command == "/help":
            print(HELP)
        else:
            await self.ask(line, "Bot: ")

    async def ask(self, text: str, label: str = "") -> None:
        bot, timeout = self._bot, self._bot.source.spec.run.timeout
        self._target = self._target or bot.target.open(timeout, self._redact, headed=self._headed)
        if self._conversation is None:
            fields = {"id": "chat", **bot.suite.fields, **self._fields, "session_id": str(uuid.uuid4())}
            self._conversation = self._target.converse(fields)
        try:
            reply = await answer_to(PendingTurn(text, partial(self._conversation.send, Ask(text))))
        except TargetError as error:
            self._report(str(error))
            return
        turn = Turn(question=text)
        turn.reply = reply
        turn = self._redact.record(turn)
        self._turns.append(turn)
        lines = printable(self._redact(reply.transcript_text)).strip().split("\n")
        print(label + f"\n{' ' * len(label)}".join(map(escape_ci_commands, lines)), flush=True)

    def _save(self, title: str) -> None:
        if not self._turns:
            print("There is nothing to save yet. Ask something first.")
            return
        said = " ".join(text for turn in self._turns for text in (turn.question, turn.answer))
        if clash := next((name for name in self._fields if f"<{name}>" in said), None):
            self._report(f"Gherkin would take <{clash}> for the field. Type /new, and ask without it.")
            return
        if title.endswith(".feature"):
            path, title, suite_folder = unused_path(Path(title)), self._turns[0].question, None
        else:
            title, suite_folder = title or self._turns[0].question, _gherkin_folder(self._bot)
            folder = suite_folder or self._bot.source.path.parent / "features"
            path = unused_path(folder / f"{slug(title, 40) or 'chat'}.feature")
        fields = {name: self._redact(value) for name, value in self._fields.items()}
        text = _feature_text(f"Chat {path.stem}", title, self._turns, fields)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        except OSError as error:
            remedy = "Name another file, as in /save mine.feature."
            self._report(f"cannot be written ({error.strerror}). {remedy}", Place(display_path(path)))
            return
        hint = "" if suite_folder else " To run it, name it under a suite's `gherkin`."
        saved = escape_for_terminal(display_path(path))
        print(f"Saved {saved}. It treats these answers as correct, so check them.{hint}")

    def _report(self, message: str, place: Place | None = None) -> None:
        self.failed = True
        print_problems(make_console(stderr=True), [Problem(place, self._redact(message))])

    async def _end_conversation(self) -> None:
        conversation, self._conversation, self._turns = self._conversation, None, []
        if conversation:
            await conversation.close()

    async def close(self) -> None:
        await self._end_conversation()
        if self._target:
            await self._target.close()


def _gherkin_folder(bot: StandaloneTarget) -> Path | None:
    """A folder in which a suite that asks this bot looks for features."""
    home, own = bot.source.path.parent, (bot.suite.target, bot.suite.browser)
    suites = (suite for suite in (bot.suite, *bot.source.spec.suites) if (suite.target, suite.browser) == own)
    folders = (home / name for suite in suites for name in suite.gherkin if (home / name).is_dir())
    return next(folders, None)


def _feature_text(feature: str, title: str, turns: Sequence[Turn], fields: Mapping[str, str]) -> str:
    lines = [f"Feature: {one_line(feature)}", "", f"  Scenario{' Outline' * bool(fields)}: {one_line(title)}"]
    for turn in turns:
        lines += [f"    {line}" for line in (*_step("When I say", turn.question), *_checks(turn))]
    if fields:
        rows = (" | ".join(map(_cell, row)) for row in (fields, fields.values()))
        lines += ["", "    Examples:", *(f"      | {row} |" for row in rows)]
    return "\n".join(lines) + "\n"


def _checks(turn: Turn) -> Iterator[str]:
    """The answer becomes a reference. Without the models that score one, only its numbers are expected."""
    if tools := [name for name in dict.fromkeys(turn.reply.tools) if _TOOL.fullmatch(name)]:
        yield f'Then the chatbot should call the tools "{", ".join(tools)}"'
    if not turn.answer.strip():
        return
    if not missing_extra("local"):
        yield from _step("Given the reference answer is", turn.answer)
        yield "Then the response should be evaluated with correctness score of at least 0.5"
        return
    yield f"# The bot said: {one_line(turn.answer, 1000)}"
    if numbers := [*dict.fromkeys(_NUMBER.findall(turn.answer))][:MAX_NUMBERS]:
        yield "Then the response should mention all of " + " and ".join(f'"{number}"' for number in numbers)
    else:
        yield f"Then the response should be at least {max(1, len(turn.answer.strip()) // 4)} characters"


def _step(start: str, text: str) -> Iterator[str]:
    lines = printable(text).strip().splitlines()
    if len(lines) == 1 and len(lines[0]) <= 200 and not re.search(r'["\\“”„«»]', text):
        yield f'{start} "{lines[0]}"'
        return
    # A line that starts with the fence would close the doc string.
    free = {'"""', "'''"} - {line.strip()[:3] for line in lines}
    if not free:
        yield from _step(start, " ".join(lines))
        return
    yield from (f"{start}:", *(f"  {line}" for line in (min(free), *lines, min(free))))


def _cell(text: str) -> str:
    return one_line(text, 10_000).replace("\\", "\\\\").replace("|", "\\|")
