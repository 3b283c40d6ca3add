"""Make sure that a Chromium starts here, installing one if none does."""

import asyncio
import os
import shutil
import subprocess
import sys

from evaluator.core.errors import TargetError
from evaluator.targets.browser.target import CHROMIUM_VARIABLE, launch, start_driver


async def obstacle() -> str | None:
    try:
        playwright = await start_driver()
        try:
            await (await launch(playwright, headed=False)).close()
        finally:
            await playwright.stop()
    except TargetError as error:
        return str(error)
    return None


def apt(*packages: str) -> list[list[str]]:
    start = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    return [[*start, "update"], [*start, "install", "-y", "--no-install-recommends", *packages]]


def installers() -> list[list[list[str]]]:
    """Ways to get a browser, each a list of commands. Those that need no password come first."""
    playwright = [sys.executable, "-m", "playwright"]
    download = [[*playwright, "install", "--only-shell", "chromium"]]
    if not shutil.which("apt-get"):
        return [download]
    libraries = [[*playwright, "install-deps", "chromium"]]
    # Playwright's driver needs this library. Only Debian has the browser's package.
    driver, debian = apt("libatomic1"), apt("chromium-headless-shell", "fonts-dejavu-core")
    if os.geteuid() == 0:
        return [driver + debian, download, libraries]
    return [download, driver + download, libraries, debian]


def main() -> None:
    problem = asyncio.run(obstacle())
    for commands in [] if os.environ.get(CHROMIUM_VARIABLE) else installers():
        if problem and all(
            shutil.which(candidate[0]) and not subprocess.run(candidate, check=False).returncode
            for candidate in commands
        ):
            problem = asyncio.run(obstacle())
    sys.exit(problem)


if __name__ == "__main__":
    main()
