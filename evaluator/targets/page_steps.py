"""What the other packages need of page steps: their wordings, and parsing and masking them."""

from evaluator.targets.browser.actions import DEFINITIONS
from evaluator.targets.browser.steps import (
    has_answer_after,
    masked,
    order_problem,
    parse,
    parse_required,
    public_arguments,
    secret_in,
)

__all__ = [
    "SUMMARIES",
    "has_answer_after",
    "masked",
    "order_problem",
    "parse",
    "parse_required",
    "public_arguments",
    "secret_in",
]

SUMMARIES = {wording: definition.action.__doc__ or "" for wording, definition in DEFINITIONS.items()}
