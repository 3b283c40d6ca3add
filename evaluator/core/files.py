"""Finding and reading users' files, and writing a file safely. Every reader starts here."""

import glob
import hashlib
import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import webencodings
from pydantic import AfterValidator

from evaluator.core.errors import InputError, Place, nearest, suggest

MAX_FILE_BYTES = 200_000_000
BUILTIN = "builtin:"
UTF_8 = "utf-8"

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the ready-made suites inside the package. A checkout has them beside it.
_IN_WHEEL = _PACKAGE / "builtin_suites"
_SUITES = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "suites"
_NOTES = re.compile(r"readme([._-].*)?|notes?|todo|licen[cs]e|changelog|requirements|notice", re.IGNORECASE)


class EncodingError(InputError):
    pass


def known_encoding(name: str) -> str:
    if webencodings.lookup(name) is None:
        raise ValueError(f"`{name}` is not an encoding. Write it like cp1252, cp1250, shift_jis or utf-16le.")
    return name


Encoding = Annotated[str, AfterValidator(known_encoding)]


def display_path(path: Path) -> str:
    """The path as the user would type it: relative, if it lies under the working directory."""
    absolute = Path(os.path.normpath(path.absolute()))
    if absolute.is_relative_to(_SUITES):
        return BUILTIN + absolute.relative_to(_SUITES).as_posix()
    return (absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute).as_posix()


def existing(path: Path, place: Place) -> Path:
    if not path.is_file():
        raise InputError.at(
            place, f"there is no file `{display_path(path)}`. Paths are relative to the spec."
        )
    return path


def read_bytes(path: Path) -> bytes:
    place = Place(display_path(path))
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError.at(place, f"is larger than {MAX_FILE_BYTES // 1_000_000} MB. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError.at(place, f"cannot be read ({error.strerror}). Check the path.") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    """With one kind of line ending."""
    return one_line_ending(read_verbatim(path, encoding))


def one_line_ending(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_verbatim(path: Path, encoding: str | None = None) -> str:
    return text_of(read_bytes(path), display_path(path), encoding)


def text_of(data: bytes, file: str, encoding: str | None) -> str:
    """A byte order mark wins over `encoding`. None is for a file whose encoding the user cannot name."""
    remedy = "Save it as UTF-8."
    if encoding:
        remedy = (
            "Save it as UTF-8 (in Excel: CSV UTF-8), or name its encoding: `encoding: cp1252` in the suite, "
            "or `--encoding cp1252` after a command that takes the file. Western European Windows "
            "saves cp1252, Central European cp1250 and Cyrillic cp1251."
        )
    label = encoding if encoding and not file.startswith(BUILTIN) else UTF_8
    try:
        text, _ = webencodings.decode(data, label, errors="strict")
    except UnicodeDecodeError as error:
        before = one_line_ending(error.object[: error.start].decode(error.encoding, "replace"))
        raise EncodingError.at(
            Place(file, before.count("\n") + 1), f"is not {label} text. {remedy}"
        ) from None
    if "\0" in text:
        place = Place(file, text.count("\n", 0, text.index("\0")) + 1)
        raise EncodingError.at(place, f"is not {label} text: it holds a NUL, as utf-16le does. {remedy}")
    return text


def _builtin(pattern: str, place: Place) -> Path:
    name, names = pattern.removeprefix(BUILTIN), sorted(path.name for path in _SUITES.iterdir())
    if name not in names:
        raise InputError.at(place, f"there is no built-in suite `{name}`. {suggest(name, names)}")
    return _SUITES / name


def _is_ignored(file: Path) -> bool:
    """Excel's lock file for an open workbook, or a README or similar note."""
    is_prose = file.suffix.lower() in {".txt", ".md", ""}
    return file.name.startswith("~$") or (is_prose and bool(_NOTES.fullmatch(file.stem)))


def matching(folder: Path, pattern: str) -> list[Path]:
    """Every file that a path, folder or glob covers, of whatever kind."""
    if (path := folder / pattern).is_file():
        return [path]
    if path.is_dir():
        folder, pattern = path, "**/*"
    # Unlike Path.glob, this takes absolute patterns and leaves out hidden files.
    names = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
    return [file for name in names if (file := folder / name).is_file() and not _is_ignored(file)]


def find(folder: Path, pattern: str, suffixes: Collection[str], place: Place) -> list[Path]:
    """The files with these suffixes, or with the one that the pattern spells out. None is an error."""
    if pattern.startswith(BUILTIN):
        folder, pattern = _builtin(pattern, place), ""
    if (path := folder / pattern).is_file():
        return [path]
    found = matching(folder, pattern)
    wanted = {*suffixes, *([] if path.is_dir() or not path.suffix else [path.suffix.lower()])}
    if files := [file for file in found if file.suffix.lower() in wanted]:
        return files
    if path.is_dir() or found:
        remedy = f"Add one, or name `{display_path(found[0])}` itself." if found else "Add one."
        raise InputError.at(place, f"`{display_path(path)}` holds no {' or '.join(suffixes)} file. {remedy}")
    siblings = [sibling.name for sibling in path.parent.iterdir()] if path.parent.is_dir() else []
    guess = nearest(path.name, siblings, cutoff=0.75)
    remedy = f"Did you mean `{guess}`?" if guess else "Paths are relative to the spec."
    raise InputError.at(place, f"no file matches `{display_path(path)}`. {remedy}")


def content_hash(data: bytes) -> str:
    """The same for both kinds of line ending, since git may check a file out with either."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def replace_file(path: Path, data: bytes) -> None:
    """For a user's file. It is replaced in one step, and keeps its permissions and any link to it."""
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(target) as file:
            if target.exists():
                shutil.copymode(target, file.name)
            file.write(data)
    except OSError as error:
        problem = f"cannot be written ({error.strerror}), so it is unchanged. Check the folder and the disk."
        raise InputError.at(Place(display_path(path)), problem) from None


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
