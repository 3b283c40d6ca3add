"""Preparing the Action's container for users' own steps, and cleaning up after it."""

import contextlib
import os
import site
import subprocess
import sysconfig
import time
import venv
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from evaluator.core.errors import InputError, Place


def install_requirements(requirements: Sequence[str], folder: Path, redact: Callable[[str], str]) -> None:
    """Install requirements files and packages into a new environment, and make them importable.

    That environment can see our packages, so pip fetches only what we lack and removes nothing.
    Where both have a package, ours is imported: the scores must not depend on users' pins.
    """
    arguments = [part for requirement in requirements for part in _pip_arguments(requirement)]
    venv.create(folder, symlinks=True)
    paths = sysconfig.get_paths("venv", {"base": str(folder), "platbase": str(folder)})
    Path(paths["purelib"], "evaluator.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
    python = Path(paths["scripts"], "python")
    pip = [str(python), "-P", "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check"]
    done = subprocess.run([*pip, *arguments], capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        output = redact(done.stderr.strip())[-600:]
        raise InputError.at(None, f"pip could not install the input `requirements`. Correct it. ({output})")
    site.addsitedir(paths["purelib"])


def _pip_arguments(requirement: str) -> list[str]:
    path = Path(requirement)
    if path.suffix not in {".txt", ".in", ".lock"}:
        return [] if requirement.startswith("#") else [requirement]
    if not path.is_file():
        remedy = "Give its path from the repository's root, and check the repository out first."
        raise InputError.at(Place(requirement), f"the input `requirements` names no such file. {remedy}")
    return ["-r", requirement]


class Workspace:
    """The working directory. The container runs as root, and later steps cannot change root's files."""

    def __init__(self) -> None:
        self.root = Path.cwd()
        self._owner = self.root.stat()
        # File times may be as coarse as two seconds.
        self._step_started = time.time() - 2

    def restore_owner(self, folder: Path) -> None:
        """Give the workspace's owner what this step has written in the folder, and the folder's parents."""
        folder = folder.resolve()
        if self._owner.st_uid == os.geteuid() or not folder.is_relative_to(self.root):
            return
        parents = [path for path in folder.parents if path.is_relative_to(self.root)]
        inside = (Path(top, name) for top, folders, files in os.walk(folder) for name in (*folders, *files))
        for path in chain([folder], parents, inside):
            with contextlib.suppress(OSError):
                status = path.lstat()
                if status.st_uid == os.geteuid() and status.st_ctime >= self._step_started:
                    os.lchown(path, self._owner.st_uid, self._owner.st_gid)
