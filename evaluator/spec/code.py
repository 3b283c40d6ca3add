"""Loading the Python files and modules that a spec names."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from evaluator.core.errors import InputError, Place, describe
from evaluator.core.files import existing
from evaluator.core.text import digest


def load_module(source: str, folder: Path, place: Place) -> ModuleType:
    """The folder stays importable, because a function may import more when it is called."""
    path = existing(folder / source, place).resolve() if source.endswith(".py") else None
    for home in (folder.resolve(), *([path.parent] if path else [])):
        if str(home) not in sys.path:
            sys.path.insert(0, str(home))
    try:
        if path is None:
            return importlib.import_module(source)
        # Under a name of its own, so that a file called like a library does not replace it.
        name = f"own_{digest(str(path))}"
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        remedy = "Install what it imports." if isinstance(error, ImportError) else "Correct the code."
        raise InputError.at(place, f"`{source}` could not be loaded ({describe(error)}). {remedy}") from None
    return module
