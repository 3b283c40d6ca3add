"""Putting the files in place: all of them or none, and never over what is there."""

import contextlib
import io
import os
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values

from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_bytes, read_text
from evaluator.core.text import decoded


def dotenv_lines(path: Path, values: Mapping[str, str]) -> str:
    def quoted(value: str) -> str:
        return (
            value if re.fullmatch(r"[\w.:/+=@-]+", value) else "'" + re.sub(r"['\\]", r"\\\g<0>", value) + "'"
        )

    lines = "".join(f"{name}={quoted(value)}\n" for name, value in values.items())
    if path.exists():
        whole = decoded(read_bytes(path) + f"\n{lines}".encode())
        read = dotenv_values(stream=io.StringIO(whole), interpolate=False)
        if any(read.get(name) != value for name, value in values.items()):
            raise InputError.at(
                Place(display_path(path)), "cannot be added to. Save it as UTF-8, and close its quotes."
            )
    return lines


def ignore_line(path: Path) -> str:
    rules = [line.strip() for line in read_text(path).splitlines()] if path.exists() else []
    last = [rule for rule in rules if rule.lstrip("!/") in {".env", ".env*", "*.env"}][-1:]
    return "" if last and not last[0].startswith("!") else ".env\n"


def write(new: Mapping[Path, str], added: Mapping[Path, str]) -> None:
    """`added` is what goes at the end of files that may exist."""
    path = Path()
    try:
        with contextlib.ExitStack() as undo:
            for path, text in (*new.items(), *added.items()):
                for folder in reversed(path.parents):
                    if not folder.is_dir():
                        folder.mkdir()
                        undo.callback(folder.rmdir)
                _put(path, text, undo, append=path in added and path.exists())
            undo.pop_all()
    except OSError as error:
        problem = f"cannot be written ({error.strerror}), so nothing was. Choose another folder with --dir."
        raise InputError.at(Place(display_path(path)), problem) from None


def _put(path: Path, text: str, undo: contextlib.ExitStack, *, append: bool) -> None:
    secret, before = path.name == ".env", path.read_bytes() if append else b""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags, 0o600 if secret else 0o666)

    with open(path, "ab" if append else "xb", opener=opener) as file:
        if append:
            undo.callback(os.truncate, path, len(before))
        else:
            undo.callback(path.unlink)
        if secret:
            path.chmod(0o600)
        file.write(b"\n" * (before[-1:] not in {b"", b"\n"}) + text.encode(errors="replace"))
