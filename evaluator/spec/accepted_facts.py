"""The file in which `accept` notes the intended changes of facts, format 1."""

from collections.abc import Sequence
from pathlib import Path

from evaluator.core.cases import FactKind
from evaluator.core.files import display_path
from evaluator.core.settings import Settings, Text
from evaluator.log.events import AcceptedChange
from evaluator.spec.tree import validate
from evaluator.spec.versioned import read_versioned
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
    tree = read_versioned(path, VERSION, "accepted", "accepted facts", "remove it")
    if tree is None:
        return []
    return [AcceptedChange(**dict(entry)) for entry in validate(_File, tree, file).accepted or ()]


def accepted_text(changes: Sequence[AcceptedChange]) -> str:
    order = [*_Entry.model_fields]
    entries = (change.model_dump(exclude_defaults=True) for change in changes)
    return _HEAD + yaml_text([{key: entry[key] for key in order if key in entry} for entry in entries])
