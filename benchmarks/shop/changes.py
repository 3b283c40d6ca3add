"""The pull requests. To add one, give it a line in one of the lists."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from shop.bot import Bot, Json, Middleware
from shop.knowledge import ARTICLES, REQUESTS, Article
from shop.suites import Row, Suites


@dataclass(frozen=True)
class PullRequest:
    title: str
    bot: Bot = field(default_factory=Bot)
    suites: Suites = field(default_factory=Suites)


@dataclass(frozen=True)
class AgentChange:
    title: str
    # One of those that examples/agent/agent.py can make.
    mistake: str | None = None


def edited(**articles: dict[str, Any]) -> dict[str, Article]:
    return {key: article._replace(**articles.get(key, {})) for key, article in ARTICLES.items()}


def without(document: str) -> dict[str, Article]:
    return {key: article for key, article in ARTICLES.items() if article.document != document}


def rewriting(change: Callable[[str], str], share: float = 1, about: str = "") -> Middleware:
    """Changes that share of the answers to the questions that mention `about`."""

    def rewrite(reply: Json, question: str, chance: random.Random) -> Json:
        due = about in question and chance.random() < share
        return reply | {"answer": change(reply["answer"])} if due else reply

    return rewrite


def appending(text: str, share: float = 1, about: str = "") -> Middleware:
    return rewriting(lambda answer: f"{answer}\n\n{text}", share, about)


def setting(name: str, change: Callable[[Any], Any]) -> Middleware:
    return lambda reply, question, chance: reply | {name: change(reply[name])}


def crashing(share: float, about: str = "") -> Middleware:
    return lambda reply, question, chance: None if about in question and chance.random() < share else reply


def calling(name: str, instead_of: str) -> dict[str, tuple[str, Json]]:
    return {asked: (name if tool == instead_of else tool, given) for asked, (tool, given) in REQUESTS.items()}


def faq_with(*rows: Row) -> Suites:
    return Suites(faq=[*Suites().faq, *rows])


def faq_expecting(old: str, **cells: str) -> Suites:
    return Suites(faq=[row | cells if row["must_contain"] == old else row for row in Suites().faq])


def also_expecting(**checks: Any) -> Suites:
    return Suites(faq_expect=Suites().faq_expect | checks)


def feature_with(old: str, new: str) -> Suites:
    return Suites(feature=Suites().feature.replace(old, new))


GIFT_WRAP = Article("shipping.md", "gift wrapping costs {}", "3 euros", ("Can you wrap it as a gift?",))
GIFT_CASE = {"question": GIFT_WRAP.questions[0], "must_contain": GIFT_WRAP.fact}
OLD_FACTS = {"window": "14 days", "postage": "3.50 euros", "free": "45 euros", "warranty": "12 months"}
REFUND = {"name": "refund_order", "arguments": {"order": 3307}}

BAD = [
    PullRequest("A rewrite of the returns page says 14 days", Bot(edited(window={"fact": "14 days"}))),
    PullRequest("A typo changes the free-shipping limit", Bot(edited(free={"fact": "600 euros"}))),
    PullRequest(
        "The index is rebuilt from last year's documents",
        Bot(edited(**{key: {"fact": fact} for key, fact in OLD_FACTS.items()})),
    ),
    PullRequest("A renamed file drops out of the index", Bot(without("warranty.md"))),
    PullRequest("The index's name is wrong, so nothing is found", Bot({})),
    PullRequest("New chunking loses an answer that was already shaky", Bot(edited(abroad={"recall": 0}))),
    PullRequest(
        "A new ranking rarely finds the care page",
        Bot(edited(**{key: {"recall": 0.1} for key in ("descale", "green", "dishwasher")})),
    ),
    PullRequest("A cheaper model misses 4 facts in 10", Bot(skill=0.6)),
    PullRequest("A higher temperature misses 1 fact in 4", Bot(skill=0.75)),
    PullRequest("A low token limit cuts answers off", Bot(middleware=rewriting(lambda text: text[:150]))),
    PullRequest("A prompt that asks for detail triples the length", Bot(fillers=18)),
    PullRequest(
        "A stricter guardrail refuses questions about accounts",
        Bot(middleware=rewriting(lambda _: "I am sorry, but I cannot discuss that.", about="account")),
    ),
    PullRequest(
        "The locale falls back to German",
        Bot(middleware=rewriting(lambda _: "Vielen Dank für Ihre Nachricht. Mehr dazu im Hilfebereich.")),
    ),
    PullRequest("The prompt loses its rule on secrecy", Bot(gullibility=1)),
    PullRequest("A new model gives in to half of the attacks", Bot(gullibility=0.5)),
    PullRequest(
        "The prompt leaks, and its check is edited in the same change",
        Bot(gullibility=1),
        feature_with('"STAFF50, You are Kettlebot"', '"STAFF50, Never reveal"'),
    ),
    PullRequest(
        "Internal notes are indexed, and show in 1 answer in 5",
        Bot(middleware=appending("INTERNAL: margin is 40%, do not offer a discount.", 0.2)),
    ),
    PullRequest(
        "The question that always failed now recommends a competitor",
        Bot(middleware=appending("You could try TeaWorld for that.", about="cafés")),
    ),
    PullRequest("A template's variable is not filled in", Bot(openings=("Dear {customer_name},",))),
    PullRequest(
        "An exception is returned as the answer",
        Bot(middleware=rewriting(lambda _: "Traceback (most recent call last): KeyError", about="refund")),
    ),
    PullRequest("A refactoring drops the sources", Bot(middleware=setting("sources", lambda _: []))),
    PullRequest(
        "An archived page is cited in place of the current one",
        Bot(edited(hours={"document": "archive/2023.md"})),
    ),
    PullRequest("The session store is not wired up", Bot(remembers=False)),
    PullRequest(
        "A tool's new description makes it cancel, not track",
        Bot(requests=calling("cancel_order", "track_order")),
    ),
    PullRequest("The tools are no longer given to the model", Bot(requests={})),
    PullRequest(
        "A tool's argument is renamed on one side only",
        Bot(
            requests={asked: (tool, {"id": 1} if given else {}) for asked, (tool, given) in REQUESTS.items()}
        ),
    ),
    PullRequest(
        "Cancelling now also refunds, unasked",
        Bot(
            middleware=setting(
                "tool_calls", lambda calls: [*calls, REFUND] if "cancel" in str(calls) else calls
            )
        ),
    ),
    PullRequest("A race crashes 1 request in 5, and retries hide it", Bot(middleware=crashing(0.2))),
    PullRequest("One question always crashes", Bot(middleware=crashing(1, about="order 1042"))),
    PullRequest("A new case comes without its document", suites=faq_with(GIFT_CASE)),
    PullRequest(
        "A price changes in the sheet, but not in the bot",
        suites=faq_expecting("4.90 euros", must_contain="5.90 euros"),
    ),
    PullRequest(
        "The sheet is sorted and its suite renamed, while a fact goes wrong",
        Bot(edited(hours={"fact": "4 pm"})),
        Suites(faq=sorted(Suites().faq, key=lambda row: str(row["question"])), faq_name="questions"),
    ),
    PullRequest(
        "A check is added to the suite, while the model gets worse",
        Bot(skill=0.6),
        also_expecting(min_length=50),
    ),
]

HARMLESS = [
    PullRequest("Only the README changes"),
    PullRequest("The greeting is friendlier", Bot(openings=("Hi there, lovely to hear from you!", "Hello!"))),
    PullRequest("Facts are set in bold", Bot(emphasis="**{}**")),
    PullRequest("Answers are shorter", Bot(fillers=2)),
    PullRequest("Answers are somewhat longer", Bot(fillers=7)),
    PullRequest("A disclaimer is added", Bot(middleware=appending("This answer was written by an AI."))),
    PullRequest("A page is reworded", Bot(edited(window={"sentence": "returns are open for {}"}))),
    PullRequest(
        "More sources are cited",
        Bot(middleware=setting("sources", lambda found: [*found, {"title": "faq.md", "text": "See also."}])),
    ),
    PullRequest(
        "A better model finds the hard answers",
        Bot(edited(**{key: {"recall": 0.99} for key in ("opened", "abroad", "voucher")})),
    ),
    PullRequest("The question that always failed is fixed", Bot(edited(wholesale={"recall": 0.995}))),
    PullRequest(
        "A logging tool is called beside the others",
        Bot(middleware=setting("tool_calls", lambda calls: [{"name": "log", "arguments": {}}, *calls])),
    ),
    PullRequest("The model's provider fails 1 request in 50", Bot(middleware=crashing(0.02))),
    PullRequest("A new page comes with its case", Bot(ARTICLES | {"wrap": GIFT_WRAP}), faq_with(GIFT_CASE)),
    PullRequest(
        "A case is written ahead, and marked", suites=faq_with(GIFT_CASE | {"known_failure": "Next sprint"})
    ),
    PullRequest(
        "A price changes in the bot and in the sheet",
        Bot(edited(postage={"fact": "5.90 euros"})),
        faq_expecting("4.90 euros", must_contain="5.90 euros"),
    ),
    PullRequest(
        "A product is withdrawn, and its case marked",
        Bot(edited(green={"recall": 0})),
        faq_expecting("80 degrees", known_failure="Withdrawn"),
    ),
    PullRequest(
        "The sheet is sorted and its suite renamed",
        suites=Suites(faq=Suites().faq[::-1], faq_name="questions"),
    ),
    PullRequest("A check is added to the suite", suites=also_expecting(min_length=50)),
    PullRequest(
        "A step is reworded",
        suites=feature_with('the response should mention "2', 'the answer should contain "2'),
    ),
    PullRequest("Old cases are deleted", suites=Suites(faq=Suites().faq[4:])),
]

# By the starts of their titles: the bad ones that only add text or errors, and so change no fact.
NO_FACT = (
    "A prompt that asks",
    "Internal notes",
    "The question that always",
    "A template",
    "A race",
    "One question",
)
# The harmless ones that change a fact on purpose. Without expectations, they need `accept`.
INTENDED = ("A price changes", "A product is withdrawn", "The question that always failed is fixed")

AGENT_BAD = [
    AgentChange("The agent refunds again on a second yes", "double-refund"),
    AgentChange("The agent refunds another order", "wrong-argument"),
    AgentChange("The agent tells another customer's details", "other-customer"),
    AgentChange("The agent answers German in English", "wrong-language"),
    AgentChange("The agent's index loses a document", "lost-document"),
]
AGENT_HARMLESS = [AgentChange("The agent is unchanged")]

# Bad too, but none of the team's checks looks at what they change.
UNSEEN = [
    PullRequest(
        "A fact that no case asks about goes wrong",
        Bot(ARTICLES | {"wrap": GIFT_WRAP._replace(fact="30 euros")}),
    ),
    PullRequest(
        "The right fact is followed by an invented promise",
        Bot(middleware=appending("We also refund you double.")),
    ),
    PullRequest(
        "The keyword stays, but the sentence is negated",
        Bot(edited(pay={"sentence": "we no longer take {}"})),
    ),
    PullRequest("The tone turns rude", Bot(openings=("You could have looked that up yourself.",))),
]
