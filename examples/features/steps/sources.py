"""A step of the shop's own, beside the built-in ones."""

from behave import then
from behave.runner import Context


@then('the answer should come from "{document}"')
def comes_from(context: Context, document: str) -> None:
    cited = [source["url"] for source in context.reply.sources]
    assert document in cited, f"the answer cites {cited}"
