"""From a path to a validated spec."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from pathlib import Path

from pydantic import Field

from evaluator.checks.checker import Checker
from evaluator.checks.routing import Routing
from evaluator.core.credentials import credentials_in
from evaluator.core.errors import InputError, Place, Problem, UnsetVariableError, suggest
from evaluator.core.files import display_path, read_text
from evaluator.core.plugins import Plugins, for_new_spec, load_module
from evaluator.core.secrets import Redactor
from evaluator.core.settings import as_list
from evaluator.log.events import Branding
from evaluator.log.score_cache import ScoreCache
from evaluator.spec.branding import checked_font, encoded_logo
from evaluator.spec.environment import Expansion, with_dotenv
from evaluator.spec.json_reader import parse_json
from evaluator.spec.model import Spec, Suite
from evaluator.spec.openai_defaults import add_defaults
from evaluator.spec.tree import Map, line_of, validate
from evaluator.spec.yaml_reader import parse_yaml
from evaluator.targets.base import TargetConfig

DEFAULT_NAME = "chatbot-eval.yml"


class Purpose(Enum):
    """What a command does with a spec. Only the sections that it uses must be valid."""

    # Every section is used.
    RUN = auto()
    # No bot is asked, so its variables need not be set.
    REPLAY = auto()
    # The command brings its own questions, and scores nothing. The judge is unused and suites are optional.
    ASK = auto()
    # Only `judge`, `local` and `report` are used. A judge that lacks its variables is left out.
    REPORT = auto()


_BOT_SECTIONS = ("target", "browser", "wait_for")
_REPORT_SECTIONS = ("judge", "local", "report")


class _SpecWithoutSuites(Spec):
    suites: list[Suite] = Field(default_factory=list)


@dataclass(frozen=True)
class StepAlias:
    wording: str
    steps: tuple[str, ...]
    place: Place


@dataclass(frozen=True)
class SpecFile:
    path: Path
    spec: Spec
    redact: Redactor
    plugins: Plugins
    # The environment, with the values from `.env`.
    variables: Mapping[str, str]
    # The file as it was written, for the line of each key.
    tree: Map
    # Why the spec's judge was left out, if it was.
    missing_key: str | None
    purpose: Purpose
    # By their keys in the spec. Suites that share a target get the same object.
    _targets: dict[tuple[str | int, ...], TargetConfig] = field(default_factory=dict)

    @property
    def routing(self) -> Routing:
        return Routing(self.spec.judge is not None, self.missing_key)

    def checker(self, cache: ScoreCache) -> Checker:
        return Checker(
            self.spec.judge,
            self.spec.local.within(self.path.parent),
            missing_key=self.missing_key,
            cache=cache,
            redact=self.redact,
            timeout=self.spec.run.timeout,
            max_errors=self.spec.run.max_errors,
        )

    def place(self, *keys: str | int) -> Place:
        return Place(display_path(self.path), line_of(self.tree, keys))

    def target(self, suite: int | None) -> TargetConfig:
        """The target of the suite at this position, or else the spec's, with its files and code loaded."""
        config = self.spec.target
        keys: tuple[str | int, ...] = ("target",)
        if suite is not None and ((own := self.spec.suites[suite]).browser or own.target):
            config, keys = (
                own.browser or own.target,
                ("suites", suite, "browser" if own.browser else "target"),
            )
        if keys not in self._targets:
            assert config
            with self.plugins.active():
                asks = self.purpose is not Purpose.REPLAY
                self._targets[keys] = config.load(self.path.parent, partial(self.place, *keys), asks=asks)
            self.redact.add(*self._targets[keys].secrets())
        return self._targets[keys]

    def suite_index(self, name: str) -> int:
        names = [suite.name for suite in self.spec.suites]
        if name not in names:
            raise InputError.at(self.place("suites"), f"has no suite `{name}`. {suggest(name, names)}")
        return names.index(name)

    def branding(self) -> Branding:
        report = self.spec.report
        logo = report.logo and encoded_logo(self.path.parent / report.logo, self.place("report", "logo"))
        return Branding(title=report.title, color=report.color, logo=logo)

    def font(self) -> Path | None:
        font = self.spec.report.font
        return checked_font(self.path.parent / font, self.place("report", "font")) if font else None

    def aliases(self, index: int) -> list[StepAlias]:
        """Those of the suite at this position come first, and so win."""
        sections = (self.spec.suites[index].steps, ("suites", index)), (self.spec.steps, ())
        return [
            StepAlias(wording, tuple(steps), self.place(*path, "steps", wording))
            for section, path in sections
            for wording, steps in section.items()
        ]

    def __repr__(self) -> str:
        return f"SpecFile({display_path(self.path)!r})"


