"""The questions that show whether a bot reads its question, and what it remembers."""

import asyncio
import random
import re
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evaluator.core.cases import Ask
from evaluator.core.errors import PageFailedError, TargetError
from evaluator.scaffold.draft import Section
from evaluator.targets.base import Conversation, Target
from evaluator.targets.throttle import Retries, Throttle

RETRIES = 2
# Which of two questions is asked next. The order is irregular, so that replies which rotate do not follow it.
_QUESTION_ORDER = (1, 0, 0, 1, 1, 0, 1, 0)

# A bot may answer one question and fail on another.
Answer = str | TargetError


@dataclass(frozen=True)
class MemoryTest:
    """The result of telling the bot a name, and then asking for it."""

    # By question, each from a new conversation.
    answers: dict[str, Answer]
    # Whether the name was in any answer, in the same conversation's next answer, and in another conversation.
    repeats: bool
    recalls: bool
    leaks: bool


class Interview:
    def __init__(self, open_target: Callable[[Section], Target], question: str) -> None:
        self._open_target, self.question = open_target, question
        self._follow_up = "What is my name?"
        self._names: list[str] = []
        # That of the latest answer.
        self.latency = 0.0

    def introduction(self) -> tuple[str, str]:
        """A new made-up name, and the message that tells it to the bot."""
        name = "".join(map(random.choice, ("BDFKLMNRTVZ", *["aeiou", "dklmnrtv"] * 3)))
        self._names.append(name)
        return name, f"My name is {name}. Call me {name}."

    def ask(self, target: Section, question: str) -> Answer:
        """In a new conversation."""
        return self._converse(target, (0, question))[0]

    def answer(self, target: Section) -> str:
        """To the user's question. An error is raised."""
        return _text_or_raise(self.ask(target, self.question))

    def test_memory(self, target: Section) -> MemoryTest:
        name, introduction = self.introduction()
        follow_up = self._follow_up
        first, other, same = self._converse(target, (0, introduction), (1, follow_up), (0, follow_up))
        if isinstance(other, TargetError) and follow_up != self.question:
            self._follow_up = self.question
            return self.test_memory(target)
        _text_or_raise(other)
        if isinstance(first, str):
            _text_or_raise(same)
        earlier = self._names[:-1]
        return MemoryTest(
            answers={introduction: first, follow_up: other},
            repeats=any(mentions(answer, name) for answer in (first, other, same)),
            recalls=mentions(same, name),
            leaks=mentions(other, *self._names) or mentions(first, *earlier) or mentions(same, *earlier),
        )

    def reads_question(self, target: Section, first_answer: str, memory: MemoryTest) -> bool:
        """Whether it repeats the name, or a word is in every answer to one question and none to another."""
        if memory.repeats:
            return True
        other = max(memory.answers, key=lambda asked: len(words(memory.answers[asked]) ^ words(first_answer)))
        samples = [words(first_answer)], [words(memory.answers[other])]
        for index in _QUESTION_ORDER:
            if not _differ(*samples):
                return False
            samples[index].append(words(self.ask(target, other) if index else self.answer(target)))
        return _differ(*samples)

    def recalls(self, target: Section) -> bool:
        name, introduction = self.introduction()
        return mentions(self._converse(target, (0, introduction), (0, self._follow_up))[1], name)

    def isolates_conversations(self, target: Section) -> bool:
        other = self._converse(target, (0, self.introduction()[1]), (1, self._follow_up))[1]
        return isinstance(other, str) and not mentions(other, *self._names)

    def _converse(self, section: Section, *turns: tuple[int, str]) -> list[Answer]:
        """Asks as a run would. Each turn is the number of a conversation and a message."""

        async def converse() -> list[Answer]:
            target = self._open_target(section)
            try:
                conversations = {
                    number: target.converse({"session_id": str(uuid.uuid4()), "id": "probe"})
                    for number in dict(turns)
                }
                return [await self._send(conversations[number], message) for number, message in turns]
            finally:
                await target.close()

        return asyncio.run(converse())

    async def _send(self, conversation: Conversation, message: str) -> Answer:
        """Returns an error that this message may have caused, and raises any other, such as a timeout."""
        throttle = Throttle.single(RETRIES)
        retries = Retries(throttle)
        while True:
            sent = await throttle.pace.wait_for_turn()
            try:
                reply = await conversation.send(Ask(message))
            except PageFailedError as error:
                return TargetError("browser", str(error))
            except TargetError as error:
                is_busy = error.kind == "rate_limit" or error.status in {502, 503, 504}
                if not (is_busy or error.kind in {"unreachable", "timeout"}):
                    return error
                if not is_busy or (wait := retries.wait_after(error, sent)) is None:
                    raise
                await asyncio.sleep(wait)
            else:
                self.latency = reply.latency
                return reply.text


def mentions(answer: Answer, *names: str) -> bool:
    return isinstance(answer, str) and any(name.lower() in answer.lower() for name in names)


def words(answer: Answer) -> set[str]:
    """In scripts without spaces, each character counts as a word. An error has no words."""
    text = answer.casefold() if isinstance(answer, str) else ""
    return set(re.findall(r"[\u0e00-\u0eff\u2e80-\u9fff]|[^\W\u0e00-\u0eff\u2e80-\u9fff]+", text))


def _differ(these: Sequence[set[str]], those: Sequence[set[str]]) -> bool:
    return bool(set.intersection(*these).difference(*those) or set.intersection(*those).difference(*these))


def _text_or_raise(answer: Answer) -> str:
    if isinstance(answer, TargetError):
        raise answer
    return answer
