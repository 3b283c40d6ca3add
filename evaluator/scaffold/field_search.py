"""Searching, by trial, for the fields in which a bot reads its question and its session id."""

import copy
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from evaluator.core import templates
from evaluator.core.credentials import is_plain
from evaluator.core.errors import TargetError
from evaluator.scaffold.draft import Section
from evaluator.scaffold.interview import Interview, MemoryTest, mentions, words
from evaluator.scaffold.placeholders import HISTORY, SESSION
from evaluator.scaffold.requests import ALL_FIELDS, MESSAGES
from evaluator.scaffold.trees import walk
from evaluator.scaffold.variables import REFERENCE, Variables
from evaluator.targets.http.apis.base import merge_body

# How many changes are tried one at a time.
MAX_SINGLE_TRIALS = 6

_SESSION_FIELDS = (
    *("session_id", "conversation_id", "sessionId", "conversationId", "thread_id", "session", "threadId"),
    *("chat_id", "chatId", "conversation", "thread", "user_id", "userId", "user", "sender"),
)
# Another value in such a field selects another bot, which would look like a new conversation.
_SELECTS_BOT = re.compile(r"model|bot|agent|assistant|tenant|project|workspace|lang|locale|version|^role$")

Item = TypeVar("Item")


class Change(NamedTuple):
    # What messages to the user call it.
    name: str
    # What is merged into the target.
    keys: Section


def find_question_field(interview: Interview, ignored: Section, all_fields: Section) -> Section | None:
    """The bot ignores the question of the first target. The second has it in all the usual fields."""
    body = all_fields["body"]
    fields = [name for name in ALL_FIELDS if name in body and name not in ignored["body"]]
    rest = {key: value for key, value in body.items() if key not in ALL_FIELDS}

    def with_only(names: Sequence[str]) -> Section:
        return all_fields | {"body": {name: body[name] for name in names} | rest}

    def search(question: str, expected: set[str]) -> Section:
        def is_read(names: Sequence[str]) -> bool:
            return _has_half_of(expected, interview.ask(with_only(names), question))

        return with_only([_bisect(fields, is_read)])

    if not fields:
        return None
    name, introduction = interview.introduction()
    for question in (introduction, interview.question):
        if mentions(answer := interview.ask(all_fields, question), name):
            return search(question, {name.lower()})
        # Asking again leaves only the words that the question causes, without timestamps or random phrases.
        expected = words(answer) - words(interview.ask(ignored, question))
        if expected and (expected := expected & words(interview.ask(all_fields, question))):
            return search(question, expected)
    return None


def only_read_field(interview: Interview, target: Section, names: list[str], answer: str) -> Section:
    """The target has the question in all these fields. If one is seen to be enough, only that stays."""

    def with_only(kept: Sequence[str]) -> Section:
        return target | {
            "body": {key: own for key, own in target["body"].items() if key in kept or key not in names}
        }

    def is_read(kept: Sequence[str]) -> bool:
        try:
            return _has_half_of(words(answer), interview.answer(with_only(kept)))
        except TargetError:
            return False

    name = _bisect(names, is_read)
    return with_only([name]) if is_read([name]) else target


def _has_half_of(expected: set[str], answer: str | TargetError) -> bool:
    return 2 * len(expected & words(answer)) >= len(expected)


