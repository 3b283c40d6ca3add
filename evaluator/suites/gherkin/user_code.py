"""Users' own `steps/` and `environment.py`."""

import dis
import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from behave import matchers, step_registry
from behave.runner_util import PathManager, exec_file, load_step_modules

from evaluator.core import plugins
from evaluator.core.errors import InputError, Place, describe
from evaluator.core.files import display_path

_YIELDS = "its function has a `yield`, so behave would never run its body. Remove the `yield`."
_EMPTY_OPERATIONS = {"RESUME", "NOP", "LOAD_CONST", "LOAD_SMALL_INT", "RETURN_VALUE", "RETURN_CONST"}


def _yields(function: Callable[..., Any]) -> bool:
    return inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function)


def why_it_cannot_fail(function: Callable[..., Any], *, verifies: bool) -> str | None:
    """`verifies` is for a step after `Then`. Any other step may rightly do nothing."""
    if _yields(function):
        return _YIELDS
    if verifies and inspect.isfunction(function) and _is_empty(function.__code__):
        return "its function does nothing. Give it an `assert`."
    return None


@cache
def _is_empty(code: CodeType) -> bool:
    return all(operation.opname in _EMPTY_OPERATIONS for operation in dis.get_instructions(code))


@cache
def may_verify(function: Callable[..., Any]) -> bool:
    """Whether a step that does not follow `Then` has a check in its code."""
    with suppress(OSError, TypeError):
        return bool(re.search(r"\bassert|execute_steps", inspect.getsource(inspect.unwrap(function))))
    return False


def code_folder(feature: Path, spec_folder: Path) -> Path:
    """As in behave: the nearest folder above the feature that has steps or an environment."""
    top = spec_folder.resolve()
    for folder in feature.resolve().parents:
        if (folder / "steps").is_dir() or (folder / "environment.py").is_file():
            return folder
        if top.is_relative_to(folder):
            break
    return top


class UserCode:
    """The steps and hooks of one folder, kept apart from those of every other folder."""

    def __init__(self, folder: Path, spec_folder: Path) -> None:
        self._folder = folder
        self._paths = [str(path) for path in (folder, folder / "steps", spec_folder.resolve())]
        self._modules: dict[str, ModuleType] = {}
        self.registry = step_registry.StepRegistry()
        self.hooks: dict[str, Callable[..., Any]] = {}
        with self.importable():
            self._load()
        files = [*(folder / "steps").glob("**/*.py"), *folder.glob("environment.py")]
        sources = [file.read_bytes() for file in files]
        self.nests_steps = any(b"execute_steps" in source for source in sources)
        self.reads_examples = any(b"active_outline" in source for source in sources)

    @property
    def definitions(self) -> list[Any]:
        return [definition for definitions in self.registry.steps.values() for definition in definitions]

    def under_any_keyword(self, name: str) -> Any:
        """The match of the user's step with this wording, whether it is a Given, a When or a Then."""
        return next(filter(None, (definition.match(name) for definition in self.definitions)), None)

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Two folders may each have a `helpers.py`, so a folder's modules can be imported only in here."""
        before = set(sys.modules)
        sys.modules.update(self._modules)
        try:
            with PathManager(self._paths):
                yield
        finally:
            # A shared step library must be imported again for the next folder, or it registers nothing.
            libraries = {definition.func.__module__ for definition in self.definitions}
            for name in set(sys.modules) - before:
                if name in libraries or self._is_own_module(sys.modules[name]):
                    self._modules[name] = sys.modules.pop(name)

    def place_of(self, error: BaseException) -> Place | None:
        """The innermost line of the user's own code that led to the error."""
        if isinstance(error, SyntaxError) and error.filename:
            return Place(display_path(Path(error.filename)), error.lineno)
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if self._is_own_file(frame.filename)]
        return Place(display_path(Path(own[-1].filename)), own[-1].lineno) if own else None

    def _is_own_module(self, module: ModuleType) -> bool:
        attributes = getattr(module, "__dict__", {})
        folder = next(iter(attributes.get("__path__") or ()), "")
        return self._is_own_file(attributes.get("__file__") or folder)

    def _is_own_file(self, file: str) -> bool:
        path = Path(file).resolve()
        installed = "site-packages" in path.parts or path.is_relative_to(Path(__file__).parents[2].resolve())
        return bool(file) and path.is_relative_to(self._folder) and not installed

    def _load(self) -> None:
        # `from behave import when` always registers globally, so the global registry is emptied into ours.
        shared = step_registry.registry
        shared.clear()
        shared.RAISE_ERROR_ON_BAD_STEP_DEFINITION = True
        matchers.use_default_step_matcher("parse")
        environment: dict[str, Any] = {}
        try:
            if (self._folder / "environment.py").is_file():
                exec_file(str(self._folder / "environment.py"), environment)
            if (self._folder / "steps").is_dir():
                load_step_modules([str(self._folder / "steps")])
            # Plugins' steps come last and skip behave's test for ambiguity, so that a folder's own steps win.
            shared.steps["step"] += [
                matchers.ParseMatcher(function, wording, "step").compile()
                for wording, function in plugins.current().steps.items()
            ]
        except (Exception, SystemExit) as error:
            remedy = "Install what it imports." if isinstance(error, ImportError) else "Correct the code."
            place = self.place_of(error) or Place(display_path(self._folder))
            raise InputError.at(place, f"could not be loaded ({describe(error)}). {remedy}") from None
        finally:
            self.registry.steps = shared.steps
            shared.clear()
        self.hooks = {
            name: hook
            for name, hook in environment.items()
            if name.startswith(("before_", "after_")) and callable(hook)
        }
        for name, hook in self.hooks.items():
            if _yields(hook):
                place = Place(display_path(self._folder / "environment.py"))
                raise InputError.at(place, f"the hook `{name}`: {_YIELDS}")
