"""The check of values that a reply holds beside its text, such as an intent or a hand-over flag."""

import json
from functools import partial
from typing import Annotated, Any

from pydantic import BeforeValidator

from evaluator.checks.base import Category, Finding, Rule, Sample
from evaluator.checks.mappings import fits, one_for_each, parse_mapping
from evaluator.checks.rules import inline_and_block_steps
from evaluator.core.errors import ScorerError
from evaluator.core.settings import accepts
from evaluator.targets.replies.jsonpaths import validate_path


def _test(sample: Sample, wanted: dict[str, Any]) -> Finding:
    [(path, value)] = wanted.items()
    if (found := sample.reply.fields.get(path)) is None:
        problem = f"`{path}` was not read from this reply when it was given."
        raise ScorerError(f"{problem} Run without --replay to ask the bot.")
    if not found:
        return Finding(
            0, f"The reply has nothing at `{path}`, where {_shown(value)} should be.", failed_items=[path]
        )
    given = " and ".join(map(_shown, found[:10]))
    if any(fits(one, value) for one in (*found, found)):
        return Finding(1, f"`{path}` is {given}.")
    return Finding(0, f"`{path}` is {given}, not {_shown(value)}.", failed_items=[path])


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _parse(value: object) -> dict[str, Any]:
    fields = parse_mapping(value, '{"$.intent.name": refund}')
    if empty := [name for name, wanted in fields.items() if wanted == {}]:
        raise ValueError(f"gives `{empty[0]}` no fields, so any object would pass. Name at least one.")
    return {validate_path(name if name.startswith("$") else f"$.{name}"): own for name, own in fields.items()}


REPLY_FIELDS = Rule(
    name="reply_fields",
    summary="The reply has these values at these JSONPaths, such as $.intent.name: refund.",
    failure="The reply has a wrong value at {}",
    argument=Annotated[dict[str, Any], BeforeValidator(_parse), accepts("object", "string")],
    phrases=inline_and_block_steps("the response should have the field(s)"),
    needs=("fields",),
    test=_test,
    reads_text=False,
    adds_up=True,
    split=partial(one_for_each, "reply_fields"),
    category=Category.FORMAT,
    column_hints="intent slot handover escalat",
)
