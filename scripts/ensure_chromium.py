"""Make sure that a Chromium starts here, installing one if none does."""

import asyncio
import os
import shutil
import subprocess
import sys

from playwright.async_api import async_playwright

from evaluator.core.errors import TargetError
from evaluator.targets.chromium import SETTING, launch


async def obstacle() -> str | None:
    async with async_playwright() as playwright:
        try:
            browser = await launch(playwright, headed=False)
        except TargetError as error:
            return str(error)
        await browser.close()
    return None


def installers() -> list[list[list[str]]]:
    """Ways to get a browser, each a list of commands. Those that need no password come first."""
    playwright = [sys.executable, "-m", "playwright"]
    download = [[*playwright, "install", "--only-shell", "chromium"]]
    if not shutil.which("apt-get"):
        return [download]
    libraries = [[*playwright, "install-deps", "chromium"]]
    package = [
        "apt-get",
        "install",
        "-y",
        "--no-install-recommends",
        "chromium-headless-shell",
        "fonts-dejavu-core",
    ]
    debian = [["apt-get", "update"], package]
    if os.geteuid() == 0:
        return [debian, download, libraries]
    return [download, libraries, [["sudo", *command] for command in debian]]


def main() -> None:
    problem = asyncio.run(obstacle())
    for commands in [] if os.environ.get(SETTING) else installers():
        if problem and all(
            shutil.which(one[0]) and not subprocess.run(one, check=False).returncode for one in commands
        ):
            problem = asyncio.run(obstacle())
    sys.exit(problem)


if __name__ == "__main__":
    main()
