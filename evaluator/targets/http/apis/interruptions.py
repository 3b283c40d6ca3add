"""An agent that stops to ask a person: its question, and what the case's next message answers."""

import re
from typing import Any

from evaluator.core.cases import source_field
from evaluator.targets.replies.reader import as_text, json_object

_YES = re.compile(
    r"\W*(yes|y|true|ok(ay)?|sure|approved?|accept(ed)?|confirm(ed)?|go ahead|ja|oui|s[íì]|sim|tak)\b(?!-)",
    re.IGNORECASE,
)


def approves(message: str) -> bool:
    return bool(_YES.match(message))


def question_of(request: Any) -> str:
    return source_field(request, ("message", "question", "prompt", "description", "text")) or as_text(request)


def as_written(message: str) -> Any:
    """A message that is a JSON object is sent as that object."""
    return json_object(message) or message
