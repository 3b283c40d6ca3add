"""The files of a new project, checked as a run would check them before they are written."""

import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import get_args

from evaluator.core.errors import InputError, Place, Problem
from evaluator.core.extras import Extra, missing_extra
from evaluator.core.files import display_path
from evaluator.core.settings import schema_text
from evaluator.runner.plan import make_plan
from evaluator.runner.selection import Selection
from evaluator.scaffold import rendering
from evaluator.scaffold.draft import Draft
from evaluator.scaffold.repository import repository
from evaluator.scaffold.trees import spots
from evaluator.scaffold.variables import Variables
from evaluator.scaffold.writing import dotenv_lines, ignore_line, write
from evaluator.spec.loader import DEFAULT_NAME, load_spec
from evaluator.spec.model import Spec

FEATURE, WORKFLOW = "chatbot.feature", ".github/workflows/chatbot.yml"


def refuse_existing(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError.at(Place(display_path(folder)), "is not a folder. Name another with --dir.")
    for path in (folder / DEFAULT_NAME, (folder / DEFAULT_NAME).with_suffix(".yaml")):
        if os.path.lexists(path):
            problem = (
                "already exists, and `init` never overwrites. Move it, or name another folder with --dir."
            )
            raise InputError.at(Place(display_path(path)), problem)


def create(draft: Draft, folder: Path, variables: Variables, say: Callable[[str], None]) -> None:
    git, needed = repository(folder), rendering.needed(draft)
    # Another tool's features would bring their steps and hooks along.
    others = [
        path for path in folder.glob("features/*") if path.suffix in {".feature", ".py"} or path.is_dir()
    ]
    features = "chatbot-features" if others and folder / "features" / FEATURE not in others else "features"
    own = {f"{features}/{FEATURE}": rendering.feature(draft, variables)}
    _check(draft, features, own, variables)
    root = git.root or folder.resolve()
    # The workflow belongs at the root, but nothing is written above the working directory.
    home = root if root.is_relative_to(Path.cwd()) else folder
    inside = (folder.resolve() / DEFAULT_NAME).relative_to(root).as_posix()
    tables = [spot.value for spot in spots(draft.fixtures or {}) if isinstance(spot.value, Path)]
    suites = [
        path.relative_to(root).as_posix() + ("" if path.is_file() else "/**")
        for path in map(Path.resolve, (folder / features, *tables))
        if path.is_relative_to(root)
    ]
    suites += [(folder.resolve() / "**.csv").relative_to(root).as_posix(), WORKFLOW]
    files = {
        folder / DEFAULT_NAME: rendering.spec(draft, features, folder),
        **{folder / name: text for name, text in own.items()},
        folder / rendering.SCHEMA: _schema(),
        home / WORKFLOW: rendering.workflow(draft, variables, inside, git.base_branch, suites),
    }
    added = {}
    if values := {name: value for name, value in variables.new.items() if name in needed}:
        if git.tracks_dotenv:
            remedy = (
                "Run `git rm --cached .env`, or set the secret in the environment and write $NAME for it."
            )
            raise InputError.at(
                Place(display_path(folder / ".env")), f"is tracked by git, so it gets no secret. {remedy}"
            )
        added = {folder / ".gitignore": ignore_line(folder / ".gitignore")}
        added[folder / ".env"] = dotenv_lines(folder / ".env", values)
    new = {
        path: text for path, text in files.items() if path.name == DEFAULT_NAME or not os.path.lexists(path)
    }
    write(new, {path: text for path, text in added.items() if text})
    for path in files:
        say(
            f"Wrote {display_path(path)}"
            if path in new
            else f"Kept {display_path(path)}, which was there already"
        )
    if values:
        say(f"Put {', '.join(values)} in {display_path(folder / '.env')}, which git ignores")
    if unset := [name for name in needed if name not in variables.values]:
        draft.notes.append(f"Set {', '.join(unset)} in the environment or in .env.")
    if home.resolve() != root:
        draft.notes.append(f"GitHub reads workflows only at the repository's root. Move {WORKFLOW} there.")
    given = f", and give the repository {', '.join(needed)}" if needed else ""
    if not rendering.is_local(draft, variables):
        draft.notes.append(
            "A pull request's code does not answer at this address, so the workflow runs every night."
        )
    purpose = "pull requests" if rendering.is_local(draft, variables) else "that"
    draft.notes.append(f"For {purpose}, follow the comments in {display_path(home / WORKFLOW)}{given}.")


def _check(draft: Draft, features: str, files: dict[str, str], variables: Variables) -> None:
    """An extra that is yet to be installed is no fault of the spec."""
    remedies = [remedy for extra in get_args(Extra) if (remedy := missing_extra(extra))]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        spec = {DEFAULT_NAME: rendering.spec(draft, features, folder)}
        write({folder / file: text for file, text in (files | spec).items()}, {})
        try:
            values = dict.fromkeys(rendering.needed(draft), "not-yet-set") | variables.values
            make_plan(load_spec(folder, values, variables.redact), Selection())
        except InputError as error:
            lacking = [remedy for remedy in remedies if remedy in str(error)]
            draft.notes += [f"The run {remedy}" for remedy in lacking]
            problems = [
                Problem(None if name in str(one.place) else one.place, one.message)
                for one in error.problems
                if not any(remedy in one.message for remedy in lacking)
            ]
            if problems:
                raise InputError(*problems) from None


@cache
def _schema() -> str:
    return schema_text(Spec.model_json_schema())
