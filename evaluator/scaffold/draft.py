"""The options of `init`, and the draft of the spec that it builds."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

DEFAULT_QUESTION = "Hello, what can you help me with?"

# A mapping of the spec, such as its `target`.
Section = dict[str, Any]


@dataclass(frozen=True)
class Options:
    folder: Path = Path()
    headers: tuple[str, ...] = ()
    model: str | None = None
    question: str | None = None
    timeout: float = 60
    encoding: str = "utf-8"


@dataclass
class Draft:
    """Files are held as `Path`s, and become relative to the spec when it is written."""

    question: str = DEFAULT_QUESTION
    target: Section | None = None
    browser: Section | None = None
    # The keys of a second suite, which uses the same page.
    fixtures: Section | None = None
    # Other top-level sections, such as `judge`.
    sections: Section = field(default_factory=dict)
    answer: str = ""
    latency: float = 0
    # Whether the answer's sources hold text. None if it came without sources.
    sources_have_text: bool | None = None
    notes: list[str] = field(default_factory=list)
