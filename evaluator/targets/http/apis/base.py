"""What an API preset is: the request that it makes, and a reader of the reply."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from evaluator.core.cases import Evidence
from evaluator.core.errors import TargetError
from evaluator.targets.replies.jsonpaths import describe_shapes, dig
from evaluator.targets.replies.reader import (
    Reader,
    raise_for_early_stop,
    reported_error,
    stop_reason_error,
    truncated_stream_error,
)

Json = dict[str, Any]

# The stop reasons of a whole answer, in every API and in the servers that imitate one.
_COMPLETE = {"stop", "end", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed"}
_COMPLETE |= {"endturn", "finished", "normal", "tool_calls", "tool_call", "tool_use", "function_call"}


@dataclass(frozen=True)
class ChatTurn:
    """One turn, as a preset needs it."""

    url: str
    message: str
    # The earlier turns and this one, as {role, content}.
    messages: list[dict[str, str]]
    system: str
    model: str | None
    stream: bool
    # The id that we made for the conversation.
    session_id: str
    # Values from the server, such as its own id for the conversation.
    saved: Mapping[str, Any]

    @property
    def all_messages(self) -> list[dict[str, str]]:
        return [*([{"role": "system", "content": self.system}] if self.system else []), *self.messages]


class Api(Reader):
    # For error messages: what the API is called, and what ends its streams.
    title: ClassVar[str]
    closing_event: ClassVar[str]
    evidence: ClassVar[frozenset[Evidence]] = frozenset({"sources", "tools", "tokens"})
    # Whether it takes a model's name and a system prompt.
    is_model: ClassVar[bool] = True
    # Whether an app behind it passes a system message on to its model, unless told otherwise.
    takes_system: ClassVar[bool] = True
    # Whether we ask for a stream when the spec does not say.
    streams_by_default: ClassVar[bool] = True
    # Whether it sends its whole state again and again. The spec's own paths then read only the last.
    sends_state: ClassVar[bool] = False

    # The signs by which `init` recognises the API. First, how its host, port and path may end.
    url_endings: ClassVar[tuple[str, ...]] = ()
    # The least that its request holds.
    minimal_body: ClassVar[Mapping[str, str]] = {"messages": "{{history}}"}
    # The keys that tie a copied request to an earlier turn.
    turn_keys: ClassVar[tuple[str, ...]] = ()
    # The keys that the preset sends and the server can do without.
    optional_keys: ClassVar[tuple[str, ...]] = ()
    # Whether the server streams when the request does not say.
    streams_unasked: ClassVar[bool] = False
    # Whether many other bots' replies look the same, so that only its address identifies it.
    generic_reply: ClassVar[bool] = False
    # Whether it is usually served at /api/chat, like many custom bots.
    generic_url: ClassVar[bool] = False

    # Whether any of the reply was in this API's form.
    recognised = False
    # The values that earlier turns saved, and the body of this turn's request.
    earlier: Mapping[str, Any] = {}
    request: Mapping[str, Any] = {}

    @staticmethod
    @abstractmethod
    def body(turn: ChatTurn) -> Json: ...

    @classmethod
    def merged_body(cls, turn: ChatTurn, own: Json) -> Json:
        """The body with the keys that the spec adds."""
        return dict(merge_body(cls.body(turn), own))

    @staticmethod
    def url(turn: ChatTurn) -> str:
        return turn.url

    @staticmethod
    def headers(url: str, key: str | None) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    @staticmethod
    def setup_request(url: str, body: Json) -> Json | None:
        """The set-up request that starts a conversation, as the spec would have it."""
        return None

    @staticmethod
    def advice(turn: ChatTurn) -> str:
        """A likely cause of an error, for servers that give none."""
        return ""

    def begin(self, turn: ChatTurn, body: Json) -> None:
        """The request is about to be sent."""
        self.earlier, self.request = dict(turn.saved), body

    @abstractmethod
    def read_document(self, document: Any) -> None:
        """Read a whole reply, or one event of a stream."""

    def read(self, document: Any, name: str) -> None:
        if dig(document, "error") or dig(document, "object") == "error":
            raise reported_error(document if len(document) > 1 else document.get("error", document))
        try:
            self.read_document(document)
        except (TypeError, AttributeError, KeyError):
            raise self._wrong_api_error([document]) from None

    def add_token_counts(self, usages: list[Any], *keys: str) -> None:
        """For an agent that calls its model several times. `keys` name the input and the output."""
        counts = ([count for usage in usages if type(count := dig(usage, key)) is int] for key in keys)
        self.set_token_counts(*(sum(own) if own else None for own in counts))

    def validate_stop_reason(self, reason: Any) -> None:
        """Raise for an incomplete answer, which must not be checked as if it were whole."""
        # Some servers write "null" while the stream goes on.
        if reason and reason != "null" and str(reason).lower().replace("-", "_") not in _COMPLETE:
            raise_for_early_stop(reason)
            raise stop_reason_error(reason)

    def validate_complete(self) -> None:
        if not self.recognised and self.samples:
            raise self._wrong_api_error(self.samples)
        if not self.finished:
            raise truncated_stream_error(self.closing_event)

    def _wrong_api_error(self, documents: list[Any]) -> TargetError:
        problem = f"The reply is not one of {self.title}. Check `api` and `url`."
        return TargetError("bad_reply", f"{problem} {describe_shapes(documents)}")


def merge_body(preset: Any, own: Any) -> Any:
    """The user's keys over the preset's, at any depth. A null takes one of the preset's out."""
    if not (isinstance(preset, dict) and isinstance(own, dict)):
        return own
    merged = preset | {key: merge_body(preset.get(key), value) for key, value in own.items()}
    return {
        key: value
        for key, value in merged.items()
        if key not in own or key not in preset or own[key] is not None
    }
