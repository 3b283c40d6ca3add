"""A case with all its tries as plain text, for JUnit and for pytest."""

from collections.abc import Iterable, Iterator

from evaluator.core.text import printable
from evaluator.log.events import CaseEnd
from evaluator.reports.blocks import Line, text_and_tone
from evaluator.reports.excerpts import limited_text
from evaluator.reports.findings import case_location
from evaluator.reports.transcript import transcript


def case_text(case: CaseEnd, limit: int) -> str:
    lines = [case.name, case_location(case), *_text(transcript(case.all_tries[0], expected=True), limit)]
    for number, extra in enumerate(case.tries, 2):
        lines += ["", f"Try {number} ({extra.kind}): {extra.status}"]
        lines += _text(transcript(extra, expected=True), limit)
    if case.screenshot:
        lines += ["", f"Screenshot: {case.screenshot}"]
    return printable("\n".join(lines))


def _text(lines: Iterable[Line], limit: int, indent: str = "") -> Iterator[str]:
    for line in lines:
        text = limited_text(line, limit)
        text = f"\n{text}".replace("\n", "\n  - ") if line.style == "list" else f" {text}"
        yield from [""] if line.style == "question" else []
        yield f"{indent}{text_and_tone(line.label)[0]}:{text}"
        yield from _text(line.details, limit, f"{indent}  ")
