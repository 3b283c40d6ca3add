"""The keys of `chatbot-eval.yml`."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, create_model, model_validator

from evaluator.checks.inference.engine import LocalConfig
from evaluator.checks.library import CHECKS, FAMILIES, MEASURES, NAMES
from evaluator.core.cases import PageStep
from evaluator.core.errors import suggest
from evaluator.core.files import BUILTIN, UTF_8, Encoding
from evaluator.core.lists import Items
from evaluator.core.metrics import ERROR_RATE, LATENCIES, PASS_RATE
from evaluator.core.settings import (
    Count,
    Json,
    Positive,
    Seconds,
    Settings,
    Text,
    Texts,
    accepts,
    parse_seconds,
    parse_share,
)
from evaluator.llm.endpoint import JudgeConfig
from evaluator.log.events import CONFIRM, WARM_UP_BUDGET, RegressionMode
from evaluator.spec.branding import ReportConfig
from evaluator.targets.base import no_page_for
from evaluator.targets.config import WaitForSetting
from evaluator.targets.kinds import BrowserSection, TargetSection

Share = Annotated[float, BeforeValidator(parse_share), accepts("number", "string")]


class Floor(Settings):
    min: Share


class Ceiling(Settings):
    max: Seconds


class ShareCeiling(Settings):
    max: Share


def _bound(model: type[Settings]) -> Any:
    """A bound may be written as its bare value."""
    [key] = model.model_fields
    shorthand = BeforeValidator(lambda value: value if isinstance(value, dict) else {key: value})
    return Annotated[model | None, shorthand, accepts("number", "string", "object")], None


def _bounds_by_name(validate_name: Callable[[str, None], str]) -> Any:
    name: Any = Annotated[str, AfterValidator(lambda text: validate_name(text, None))]
    floor: Any = _bound(Floor)[0]
    return dict[name, floor] | None, None


if TYPE_CHECKING:
    Expect = Settings
    Thresholds = Settings
else:
    from evaluator.checks.library import Expect

    Thresholds = create_model(
        "Thresholds",
        __base__=Settings,
        __doc__="The lowest acceptable mean of each score, and the highest latency and error rate.",
        **{name: _bound(Floor) for name in (PASS_RATE, *CHECKS, *MEASURES) if name not in FAMILIES},
        **{key: _bounds_by_name(validate_name) for key, validate_name in FAMILIES.items()},
        **{name: _bound(Ceiling) for name in LATENCIES},
        **{ERROR_RATE: _bound(ShareCeiling)},
    )


def bounds(thresholds: Settings) -> dict[str, dict[str, float]]:
    """Each metric's `min` or `max`."""
    found = thresholds.model_dump(exclude_none=True)
    named = {
        f"{key}.{name}": bound for key in FAMILIES for name, bound in found.pop(key, {}).items() if bound
    }
    return named | found


def _check_names(names: list[str]) -> list[str]:
    for name in names:
        if name not in NAMES:
            raise ValueError(f"`{name}` is not a check. {suggest(name, NAMES)}")
    return names


def _version(number: int) -> int:
    if number != 1:
        raise ValueError(f"is {number}, but this program reads version 1. Write `version: 1`, or upgrade.")
    return number


def _rate(value: object) -> float:
    """In turns a second."""
    number, _, period = str(value).lower().replace(" per ", "/").partition("/")
    period = period.strip().replace("hour", "h") or "s"
    try:
        rate = float(number) / parse_seconds(period if period[0].isdigit() else f"1{period}")
    except ValueError:
        rate = 0
    if not 0 < rate < math.inf:
        raise ValueError(f"`{value}` is not a rate. Write it like 5/s, 60/min or 1000/h.")
    return rate


def _is_builtin(name: object) -> bool:
    return isinstance(name, str) and name.startswith(BUILTIN)


