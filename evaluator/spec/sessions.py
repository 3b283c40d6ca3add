"""A stored browser session, and the credentials in it."""

import json
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, ValidationError

from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_text
from evaluator.log.events import Record
from evaluator.spec.tree import dotted
from evaluator.targets.browser.storage import credentials_among

_REMEDY = "Save one with `playwright open --save-storage=FILE URL`."


class _Open(Record):
    """Playwright knows more keys than those that matter here."""

    model_config = ConfigDict(extra="allow")


class _Item(_Open):
    name: str
    value: str


class _Cookie(_Item):
    domain: str
    path: str = "/"
    expires: float = -1


class _Origin(_Open):
    origin: str
    items: list[_Item] = Field(default_factory=list, alias="localStorage")


class _Session(Record):
    cookies: list[_Cookie] = Field(default_factory=list)
    origins: list[_Origin] = Field(default_factory=list)


def read_session(path: Path, place: Place) -> tuple[dict[str, Any], set[str]]:
    """Playwright's storage state, and the credentials in it."""
    file = display_path(path)
    if not path.is_file():
        raise InputError.at(place, f"the session `{file}` does not exist. {_REMEDY}")
    try:
        session = _Session.model_validate(json.loads(read_text(path)))
    except ValidationError as error:
        first = error.errors()[0]
        detail = f"`{dotted(first['loc'])}`: {first['msg']}" if first["loc"] else "it is no mapping"
        raise InputError.at(Place(file), f"is not a stored session ({detail}). {_REMEDY}") from None
    except (ValueError, RecursionError) as error:
        place = Place(file, getattr(error, "lineno", None))
        raise InputError.at(place, f"is not a stored session (it is not JSON). {_REMEDY}") from None
    if not (session.cookies or session.origins):
        raise InputError.at(Place(file), f"holds no cookie and nothing stored. {_REMEDY}")
    cookies = [(cookie.name, cookie.value) for cookie in session.cookies]
    stored = [(item.name, item.value) for origin in session.origins for item in origin.items]
    return session.model_dump(by_alias=True), credentials_among(cookies, stored)
