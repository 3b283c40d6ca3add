"""Finding and starting a browser."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from playwright.async_api import Browser, Error, Playwright, async_playwright

from evaluator.core.errors import TargetError, describe
from evaluator.targets.browser.settings import Engine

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


async def launch(
    playwright: Playwright, engine: Engine = "chromium", arguments: Sequence[str] = (), *, headed: bool
) -> Browser:
    failures = []
    for executable in _candidates(headed) if engine == "chromium" else [None]:
        try:
            return await playwright[engine].launch(
                executable_path=executable,
                args=arguments,
                headless=not headed,
                handle_sigint=False,
                handle_sigterm=False,
            )
        except Error as error:
            name = Path(executable).name if executable else "Playwright's own"
            failures.append(f"{name}: {error.message.splitlines()[0]}")
    remedy = f"Run `playwright install --with-deps {engine}`"
    remedy += f", or set {SETTING} to the browser's path" if engine == "chromium" else ""
    remedy += ". `--headed` also needs a display" if headed else ""
    raise TargetError("browser", f"Could not start {engine}. {remedy}. ({'; '.join(failures)})")
