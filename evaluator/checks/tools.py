"""The checks of the tools that the bot calls: which, how often, in what order and with what arguments."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from evaluator.checks.base import Category, Finding, Phrase, Rule, Sample
from evaluator.checks.mappings import fits, one_for_each, parse_mapping
from evaluator.checks.rules import inline_and_block_steps, not_empty
from evaluator.core.lists import Items
from evaluator.core.settings import accepts, typed
from evaluator.core.text import plural, quote_each, shorten
from evaluator.text.visible import fold

_EXAMPLE = "Write it like {refund: {order: 12}} or refund(order=12)."
_COUNT_EXAMPLE = "{refund: 1} or {search: {min: 1, max: 3}}"
# What `per` may say: whose calls are counted.
_ANSWER, _CONVERSATION = "answer", "conversation"
_COUNT = re.compile(
    r"(?P<min>\d{1,9}) ?(?:-|–|to|\.\.) ?(?P<max>\d{1,9})"
    r"|(?:(?P<least>>=|≥|at least)|(?P<most><=|≤|at most))? ?(?P<number>\d{1,9})"
)


def _calls_made(sample: Sample) -> str:
    return f"The bot called {quote_each(sample.reply.tools) or 'no tool'}"


def _tools_called(sample: Sample, names: list[str]) -> Finding:
    if missing := Counter(names) - Counter(sample.reply.tools):
        return Finding(
            0,
            f"{_calls_made(sample)}; missing: {quote_each(missing.elements())}.",
            failed_items=[*missing],
        )
    return Finding(1, f"{_calls_made(sample)}.")


def _tools_not_called(sample: Sample, names: list[str]) -> Finding:
    called = set(map(fold, sample.reply.tools))
    if found := [name for name in names if fold(name) in called]:
        return Finding(0, f"The bot called {quote_each(found)}, which it must not.", failed_items=found)
    return Finding(1, f"{_calls_made(sample)}.")


def _tools_in_order(sample: Sample, names: list[str]) -> Finding:
    remaining = iter(sample.reply.tools)
    if all(name in remaining for name in names):
        return Finding(1, f"{_calls_made(sample)}.")
    return Finding(0, f"{_calls_made(sample)}; the order should be {quote_each(names)}.")


def _tool_counts(sample: Sample, wanted: dict[str, dict[str, Any]]) -> Finding:
    [(name, limits)] = wanted.items()
    # Nobody knows in which turn a simulated user gets what they want.
    is_whole = limits.get("per", _CONVERSATION if sample.goal else _ANSWER) == _CONVERSATION
    earlier = sample.earlier_tools if is_whole else ()
    count = [*map(fold, (*earlier, *sample.reply.tools))].count(fold(name))
    made = f"The bot called “{name}” {plural(count, 'time')}{' in the conversation' * is_whole}"
    least, most = limits["min"], limits.get("max", count)
    if least <= count <= most:
        return Finding(1, f"{made}.")
    bound = f"at least {least}" if count < least else f"at most {most}"
    return Finding(
        0, f"{made}; it should be {least if least == limits.get('max') else bound}.", failed_items=[name]
    )


def _parse_counts(value: object) -> dict[str, Any]:
    return {name: _limits(name, given) for name, given in parse_mapping(value, _COUNT_EXAMPLE).items()}


def _limits(name: str, given: Any) -> dict[str, Any]:
    if not isinstance(given, dict) and (found := _COUNT.fullmatch(str(given).lower())):
        number = found["number"]
        given = {
            "min": found["min"] or (not found["most"] and number),
            "max": found["max"] or (not found["least"] and number),
        }
        given = {key: own for key, own in given.items() if own}
    limits = dict(given) if isinstance(given, dict) else {"": None}
    per = {"per": limits.pop("per")} if limits.get("per") in (_ANSWER, _CONVERSATION) else {}
    if not all(key in {"min", "max"} and re.fullmatch("[0-9]{1,9}", str(own)) for key, own in limits.items()):
        raise ValueError(f"gives `{name}` no number of calls. Write it like {_COUNT_EXAMPLE}.")
    numbers = {"min": 0} | {key: int(str(own)) for key, own in limits.items()}
    if numbers == {"min": 0}:
        raise ValueError(f"allows any number of calls of `{name}`, so it would check nothing. Give a `max`.")
    if numbers["min"] > numbers.get("max", numbers["min"]):
        raise ValueError(f"has a `min` above the `max` for `{name}`. Swap them.")
    return numbers | per


def _counted(bound: str, per: str | None, value: str, name: str) -> dict[str, Any]:
    return {name: _limits(name, bound + value) | ({"per": per} if per else {})}


def _in_conversation(counts: dict[str, dict[str, Any]]) -> dict[str, Any]:
    return {name: {"per": _CONVERSATION} | limits for name, limits in counts.items()}


def _tool_arguments(sample: Sample, wanted: dict[str, Any]) -> Finding:
    for name, calls in wanted.items():
        given = [call.arguments for call in sample.reply.tool_calls if call.name == name]
        if not given:
            return Finding(0, f"{_calls_made(sample)}; missing: “{name}”.")
        for arguments in _as_calls(calls):
            if arguments and not any(fits(made, arguments) for made in given):
                return Finding(
                    0, f"The bot called “{name}” with {_as_json(given)}, not with {_as_json([arguments])}."
                )
    return Finding(1, f"The bot called {quote_each(wanted)} with these arguments.")


def _as_calls(calls: Any) -> list[Any]:
    """The arguments of one call, or of several."""
    return calls if isinstance(calls, list) and calls else [calls]


def _as_json(values: Iterable[Any]) -> str:
    return " and ".join(json.dumps(value, ensure_ascii=False) for value in values)


def _parse_calls(value: object) -> object:
    calls = _parse_call_text(value.strip()) if isinstance(value, str) else typed(value)
    given = [call for each in calls.values() for call in _as_calls(each)] if isinstance(calls, dict) else []
    if not (given and all(isinstance(call, dict) for call in given)):
        raise ValueError(f"does not give a tool with its arguments. {_EXAMPLE}")
    return calls


def _parse_call_text(text: str) -> Any:
    """JSON, or a call written as code, such as refund(order=12). A bare word in it is text."""
    name, _, arguments = text.partition("(")
    try:
        if text.startswith("{"):
            return json.loads(text)
        call = ast.parse(f"tool({arguments}", mode="eval").body
        if not isinstance(call, ast.Call) or call.args or not name.strip():
            return None
        values = {str(keyword.arg): _parse_value(keyword.value) for keyword in call.keywords}
        return {name.strip(): json.loads(json.dumps(values))}
    except (ValueError, SyntaxError, TypeError, RecursionError):
        raise ValueError(f"`{shorten(text, 100)}` is not a call. {_EXAMPLE}") from None


def _parse_value(node: ast.expr) -> Any:
    if isinstance(node, ast.Name):
        return {"true": True, "false": False, "null": None}.get(node.id, node.id)
    return ast.literal_eval(node)


def _refuse_arguments(value: object) -> object:
    items = value if isinstance(value, list) else [value]
    # As a name, `refund(order=12)` would never be called, and so never be forbidden.
    if any(isinstance(item, dict) or not set(str(item)).isdisjoint("({") for item in items):
        raise ValueError(f"takes names only. Arguments go under `tool_arguments`. {_EXAMPLE}")
    return value


Names = Annotated[Items, BeforeValidator(_refuse_arguments), AfterValidator(not_empty)]
_tool_rule = partial(Rule, needs=("tools",), reads_text=False, adds_up=True, category=Category.TOOLS)

TOOLS = (
    _tool_rule(
        name="tools_called",
        summary="The bot calls each of these tools, in any order.",
        failure="The bot does not call {}",
        argument=Names,
        phrases=inline_and_block_steps("the chatbot should call the tool(s)"),
        test=_tools_called,
        requires_all=True,
        aliases="expected_tools expected_tool expected_tool_calls reference_tool_calls",
        column_hints="tool function",
    ),
    _tool_rule(
        name="tools_not_called",
        summary="The bot calls none of these tools.",
        failure="The bot calls {}, which is forbidden",
        argument=Names,
        phrases=inline_and_block_steps("the chatbot should not call the tool(s)"),
        test=_tools_not_called,
        forbids=True,
        column_hints="tool function",
    ),
    _tool_rule(
        name="tools_in_order",
        summary="The bot calls these tools in this order. Others may come between them.",
        failure="The bot does not call its tools in the right order",
        argument=Names,
        phrases=inline_and_block_steps("the chatbot should call the tools in the order"),
        test=_tools_in_order,
    ),
    _tool_rule(
        name="tool_counts",
        summary="The bot calls each tool exactly so often, or from `min` to `max` times, such as refund: 1.",
        failure="The bot calls {} too often or too seldom",
        argument=Annotated[dict[str, Any], BeforeValidator(_parse_counts), accepts("object", "string")],
        phrases=(
            *inline_and_block_steps("the tool counts should be"),
            *(
                Phrase(f"{start} {bound}{{value}} time(s){scope}", shape=partial(_counted, bound, per))
                for start in ['the chatbot should call the tool "{name}"']
                for scope, per in ((" in the conversation", _CONVERSATION), ("", None))
                for bound in ("", "at most ", "at least ")
            ),
        ),
        test=_tool_counts,
        split=partial(one_for_each, "tool_counts"),
        for_conversation=_in_conversation,
    ),
    _tool_rule(
        name="tool_arguments",
        summary="The bot calls each tool with at least these arguments, such as refund(order=12).",
        failure="The bot does not call a tool with the right arguments",
        argument=Annotated[dict[str, Any], BeforeValidator(_parse_calls), accepts("object", "string")],
        phrases=inline_and_block_steps("the chatbot should make the call"),
        test=_tool_arguments,
    ),
)
