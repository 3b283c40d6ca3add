"""Users' own code: loading it, and the checks, steps and targets that it adds.

What a spec's files add belongs to that spec. What a program adds itself holds for every spec that it runs.
"""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, Literal, TypeVar

from evaluator.core.errors import InputError, Place, describe
from evaluator.core.files import existing
from evaluator.core.text import digest

Function = TypeVar("Function", bound=Callable[..., Any])
_Kind = Literal["checks", "steps", "targets"]


@dataclass(frozen=True)
class Plugins:
    """Functions by their names. A later one replaces an earlier one of the same name."""

    checks: dict[str, Callable[..., Any]] = field(default_factory=dict)
    steps: dict[str, Callable[..., Any]] = field(default_factory=dict)
    targets: dict[str, Callable[..., Any]] = field(default_factory=dict)
    # The names of the modules whose functions have been added.
    modules: set[str] = field(default_factory=set)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make these the `current()` plugins, also for the tasks that start meanwhile."""
        token = _ACTIVE.set(self)
        try:
            yield
        finally:
            _ACTIVE.reset(token)


_PROGRAM = Plugins()
_ACTIVE: ContextVar[Plugins] = ContextVar("plugins")
# What each module has added, by the module's name.
_BY_MODULE: dict[str, list[tuple[_Kind, str, Callable[..., Any]]]] = {}


def current() -> Plugins:
    """The plugins of the spec that is being loaded or run. Outside a spec, the program's."""
    return _ACTIVE.get(_PROGRAM)


def for_new_spec() -> Plugins:
    return Plugins({**_PROGRAM.checks}, {**_PROGRAM.steps}, {**_PROGRAM.targets})


def check(function: Function) -> Function:
    """Add a check, which a spec names as `custom: NAME`.

    It takes a `Sample` and the check's options, and returns a boolean, a score from 0 to 1 or a `Finding`.
    """
    _register("checks", _name(function, "check"), function)
    return function


def target(function: Function) -> Function:
    """Add a bot, which a spec names as `target: {python: NAME}`.

    It takes the question, and placeholders by name, and returns the answer.
    """
    _register("targets", _name(function, "target"), function)
    return function


def step(wording: str) -> Callable[[Function], Function]:
    """Add a Gherkin step to every suite, for any keyword. It takes behave's context and each `{field}`."""
    if not isinstance(wording, str) or not wording.strip():
        raise TypeError('@evaluator.step needs the wording. Write it like @evaluator.step("it is signed").')

    def add(function: Function) -> Function:
        _register("steps", wording, function)
        return function

    return add


def _name(function: object, kind: str) -> str:
    name = getattr(function, "__name__", "")
    if not (callable(function) and name.isidentifier()):
        raise TypeError(f"@evaluator.{kind} takes no arguments. Put it above a function that has a name.")
    return name


def _register(kind: _Kind, key: str, function: Callable[..., Any]) -> None:
    getattr(current(), kind)[key] = function
    _BY_MODULE.setdefault(getattr(function, "__module__", ""), []).append((kind, key, function))


def load_module(source: str, folder: Path, place: Place) -> ModuleType:
    """Run a `.py` file or import a module. What it defines is added to the current plugins.

    The spec's folder stays importable, because a function may import more when it is called.
    """
    path = existing(folder / source, place).resolve() if source.endswith(".py") else None
    for home in (folder.resolve(), *([path.parent] if path else [])):
        if str(home) not in sys.path:
            sys.path.insert(0, str(home))
    try:
        module = _run_file(path) if path else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        remedy = "Install what it imports." if isinstance(error, ImportError) else "Correct the code."
        raise InputError.at(place, f"`{source}` could not be loaded ({describe(error)}). {remedy}") from None
    # Python runs an imported module only once, which may have been for another spec.
    plugins = current()
    for name in reversed(_imported_by(module)):
        if name not in plugins.modules:
            plugins.modules.add(name)
            for kind, key, function in _BY_MODULE.get(name, ()):
                getattr(plugins, kind)[key] = function
    return module


def _run_file(path: Path) -> ModuleType:
    # A name of its own keeps a file that is called like a library from replacing that library.
    name = f"own_{digest(str(path))}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    _BY_MODULE.pop(name, None)
    spec.loader.exec_module(module)
    return module


def _imported_by(module: ModuleType) -> list[str]:
    """The names of the module and of those that it uses, directly or not. Libraries are not searched."""
    packages = {name.partition(".")[0] for name in _BY_MODULE}
    found = [module]
    for importer in found:
        for value in list(vars(importer).values()):
            is_defined_in_a_module = issubclass(type(value), ModuleType | FunctionType | type)
            used = inspect.getmodule(value) if is_defined_in_a_module else None
            if used and used not in found:
                package = used.__name__.partition(".")[0]
                is_installed = "-packages" in str(vars(used).get("__file__"))
                if package in packages or not (is_installed or package in sys.stdlib_module_names):
                    found.append(used)
    return [used.__name__ for used in found]
