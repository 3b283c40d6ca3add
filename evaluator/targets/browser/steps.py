"""Parsing and masking page steps. Gherkin, fixtures and `setup` share their wordings."""

import re
from typing import Any

from evaluator.core.cases import PageStep
from evaluator.core.credentials import is_credential
from evaluator.core.secrets import MASK
from evaluator.core.settings import parse_seconds, parse_share
from evaluator.core.step_wording import nearest_wording, pattern_of
from evaluator.targets.browser.actions import DEFINITIONS

_FILLED = re.compile(r'(.*?\bfill\s+["“](.*?)["”]\s+with\s+["“])(.*)(["”]\W?)', re.IGNORECASE | re.DOTALL)
# The fingerprints of stored runs depend on this pattern, so it must not change.
_UNHASHED_FIELD = re.compile(r"pass|\bpwd?\b|secret|token|key|\bpin\b", re.IGNORECASE)


def masked(text: str) -> str:
    """The step without what it fills in. A field's name does not tell whether it is a password's."""
    return f"{found[1]}{MASK}{found[4]}" if (found := _FILLED.fullmatch(text)) else text


def secret_in(text: str) -> str | None:
    found = _FILLED.fullmatch(text)
    return found[3] if found and is_credential(found[2], found[3]) else None


def public_arguments(step: PageStep) -> tuple[tuple[str, Any], ...]:
    """Without a password, which may be renewed and whose hash could be guessed at."""
    is_secret = _UNHASHED_FIELD.search(dict(step.arguments).get("field", "")) and MASK in step.text
    return tuple((name, MASK if is_secret and name == "value" else value) for name, value in step.arguments)


def parse(text: str) -> PageStep | None:
    """Raises ValueError if it has one of our wordings, but an invalid argument."""
    for wording, definition in DEFINITIONS.items():
        if match := pattern_of(wording).fullmatch(text.strip()):
            arguments = tuple((name, _argument(name, value)) for name, value in match.groupdict().items())
            return PageStep(masked(text.strip()), wording, definition.role, arguments)
    return None


def parse_required(text: str) -> PageStep:
    """For a step in YAML, where a Gherkin keyword may stand before it."""
    bare = re.sub(r"^(?:Given|When|Then|And|But)\s+", "", text.strip())
    if step := parse(bare):
        return step
    shape = re.sub(r'"[^"]*"', '"…"', bare)
    shapes = {re.sub(r"\{\w+\}", "…", wording): wording for wording in DEFINITIONS}
    hint = f"Did you mean `{shapes[guess]}`? " if (guess := nearest_wording(shape, shapes)) else ""
    raise ValueError(f"`{shape}` is not a page step. {hint}`chatbot-eval steps` lists them.")


def order_problem(step: PageStep, answered: bool) -> str | None:
    """`answered` is whether the steps before it leave an answer on the page."""
    too_early = DEFINITIONS[step.wording].needs_answer and not answered
    return f"`{step.text}` needs an answer on the page. Ask something before it." if too_early else None


def has_answer_after(step: PageStep, answered: bool) -> bool:
    return step.role == "sends" or (answered and step.role not in {"fails", "leaves"})


def _argument(name: str, text: str) -> Any:
    """A placeholder's name gives its type."""
    if name in {"number", "status"}:
        least, most = (400, 599) if name == "status" else (1, 999)
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ValueError(f"`{text}` is not a {name} from {least} to {most}. Correct it.")
        return int(text)
    if name in {"share", "duration"}:
        return parse_share(text) if name == "share" else parse_seconds(text)
    if not text.strip() and name != "value":
        raise ValueError("has nothing between its quotes. Give it some text.")
    return text
