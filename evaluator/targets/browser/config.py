"""A chat page as a kind of target. Playwright is imported only when one is opened."""

from pathlib import Path
from typing import Any, Self

from pydantic import PrivateAttr

from evaluator.core.errors import InputError
from evaluator.core.extras import missing_extra
from evaluator.core.secrets import Redactor
from evaluator.targets.base import Locate, Target, TargetConfig
from evaluator.targets.browser.presets import UNTRIED
from evaluator.targets.browser.settings import BrowserSettings
from evaluator.targets.browser.settings import Engine as Engine  # SHIM
from evaluator.targets.browser.settings import Selectors as Selectors  # SHIM
from evaluator.targets.browser.storage import read_session
from evaluator.targets.config import address


class BrowserConfig(BrowserSettings, TargetConfig):
    """A bot behind a chat page."""

    default_concurrency = 6
    has_page = True

    _storage_state: dict[str, Any] | None = PrivateAttr(default=None)
    _secrets: frozenset[str] = PrivateAttr(default=frozenset())

    def load(self, folder: Path, locate: Locate, *, asks: bool = True) -> Self:
        if remedy := missing_extra("browser"):
            raise InputError.at(locate(), f"`browser` {remedy}")
        loaded = self.model_copy()
        if asks and self.session:
            loaded._storage_state, secrets = read_session(folder / self.session, locate("session"))
            loaded._secrets = frozenset(secrets)
        return loaded

    def open(self, timeout: float, redact: Redactor, *, headed: bool = False) -> Target:
        from evaluator.targets.browser.target import BrowserTarget

        return BrowserTarget(self, timeout, self._storage_state, redact, headed=headed)

    @property
    def label(self) -> str:
        return address(self.url)

    @property
    def variant(self) -> str:
        return self.engine

    @property
    def untried_preset(self) -> str | None:
        return self.ui if self.ui in UNTRIED else None

    def secrets(self) -> set[str]:
        return set(self._secrets)
