from pathlib import Path  # SHIM
from typing import Any  # SHIM


def load_target(config: Any, folder: Path, locate: Any) -> Any:  # SHIM
    return config.load(folder, locate)
