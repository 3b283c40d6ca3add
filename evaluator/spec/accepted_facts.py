"""The file in which `accept` notes the intended changes of facts, format 1."""

from collections.abc import Sequence
from pathlib import Path

from evaluator.core.cases import FactKind
from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_text
from evaluator.core.settings import Settings, Text
from evaluator.log.events import AcceptedChange
from evaluator.spec.tree import Map, line_of, validate
from evaluator.spec.yaml_reader import parse_yaml
from evaluator.spec.yaml_writer import yaml_text

VERSION = 1

_HEAD = f"""\
# Intended changes of what `same_facts` has learnt. Without `now`, the bot need no longer say it.
# `chatbot-eval accept` adds to this file. Delete an entry once the base branch has run with it.
version: {VERSION}
accepted:
"""


class _Entry(Settings):
    case: Text
    turn: int = 1
    kind: FactKind
    was: Text
    now: Text | None = None


class _File(Settings):
    version: int
    accepted: list[_Entry] | None


def facts_beside(spec: Path) -> Path:
    return spec.with_suffix(".facts.yml")


def read_accepted(path: Path) -> list[AcceptedChange]:
    """A file that does not exist has none."""
    file = display_path(path)
    tree = parse_yaml(read_text(path), file) if path.exists() else None
    if tree is None:
        return []
    if not (isinstance(tree, Map) and {"version", "accepted"} <= tree.keys()):
        remedy = f"It needs `version: {VERSION}` and `accepted`. Correct it, or remove it."
        raise InputError.at(Place(file, 1), f"is not a file of accepted facts. {remedy}")
    if tree["version"] != str(VERSION):
        problem = f"has version {tree['version']}, and this release reads {VERSION}. Upgrade to open it."
        raise InputError.at(Place(file, line_of(tree, ["version"])), problem)
    return [AcceptedChange(**dict(entry)) for entry in validate(_File, tree, file).accepted or ()]


def accepted_text(changes: Sequence[AcceptedChange]) -> str:
    order = [*_Entry.model_fields]
    entries = (change.model_dump(exclude_defaults=True) for change in changes)
    return _HEAD + yaml_text([{key: entry[key] for key in order if key in entry} for entry in entries])
