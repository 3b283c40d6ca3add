"""The container's entry point. It reads the runner's INPUT_* and GITHUB_* variables."""

import os

from evaluator.core.process import leave, tolerate_any_text
from evaluator.github.action import run_action

if __name__ == "__main__":
    tolerate_any_text()
    leave(run_action(os.environ))