class SessionSearch:
    """Each public method returns a change to the target that it has seen work, or None."""

    def __init__(self, interview: Interview, target: Section, variables: Variables) -> None:
        self._interview, self._target, self._variables = interview, target, variables

    def stop_leak(self, before: MemoryTest) -> Change | None:
        """For a bot that repeats in one conversation what it was told in another."""
        for change in self._changes_that(self._interview.isolates_conversations):
            after = self._test_memory(change)
            if after and not after.leaks and after.recalls >= before.recalls:
                return change
        return None

    def restore_first_answer(self, first_answer: str) -> Change | None:
        """For a bot that repeats no name, but shows a shared conversation otherwise, as by counting turns."""

        def starts_anew(target: Section) -> bool:
            return self._interview.ask(target, self._interview.question) == first_answer

        if any(starts_anew(self._target) for _ in range(2)):
            return None
        for change in self._changes_that(starts_anew):
            # A bot that picks among a few answers may have given the first one by chance.
            changed = apply(self._target, change)
            if all(starts_anew(changed) and not starts_anew(self._target) for _ in range(2)):
                return change
        return None

    def enable_memory(self, first_reply: Any) -> Change | None:
        """For a bot that did not recall the name."""
        if "api" in self._target:
            return None
        histories = self._new_fields({"history": HISTORY, "chat_history": HISTORY, "messages": MESSAGES})
        changes = [*self._issued_ids(first_reply), *self._usual_fields(), *histories]
        change = self._first_among(changes, self._interview.recalls)
        after = change and self._test_memory(change)
        return change if after and after.recalls and not after.leaks else None

    def _test_memory(self, change: Change) -> MemoryTest | None:
        try:
            return self._interview.test_memory(apply(self._target, change))
        except TargetError:
            return None

    def _first_among(self, changes: list[Change], test: Callable[[Section], bool]) -> Change | None:
        def passes(some: Sequence[Change]) -> bool:
            return test(apply(self._target, *some))

        return _bisect(changes, passes) if changes and passes(changes) else None

    def _changes_that(self, test: Callable[[Section], bool]) -> Iterator[Change]:
        usual = self._usual_fields()
        if change := self._first_among(usual, test):
            yield change
        replacements = list(self._fixed_values())[:MAX_SINGLE_TRIALS]
        yield from (change for change in replacements if test(apply(self._target, change)))
        # A strict bot rejects a request that has any field which it does not know.
        answer = self._interview.ask(apply(self._target, *usual), self._interview.question)
        if isinstance(answer, TargetError):
            yield from (change for change in usual[:MAX_SINGLE_TRIALS] if test(apply(self._target, change)))

    def _usual_fields(self) -> list[Change]:
        changes = self._new_fields(dict.fromkeys(_SESSION_FIELDS, SESSION))
        if "x-session-id" not in map(str.lower, self._target.get("headers", {})):
            changes.append(Change("X-Session-Id", {"headers": {"X-Session-Id": SESSION}}))
        return changes

    def _new_fields(self, fields: Section) -> list[Change]:
        """A change for each field that the request does not fill yet."""
        target = self._target
        body = target.get("body", {} if "api" in target or target.get("method") == "GET" else None)
        return [
            Change(name, {"body": {name: value}})
            for name, value in fields.items()
            if isinstance(body, dict) and not body.get(name) and not re.search(f"[?&]{name}=", target["url"])
        ]

    def _issued_ids(self, reply: Any) -> Iterator[Change]:
        """Sends back a field of the reply that looks like an id, whatever its name."""
        for name, value in reply.items() if isinstance(reply, dict) else ():
            is_id = isinstance(value, str) and re.fullmatch(r"[\w=.-]*\d[\w=.-]*|[\w=.-]{16,}", value)
            if is_id and re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
                for change in self._new_fields({name: f"{{{{bots_{name}}}}}"}):
                    yield Change(name, change.keys | {"reply": {"save": {f"bots_{name}": f"$.{name}"}}})

    def _fixed_values(self) -> Iterator[Change]:
        """Any value of the user's request may be a session id. Those that look like ids come first."""
        parts: Section = {key: self._target[key] for key in ("body", "headers") if key in self._target}
        found = []
        for index, node in enumerate(walk(parts)):
            value = str(node.value)
            if type(node.value) not in {str, int} or len(node.path) == 1 or _SELECTS_BOT.search(node.name):
                continue
            if node.name == "cookie":
                yield from self._cookies(str(node.key), value)
            elif " " not in value and not templates.names(value) & {"message", "history", "session_id"}:
                keys = copy.deepcopy(parts)
                list(walk(keys))[index].replace(SESSION)
                found.append((value, Change(str(node.key), keys)))
        url = self._target["url"]
        # Each path segment with a digit or a variable, unless it is a version, and each value of the query.
        for part in re.finditer(r"(?<=[^/]/)(?!v\d)[^/?]*[\d\ufdd0][^/?]*|(?<==)[^&]+", url):
            if "{{" not in part[0]:
                keys = {"url": url[: part.start()] + SESSION + url[part.end() :]}
                found.append((part[0], Change("the address", keys)))
        found.sort(key=lambda pair: is_plain(pair[0]) and not re.search(r"\d", pair[0]))
        yield from (change for _, change in found)

    def _cookies(self, header: str, value: str) -> Iterator[Change]:
        """Without the header, the bot may set a cookie of its own. Else each cookie in turn gets our id."""
        yield Change("a cookie", {"headers": {header: None}})
        cookies = self._variables.expand(value).split("; ") if REFERENCE.search(value) else []
        for cookie in cookies:
            name = cookie.partition("=")[0]
            others = self._variables.hide("BOT_COOKIE", "; ".join(kept for kept in cookies if kept != cookie))
            joined = "; ".join(filter(None, [others, f"{name}={SESSION}"]))
            yield Change(f"the cookie {name}", {"headers": {header: joined}})


def apply(target: Section, *changes: Change) -> Section:
    for change in changes:
        body, new = target.get("body"), change.keys.get("body")
        target = merge_body(target, change.keys)
        if isinstance(body, dict) and new:  # `merge_body` drops a null, but one in the body must be sent.
            target = target | {"body": body | new}
    return target


def _bisect(items: Sequence[Item], passes: Callable[[Sequence[Item]], bool]) -> Item:
    """The first item that passes alone, given that all of them pass together."""
    while len(items) > 1:
        half = len(items) // 2
        items = items[:half] if passes(items[:half]) else items[half:]
    return items[0]
