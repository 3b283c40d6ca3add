"""A stored browser session, and the credentials among cookies and stored values."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, ValidationError

from evaluator.core.credentials import credentials_in, in_cookie, is_credential, is_plain
from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_text
from evaluator.core.secrets import LONG
from evaluator.log.events import Record
from evaluator.targets.browser.received import Received

Items = Iterable[tuple[str, str]]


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
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"]).lstrip(
            "."
        )
        detail = f"`{key}`: {first['msg']}" if first["loc"] else "it is no mapping"
        raise InputError.at(Place(file), f"is not a stored session ({detail}). {_REMEDY}") from None
    except (ValueError, RecursionError) as error:
        place = Place(file, getattr(error, "lineno", None))
        raise InputError.at(place, f"is not a stored session (it is not JSON). {_REMEDY}") from None
    if not (session.cookies or session.origins):
        raise InputError.at(Place(file), f"holds no cookie and nothing stored. {_REMEDY}")
    cookies = [(cookie.name, cookie.value) for cookie in session.cookies]
    stored = [(item.name, item.value) for origin in session.origins for item in origin.items]
    return session.model_dump(by_alias=True), credentials_among(cookies, stored)


def credentials_among(cookies: Items, stored: Items) -> set[str]:
    found = {part for name, value in cookies for part in in_cookie(name, value)}
    found |= {part for name, value in stored for part in _in_storage(name, value)}
    # Masking a short word, such as that of `auth=guest`, would garble the answers.
    return {value for value in found if len(value) >= LONG or not is_plain(value)}


def _in_storage(name: str, value: str) -> Iterator[str]:
    """Pages also store the conversation, which is no secret."""
    is_document = value.startswith(("{", "["))
    for key, text in Received(value).values if is_document else [(name, value.strip('"'))]:
        yield from credentials_in(text) if "://" not in text else ()
        # A list's items often have a `key`.
        is_named = is_credential(key, text) and not (key == "key" and is_plain(text))
        is_token = re.fullmatch(r"[\w+/=.:%|~-]{8,}", text, re.ASCII)
        if is_named:
            yield text
        elif is_token and (not is_document or re.search("sess|sid", key)):
            yield from in_cookie(key, text)
