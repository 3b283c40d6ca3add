"""What a chat page itself decides: whether it takes feedback, and its own fact check."""

from typing import Annotated

from pydantic import BeforeValidator

from evaluator.checks.base import Category, Check, Finding, Phrase
from evaluator.core.errors import InapplicableError, PageFailedError, ScorerError
from evaluator.core.settings import accepts
from evaluator.targets.base import Page


async def read_fact_check(page: Page, criterion: object) -> Finding:
    try:
        score, text = await page.fact_check_score()
    except (InapplicableError, PageFailedError) as error:
        raise ScorerError(f"{error} To use our own score, set `selectors.fact_check` to null.") from None
    return Finding(score, f"The page says: {text}")


async def _give_feedback(page: Page, vote: str) -> Finding:
    try:
        await page.give_feedback(vote)
    except PageFailedError as error:
        return Finding(0, str(error))
    return Finding(1, f"The page sent the {vote}, and it was accepted.")


def _parse_vote(value: object) -> str | None:
    votes = {"true": "like", "yes": "like", "like": "like", "dislike": "dislike", "false": None, "no": None}
    if (word := str(value).strip().lower()) not in votes:
        raise ValueError(f"`{value}` is not a vote. Write true, like or dislike.")
    return votes[word]


FEEDBACK = Check(
    name="feedback",
    summary="A like or dislike of the answer is sent and accepted, with a comment if the page asks for one.",
    argument=Annotated[str | None, BeforeValidator(_parse_vote), accepts("boolean", "string")],
    phrases=tuple(Phrase(f"the response should accept a {vote}", fixed=vote) for vote in ("like", "dislike")),
    needs=("feedback",),
    category=Category.PAGE,
    on_page=_give_feedback,
)
