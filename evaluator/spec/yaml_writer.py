"""Writing YAML that people can read, and that our reader takes back as it was."""

import math
import re
from typing import Any

import yaml

from evaluator.core.text import well_formed

_NEEDS_NO_QUOTES = re.compile(
    r"(?!(true|false|null|yes|no|on|off|y|n)$)([a-z$][\w$./:*\[\]-]*(?<!:)|\d+m?s)", re.IGNORECASE
)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Quotes more than PyYAML would, because the spec's reader takes more forms for numbers."""
        is_block = "\n" in text.strip() and text.replace("\n", "").isprintable() and not text.endswith("\n\n")
        style = "|" if is_block else None if _NEEDS_NO_QUOTES.fullmatch(text) else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", well_formed(text), style)


_Dumper.add_representer(str, _Dumper.represent_text)


def yaml_text(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=math.inf)
