"""Keeping a CSV cell from being taken for a formula, in a way that can be undone."""

import re

# Apostrophes count, so that a text which already has one gets a second.
_LIVE = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


def escape_formula(text: str) -> str:
    return f"'{text}" if _LIVE.match(text) else text


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _LIVE.match(cell) else cell
