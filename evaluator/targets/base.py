"""What the rest of the program may know about a target, whatever its kind."""

import json
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self, cast

import httpx

from evaluator.core.cases import Ask, Case, Evidence, PageStep, Reply
from evaluator.core.errors import Place
from evaluator.core.secrets import Redactor
from evaluator.core.settings import Settings
from evaluator.core.text import digest
from evaluator.log.events import PageLog, Step
from evaluator.targets.client import open_client
from evaluator.targets.config import WaitFor, display_url

# Gives the place in the spec of one of a section's keys or, without a key, of the section.
Locate = Callable[..., Place]

# The keys that make it another bot, where a kind has them. Stored runs hold their hash.
_IDENTIFYING_KEYS = {"python", "url", "api", "model", "system", "body", "engine"}
# Keys that only concern the connection. Credentials may be renewed, and a hash of them could be guessed at.
_UNHASHED_KEYS = {"wait_for", "proxy", "ca_file", "api_key"}


class Conversation(Protocol):
    """Shares no history, session id or cookie with any other conversation."""

    async def send(self, ask: Ask) -> Reply:
        """Return the whole answer within the turn's deadline, or raise TargetError."""

    async def close(self) -> None: ...


class Target(Protocol):
    """A bot that is ready to be asked."""

    def converse(self, fields: Mapping[str, Any]) -> Conversation:
        """Start a conversation with these template fields, which include its `session_id`."""

    async def close(self) -> None: ...


@dataclass(frozen=True)
class PendingTurn:
    """A question whose text is known. `finish` sends it and waits for the answer."""

    question: str
    finish: Callable[[], Awaitable[Reply]]


@dataclass(frozen=True)
class FailureArtifacts:
    """What is kept of a page whose case did not pass."""

    screenshot: bytes | None = None
    trace: bytes | None = None
    log: PageLog | None = None


class Page(Protocol):
    """What a conversation can also do if it takes place on a page.

    A method raises PageFailedError if the page is not as expected, and TargetError if it cannot be used.
    """

    # The same as its config's.
    evidence: frozenset[Evidence]

    async def perform(self, step: PageStep) -> PendingTurn | None:
        """Take a page step. One that asks the bot something returns that turn."""

    async def give_feedback(self, vote: str) -> None:
        """Send a `like` or `dislike` of the last answer."""

    async def fact_check_score(self) -> tuple[float, str]:
        """The page's own score for the last answer, and the text that gives it."""

    async def wait_for_extras(self, reply: Reply, part: str, number: int) -> Reply:
        """The reply with that many `sources` or `follow_ups`, if they appear in time."""

    async def selector_hint(self, part: str) -> str:
        """Advice if the selector of `sources` or `follow_ups` matches nothing, or else an empty text."""

    async def failure_artifacts(self) -> FailureArtifacts:
        """The page is of no use afterwards."""

    def pop_steps(self) -> list[Step]:
        """The steps that opened and set up the page since the last call, for the log."""


def page_of(conversation: Conversation | None) -> Page | None:
    # Comparing it with the whole protocol would take a fiftieth of a fast run.
    return cast(Page, conversation) if hasattr(conversation, "perform") else None


class TargetConfig(Settings):
    """A kind of target: its section of the spec, and all that follows from it. `kinds.py` lists the kinds.

    A kind defines `open` and `label`. It overrides the rest where the default does not fit.
    """

    # The most cases at once, unless the suite says otherwise. None leaves it to `run.concurrency`.
    default_concurrency: ClassVar[int | None] = None
    # Whether its conversations are Pages. A page stays open until its case has been scored.
    has_page: ClassVar[bool] = False

    @classmethod
    def claims(cls, section: Mapping[str, Any]) -> bool:
        """Whether a `target` section, which has not been validated yet, is of this kind."""
        return False

    def load(self, folder: Path, locate: Locate, *, asks: bool = True) -> Self:
        """The config with its files read and its code imported. Raises InputError.

        Unless the run `asks` the bot, files that hold credentials are not read.
        """
        return self

    @abstractmethod
    def open(self, timeout: float, redact: Redactor, *, headed: bool = False) -> Target:
        """For a loaded config. `timeout` is the limit for one turn."""

    @property
    @abstractmethod
    def label(self) -> str:
        """What reports call the target. It holds no credentials."""

    @property
    def variant(self) -> str | None:
        """What reports add to the suite's kind, such as the browser's engine."""
        return None

    @property
    def untried_preset(self) -> str | None:
        """The name of its preset, if that has never been run against the real product."""
        return None

    @property
    def files(self) -> list[str]:
        """The files that it reads and that could be mistaken for fixtures, relative to the spec."""
        return []

    def secrets(self) -> set[str]:
        """The credentials that `load` found in files. The spec's loader finds those in the spec itself."""
        return set()

    def identity(self, redact: Redactor, *scoring: object) -> dict[str, str]:
        """A log's hashes of the `bot`, and of all `settings`, which include those for `scoring`."""
        # A key in the path is often the bot's id too, and is too long to be guessed.
        url = display_url(getattr(self, "url", ""))
        identifying = redact(json.dumps(self.model_dump(include=_IDENTIFYING_KEYS)))
        bot = digest(identifying + (url if redact(url) != url else ""))
        settings = redact.record([self.model_dump(exclude=_UNHASHED_KEYS), *scoring])
        return {"bot": bot, "settings": digest([bot, self._masked_ids(), settings])}

    def _masked_ids(self) -> list[str]:
        """Ids in the settings that are masked because they look like keys, and must be hashed anyway."""
        return []

    @property
    def placeholders(self) -> set[str]:
        """The placeholders that the conversation or the case must fill."""
        return set()

    @property
    def placeholders_sent(self) -> set[str]:
        """All placeholders that reach the bot, including optional ones."""
        return self.placeholders

    @property
    def evidence(self) -> frozenset[Evidence]:
        """What its replies can hold besides the text."""
        return frozenset()

    def case_problem(self, case: Case) -> str | None:
        """Why the case's system or assistant messages cannot reach this bot."""
        roles = {message["role"] for ask in case.questions for message in ask.earlier}
        if "system" in roles:
            remedy = "Put {{system}} into the request, or remove the message."
            return f"has a system message, which this bot would not get. {remedy}"
        if not roles or "history" in self.placeholders_sent:
            return None
        problem = "has messages of the assistant before its last question, which this bot would not get."
        return f"{problem} Put {{{{history}}}} into the request; or remove them, and the bot gives its own."

    def step_problem(self, step: PageStep) -> str | None:
        """Why the page step cannot be taken."""
        return no_page_for(step)

    def with_model_placeholder(self) -> Self:
        """The config that takes the model's name from each case's `model` field, if it sends one."""
        return self

    @property
    def startup_wait(self) -> WaitFor | None:
        """Its own setting in place of `run.wait_for`."""
        return None

    def http_client(self) -> httpx.AsyncClient:
        """A client with its proxy and certificates, to poll the address of `wait_for`."""
        return open_client()


def no_page_for(step: PageStep) -> str:
    return f"`{step.text}` needs a page. Give the suite a `browser` section."
