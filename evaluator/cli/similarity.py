from typing import Any  # SHIM

from evaluator.cli.guard import exit_code_of  # SHIM
from evaluator.datasets.similarity.command import compare_models  # SHIM


def similarity_command(**flags: Any) -> int:  # SHIM: delete this file
    return exit_code_of(lambda redact: compare_models(redact, **flags))
