"""The spec's `judge` section."""

from typing import Annotated

from pydantic import AfterValidator, Field

from evaluator.core.settings import Seconds, Settings, Text
from evaluator.targets.config import Headers, Url


def _key(value: str) -> str:
    if not (value.isascii() and value.strip().isprintable()):
        raise ValueError("holds a character that no API key has. Copy the key again.")
    return value.strip()


class JudgeConfig(Settings):
    """An OpenAI-compatible model that scores answers. Without one, local models do."""

    url: Url
    """The API's base address, such as https://api.openai.com/v1."""
    model: Text
    """The model's name, such as gpt-4o-mini."""
    api_key: Annotated[str, AfterValidator(_key)] | None = Field(default=None, repr=False)
    headers: Headers = Field(default_factory=dict, repr=False)
    timeout: Seconds = 120
    """The limit for one call."""
