"""Reading the JSONL log of the EEA chatbot tests as a run.

That log has no fields for verdicts and kinds of failure, so they are read from the words of its messages.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from evaluator.checks.library import RUBRIC
from evaluator.core.cases import Record
from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_text
from evaluator.core.settings import as_list
from evaluator.core.text import decoded, well_formed
from evaluator.log.events import (
    ASSERTION,
    CaseEnd,
    CheckResult,
    Fault,
    Run,
    RunEnd,
    RunStart,
    Status,
    Step,
    SuiteInfo,
    Turn,
)

KIND = "eea"

_EventType = Literal["session_start", "test_start", "step", "test_end", "session_end"]
_OUTCOMES: dict[str, Status] = {"passed": "passed", "failed": "failed", "skipped": "skipped"}
# The check and its result. The step's outcome is no guide: "lacks information" is logged as passed.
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
_VERDICT_TEXT = re.compile(r"(?<=^LLM analysis: answer ).+", re.DOTALL)
_QUESTION = re.compile(r"Send question \[.*?\]: '(.*)'", re.DOTALL)
# The first match wins. Playwright's failed expectations mention a timeout too, so `page` comes before it.
_FAULT_KINDS = {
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


class _Event(Record):
    event_type: _EventType
    # The log's times have no zone, and are taken as local.
    timestamp: Annotated[datetime, AfterValidator(lambda moment: moment.astimezone())] | None = None
    nodeid: _Text = ""
    name: _Text = ""
    markers: Annotated[list[_Text], BeforeValidator(as_list)] = Field(default_factory=list)
    outcome: _Text = ""
    message: _Text = ""
    step_name: _Text = ""
    step_type: _Text = "action"
    duration_ms: _Time = 0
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
            if data is not None and data["event_type"] in get_args(_EventType):
                yield place, _Event.model_validate({k: v for k, v in data.items() if v is not None})
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError.at(place, f"`{first['loc'][0]}`: {first['msg']}. Use an intact log.") from None
        except (ValueError, LookupError, TypeError, RecursionError):
            if 1 < number == len(lines):
                return  # The run was killed while it wrote this line.
            problem = "is not a JSON object with an `event_type`. Use an intact log, with one event a line."
            raise InputError.at(place, problem) from None


def _case(event: _Event, order: int, occurrence: int) -> CaseEnd:
    file, _, test = event.nodeid.rpartition(".py::")
    name = test + (f" ({occurrence})" if occurrence > 1 else "")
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
    """A step may fail, and its test pass all the same. So the step keeps its own fault."""
    [turn] = case.turns
    verdict = _VERDICT.match(event.step_name)
    if verdict or event.step_type == "llm_verdict":
        name, passed = _VERDICTS[verdict[1]] if verdict else (RUBRIC, event.status == "passed")
        reason = (verdict[2] if verdict else None) or event.message or event.step_name
        status: Status = "passed" if passed else "failed"
        turn.checks.append(CheckResult(name=name, status=status, score=passed, reason=reason, scorer=KIND))
        # In quotes, the verdict is the step's value, so that `analyze --steps` groups all verdicts.
        case.steps.append(Step(name=_VERDICT_TEXT.sub(r'"\g<0>"', event.step_name), status=status))
        return
    if asked := _QUESTION.fullmatch(event.step_name):
        turn.question = asked[1]
    fault = _fault(event.message, event.step_name) if event.status in {"failed", "errored"} else None
    duration_ms = 0 if event.step_type == "info" else event.duration_ms
    case.steps.append(Step(name=event.step_name, status=event.status, duration_ms=duration_ms, fault=fault))


def _finish(case: CaseEnd, event: _Event) -> None:
    """A test whose tear-down fails ends twice. Its own failure is kept."""
    if case.status != "failed":
        case.status, case.duration_ms = event.status, max(case.duration_ms, event.duration_seconds * 1000)
        case.fault = _fault(event.message) if event.status in {"failed", "errored"} else None
        # The step that ended the test has the same message, with the exception's name before it.
        last = case.steps[-1].fault if case.steps else None
        if case.fault and last and " ".join(event.message.split()) in " ".join(last.message.split()):
            case.fault = last


def _fault(message: str, step: str = "") -> Fault:
    text = message or step
    kind = next(
        (kind for kind, words in _FAULT_KINDS.items() if re.search(words, text, re.IGNORECASE)), ASSERTION
    )
    return Fault(
        kind=kind, message=f"{step}: {message}" if step and message else text or "No reason was logged."
    )
