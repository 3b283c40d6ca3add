"""What the other packages need of page steps: their wordings, and parsing and masking them."""

from evaluator.targets.browser.actions import DEFINITIONS
from evaluator.targets.browser.steps import has_answer_after as has_answer_after
from evaluator.targets.browser.steps import masked as masked
from evaluator.targets.browser.steps import order_problem as order_problem
from evaluator.targets.browser.steps import parse as parse
from evaluator.targets.browser.steps import parse_required as parse_required
from evaluator.targets.browser.steps import public_arguments as public_arguments
from evaluator.targets.browser.steps import secret_in as secret_in

SUMMARIES = {wording: definition.action.__doc__ or "" for wording, definition in DEFINITIONS.items()}
