"""Reading the JSONL log of the EEA chatbot tests as a run.

That log gives verdicts and kinds of failure only as wording, so here alone they are read from wording.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_text
from evaluator.core.settings import as_list
from evaluator.core.text import decoded, well_formed
from evaluator.log.events import (
    ASSERTION,
    CaseEnd,
    CheckResult,
    Fault,
    Record,
    Run,
    RunEnd,
    RunStart,
    Status,
    Step,
    SuiteInfo,
    Turn,
)

KIND = "eea"

_EVENTS = {"session_start", "test_start", "step", "test_end", "session_end"}
_OUTCOMES: dict[str, Status] = {"passed": "passed", "failed": "failed", "skipped": "skipped"}
# The step's own outcome does not tell: "lacks information" is logged as passed.
_VERDICTS = {
    "on-topic": ("relevancy", True),
    "off-topic": ("relevancy", False),
    "not vague": ("specificity", True),
    "too vague": ("specificity", False),
    "has citations": ("citations", True),
    "missing citations": ("citations", False),
    "has sufficient information": ("has_information", True),
    "lacks information": ("has_information", False),
}
_VERDICT = re.compile(rf"LLM analysis: answer ({'|'.join(_VERDICTS)})\b(?: - (.*))?", re.DOTALL)
_QUESTION = re.compile(r"Send question \[.*?\]: '(.*)'", re.DOTALL)
# The first that fits. Playwright's failed expectations mention their timeout too, so they come before it.
_KINDS = {
    "model_error": r"LLMException",
    "page": r"^(?:\w+: )?(?:Locator|Page) (?:is )?expected|no such element|strict mode violation",
    "timeout": r"timeout|timed out",
    "connection": r"net::ERR_|ECONN|connection|network",
    "http_status": r"\b(?:HTTP|status(?: code)?)\W{0,3}[45]\d\d\b",
    "sources": r"citations?\b|cited sources",
    "follow_ups": r"related questions",
    "grounding": r"halloumi|quality score",
    "length": r"too short",
    "wording": r"keywords",
    "browser": r"locator|not visible|not found",
}

_Text = Annotated[str, BeforeValidator(lambda text: well_formed(text) if isinstance(text, str) else text)]
_Time = Annotated[float, Field(ge=0, le=1e10)]


def _local(moment: datetime) -> datetime:
    """The log's times have no zone."""
    return moment.astimezone()


class LoggedStep(Step):
    """A step of this log may fail, and let its test pass all the same."""

    fault: Fault | None = None
    timed: bool = True


class _Event(Record):
    event_type: Literal["session_start", "test_start", "step", "test_end", "session_end"]
    timestamp: Annotated[datetime, AfterValidator(_local)] | None = None
    nodeid: _Text = ""
    name: _Text = ""
    markers: Annotated[list[_Text], BeforeValidator(as_list)] = Field(default_factory=list)
    outcome: _Text = ""
    message: _Text = ""
    step_name: _Text = ""
    step_type: _Text = "action"
    duration_ms: _Time | None = None
    duration_seconds: _Time = 0

    @property
    def status(self) -> Status:
        return _OUTCOMES.get(self.outcome.strip().lower(), "errored")


