"""The file of labels, format 1."""

from collections.abc import Iterable
from pathlib import Path

from evaluator.analysis.label import Label
from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_text, replace_file
from evaluator.core.settings import Settings
from evaluator.spec.tree import Map, line_of, validate
from evaluator.spec.yaml_reader import parse_yaml
from evaluator.spec.yaml_writer import yaml_text

VERSION = 1

_HEAD = f"""\
# Verdicts for `chatbot-eval calibrate`. `right` means that the answer should pass the check.
# `chatbot-eval label` rewrites this file. It keeps a label's `note`, but no comments.
version: {VERSION}
labels:
"""


class _File(Settings):
    version: int
    labels: list[Label] | None


def labels_beside(spec: Path) -> Path:
    return spec.with_suffix(".labels.yml")


def read_labels(path: Path) -> dict[str, Label]:
    """By their keys. A file that does not exist yet has none."""
    file = display_path(path)
    tree = parse_yaml(read_text(path), file) if path.exists() else None
    if tree is None:
        return {}
    if not (isinstance(tree, Map) and {"version", "labels"} <= tree.keys()):
        remedy = f"It needs `version: {VERSION}` and `labels`. Correct it, or name another with --labels."
        raise InputError.at(Place(file, 1), f"is not a file of labels. {remedy}")
    if tree["version"] != str(VERSION):
        problem = f"has version {tree['version']}, and this release reads {VERSION}. Upgrade to open it."
        raise InputError.at(Place(file, line_of(tree, ["version"])), problem)
    labels: dict[str, Label] = {}
    lines: dict[str, int] = {}
    for index, label in enumerate(validate(_File, tree, file).labels or ()):
        line = line_of(tree, ("labels", index))
        first = lines.setdefault(label.key, line)
        # A merge of two branches can give one answer twice.
        if labels.setdefault(label.key, label).verdict != label.verdict:
            raise InputError.at(Place(file, line), f"contradicts the verdict on line {first}. Keep one.")
    return labels


def record(path: Path, new: Iterable[Label]) -> None:
    """An answer that has a label keeps its place and its note. The file is read first, to keep any edits."""
    labels = read_labels(path)
    for label in new:
        labels[label.key] = labels.get(label.key, label).model_copy(update={"verdict": label.verdict})
    items = (yaml_text([label.model_dump(mode="json", exclude_defaults=True)]) for label in labels.values())
    replace_file(path, (_HEAD + "\n".join(items)).encode())
