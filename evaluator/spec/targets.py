"""A `target` section's files: its system prompt, its certificates or its Python code."""

import importlib
import importlib.util
import inspect
import ssl
import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from evaluator.core.errors import InputError, Place, describe, suggest
from evaluator.core.templates import Verbatim
from evaluator.core.text import digest
from evaluator.spec.files import read_text, shown
from evaluator.targets.function import BotFunction, FunctionConfig
from evaluator.targets.http.config import HttpConfig

# The place of one of the section's keys.
Locate = Callable[[str], Place]


def load_target(
    config: HttpConfig | FunctionConfig, folder: Path, locate: Locate
) -> HttpConfig | BotFunction:
    if isinstance(config, FunctionConfig):
        return _function(config, folder, locate("python"))
    loaded: dict[str, Any] = {}
    if config.system_file:
        path = _existing(folder / config.system_file, locate("system_file"))
        loaded["system"] = Verbatim(read_text(path).strip())
        if not loaded["system"]:
            raise InputError.at(locate("system_file"), f"`{shown(path)}` is empty. Write the prompt into it.")
    if config.ca_file:
        path = _existing(folder / config.ca_file, locate("ca_file"))
        try:
            ssl.create_default_context(cafile=path)
        except OSError:
            problem = f"`{shown(path)}` holds no certificate. Give a PEM file, with BEGIN CERTIFICATE in it."
            raise InputError.at(locate("ca_file"), problem) from None
        loaded["ca_file"] = str(path.absolute())
    return config.model_copy(update=loaded)


def _existing(path: Path, place: Place) -> Path:
    if not path.is_file():
        raise InputError.at(place, f"there is no file `{shown(path)}`. Paths are relative to the spec.")
    return path


def _function(config: FunctionConfig, folder: Path, place: Place) -> BotFunction:
    source, _, name = config.python.rpartition(":")
    if not (source and name):
        raise InputError.at(place, f"`{config.python}` names no function. Write it like bot.py:answer.")
    module = _module(source, folder, place)
    try:
        function: Any = reduce(getattr, name.split("."), module)
        parameters = list(inspect.signature(function).parameters.values())
    except (AttributeError, TypeError, ValueError):
        known = [key for key, value in vars(module).items() if inspect.isfunction(value)]
        remedy = suggest(name, known) if known else "Define it there."
        raise InputError.at(place, f"`{source}` has no function `{name}`. {remedy}") from None
    if not parameters or parameters[0].kind in {
        inspect.Parameter.KEYWORD_ONLY,
        inspect.Parameter.VAR_KEYWORD,
    }:
        raise InputError.at(place, f"`{name}` takes no question. Write it like `def {name}(message):`.")
    named = [one for one in parameters[1:] if one.kind in {one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY}]
    required = {one.name for one in named if one.default is one.empty}
    return BotFunction(config, function, required, {one.name for one in named} - required)


def _module(source: str, folder: Path, place: Place) -> ModuleType:
    """The folder stays importable, because a function may import more when it is called."""
    path = _existing(folder / source, place).resolve() if source.endswith(".py") else None
    for home in (folder.resolve(), *([path.parent] if path else [])):
        if str(home) not in sys.path:
            sys.path.insert(0, str(home))
    try:
        if path is None:
            return importlib.import_module(source)
        # Under a name of its own, so that a file called like a library does not replace it.
        name = f"bot_{digest(str(path))}"
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        remedy = "Install what it imports." if isinstance(error, ImportError) else "Correct the code."
        raise InputError.at(place, f"`{source}` could not be loaded ({describe(error)}). {remedy}") from None
    return module
