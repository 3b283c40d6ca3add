"""Writing the files of a new project: all of them or none, and never over an existing one."""

import contextlib
import io
import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from dotenv import dotenv_values

from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_bytes, read_text, text_of
from evaluator.core.process import git_output
from evaluator.core.settings import schema_text
from evaluator.scaffold import rendering
from evaluator.scaffold.draft import Draft
from evaluator.scaffold.variables import Variables
from evaluator.spec.loader import DEFAULT_NAME
from evaluator.spec.model import Spec

FEATURE, WORKFLOW = "chatbot.feature", ".github/workflows/chatbot.yml"


def refuse_existing(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError.at(Place(display_path(folder)), "is not a folder. Name another with --dir.")
    for path in (folder / DEFAULT_NAME, (folder / DEFAULT_NAME).with_suffix(".yaml")):
        if os.path.lexists(path):
            problem = "already exists, and `init` never overwrites. Move it, or use --dir."
            raise InputError.at(Place(display_path(path)), problem)


def create_project(draft: Draft, folder: Path, variables: Variables, say: Callable[[str], None]) -> None:
    absolute, features = folder.resolve(), _features_folder(folder)
    required = rendering.required_variables(draft)
    git = partial(git_output, next(path for path in (absolute, *absolute.parents) if path.is_dir()))
    root = Path(git("rev-parse", "--show-toplevel") or absolute)
    # The workflow belongs at the repository's root, but nothing is written above the working directory.
    home = root if root.is_relative_to(Path.cwd()) else folder
    spec = (absolute / DEFAULT_NAME).relative_to(root).as_posix()
    watched = [*_suite_patterns(draft, absolute, features, root), WORKFLOW]
    files = {
        folder / DEFAULT_NAME: rendering.spec(draft, features, folder),
        folder / features / FEATURE: rendering.feature(draft, variables),
        folder / rendering.SCHEMA: schema_text(Spec.model_json_schema()),
        home / WORKFLOW: rendering.workflow(draft, variables, spec, _base_branch(git), watched),
    }
    secrets = {name: value for name, value in variables.new.items() if name in required}
    if secrets and git("ls-files", "--", str(absolute / ".env")):
        remedy = "Run `git rm --cached .env`, or set the secret in the environment and write $NAME for it."
        problem = f"is tracked by git, so `init` will not put a secret in it. {remedy}"
        raise InputError.at(Place(display_path(folder / ".env")), problem)
    new = {path: text for path, text in files.items() if not os.path.lexists(path)}
    _write(new, _secret_lines(folder, secrets) if secrets else {})
    for path in files:
        name = display_path(path)
        say(f"Wrote {name}" if path in new else f"Kept {name}, which already existed")
    if secrets:
        say(f"Put {', '.join(secrets)} in {display_path(folder / '.env')}, which git ignores")
    if unset := [name for name in required if name not in variables.values]:
        draft.notes.append(f"Set {', '.join(unset)} in the environment or in .env.")
    if draft.sources_have_text:
        draft.notes.append(
            "The bot's sources hold text. The first scenario shows how to check `faithfulness`."
        )
    if home.resolve() != root:
        draft.notes.append(f"GitHub reads workflows only at the repository's root. Move {WORKFLOW} there.")
    if not rendering.is_local(draft, variables):
        draft.notes.append("This address serves no pull request's code, so the workflow runs every night.")
    add_secrets = f", and add the repository secrets {', '.join(required)}" if required else ""
    draft.notes.append(f"For GitHub, follow the comments in {display_path(home / WORKFLOW)}{add_secrets}.")


def _features_folder(folder: Path) -> str:
    """Another tool's `features/` is avoided, because a run would load its steps and hooks."""
    used = [path for path in folder.glob("features/*") if path.suffix in {".feature", ".py"} or path.is_dir()]
    return "chatbot-features" if used and folder / "features" / FEATURE not in used else "features"


def _base_branch(git: Callable[..., str]) -> str:
    remote = git("symbolic-ref", "--short", "refs/remotes/origin/HEAD").removeprefix("origin/")
    local = [*git("branch", "--format=%(refname:short)").split(), git("branch", "--show-current")]
    return remote or next((name for name in ("main", "master", "trunk") if name in local), "main")


def _suite_patterns(draft: Draft, folder: Path, features: str, root: Path) -> list[str]:
    paths = [folder / features, *([draft.fixtures["fixtures"].resolve()] if draft.fixtures else [])]
    patterns = [*(path if path.is_file() else path / "**" for path in paths), folder / "**.csv"]
    return [pattern.relative_to(root).as_posix() for pattern in patterns if pattern.is_relative_to(root)]


def _secret_lines(folder: Path, secrets: Mapping[str, str]) -> dict[Path, str]:
    """The lines to append to `.gitignore` and `.env`."""
    gitignore, dotenv = folder / ".gitignore", folder / ".env"
    lines = "".join(f"{name}={_dotenv_value(value)}\n" for name, value in secrets.items())
    if dotenv.exists():
        whole = text_of(read_bytes(dotenv) + f"\n{lines}".encode(), display_path(dotenv), None)
        if not secrets.items() <= dotenv_values(stream=io.StringIO(whole), interpolate=False).items():
            problem = "cannot be added to. Save it as UTF-8, and close its quotes."
            raise InputError.at(Place(display_path(dotenv)), problem)
    rules = map(str.strip, read_text(gitignore).splitlines() if gitignore.exists() else [])
    matching = [rule for rule in rules if rule.lstrip("!/") in {".env", ".env*", "*.env"}]
    is_ignored = matching and not matching[-1].startswith("!")
    return ({} if is_ignored else {gitignore: ".env\n"}) | {dotenv: lines}


def _dotenv_value(value: str) -> str:
    return value if re.fullmatch(r"[\w.:/+=@-]+", value) else "'" + re.sub(r"['\\]", r"\\\g<0>", value) + "'"


def _write(new: Mapping[Path, str], appended: Mapping[Path, str]) -> None:
    path = Path()
    try:
        with contextlib.ExitStack() as undo:
            for path, text in (*new.items(), *appended.items()):
                for folder in reversed(path.parents):
                    if not folder.is_dir():
                        folder.mkdir()
                        undo.callback(folder.rmdir)
                _write_file(path, text, undo, append=path in appended and path.exists())
            undo.pop_all()
    except OSError as error:
        problem = f"cannot be written ({error.strerror}), so no file was. Choose another folder with --dir."
        raise InputError.at(Place(display_path(path)), problem) from None


def _write_file(path: Path, text: str, undo: contextlib.ExitStack, *, append: bool) -> None:
    is_secret, before = path.name == ".env", path.read_bytes() if append else b""
    opener = partial(os.open, mode=0o600 if is_secret else 0o666)
    with open(path, "ab" if append else "xb", opener=opener) as file:
        undo.callback(partial(os.truncate, path, len(before)) if append else path.unlink)
        if is_secret:
            path.chmod(0o600)
        line_break = b"\n" if before and not before.endswith(b"\n") else b""
        file.write(line_break + text.encode(errors="replace"))
