"""Turning whatever a command raises into a message and an exit code."""

from collections.abc import Callable

from evaluator.core.errors import Exit, InputError, Problem
from evaluator.core.process import crash_text, on_signal
from evaluator.core.secrets import Redactor
from evaluator.reports.console import make_console, print_problems


def exit_code_of(command: Callable[[Redactor], Exit]) -> Exit:
    """The command adds the secrets that it learns to the redactor, so that no error can print them.

    Python's own exit code for a crash is 1, which would read as a verdict on the bot.
    """
    redact = Redactor()
    try:
        with on_signal():
            return command(redact)
    except InputError as error:
        print_problems(make_console(stderr=True), redact.record(error.problems))
        return error.exit
    except (Exception, KeyboardInterrupt) as error:
        print_problems(make_console(stderr=True), [Problem(None, crash_text(error, redact))])
        return Exit.NOT_EVALUATED
