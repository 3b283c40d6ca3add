"""What `chat` does."""

import asyncio
import os
import sys
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from evaluator.cli.guard import exit_code_of
from evaluator.core.cases import Ask
from evaluator.core.errors import Exit, InputError, Place, Problem, TargetError
from evaluator.core.extras import missing_extra
from evaluator.core.files import display_path
from evaluator.core.secrets import Redactor
from evaluator.core.text import defused, printable, slug
from evaluator.log.events import Turn
from evaluator.reports.console import escape_for_terminal, make_console, print_problems
from evaluator.reports.folder import unused
from evaluator.runner.bare import StandaloneTarget, load_bot
from evaluator.runner.dialogue import answer_to
from evaluator.runner.plan import open_target
from evaluator.suites.gherkin.writing import feature_text
from evaluator.targets.base import Conversation, Sending, Target
from evaluator.targets.config import BUILT_IN_FIELDS

HELP = "/save [TITLE] makes a scenario of the conversation, /new starts another, and /quit ends it."


def chat_command(
    spec: Path, single: str | None, suite: str | None, fields: Sequence[str], headed: bool
) -> Exit:
    def chat(redact: Redactor) -> Exit:
        bot = load_bot(spec, os.environ, suite, redact)
        talk = _Talk(bot, _fields(fields, bot), headed)
        with asyncio.Runner() as loop:
            try:
                if single is not None:
                    loop.run(talk.say(single))
                else:
                    for line in _lines(bot):
                        loop.run(talk.take(line))
            finally:
                loop.run(talk.close())
        return Exit.NOT_EVALUATED if talk.failed else Exit.PASSED

    return exit_code_of(chat)


def _fields(given: Sequence[str], bot: StandaloneTarget) -> dict[str, str]:
    if wrong := [one for one in given if "=" not in one]:
        raise InputError.at(None, f"--field {wrong[0]} has no value. Write it like --field role=admin.")
    fields = dict(one.split("=", 1) for one in given)
    if missing := sorted(bot.target.placeholders - BUILT_IN_FIELDS - {*fields, *bot.suite.fields}):
        problem = f"the request uses {{{{{missing[0]}}}}}. Give it with --field {missing[0]}=VALUE."
        raise InputError.at(Place(display_path(bot.source.path)), problem)
    return fields


def _lines(bot: StandaloneTarget) -> Iterator[str]:
    """Until /quit, Ctrl-D or Ctrl-C."""
    if typed := sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  It gives input() its editing keys and history.
        print(f"Talking to {escape_for_terminal(bot.source.spec.name)}. {HELP}")
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("\nYou: " if typed else "").strip()).lower() not in {"/quit", "/exit"}:
            if line:
                yield line


class _Talk:
    def __init__(self, bot: StandaloneTarget, fields: Mapping[str, str], headed: bool) -> None:
        self.failed = False
        self._bot, self._fields, self._headed = bot, fields, headed
        self._redact = bot.source.redact
        self._target: Target | None = None
        self._conversation: Conversation | None = None
        self._turns: list[Turn] = []

    async def take(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        if command == "/save":
            self._save(rest.strip())
        elif command == "/new":
            await self._hang_up()
            print("A new conversation.")
        elif command == "/help":
            print(HELP)
        else:
            await self.say(line, "Bot: ")

    async def say(self, text: str, label: str = "") -> None:
        bot = self._bot
        self._target = self._target or open_target(bot.source, bot.suite, bot.target, self._headed)
        if self._conversation is None:
            fields = {"id": "chat", **bot.suite.fields, **self._fields, "session_id": str(uuid.uuid4())}
            self._conversation = self._target.converse(fields)
        try:
            reply = await answer_to(Sending(text, partial(self._conversation.send, Ask(text))))
        except TargetError as error:
            self._complain(Problem(None, str(error)))
            return
        turn = Turn(question=self._redact(text), answer=self._redact(reply.text), tools=list(reply.tools))
        self._turns.append(turn)
        lines = printable(self._redact(reply.gist)).strip().split("\n")
        print(label + f"\n{' ' * len(label)}".join(map(defused, lines)), flush=True)

    def _save(self, title: str) -> None:
        if not self._turns:
            print("There is nothing to save yet. Ask something first.")
            return
        said = " ".join(text for turn in self._turns for text in (turn.question, turn.answer))
        if clash := next((name for name in self._fields if f"<{name}>" in said), None):
            problem = f"Gherkin would take <{clash}> for the field. Start /new, and word it otherwise."
            self._complain(Problem(None, problem))
            return
        folder, listed = _features(self._bot)
        named = title.endswith(".feature")
        wanted = (
            Path(title)
            if named
            else folder / f"{slug(title or self._turns[0].question, 40) or 'chat'}.feature"
        )
        path = unused(wanted)
        title = self._turns[0].question if named or not title else title
        scored = missing_extra("local") is None
        fields = {name: self._redact(value) for name, value in self._fields.items()}
        text = feature_text(f"Chat {path.stem}", title, self._turns, fields, scored=scored)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        except OSError as error:
            remedy = "Name another file, as in /save mine.feature."
            self._complain(
                Problem(Place(display_path(path)), f"cannot be written ({error.strerror}). {remedy}")
            )
            return
        hint = "" if listed and not named else " To run it, name it under a suite's `gherkin`."
        saved = escape_for_terminal(display_path(path))
        print(f"Saved {saved}. It takes these answers to be right, so read it over.{hint}")

    def _complain(self, problem: Problem) -> None:
        self.failed = True
        print_problems(make_console(stderr=True), [Problem(problem.place, self._redact(problem.message))])

    async def _hang_up(self) -> None:
        conversation, self._conversation, self._turns = self._conversation, None, []
        if conversation:
            await conversation.close()

    async def close(self) -> None:
        await self._hang_up()
        if self._target:
            await self._target.close()


def _features(bot: StandaloneTarget) -> tuple[Path, bool]:
    """Where a new feature goes, and whether a suite that asks this bot will find it there."""
    home, own = bot.source.path.parent, (bot.suite.target, bot.suite.browser)
    suites = (one for one in (bot.suite, *bot.source.spec.suites) if (one.target, one.browser) == own)
    folders = (home / name for suite in suites for name in suite.gherkin if (home / name).is_dir())
    return next(((folder, True) for folder in folders), (home / "features", False))
