"""Finding users' files and reading their text. Every reader starts here."""

import codecs
import glob
import os
from collections.abc import Collection
from pathlib import Path

from evaluator.core.errors import InputError, Place, nearest, suggest

MAX_FILE_BYTES = 200_000_000
READY_MADE = "ready-made:"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def shown(path: Path) -> str:
    """The path as the user would type it: relative, if it lies under the working directory."""
    absolute = Path(os.path.normpath(path.absolute()))
    return (absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute).as_posix()


def read_text(path: Path) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, with or without a BOM, and unify line endings."""
    place = Place(shown(path))
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError.at(place, f"is larger than {MAX_FILE_BYTES // 1_000_000} MB. Split it.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError.at(place, f"cannot be read ({error.strerror}). Check the path.") from None
    try:
        text = _decode(data)
    except UnicodeDecodeError as error:
        place = Place(place.file, data.count(b"\n", 0, error.start) + 1)
        raise InputError.at(place, "is not in a known text encoding. Save it as UTF-8.") from None
    if "\x00" in text:
        raise InputError.at(place, "is not a text file. Save it as plain text in UTF-8.")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    start = data[:200]
    if start.count(0) > len(start) // 4:
        return data.decode("utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # With some valid UTF-8 in it, the file is damaged; reading it another way would garble that.
        if not data.decode("utf-8", "ignore").isascii():
            raise
        return data.decode("cp1252")


def _ready_made(pattern: str, place: Place) -> Path:
    """The wheel has our suites inside the package; a clone and the image have them beside it."""
    package = Path(__file__).parents[1]
    home = package / "suites" if (package / "suites").is_dir() else package.parent / "suites"
    name, names = pattern.removeprefix(READY_MADE), sorted(path.name for path in home.iterdir())
    if name not in names:
        raise InputError.at(place, f"there is no ready-made suite `{name}`. {suggest(name, names)}")
    return home / name


def find(folder: Path, pattern: str, suffixes: Collection[str], place: Place) -> list[Path]:
    """The files that a path, folder or glob names. Finding none is an error."""
    path = _ready_made(pattern, place) if pattern.startswith(READY_MADE) else folder / pattern
    if path.is_file():
        return [path]
    if path.is_dir():
        folder, pattern = path, "**/*"
    # Unlike Path.glob, this takes absolute patterns and leaves out hidden files.
    names = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
    files = [file for name in names if (file := folder / name).suffix.lower() in suffixes and file.is_file()]
    if files:
        return files
    if path.is_dir():
        raise InputError.at(place, f"`{shown(path)}` holds no {' or '.join(suffixes)} file. Add one.")
    siblings = [sibling.name for sibling in path.parent.iterdir()] if path.parent.is_dir() else []
    guess = nearest(path.name, siblings, cutoff=0.75)
    remedy = f"Did you mean `{guess}`?" if guess else "Paths are relative to the spec."
    raise InputError.at(place, f"no file matches `{shown(path)}`. {remedy}")
