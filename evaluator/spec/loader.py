"""From a path to a validated spec."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evaluator.checks.routing import Routing
from evaluator.core.credentials import credentials_in
from evaluator.core.errors import InputError, Place, Problem, UnsetVariableError
from evaluator.core.files import display_path, read_text
from evaluator.core.plugins import load_module
from evaluator.core.secrets import Redactor
from evaluator.core.settings import as_list
from evaluator.spec.environment import Expansion, with_dotenv
from evaluator.spec.model import Spec
from evaluator.spec.openai import add_defaults
from evaluator.spec.sessions import read_session
from evaluator.spec.tree import Map, line_of, validate
from evaluator.spec.yaml_reader import parse_yaml

DEFAULT_NAME = "chatbot-eval.yml"

_BOT_SECTIONS = ("target", "browser", "wait_for")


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
    _tree: Map
    # Why the judge was left out, where the spec allows that.
    keyless: str | None
    # Each browser suite's stored session, by the suite's name.
    sessions: dict[str, Any]

    @property
    def routing(self) -> Routing:
        return Routing(self.spec.judge is not None, self.keyless)

    def place(self, *keys: str | int) -> Place:
        return Place(display_path(self.path), line_of(self._tree, keys))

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
    path: Path,
    environ: Mapping[str, str],
    redact: Redactor | None = None,
    *,
    asks: bool = True,
    only_bot: bool = False,
) -> SpecFile:
    """Unless the run `asks` the bot, its address and credentials may be missing.

    With `only_bot`, the judge's may be, and so may the suites. The spec's secrets are added to `redact`.
    """
    path, redact = locate(path), redact or Redactor()
    file = display_path(path)
    tree = parse_yaml(read_text(path), file)
    if not isinstance(tree, Map):
        raise InputError.at(Place(file, 1), "is not a spec. It needs the keys `target` and `suites`.")
    expansion = Expansion(with_dotenv(environ, path.parent), file, redact, () if asks else _BOT_SECTIONS)
    proxies = (value for name, value in environ.items() if name.lower().endswith("_proxy"))
    redact.add(*(secret for proxy in proxies for secret in credentials_in(proxy)))
    if only_bot:
        tree.pop("judge", None)
        if not tree.get("suites") and "target" in tree:
            tree.put("suites", [{"name": "target", "fixtures": "unused"}], tree.line)
    add_defaults(tree, expansion)
    if keyless := _keyless(tree.get("judge"), expansion):
        del tree["judge"]
    tree = expansion.apply(tree)
    if expansion.problems:
        raise (UnsetVariableError if expansion.unset else InputError)(*expansion.problems)
    _load_plugins(tree, path, redact)
    spec = validate(Spec, tree, file, redact)
    sessions = {}
    for index, suite in enumerate(spec.suites):
        if asks and suite.browser and suite.browser.session:
            place = Place(file, line_of(tree, ("suites", index, "browser", "session")))
            sessions[suite.name], stored = read_session(path.parent / suite.browser.session, place)
            redact.add(*stored)
    loaded = SpecFile(path, spec, redact, tree, keyless, sessions)
    if problems := _suite_problems(loaded):
        raise InputError(*problems)
    return loaded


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


def _keyless(judge: object, expansion: Expansion) -> str | None:
    """Under `without_key: local`, what the judge lacks."""
    if not isinstance(judge, Map):
        return None
    trial = expansion.trial()
    section = trial.apply(judge, ("judge",))
    if section.get("without_key") != "local":
        return None
    if trial.unset:
        return f"{trial.unset[0]} is not set"
    return "The judge's key is empty" if "api_key" in section and not section["api_key"] else None


def locate(path: Path) -> Path:
    path = path / DEFAULT_NAME if path.is_dir() else path
    if path.exists():
        return path
    if path.name == DEFAULT_NAME and path.with_suffix(".yaml").exists():
        return path.with_suffix(".yaml")
    remedy = "Write one with `chatbot-eval init URL`, or give the path of another."
    raise InputError.at(Place(display_path(path)), f"there is no such spec. {remedy}")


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