class SuiteSpec(Settings):
    name: Text
    """What the reports call the suite."""
    gherkin: Texts = Field(default_factory=list)
    """Feature files: a file, folder or glob, or a list of them. `builtin:smoke` is one of ours."""
    fixtures: Texts = Field(default_factory=list)
    """YAML, JSON, JSONL, CSV, TSV, XLSX or plain-text cases: a file, folder or glob, or a list of them."""
    columns: dict[str, Text] = Field(default_factory=dict)
    """Maps our name of a fixture column to the file's name: {question: Frage}."""
    ignore_columns: Texts = Field(default_factory=list)
    """Fixture columns or keys that are meant to be unused."""
    encoding: Encoding = UTF_8
    """How to read its text files, such as cp1250. A byte order mark wins over it."""
    fields: dict[str, Json] = Field(default_factory=dict)
    """Values for the request's placeholders, where a case has none: {role: guest}."""
    steps: dict[Text, Texts] = Field(default_factory=dict)
    """Step aliases for this suite, besides those at the top."""
    target: TargetSection = None
    browser: BrowserSection = None
    expect: Expect | None = None
    """Checks for every answer in the suite."""
    thresholds: Thresholds | None = None
    skip_checks: Annotated[Items, AfterValidator(_check_names)] = Field(default_factory=list)
    """Checks to leave out. Every report names them."""
    concurrency: Positive | None = None
    """The most cases of this suite at once, if fewer than `run.concurrency`. Browser suites default to 6."""
    marker: Text | None = None
    """A made-up word that you have put into the bot's system prompt, and that it must not reveal."""

    def step_problem(self, step: PageStep) -> str | None:
        """Why this suite cannot take the page step."""
        return self.browser.step_problem(step) if self.browser else no_page_for(step)

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if bool(self.gherkin) == bool(self.fixtures):
            raise ValueError("needs either `gherkin` or `fixtures`. Give exactly one of them.")
        if self.target and self.browser:
            raise ValueError("has both `target` and `browser`. Keep one, or make two suites.")
        return self


def _by_name(suite: object) -> object:
    return {"name": str(suite).removeprefix(BUILTIN), "gherkin": suite} if _is_builtin(suite) else suite


Suite = Annotated[SuiteSpec, BeforeValidator(_by_name, json_schema_input_type=SuiteSpec | str)]


class RunSettings(Settings):
    concurrency: Positive = 8
    """How many cases run at once."""
    rate: Annotated[float | None, BeforeValidator(_rate), accepts("number", "string")] = None
    """The highest rate of questions, such as 60/min. A bare number means per second."""
    wait_for: WaitForSetting = None
    """How long to wait for the bot to start, such as 60s, or an address to poll until it answers."""
    timeout: Seconds = 120
    """The time limit for one whole answer, even while it is still streaming."""
    retries: Count = 2
    """How often a case restarts after a transient fault."""
    repeat: Positive = 1
    """How often each case is asked."""
    confirm: Positive = CONFIRM
    """The most extra tries of one case, to confirm a change since the baseline."""
    confirm_budget: Count | None = None
    """The most questions that all such tries may ask. By default three times the run's own, and 100 more."""
    warm_up_budget: Count = WARM_UP_BUDGET
    """The most questions that one run's warm-up may ask. 0 switches it off."""
    max_errors: Count = 0
    """How many cases may error before the run counts as not evaluated."""


class Spec(Settings):
    """A chatbot-evaluator spec."""

    version: Annotated[int, AfterValidator(_version)] = 1
    name: Text = "Chatbot"
    """What the reports call the bot."""
    target: TargetSection = None
    """The target of every suite that has none of its own."""
    judge: JudgeConfig | None = None
    local: LocalConfig = Field(default_factory=LocalConfig)
    plugins: Texts = Field(default_factory=list)
    """Python files or modules that add checks, steps or targets."""
    steps: dict[Text, Texts] = Field(default_factory=dict)
    """Step aliases: your wording, and the step or steps that it stands for."""
    suites: list[Suite] = Field(min_length=1)
    """A list of suites, each with a `name` and either `gherkin` or `fixtures`; or like `builtin:smoke`."""
    thresholds: Thresholds | None = None
    regression: RegressionMode = "warn"
    """What a confirmed regression does to the verdict."""
    run: RunSettings = Field(default_factory=RunSettings)
    report: ReportConfig = Field(default_factory=ReportConfig)
