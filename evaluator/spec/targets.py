"""A `target` section's files: its system prompt, its certificates or its Python code."""

import inspect
import ssl
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from evaluator.core import plugins
from evaluator.core.errors import InputError, Place, suggest
from evaluator.core.files import display_path, existing, read_text
from evaluator.core.plugins import load_module
from evaluator.core.templates import Verbatim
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
        path = existing(folder / config.system_file, locate("system_file"))
        loaded["system"] = Verbatim(read_text(path).strip())
        if not loaded["system"]:
            raise InputError.at(
                locate("system_file"), f"`{display_path(path)}` is empty. Write the prompt into it."
            )
    if config.ca_file:
        path = existing(folder / config.ca_file, locate("ca_file"))
        try:
            ssl.create_default_context(cafile=path)
        except OSError:
            problem = (
                f"`{display_path(path)}` holds no certificate. Give a PEM file, with BEGIN CERTIFICATE in it."
            )
            raise InputError.at(locate("ca_file"), problem) from None
        loaded["ca_file"] = str(path.absolute())
    return config.model_copy(update=loaded)


def _function(config: FunctionConfig, folder: Path, place: Place) -> BotFunction:
    source, _, name = config.python.rpartition(":")
    if not (name and (source or name in plugins.current().targets)):
        remedy = "Write it like bot.py:answer, or give the name of an @evaluator.target."
        raise InputError.at(place, f"`{config.python}` names no function. {remedy}")
    module = load_module(source, folder, place) if source else SimpleNamespace(**plugins.current().targets)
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
