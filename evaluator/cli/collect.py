from pathlib import Path  # SHIM
from typing import Any  # SHIM

from evaluator.cli.guard import exit_code_of  # SHIM
from evaluator.datasets.collect import collect  # SHIM


def collect_command(spec: Path, **flags: Any) -> int:  # SHIM: delete this file
    return exit_code_of(lambda redact: collect(redact, spec, **flags))
