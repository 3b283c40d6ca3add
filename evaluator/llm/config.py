"""The spec's `judge` section."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from evaluator.core.settings import Count, Json, Positive, Seconds, Settings, Text, accepts
from evaluator.targets.config import Headers, Url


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
    """Further fields of each request, such as max_tokens. Null removes a field that is sent by default."""
    timeout: Seconds = 120
    """The limit for one call."""
    concurrency: Positive = 8
    """The most checks at once."""
    max_calls: Count | None = None
    """The most calls in a run. The checks that would need more are errors."""
    prices: Prices | None = None
    without_key: Literal["error", "local"] = "error"
    """What happens when a variable of this section is not set, as in a fork's pull request."""
