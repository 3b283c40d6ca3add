"""The steps that act on a page."""

from evaluator.targets.browser.steps import (
    FORMS,
    has_answer_after,
    masked,
    parse,
    public_arguments,
    secret_in,
)
from evaluator.targets.browser.steps import required as parse_required
from evaluator.targets.browser.steps import too_early as order_problem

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

SUMMARIES = {wording: form.summary for wording, form in FORMS.items()}
