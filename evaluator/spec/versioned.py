"""Reading a YAML file of ours that holds a version and one list."""

from pathlib import Path

from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_text
from evaluator.spec.tree import Map, line_of
from evaluator.spec.yaml_reader import parse_yaml


def read_versioned(path: Path, version: int, key: str, content: str, remedy: str) -> Map | None:
    """None for a file that is empty or does not exist. `content` and `remedy` are for the error."""
    file = display_path(path)
    tree = parse_yaml(read_text(path), file) if path.exists() else None
    if tree is None:
        return None
    if not (isinstance(tree, Map) and {"version", key} <= tree.keys()):
        needs = f"It needs `version: {version}` and `{key}`. Correct it, or {remedy}."
        raise InputError.at(Place(file, 1), f"is not a file of {content}. {needs}")
    if tree["version"] != str(version):
        problem = f"has version {tree['version']}, and this release reads {version}. Upgrade to open it."
        raise InputError.at(Place(file, line_of(tree, ["version"])), problem)
    return tree
