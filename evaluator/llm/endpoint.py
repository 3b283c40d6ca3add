"""The judge's API: its section of the spec, and getting one completion with a bot's pacing and retries."""

import asyncio
import json
import re
from typing import Annotated, Any, Literal

import httpx
from pydantic import AfterValidator, Field

from evaluator.core.errors import CutOffError, ScorerError, TargetError
from evaluator.core.secrets import Redactor
from evaluator.core.settings import Count, Json, Positive, Seconds, Settings, Text, accepts
from evaluator.llm.messages import mask_secrets
from evaluator.log.events import JudgeUsage
from evaluator.targets.client import open_client
from evaluator.targets.config import Headers, Url, display_url
from evaluator.targets.errors import JUDGE
from evaluator.targets.http.apis.anthropic import Anthropic
from evaluator.targets.http.apis.base import Api, ChatTurn
from evaluator.targets.http.apis.openai import OpenAiChat
from evaluator.targets.http.exchange import Exchange
from evaluator.targets.throttle import Retries, Throttle

RETRIES = 2
# A prompt has at least this many tokens for each word. If the server counts fewer, it cut the prompt.
_TOKENS_PER_WORD = 0.8
# A prompt with fewer words fits any model, and a prompt cache may hide most of it from the count.
_SHORT_PROMPT = 1500
# Up to 9 letters count as one word, and up to 3 in a script without spaces.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,3}|[^\W\u0e00-\u0e7f\u3040-\u9fff]{1,9}")


def _validate_key(value: str) -> str:
    if not value.strip():
        raise ValueError("is empty. Give the key; or remove the line, for a server that needs none.")
    if not (value.isascii() and value.strip().isprintable()):
        raise ValueError("holds a character that no API key has. Copy the key again.")
    return value.strip()


Price = Annotated[float, Field(ge=0, allow_inf_nan=False), accepts("number", "string")]


class Prices(Settings):
    """Dollars for a million tokens."""

    input: Price
    output: Price


class JudgeConfig(Settings):
    """A language model that scores answers. Without one, local models do."""

    defaulted = "url", "model"

    url: Url
    """The API's base address, such as https://api.openai.com/v1 or https://api.anthropic.com."""
    model: Text
    """The model's name, such as gpt-6-luna."""
    api: Literal["openai", "anthropic"] | None = None
    """By default anthropic for Anthropic's own address or one that ends in /messages, else openai."""
    api_key: Annotated[str, AfterValidator(_validate_key)] | None = Field(default=None, repr=False)
    headers: Headers = Field(default_factory=dict, repr=False)
    options: dict[str, Json] = Field(default_factory=dict)
    """Extra fields of each request, such as max_tokens. Null removes a field that is sent by default."""
    timeout: Seconds = 120
    """The limit for one call."""
    concurrency: Positive = 8
    """The most checks at once."""
    max_calls: Count | None = None
    """The most calls in a run. The checks that would need more are errors."""
    prices: Prices | None = None
    without_key: Literal["error", "local"] = "error"
    """What happens when a variable of this section is not set, as in a fork's pull request."""


class UnusableReplyError(ScorerError):
    """The judge replied, and may do better when it is asked again."""


