"""The kinds of target, and the types of the spec's `target` and `browser` keys."""

from typing import TYPE_CHECKING, Annotated, Union

from pydantic import WrapValidator

from evaluator.targets.base import TargetConfig
from evaluator.targets.browser.config import BrowserConfig
from evaluator.targets.function import FunctionConfig
from evaluator.targets.http.target import HttpConfig
from evaluator.targets.websocket.target import WebSocketConfig

# The kinds of a `target` section. A section that no kind claims is of the first.
KINDS: tuple[type[TargetConfig], ...] = (
    HttpConfig,
    WebSocketConfig,
    FunctionConfig,
)


def _validate(section: object, _handler: object) -> TargetConfig | None:
    """Validating against every kind would list the complaints of all of them."""
    if section is None or isinstance(section, TargetConfig):
        return section
    claiming = (kind for kind in KINDS if isinstance(section, dict) and kind.claims(section))
    return next(claiming, KINDS[0]).model_validate(section)


if TYPE_CHECKING:
    TargetSection = TargetConfig | None
    BrowserSection = TargetConfig | None
else:
    TargetSection = Annotated[Union[*KINDS, None], WrapValidator(_validate)]
    BrowserSection = BrowserConfig | None
