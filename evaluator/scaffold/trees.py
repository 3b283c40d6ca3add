"""Looking through JSON for fields, by their names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Spot:
    holder: Any
    slot: str | int
    # The keys and indices that lead here.
    path: tuple[str | int, ...]

    @property
    def value(self) -> Any:
        return self.holder[self.slot]

    @property
    def name(self) -> str:
        """Its key, or that of its list."""
        return snake(next((key for key in reversed(self.path) if isinstance(key, str)), ""))

    def put(self, value: Any) -> None:
        self.holder[self.slot] = value


def snake(name: str) -> str:
    """`sessionId` and `X-Session-ID` as session_id and x_session_id."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name))).lower()


def spots(tree: Any, path: tuple[str | int, ...] = ()) -> Iterator[Spot]:
    """Every value, each before its parts, so that replacing one skips what it held."""
    for slot in list(tree) if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ():
        yield Spot(tree, slot, (*path, slot))
        yield from spots(tree[slot], (*path, slot))


def texts(tree: Any) -> list[Spot]:
    return [spot for spot in spots(tree) if isinstance(spot.value, str)]


def mapped(tree: Any, change: Callable[[str], str]) -> Any:
    """A copy with each text changed."""
    if isinstance(tree, dict):
        return {key: mapped(item, change) for key, item in tree.items()}
    if isinstance(tree, list):
        return [mapped(item, change) for item in tree]
    return change(tree) if isinstance(tree, str) else tree
