"""The container's entry point. It reads the runner's INPUT_* and GITHUB_* variables."""

import os

from evaluator.core.process import leave
from evaluator.github.action import run_action

if __name__ == "__main__":
    leave(run_action(os.environ))
