"""Walking through JSON-like data, to find and replace values by their field names."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from evaluator.core.text import name_words


@dataclass(frozen=True)
class Node:
    """A value, with its place in the tree."""

    parent: Any
    key: str | int
    # The keys and indices from the root, ending with `key`.
    path: tuple[str | int, ...]

    @property
    def value(self) -> Any:
        return self.parent[self.key]

    @property
    def name(self) -> str:
        """Its key in snake case. An item of a list has the name of the list."""
        return snake_case(next((key for key in reversed(self.path) if isinstance(key, str)), ""))

    def replace(self, value: Any) -> None:
        self.parent[self.key] = value


def snake_case(name: str) -> str:
    return "_".join(name_words(name))


def walk(tree: Any, path: tuple[str | int, ...] = ()) -> Iterator[Node]:
    """Parents come before their children, so the children of a replaced value are not visited."""
    for key in list(tree) if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ():
        yield Node(tree, key, (*path, key))
        yield from walk(tree[key], (*path, key))


def text_nodes(tree: Any) -> list[Node]:
    return [node for node in walk(tree) if isinstance(node.value, str)]


def map_texts(tree: Any, change: Callable[[str], str]) -> Any:
    """A copy of the tree, with `change` applied to each string value."""
    if isinstance(tree, dict):
        return {key: map_texts(item, change) for key, item in tree.items()}
    if isinstance(tree, list):
        return [map_texts(item, change) for item in tree]
    return change(tree) if isinstance(tree, str) else tree
