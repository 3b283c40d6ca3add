"""Asking git about a folder."""

import subprocess
from pathlib import Path


def ask_git(folder: Path, *arguments: str) -> str:
    """What it prints. Nothing if it is not installed, fails or hangs."""
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True, timeout=5)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace").strip()