def load_spec(
    path: Path | None,
    environ: Mapping[str, str],
    redact: Redactor | None = None,
    purpose: Purpose = Purpose.RUN,
) -> SpecFile:
    """Read and validate the spec at `path`, and add its secrets to `redact`.

    Without a path, the working directory's spec is read. For a report, there need not be one.
    """
    redact = redact or Redactor()
    path, tree = _read(path, purpose)
    file, variables = display_path(path), with_dotenv(environ, path.parent)
    proxies = (value for name, value in environ.items() if name.lower().endswith("_proxy"))
    redact.add(*(secret for proxy in proxies for secret in credentials_in(proxy)))
    expansion = Expansion(variables, file, redact, _BOT_SECTIONS if purpose is Purpose.REPLAY else ())
    add_defaults(tree, expansion)
    missing_key = _missing_key(tree.get("judge"), expansion, optional=purpose is Purpose.REPORT)
    used = Map(tree.line)
    for key, section in tree.items():
        is_used = key in _REPORT_SECTIONS and section is not None if purpose is Purpose.REPORT else True
        if is_used and not (key == "judge" and (missing_key or purpose is Purpose.ASK)):
            used.put(key, expansion.apply(section, (key,), tree.lines[key]), tree.lines[key])
        else:  # Its secrets are masked all the same.
            expansion.dry_run().apply(section, (key,))
    if expansion.problems:
        raise (UnsetVariableError if expansion.unset else InputError)(*expansion.problems)
    needs_suites = purpose is not Purpose.REPORT and not (purpose is Purpose.ASK and "target" in used)
    if not (needs_suites or used.get("suites")):
        used.pop("suites", None)
    plugins = for_new_spec()
    with plugins.active():
        _load_plugins(used, path, redact)
        spec = validate(Spec if needs_suites else _SpecWithoutSuites, used, file, redact)
    loaded = SpecFile(path, spec, redact, plugins, variables, tree, missing_key, purpose)
    if problems := _suite_problems(loaded):
        raise InputError(*problems)
    return loaded


def _read(given: Path | None, purpose: Purpose) -> tuple[Path, Map]:
    path = given / DEFAULT_NAME if given and given.is_dir() else given or Path(DEFAULT_NAME)
    if path.name == DEFAULT_NAME and not path.exists() and path.with_suffix(".yaml").exists():
        path = path.with_suffix(".yaml")
    file = display_path(path)
    if not path.exists():
        if given is None and purpose is Purpose.REPORT:
            return path, Map(1)
        remedy = "Write one with `chatbot-eval init URL`, or give the path of another."
        raise InputError.at(Place(file), f"there is no such spec. {remedy}")
    tree = (parse_json if path.suffix.lower() == ".json" else parse_yaml)(read_text(path), file)
    if not isinstance(tree, Map):
        keys = (
            "a `judge` or `report` section" if purpose is Purpose.REPORT else "the keys `target` and `suites`"
        )
        raise InputError.at(Place(file, 1), f"is not a spec. It needs {keys}.")
    return path, tree


def _load_plugins(tree: Map, path: Path, redact: Redactor) -> None:
    """Before the spec is validated, since it may name their checks."""
    named = as_list(tree.get("plugins"))
    for index, source in enumerate(named if isinstance(named, list) else ()):
        place = Place(display_path(path), line_of(tree, ("plugins", index)))
        try:
            if isinstance(source, str):
                load_module(source, path.parent, place)
        except InputError as error:
            raise InputError.at(place, redact(error.problems[0].message)) from None


def _missing_key(judge: object, expansion: Expansion, *, optional: bool) -> str | None:
    """What the judge lacks, if the command or `without_key: local` lets us do without it."""
    if not isinstance(judge, Map):
        return None
    dry_run = expansion.dry_run()
    section = dry_run.apply(judge, ("judge",))
    if not optional and section.get("without_key") != "local":
        return None
    if dry_run.unset:
        return f"{dry_run.unset[0]} is not set"
    return "The judge's key is empty" if "api_key" in section and not section["api_key"] else None


def _suite_problems(loaded: SpecFile) -> list[Problem]:
    problems = []
    names = [suite.name for suite in loaded.spec.suites]
    for index, suite in enumerate(loaded.spec.suites):
        if suite.name in names[:index]:
            message = f"`suites[{index}].name`: another suite is called `{suite.name}`. Rename one."
            problems.append(Problem(loaded.place("suites", index, "name"), message))
        if not (suite.target or suite.browser or loaded.spec.target):
            message = (
                f"`suites[{index}]`: has no bot to ask. Add `target: {{url: …}}` here or at the top or, "
                "for a chat page, give this suite a `browser` section."
            )
            problems.append(Problem(loaded.place("suites", index), message))
    return problems
