"""`${VAR}` and `${VAR:-default}` in the spec, and which of their values are secrets."""

import io
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from dotenv import dotenv_values

from evaluator.core import templates
from evaluator.core.credentials import credentials_in, is_credential, is_key_shaped, is_plain, parts_of
from evaluator.core.errors import Place, Problem
from evaluator.core.files import read_text
from evaluator.core.secrets import Redactor
from evaluator.spec.tree import KeyPath, Map, Seq, dotted
from evaluator.targets.page_steps import secret_in

_REFERENCE = re.compile(r"\$\$\{|\$\{(?:(\w+)(?::-([^}]*))?\})?")
# Here a variable is a secret, unless its value is a plain setting.
_SECRET_PLACES = {"headers", "setup"}
# What an unset variable stands for in a section that is not used, so that the section is still valid.
_UNUSED_VALUES = dict.fromkeys(("url", "proxy"), "http://unused.invalid")


def with_dotenv(environ: Mapping[str, str], folder: Path) -> dict[str, str]:
    """The environment wins over the `.env` beside the spec, and that over the working directory's."""
    values: dict[str, str] = {}
    for path in (Path(".env"), folder / ".env"):
        if path.is_file():
            found = dotenv_values(stream=io.StringIO(read_text(path)), interpolate=False)
            values |= {name: value for name, value in found.items() if value}
    # GitHub passes a secret that does not exist as an empty value.
    return values | {name: value for name, value in environ.items() if value}


class Expansion:
    """Replaces the references in a parsed spec, and notes the secrets and the problems it meets."""

    def __init__(
        self, values: Mapping[str, str], file: str, redact: Redactor, unused: Collection[str] = ()
    ) -> None:
        """The sections that `unused` names will not be used, so their variables need not be set."""
        self._unused = set(unused)
        self._values = values
        self._file = file
        self._redact = redact
        self.problems: list[Problem] = []
        self.unset: list[str] = []

    def dry_run(self) -> "Expansion":
        """A copy for a dry run. It notes secrets, but its problems are not reported."""
        return Expansion(self._values, self._file, self._redact)

    def apply(self, node: Any, path: KeyPath = (), line: int = 1) -> Any:
        if isinstance(node, Map):
            mapping = Map(node.line)
            for key, value in node.items():
                mapping.put(key, self.apply(value, (*path, key), node.lines[key]), node.lines[key])
            return mapping
        if isinstance(node, Seq):
            items = Seq(node.line)
            for index, value in enumerate(node):
                items.put(self.apply(value, (*path, index), node.lines[index]), node.lines[index])
            return items
        if isinstance(node, str) and self._unused.intersection(path[:3]) and self._has_unset_variable(node):
            return _UNUSED_VALUES.get(str(path[-1]), "1")
        if isinstance(node, str):
            text = _REFERENCE.sub(lambda match: self._value(match, path, line), node)
            self._redact.add(*written_credentials(path, text))
            return type(node)(text)
        return node

    def _has_unset_variable(self, text: str) -> bool:
        return any(
            found[1] and found[2] is None and found[1] not in self._values
            for found in _REFERENCE.finditer(text)
        )

    def _value(self, match: re.Match[str], path: KeyPath, line: int) -> str:
        name, default = match[1], match[2]
        if match[0] == "$${":
            return "${"
        if name in self._values:
            value = self._values[name]
            is_address = "://" in value or path[-1:] == ("url",)
            hidden = not (_SECRET_PLACES.isdisjoint(path) or is_address or is_plain(value))
            self._redact.add(*credentials_in(value), value if hidden or is_credential(name, value) else "")
            return value
        if default is not None:
            return default
        if name:
            self.unset.append(name)
            problem = (
                f"{name} is not set. Set it in the environment or in .env, or write ${{{name}:-default}}."
            )
            if path[0] == "judge":
                problem += " To score with local models when it is missing, add `without_key: local`."
        else:
            problem = (
                "`${` must be followed by NAME} or NAME:-default}. Write `$${` for the characters themselves."
            )
        self.problems.append(Problem(Place(self._file, line), f"`{dotted(path)}`: {problem}"))
        return ""


# The sections whose values are sent to a server. In others, such as `expect`, a key's name means nothing.
_SENT = {"target", "browser", "judge", "wait_for", "fields"}
# Their values are paths and selectors, such as {token: $.access_token}.
_PLACES = {"save", "reply", "selectors", "without_key"}


def written_credentials(path: KeyPath, text: str) -> Iterator[str]:
    is_step = "steps" in path or ("browser" in path and "setup" in path)
    if is_step and "{" not in text:
        yield secret_in(text) or ""
    if _SENT.isdisjoint(path) or not _PLACES.isdisjoint(path):
        return
    name = next(key for key in reversed(path) if isinstance(key, str))
    if name == "value":
        name = str(path[-2])
    found = [*credentials_in(text)]
    if is_credential(name, text) or ("headers" in path and "://" not in text and is_key_shaped(text)):
        found += [text, *parts_of(text)]
    yield from (secret for secret in found if not templates.names(secret))
