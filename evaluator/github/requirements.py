"""Installing what users' own steps import."""

import site
import subprocess
import sysconfig
import venv
from collections.abc import Callable, Sequence
from pathlib import Path

from evaluator.core.errors import InputError, Place


def install(requirements: Sequence[str], folder: Path, redact: Callable[[str], str]) -> None:
    """Each is a requirements file or a package.

    They go into an environment that lies over ours, so pip fetches only what we lack and removes
    nothing. Where both have a package, ours is imported: the scores must not depend on users' pins.
    """
    arguments = [part for requirement in requirements for part in _arguments(requirement)]
    venv.create(folder, symlinks=True)
    paths = sysconfig.get_paths("venv", {"base": str(folder), "platbase": str(folder)})
    Path(paths["purelib"], "evaluator.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
    python = Path(paths["scripts"], "python")
    pip = [str(python), "-P", "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check"]
    done = subprocess.run([*pip, *arguments], capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        said = redact(done.stderr.strip())[-600:]
        raise InputError.at(None, f"pip could not install the input `requirements`. Correct it. ({said})")
    site.addsitedir(paths["purelib"])


def _arguments(requirement: str) -> list[str]:
    path = Path(requirement)
    if path.suffix not in {".txt", ".in", ".lock"}:
        return [] if requirement.startswith("#") else [requirement]
    if not path.is_file():
        remedy = "Give its path from the repository's root, and check the repository out first."
        raise InputError.at(Place(requirement), f"the input `requirements` names no such file. {remedy}")
    return ["-r", requirement]
