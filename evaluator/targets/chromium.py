"""Finding and starting a Chromium."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from playwright.async_api import Browser, Error, Playwright, async_playwright

from evaluator.core.errors import TargetError, describe

SETTING = "CHATBOT_EVAL_CHROMIUM"

_FULL_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)


def _candidates(headed: bool) -> list[str | None]:
    """Executables to try, in order. None stands for the one that Playwright downloaded."""
    if chosen := os.environ.get(SETTING):
        return [chosen]
    # The headless shell opens a page for about a tenth of the CPU, but has no window.
    shell = None if headed else shutil.which("chromium-headless-shell")
    full = [found for name in _FULL_BROWSERS if (found := shutil.which(name))]
    return [*([shell] if shell else []), None, *full]


async def start_driver() -> Playwright:
    try:
        return await async_playwright().start()
    except Exception as error:  # Playwright raises a plain Exception here.
        remedy = "Run `python -m playwright --version` to see why; on Linux it needs libatomic1."
        raise TargetError("browser", f"Playwright did not start ({describe(error)}). {remedy}") from None


async def launch(playwright: Playwright, arguments: Sequence[str] = (), *, headed: bool) -> Browser:
    failures = []
    for executable in _candidates(headed):
        try:
            return await playwright.chromium.launch(
                executable_path=executable,
                args=arguments,
                headless=not headed,
                handle_sigint=False,
                handle_sigterm=False,
            )
        except Error as error:
            name = Path(executable).name if executable else "Playwright's own"
            failures.append(f"{name}: {error.message.splitlines()[0]}")
    raise TargetError(
        "browser",
        "Could not start Chromium. Run `playwright install --with-deps chromium`, "
        f"or set {SETTING} to the browser's path. ({'; '.join(failures)})",
    )
