"""The JavaScript that runs in a chat page."""

from functools import cache
from importlib.resources import files


@cache
def script(name: str) -> str:
    return files(__package__).joinpath(f"{name}.js").read_text(encoding="utf-8")
