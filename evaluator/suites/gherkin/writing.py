"""Writing a conversation as a feature file, for `chat`."""

import re
from collections.abc import Iterator, Mapping, Sequence

from evaluator.core.text import one_line, printable
from evaluator.log.events import Turn

_NUMBER = re.compile(r"(?<![\w\[.,])\d+(?:[.,:]\d+)*(?![\w\]])")
_TOOL = re.compile(r"[\w.-]+")
MAX_NUMBERS = 5


def feature_text(
    feature: str, title: str, turns: Sequence[Turn], fields: Mapping[str, str], *, scored: bool
) -> str:
    """With `scored`, each answer becomes a reference; otherwise only its numbers are expected."""
    lines = [f"Feature: {one_line(feature)}", "", f"  Scenario{' Outline' * bool(fields)}: {one_line(title)}"]
    for turn in turns:
        lines += [f"    {line}" for line in (*_step("When I say", turn.question), *_checks(turn, scored))]
    if fields:
        rows = (" | ".join(map(_cell, row)) for row in (fields, fields.values()))
        lines += ["", "    Examples:", *(f"      | {row} |" for row in rows)]
    return "\n".join(lines) + "\n"


def _checks(turn: Turn, scored: bool) -> Iterator[str]:
    if tools := [name for name in dict.fromkeys(turn.tools) if _TOOL.fullmatch(name)]:
        yield f'Then the chatbot should call the tools "{", ".join(tools)}"'
    if not turn.answer.strip():
        return
    if scored:
        yield from _step("Given the reference answer is", turn.answer)
        yield "Then the response should be evaluated with correctness score of at least 0.5"
        return
    yield f"# The bot said: {one_line(turn.answer, 1000)}"
    if numbers := [*dict.fromkeys(_NUMBER.findall(turn.answer))][:MAX_NUMBERS]:
        yield "Then the response should mention all of " + " and ".join(f'"{number}"' for number in numbers)
    else:
        yield f"Then the response should be at least {max(1, len(turn.answer.strip()) // 4)} characters"


def _step(start: str, text: str) -> Iterator[str]:
    lines = printable(text).strip().splitlines()
    if len(lines) == 1 and len(lines[0]) <= 200 and not re.search(r'["\\“”„«»]', text):
        yield f'{start} "{lines[0]}"'
        return
    # A line that starts with the fence would close the doc string.
    free = {'"""', "'''"} - {line.strip()[:3] for line in lines}
    if not free:
        yield from _step(start, " ".join(lines))
        return
    yield from (f"{start}:", *(f"  {line}" for line in (min(free), *lines, min(free))))


def _cell(text: str) -> str:
    return one_line(text, 10_000).replace("\\", "\\\\").replace("|", "\\|")
