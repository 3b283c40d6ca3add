"""A chat page as a kind of target. Playwright is imported only when one is opened."""

import json
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, Field, PrivateAttr, ValidationError, model_validator

from evaluator.core.cases import PageStep, Record
from evaluator.core.errors import InputError, Place
from evaluator.core.extras import missing_extra
from evaluator.core.files import display_path, read_text
from evaluator.core.secrets import Redactor
from evaluator.targets.base import Locate, Target, TargetConfig
from evaluator.targets.browser import steps
from evaluator.targets.browser.actions import DEFINITIONS
from evaluator.targets.browser.settings import UNTRIED, BrowserSettings
from evaluator.targets.config import display_url


class BrowserConfig(BrowserSettings, TargetConfig):
    """A bot behind a chat page."""

    default_concurrency = 6
    has_page = True

    _storage_state: dict[str, Any] | None = PrivateAttr(default=None)
    _secrets: frozenset[str] = PrivateAttr(default=frozenset())

    @model_validator(mode="after")
    def _setup_can_run(self) -> Self:
        for step in [steps.parse_required(text) for text in self.setup]:
            if step.role in {"sends", "fails"} or steps.order_problem(step, answered=False):
                raise ValueError(f"`setup` cannot talk to the bot. Move `{step.text}` into the cases.")
            if problem := self.step_problem(step):
                raise ValueError(problem)
        return self

    def step_problem(self, step: PageStep) -> str | None:
        missing = [part for part in DEFINITIONS[step.wording].parts if part not in self.selectors.given]
        return f"`{step.text}` needs `selectors.{missing[0]}`. Add it." if missing else None

    def load(self, folder: Path, locate: Locate, *, asks: bool = True) -> Self:
        if remedy := missing_extra("browser"):
            raise InputError.at(locate(), f"`browser` {remedy}")
        loaded = self.model_copy()
        if asks and self.session:
            loaded._storage_state, secrets = _read_session(folder / self.session, locate("session"))
            loaded._secrets = frozenset(secrets)
        return loaded

    def open(self, timeout: float, redact: Redactor, *, headed: bool = False) -> Target:
        from evaluator.targets.browser.target import BrowserTarget

        return BrowserTarget(self, timeout, self._storage_state, redact, headed=headed)

    @property
    def label(self) -> str:
        return display_url(self.url)

    @property
    def variant(self) -> str:
        return self.engine

    @property
    def untried_preset(self) -> str | None:
        return self.ui if self.ui in UNTRIED else None

    def secrets(self) -> set[str]:
        return set(self._secrets)


_REMEDY = "Save one with `playwright open --save-storage=FILE URL`."


class _Extensible(Record):
    """Playwright knows more keys than those that matter here."""

    model_config = ConfigDict(extra="allow")


class _Item(_Extensible):
    name: str
    value: str


class _Cookie(_Item):
    domain: str
    path: str = "/"
    expires: float = -1


class _Origin(_Extensible):
    origin: str
    items: list[_Item] = Field(default_factory=list, alias="localStorage")


class _Session(Record):
    cookies: list[_Cookie] = Field(default_factory=list)
    origins: list[_Origin] = Field(default_factory=list)


def _read_session(path: Path, place: Place) -> tuple[dict[str, Any], set[str]]:
    """Playwright's storage state, and the credentials in it."""
    from evaluator.targets.browser.secrets import credentials_among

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
        detail = f"`{key}`: {first['msg']}" if first["loc"] else "it is not a JSON object"
        raise InputError.at(Place(file), f"is not a stored session ({detail}). {_REMEDY}") from None
    except (ValueError, RecursionError) as error:
        place = Place(file, getattr(error, "lineno", None))
        raise InputError.at(place, f"is not a stored session (it is not JSON). {_REMEDY}") from None
    if not (session.cookies or session.origins):
        raise InputError.at(Place(file), f"holds no cookie and no stored value. {_REMEDY}")
    cookies = [(cookie.name, cookie.value) for cookie in session.cookies]
    stored = [(item.name, item.value) for origin in session.origins for item in origin.items]
    return session.model_dump(by_alias=True), credentials_among(cookies, stored)
