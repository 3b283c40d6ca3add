"""The file of labels, format 1."""

from collections.abc import Iterable
from pathlib import Path

from evaluator.analysis.label import Label
from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, replace_file
from evaluator.core.settings import Settings
from evaluator.spec.tree import line_of, validate
from evaluator.spec.versioned import read_versioned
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
    tree = read_versioned(path, VERSION, "labels", "labels", "name another with --labels")
    if tree is None:
        return {}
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
