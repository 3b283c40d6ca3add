"""The checks that a chat page itself decides."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated

from pydantic import BeforeValidator

from evaluator.checks.base import Category, Check, Finding, PassCriterion, Phrase
from evaluator.core.cases import Evidence, Expectation
from evaluator.core.errors import InapplicableError, PageFailedError, ScorerError
from evaluator.core.settings import accepts

if TYPE_CHECKING:
    from evaluator.targets.browser.visit import Visit

PAGE = "page"


def _vote(value: object) -> str | None:
    votes = {"true": "like", "yes": "like", "like": "like", "dislike": "dislike", "false": None, "no": None}
    if (word := str(value).strip().lower()) not in votes:
        raise ValueError(f"`{value}` is not a vote. Write true, like or dislike.")
    return votes[word]


FEEDBACK = Check(
    name="feedback",
    summary="A like or dislike of the answer is sent and accepted, with a comment if the page asks for one.",
    argument=Annotated[str | None, BeforeValidator(_vote), accepts("boolean", "string")],
    phrases=tuple(Phrase(f"the response should accept a {vote}", fixed=vote) for vote in ("like", "dislike")),
    needs=("feedback",),
    category=Category.PAGE,
)


def on_page(expectation: Expectation, evidence: Collection[Evidence]) -> bool:
    """A page's own fact check stands in for ours, unless the check names a scorer."""
    if expectation.check == "fact_check":
        return "fact_check" in evidence and PassCriterion.of(expectation.value).scorer is None
    return expectation.check == FEEDBACK.name


async def examine(page: "Visit | None", expectation: Expectation) -> tuple[Finding, PassCriterion]:
    if page is None:
        raise ScorerError("The page is closed by now. Put the check before the new conversation.")
    if expectation.check == FEEDBACK.name:
        try:
            await page.give_feedback(expectation.value)
        except PageFailedError as error:
            return Finding(0, str(error)), PassCriterion(1)
        return Finding(1, f"The page sent the {expectation.value}, and it was accepted."), PassCriterion(1)
    try:
        score, text = await page.shown_score()
    except (InapplicableError, PageFailedError) as error:
        raise ScorerError(f"{error} To use our own score, set `selectors.fact_check` to null.") from None
    return Finding(score, f"The page says: {text}"), PassCriterion.of(expectation.value)