def is_eea_log(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            start = decoded(file.read(4096))
    except OSError:
        return False
    first = start[max(0, start.find("{")) :].partition("\n")[0]
    return not start.startswith("PK") and re.search(r'"event_type"\s*:', first) is not None


def read_eea_log(path: Path) -> Run:
    cases: list[CaseEnd] = []
    latest: dict[str, CaseEnd] = {}
    starts: Counter[str] = Counter()
    started, end = None, None
    for place, event in _events(path):
        case = latest.get(event.nodeid) if event.nodeid else next(reversed(cases), None)
        if event.event_type == "session_start":
            if cases:
                raise InputError.at(place, "starts a second session. Give each session a file of its own.")
            started, end = event.timestamp, None
        elif event.event_type == "session_end":
            seconds = (event.timestamp - started).total_seconds() if started and event.timestamp else 0
            end = RunEnd(duration_ms=max(0, seconds) * 1000)
        elif event.event_type == "test_start" or (event.event_type == "test_end" and case is None):
            if not event.nodeid:
                raise InputError.at(place, "names no test: it has no `nodeid`. Use an intact log.")
            starts[event.nodeid] += 1
            cases.append(case := _case(event, len(cases), starts[event.nodeid]))
            latest[event.nodeid] = case
        if case and event.event_type == "step":
            _add_step(case, event)
        elif case and event.event_type == "test_end":
            _finish(case, event)
    if end and any(case.fault and case.fault.kind == "cut_short" for case in cases):
        end.interrupted = True
    sizes = Counter(case.suite for case in cases)
    suites = [SuiteInfo(name=name, kind=KIND, cases=size) for name, size in sizes.items()]
    return Run(RunStart(started=started, suites=suites), cases, end)


def _events(path: Path) -> Iterator[tuple[Place, _Event]]:
    lines, name = read_text(path).split("\n"), display_path(path)
    for number, line in enumerate(lines, 1):
        place = Place(name, number)
        try:
            data = json.loads(line) if line.strip() else None
            if data is not None and data["event_type"] in _EVENTS:
                yield place, _Event.model_validate({k: v for k, v in data.items() if v is not None})
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError.at(place, f"`{first['loc'][0]}`: {first['msg']}. Use an intact log.") from None
        except (ValueError, LookupError, TypeError, RecursionError):
            if 1 < number == len(lines):
                return  # The run was killed while it wrote this line.
            problem = "is not a JSON object with an `event_type`. Use an intact log, with one event a line."
            raise InputError.at(place, problem) from None


def _case(event: _Event, order: int, start: int) -> CaseEnd:
    file, _, test = event.nodeid.rpartition(".py::")
    name = test + (f" ({start})" if start > 1 else "")
    return CaseEnd(
        # Without its folder, which depends on where pytest was started.
        suite=re.split(r"[/\\]", file)[-1] or "tests",
        id=name,
        derived_id=True,
        name=event.name or name,
        order=order,
        tags=event.markers,
        priority="critical" if "critical" in event.markers else None,
        status="errored",
        fault=Fault(kind="cut_short", message="The log ends before this test does."),
        turns=[Turn(question="")],
    )


def _add_step(case: CaseEnd, event: _Event) -> None:
    [turn] = case.turns
    verdict = _VERDICT.match(event.step_name)
    if verdict or event.step_type == "llm_verdict":
        name, good = _VERDICTS[verdict[1]] if verdict else ("rubric", event.status == "passed")
        reason = (verdict[2] if verdict else None) or event.message or event.step_name
        status: Status = "passed" if good else "failed"
        turn.checks.append(CheckResult(name=name, status=status, score=good, reason=reason, scorer=KIND))
        case.steps.append(LoggedStep(name=event.step_name, status=status, timed=False))
        return
    if asked := _QUESTION.fullmatch(event.step_name):
        turn.question = asked[1]
    fault = _fault(event.message, event.step_name) if event.status in {"failed", "errored"} else None
    timed = event.step_type != "info" and event.duration_ms is not None
    case.steps.append(
        LoggedStep(
            name=event.step_name,
            status=event.status,
            duration_ms=event.duration_ms or 0,
            fault=fault,
            timed=timed,
        )
    )


def _finish(case: CaseEnd, event: _Event) -> None:
    """A test whose tear-down fails ends twice."""
    if case.status != "failed":
        case.status, case.duration_ms = event.status, max(case.duration_ms, event.duration_seconds * 1000)
        case.fault = _fault(event.message) if event.status in {"failed", "errored"} else None
        # The step that ended the test has the same message, with the exception's name before it.
        last = next((step for step in reversed(case.steps) if isinstance(step, LoggedStep)), None)
        if case.fault and last and last.fault:
            case.fault = last.fault if _same(event.message, last.fault.message) else case.fault


def _same(message: str, step_message: str) -> bool:
    return " ".join(message.split()) in " ".join(step_message.split())


def _fault(message: str, step: str = "") -> Fault:
    text = message or step
    kind = next((kind for kind, words in _KINDS.items() if re.search(words, text, re.IGNORECASE)), ASSERTION)
    return Fault(
        kind=kind, message=f"{step}: {message}" if step and message else text or "No reason was logged."
    )
