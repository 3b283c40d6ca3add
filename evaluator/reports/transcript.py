"""A try as labelled lines. Every report shows these lines, or some of them."""

import json
from collections.abc import Iterator

from evaluator.analysis.formatting import NONE, bound_text, duration_text, value_text
from evaluator.checks.library import is_scored
from evaluator.core.cases import SimulatedUser, ToolCall, source_label, source_name
from evaluator.core.text import one_line, plural
from evaluator.log.events import CheckResult, Claim, Try, Turn
from evaluator.reports.blocks import Line, toned

MAX_SOURCE_LENGTH = 2000

# The passage of an unsupported claim is only the nearest one, and must not read as evidence for it.
_PASSAGE_LABELS = {
    "supported": "The source says",
    "contradicted": "But the source says",
    "unsupported": "No source says so. The nearest passage, which does not support it",
}


_as_json = json.JSONEncoder(ensure_ascii=False).encode


def transcript(
    attempt: Try, baseline: Try | None = None, *, turns: slice = slice(None), expected: bool = False
) -> Iterator[Line]:
    """An answer that differs from the baseline's comes after it. `expected` adds each check's argument."""
    yield from (Line("User", _user_text(user)) for user in attempt.users)
    yield from (Line("Retried after", fault.message) for fault in attempt.retried or ())
    for turn, earlier in zip(attempt.turns[turns], attempt.counterparts(baseline)[turns], strict=True):
        yield from exchange(turn, earlier)
        yield from _reply_details(turn, earlier)
        yield from (_check_line(check, expected) for check in turn.checks)
    if baseline and baseline.turns and attempt.status == "errored" and not attempt.turns:
        yield from exchange(Turn(question=baseline.turns[0].question), baseline.turns[0])
    if attempt.fault:
        yield Line(toned(attempt.status), attempt.fault.message, "result")
    if attempt.page:
        yield from (Line("Console", error) for error in attempt.page.console_errors)
        yield from (Line("Failed request", request) for request in attempt.page.failed_requests)


def exchange(turn: Turn, earlier: Turn | None) -> Iterator[Line]:
    """The question, the baseline's answer if that differs, and the answer."""
    changed = earlier is not None and earlier.answer not in {"", turn.answer}
    yield Line("Asked", turn.question or "(an empty message)", "question")
    if earlier and changed:
        yield Line("Before", earlier.answer, "before")
    label = "Now" if changed else "Answer"
    yield Line(label, turn.answer, "answer") if turn.answer else Line(label, "(none)")


def _reply_details(turn: Turn, earlier: Turn | None) -> Iterator[Line]:
    for reference in turn.reference:
        yield Line("Reference", reference, "quote")
    if turn.tool_calls or turn.sources or turn.links or turn.follow_ups or (earlier and earlier.sources):
        yield from _lists(turn, earlier)
    times = {"first text after": turn.first_text_ms, "answered in": turn.latency_ms}
    if parts := [f"{words} {duration_text(time)}" for words, time in times.items() if time is not None]:
        yield Line("Time", ", ".join(parts), "aside")
    tokens = {"in": turn.input_tokens, "out": turn.output_tokens}
    if parts := [f"{count:,} {way}" for way, count in tokens.items() if count is not None]:
        yield Line("Tokens", ", ".join(parts), "aside")


def _lists(turn: Turn, earlier: Turn | None) -> Iterator[Line]:
    now, before = ([*filter(None, map(source_name, own.sources))] for own in (turn, earlier or turn))
    lists = {
        "Tools": [*map(call_text, turn.tool_calls)],
        "Sources": [one_line(source_label(source), MAX_SOURCE_LENGTH) for source in turn.sources],
        "Sources that went": [*dict.fromkeys(name for name in before if name not in now and turn.answer)],
        "Sources that came": [
            *dict.fromkeys(name for name in now if name not in before and earlier and earlier.answer)
        ],
        "Links": turn.links,
        "Follow-ups": turn.follow_ups,
    }
    yield from (Line(label, "\n".join(items), "list") for label, items in lists.items() if items)


def _check_line(check: CheckResult, expected: bool) -> Line:
    details = [*map(claim_line, check.claims)]
    if expected:
        argument = _as_json(check.expected)
        score = "none" if check.score is None else f"{check.score:g}"
        details = [Line("Expected", argument, "aside"), Line("Score", score, "aside"), *details]
    return Line(toned(check.status), check_text(check), "result", details)


def claim_line(claim: Claim) -> Line:
    passage = [Line(_PASSAGE_LABELS[claim.status], claim.passage, "quote")] if claim.passage else []
    return Line(toned(claim.status), claim.text, "claim", passage)


def failure_reasons(attempt: Try) -> list[tuple[str, CheckResult | None]]:
    """Why a try did not pass, errors first, each with its check. They name their turns if these differ."""
    failed = [
        (number, check)
        for number, turn in enumerate(attempt.turns, 1)
        for check in turn.checks
        if check.status in {"errored", "failed"}
    ]
    failed.sort(key=lambda pair: pair[1].status != "errored")
    several_turns = len({number for number, _ in failed}) > 1
    return [
        *([(attempt.fault.message, None)] if attempt.fault else []),
        *((f"Turn {number}, " * several_turns + check_text(check), check) for number, check in failed),
    ]


def check_text(check: CheckResult) -> str:
    """Such as "correctness 0.20 (pass mark 0.50): The answer says 14 days"."""
    title = check.name
    if is_scored(check.name):
        criterion = check.expected if isinstance(check.expected, dict) else {"min": check.expected}
        title = f"not {title}" if criterion.get("negated") else title
        if "text" in criterion and f"“{criterion['text']}”" not in check.reason:
            title += f" “{one_line(str(criterion['text']), 80)}”"
        if check.score is not None:
            minimum = criterion.get("min")
            mark = bound_text(check.name, minimum) if isinstance(minimum, int | float) else NONE
            title += f" {value_text(check.name, check.score)} (pass mark {mark})"
    return f"{title}: {check.reason}"


def call_text(call: ToolCall) -> str:
    given = call.arguments
    if not isinstance(given, dict):
        return call.name if given is None else f"{call.name}({given})"
    arguments = ", ".join(f"{key}={_as_json(value)}" for key, value in given.items())
    return f"{call.name}({arguments})"


def _user_text(user: SimulatedUser) -> str:
    persona = f" Persona: {user.persona}" if user.persona else ""
    turns = plural(user.max_turns, "turn")
    return f"Played by the judge's model, for up to {turns}. Goal: {user.goal.rstrip('.')}.{persona}"
