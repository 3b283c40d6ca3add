"""A stored browser session, and the credentials in it."""

import json
from pathlib import Path
from typing import Any

from evaluator.core.errors import InputError, Place
from evaluator.spec.files import read_text, shown

# Shorter values are settings, such as `dark`, and masking them would garble the answers.
MIN_SECRET = 12

_REMEDY = "Save one with `playwright open --save-storage=FILE URL`."


def read_session(path: Path, place: Place) -> tuple[dict[str, Any], set[str]]:
    """Playwright's storage state, and the values that may be credentials."""
    if not path.is_file():
        raise InputError.at(place, f"the session `{shown(path)}` does not exist. {_REMEDY}")
    try:
        given = json.loads(read_text(path))
        state = {key: given[key] for key in ("cookies", "origins") if key in given}
        items = [
            *state.get("cookies", ()),
            *(one for site in state.get("origins", ()) for one in site["localStorage"]),
        ]
        values = {str(item["value"]) for item in items}
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        raise InputError.at(Place(shown(path), line), f"is not a stored session. {_REMEDY}") from None
    if not values:
        raise InputError.at(Place(shown(path)), f"holds no cookie and nothing stored. {_REMEDY}")
    return state, {value for value in values if len(value) >= MIN_SECRET}