class Endpoint:
    def __init__(self, config: JudgeConfig, usage: JudgeUsage, redact: Redactor, max_errors: int = 0) -> None:
        self._config, self._usage, self._redact = config, usage, redact
        self._api, self._url = _api_and_url(config)
        self._http = open_client()
        self._http.headers["content-type"] = "application/json"
        self._http.headers.update(self._api.headers(self._url, config.api_key))
        self._http.headers.update(config.headers)
        self._throttle = Throttle.single(RETRIES, config.concurrency, max_errors)
        self.health = self._throttle.health
        # Request options that this server has rejected.
        self._unsupported: set[str] = set()
        # What can change a reply, apart from the prompt. It is part of the cache key.
        self.identity = [display_url(self._url), config.model, config.options]

    async def complete(self, instructions: str, prompt: str, schema: dict[str, Any]) -> str:
        """The judge is a third party, so it gets no secret. Raises ScorerError."""
        prompt = mask_secrets(prompt, self._redact)
        try:
            reader = await self._send_with_retries(instructions, prompt, schema)
        except CutOffError:
            limit = "max_completion_tokens" if self._api is OpenAiChat else "max_tokens"
            remedy = f"Raise `{limit}` under `judge.options`, or the server's limit"
            raise UnusableReplyError(f"it was cut off, as by a token limit. {remedy}") from None
        except TargetError as error:
            refused = error.kind == "content_filter"
            raise ScorerError(f"The judge refused the task. {error}" if refused else str(error)) from None
        words = len(_WORD.findall(instructions + prompt))
        if words > _SHORT_PROMPT and 0 < (reader.input_tokens or 0) < words * _TOKENS_PER_WORD:
            problem = f"the server read {reader.input_tokens:,} tokens of a prompt of about {words:,} words"
            raise UnusableReplyError(f"{problem}. Raise its context length, such as OLLAMA_CONTEXT_LENGTH")
        return "".join(reader.pieces)

    async def close(self) -> None:
        await self._http.aclose()

    async def _send_with_retries(self, instructions: str, prompt: str, schema: dict[str, Any]) -> Api:
        throttle, retries = self._throttle, Retries(self._throttle)
        while True:
            await throttle.slots.acquire()
            try:
                if cause := self.health.down:
                    raise ScorerError(str(cause))
                sent = await throttle.pace.wait_for_turn()
                reader = await self._send_with_supported_options(instructions, prompt, schema)
            except CutOffError:
                throttle.answered()
                raise
            except TargetError as error:
                wait = retries.wait_after(error, sent)
                if wait is None or throttle.should_give_up(error):
                    self.health.case_failed(error, sent)
                    raise
            else:
                throttle.answered()
                return reader
            finally:
                throttle.slots.release()
            await asyncio.sleep(wait)

    async def _send_with_supported_options(
        self, instructions: str, prompt: str, schema: dict[str, Any]
    ) -> Api:
        """A bad request is sent again without the options that the server names, or else without any."""
        messages = [{"role": "user", "content": prompt}]
        body = self._api.body(
            ChatTurn(self._url, prompt, messages, instructions, self._config.model, False, "", {})
        )
        del body["stream"]
        wanted, left_out = (
            _optional_fields(self._api, schema),
            self._unsupported | self._config.options.keys(),
        )
        while True:
            options = {name: value for name, value in wanted.items() if name not in left_out}
            try:
                reader = await self._post(body | options | self._config.options)
            except TargetError as error:
                if error.status == 404:  # No later call would fare better.
                    raise TargetError(
                        "unreachable", f"{error} (Check `judge.url` and `judge.model`.)"
                    ) from None
                if error.kind != "http_status" or error.status not in {400, 422} or not options:
                    raise
                left_out |= {name for name in options if name in str(error)} or options.keys()
            else:
                self._unsupported |= left_out
                return reader

    async def _post(self, body: dict[str, Any]) -> Api:
        usage, prices, limit = self._usage, self._config.prices, self._config.max_calls
        if limit is not None and usage.calls >= limit:
            raise ScorerError(
                f"The run has used up `judge.max_calls` ({limit:,}). Raise it, or run fewer checks."
            )
        usage.calls += 1
        content = json.dumps({name: value for name, value in body.items() if value is not None})
        reader, request = self._api(), self._http.build_request("POST", self._url, content=content)
        try:
            await Exchange([reader], server=JUDGE).perform(self._http, request, self._config.timeout, {})
            reader.validate_complete()
        except TargetError as error:
            if type(error) is TargetError and error.kind == "bad_reply":
                error.args = (f"The judge's reply is not a chat completion. {error}",)
            raise
        finally:
            usage.input_tokens += reader.input_tokens or 0
            usage.output_tokens += reader.output_tokens or 0
            if prices:
                usage.cost = (usage.input_tokens * prices.input + usage.output_tokens * prices.output) / 1e6
        return reader


def _api_and_url(config: JudgeConfig) -> tuple[type[Api], str]:
    url = httpx.URL(config.url)
    path = url.path.rstrip("/")
    own_address = url.host == "api.anthropic.com" and not path.endswith("/chat/completions")
    guess = "anthropic" if own_address or path.endswith("/messages") else "openai"
    if (config.api or guess) == "anthropic":
        path = path.removesuffix("/messages").removesuffix("/v1")
        return Anthropic, str(url.copy_with(path=f"{path}/v1/messages"))
    return OpenAiChat, str(url.copy_with(path=path.removesuffix("/chat/completions") + "/chat/completions"))


def _optional_fields(api: type[Api], schema: dict[str, Any]) -> dict[str, Any]:
    """Request fields that make a reply more reliable, and that some servers reject."""
    if api is Anthropic:
        return {
            "temperature": 0,
            "output_config": {"format": {"type": "json_schema", "schema": _for_anthropic(schema)}},
        }
    shape = {"name": schema["title"], "schema": schema}
    return {"temperature": 0, "response_format": {"type": "json_schema", "json_schema": shape}}


def _for_anthropic(schema: Any) -> Any:
    """Anthropic takes only objects that allow no further properties, and no bounds on lists."""
    if isinstance(schema, list):
        return [_for_anthropic(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    closed = {
        key: _for_anthropic(item) for key, item in schema.items() if key not in {"minItems", "maxItems"}
    }
    return {"additionalProperties": False} | closed if schema.get("type") == "object" else closed
