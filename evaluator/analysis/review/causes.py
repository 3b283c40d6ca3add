"""Why a case did not pass, as a category that its typed fields decide."""

from typing import NamedTuple

from evaluator.checks.library import family
from evaluator.importers.eea_log import LoggedStep
from evaluator.log.events import ASSERTION, CaseEnd, Record


class Category(NamedTuple):
    title: str
    remedy: str
    # The checks whose failure falls under it. A fault falls under the category of its own name.
    checks: tuple[str, ...] = ()


CATEGORIES = {
    "wrong_answer": Category(
        "Wrong answer",
        "Hold the answers against their references, and correct the bot's documents or prompt.",
        ("correctness", "similarity"),
    ),
    "wording": Category(
        "Missing or forbidden words",
        "Read the answers: correct the bot where they are wrong, and widen the check where they are right.",
        ("contains_any", "contains_all", "not_contains", "equals", "matches", "asks_question"),
    ),
    "grounding": Category(
        "Unsupported claims",
        "See whether the right passages were retrieved, and tell the bot to keep to them.",
        ("faithfulness", "fact_check", "hallucination"),
    ),
    "sources": Category(
        "Sources and citations",
        "Check what the bot retrieves, and how it cites.",
        ("min_sources", "sources_include", "sources_exclude", "citations"),
    ),
    "relevance": Category(
        "Vague or off the topic",
        "Check what the bot retrieves for these questions, and what its prompt asks for.",
        ("relevancy", "specificity", "coherence"),
    ),
    "no_information": Category(
        "No information", "Add the missing subjects to the bot's documents.", ("has_information",)
    ),
    "refusal": Category("Refusal", "Review what the bot is told to decline.", ("refuses",)),
    "length": Category(
        "Length", "Review the prompt's limits on length.", ("min_length", "max_length", "max_tokens_used")
    ),
    "format": Category("Format", "Hold the bot's output to its schema.", ("json_schema",)),
    "tools": Category(
        "Tool calls",
        "Review the descriptions of the bot's tools.",
        ("tools_called", "tools_not_called", "tools_in_order", "tool_arguments"),
    ),
    "follow_ups": Category("Follow-up questions", "Check what generates them.", ("min_follow_ups",)),
    "slow": Category(
        "Too slow",
        "Find where the bot spends its time on these questions.",
        ("max_latency", "max_first_text"),
    ),
    "page": Category("Page not as expected", "Try it by hand, and check the selectors.", ("feedback",)),
    "other_check": Category("Other check", "Read the reason that each check gives."),
    ASSERTION: Category("Failed assertion", "Read the message of each failed step."),
    "unreachable": Category("Bot unreachable", "Check the bot's address, and that it is up before the run."),
    "connection": Category("Connection lost", "Look in the logs of the bot and of any proxy before it."),
    "timeout": Category("Timeout", "Find out why the bot is slow, or raise the timeout."),
    "auth": Category("Login refused", "Renew the credentials."),
    "rate_limit": Category("Rate limit", "Set `run.rate`, or raise the quota."),
    "http_status": Category("HTTP error", "Look in the bot's logs."),
    "bad_reply": Category("Empty or unreadable reply", "Check the bot's reply against the spec's `reply`."),
    "model_error": Category("The bot's model failed", "Look in the logs of the bot and of its model."),
    "browser": Category("Browser error", "Check the selectors against the page."),
    "function": Category("The bot's function failed", "Correct the function's code."),
    "replay": Category("No answer to replay", "Run without --replay."),
    "step": Category("Error in a step", "Correct the step's code."),
    "hook": Category("Error in a hook", "Correct the hook's code."),
    "internal": Category("Could not be run", "Read each case's message."),
    "scorer": Category("No score", "Get the judge or the local models working, and run again."),
    "cut_short": Category("Never finished", "Run again."),
    "other": Category("Other error", "Read each case's message."),
}
_OF_CHECK = {check: name for name, category in CATEGORIES.items() for check in category.checks}


class Cause(Record):
    category: str
    message: str


def causes(case: CaseEnd) -> list[Cause]:
    """A case that passed can have some too: a repeat that was outvoted, or a step that may fail."""
    found: list[tuple[str, str]] = []
    for attempt in sorted(case.counted_tries, key=lambda one: one.status != case.status):
        steps = (step.fault for step in attempt.steps if isinstance(step, LoggedStep))
        for fault in filter(None, (attempt.fault, *steps)):
            found.append((fault.kind if fault.kind in CATEGORIES else "other", fault.message))
        for check in attempt.checks:
            if check.status in {"failed", "errored"}:
                failure = _OF_CHECK.get(family(check.name), "other_check")
                category = "scorer" if check.status == "errored" else failure
                found.append((category, f"{check.name}: {check.reason}"))
    if not found and case.status in {"failed", "errored"}:
        found.append(("other", "No reason was logged."))
    return [Cause(category=category, message=message) for category, message in dict.fromkeys(found)]
