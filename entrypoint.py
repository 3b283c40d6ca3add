"""The container's entry point. It reads the runner's INPUT_* and GITHUB_* variables."""

import os
import sys

from evaluator.core.process import exit_process, on_signal, set_up_process

if __name__ == "__main__":
    set_up_process()
    # Merge stderr into stdout. Otherwise the runner could read it outside `::stop-commands::`, and obey it.
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
    with on_signal():
        from evaluator.github.action import run_action

        exit_process(run_action(os.environ))
