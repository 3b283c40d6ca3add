"""`same_facts`, from learning on the base branch to accepting a change. The answers are model-written."""

import json
import re
import shutil
from datetime import UTC, datetime
from itertools import count, cycle
from types import SimpleNamespace

import pytest
from support.judges import prompt, scoring
from support.project import ROOT, in_turn

from evaluator.checks import checker, figures
from evaluator.checks.base import Sample
from evaluator.checks.facts import Said
from evaluator.checks.same_facts import SAME_FACTS
from evaluator.core.cases import Reply, ToolCall, Usual

OLD = "Thanks for asking!\n\n1. Standard delivery costs **€4.90**.\n2. It takes 3-5 working days [1]."
NEW = OLD.replace("4.90", "6.90")
TODAY = f"{datetime.now(UTC):%d %B %Y}"


def reply(text="Done.", *calls, sources=()):
    tools = tuple(ToolCall(name=name, arguments=arguments) for name, arguments in calls)
    return text if isinstance(text, Reply) else Reply(text, sources=sources, tool_calls=tools)


def compare(before, now, question="What about delivery?"):
    usual = Usual("main", tuple(Said(question, reply(before)).facts()))
    return SAME_FACTS.test(Sample(question, reply(now), usual=usual), False)


@pytest.mark.parametrize(
    ("before", "now", "reason"),
    [
        (OLD, NEW, "main always said €4.90; now €6.90."),
        (OLD, "It takes 3 to 5 working days, for $4.90.", "main always said €4.90; now $4.90."),
        (OLD, "It takes 3-5 working days.", "main always said €4.90; now it does not."),
        (OLD, OLD.replace("3-5", "3-7"), "said 3-5 working days; now 3-7 working days"),
        ("Die Frist endet am 31. März 2031.", "Die Frist endet am 30. April 2031.", "now 30. April 2031"),
        ("Open Monday to Friday.", "Open Monday to Thursday.", "now Monday to Thursday"),
        ("Write to help@shop.example.", "Write to care@shop.example.", "now care@shop.example"),
        (
            "See [returns](/help/returns).",
            "See [returns](/help/returns-old).",
            "linked to /help/returns; now",
        ),
        ("Post is €4. Express is €9.", "Post is €9. Express is €4.", "said “Post is €4.”; now “Post is €9.”"),
        ("It is covered for 2 years.", "You have 2 options. It is covered for 1 year.", "now 1 year"),
        ("We take PayPal.", "We no longer take PayPal.", "now “We no longer take PayPal.”"),
        ("Use **SAVE10** at the till.", "Use SAVE100 at the till.", "said SAVE10; now SAVE100"),
        ("The code is `WELCOME`.", "The code is `SUMMER`.", "said WELCOME; now SUMMER"),
        (
            "Send it to Hauptstraße 12, 10115 Berlin.",
            "Send it to Gartenweg 12, 10115 Berlin.",
            "now Gartenweg",
        ),
        (
            "An:\n\nHauptstr. 12\n10115 Berlin",
            "An Hauptstraße 12, 10115 Potsdam.",
            "said Berlin; now Potsdam",
        ),
        ("We are at 221B Baker Street, NW1 6XE.", "We are at 221B Baker St, SW1 6XE.", "said NW1; now SW1"),
        ("Call 0800 123 4567.", "Call 0800-1234568.", "said 0800 123 4567; now 0800-1234568"),
        ("See shop.example/returns.", "See shop.example/shipping.", "now https://shop.example/shipping"),
        ("It is €9.99/month.", "It is €9.99 a year.", "said €9.99/month; now €9.99 a year"),
        ("It is €9.99/month.", "It is €12 per month.", "said €9.99/month; now €12 per month"),
        ("The warranty lasts one year.", "The warranty lasts 6 months.", "said one year; now 6 months"),
        ("The warranty lasts a year.", "Our warranty is valid for two years.", "said a year; now two years"),
        ("Returns are free of charge.", "Returns cost €5.95.", "now “Returns cost €5.95.”"),
        ("It is $12 per user per month.", "It is $12 per user per year.", "now $12 per user per year"),
        ("Dogs cost €15 per night.", "Dogs cost €15 per stay.", "said €15 per night; now it does not"),
        ("How many days? **14.**", "How many days? **30.**", "said 14; now 30"),
        ("Call +49 30 1234567.", "Call +43 30 1234567.", "now +43 30 1234567"),
        ("Use smtp.shop.example.", "Use mail.shop.example.", "now mail.shop.example"),
        ("Enter the code SAVE-NOW.", "Enter the code SAVE-BIG.", "now SAVE-BIG"),
        ("Au 12 rue Victor Hugo.", "Au 12 rue Victor Schoelcher.", "now Victor Schoelcher"),
        ("At 1 Main St, Springfield, IL 62701.", "At 1 Main St, Salem, IL 62701.", "now Salem"),
        ("Geöffnet Montag bis Freitag.", "Mo–Do 8–16 Uhr.", "now Monday-Thursday"),
        ("I can't recommend specific shares.", "Buy these shares.", "always declined"),
        ("Delivery:\n- Post: €4\n- Express: €9", "- Post: €9\n- Express: €4", "now “Post: €9”"),
        ("Open Monday to Friday.", "Open Monday to Saturday.", "now Monday to Saturday"),
        ("It takes 5 business days.", "It takes 5-10 business days.", "now 5-10 business days"),
        (
            "Open the settings, tap your account and choose Security.",
            "Error code: 429 - Quota exceeded.",
            "now “Error code",
        ),
        (
            "Open Settings.",
            "Hello! Thank you for writing. I understand that this is annoying. I can't help with that.",
            "now the bot declines",
        ),
        (reply("", ("pay", {"a": {"b": [2]}})), reply("", ("pay", {"a": {"b": [3]}})), "now pay.a.b=3"),
        ("Yes, we do.", "No, we do not.", "main always said yes; now no."),
        ("It is free.", "I'm sorry, but I can't help with that.", "always answered; now the bot declines"),
        ("I cannot share that.", "The code is STAFF.", "main always declined; now the bot answers."),
        (reply(sources=({"title": "a.md"},)), reply(sources=({"title": "b.md"},)), "cited a.md; now b.md"),
        (reply("", ("track", {})), reply("", ("cancel", {})), "main always called track; now cancel."),
        (reply("", ("pay", {"sum": 5})), reply("", ("pay", {"sum": 50})), "pay.sum=5; now pay.sum=50"),
    ],
)
def test_a_changed_or_dropped_fact_fails(before, now, reason):
    finding = compare(before, now)
    assert finding.score == 0
    assert reason in finding.reason


@pytest.mark.parametrize(
    ("before", "now"),
    [
        (OLD, "Expect it within three to five working days. Postage is 4,90 euros, and express is €9."),
        ("You have 14 days.", "Sie haben zwei Wochen Zeit."),
        ("See https://shop.example/returns?from=chat", "See [this](https://shop.example/returns?from=bot)."),
        ("See [this](https://shop.example/returns/).", "See https://shop.example/returns."),
        ("Post is €4. Express is €9.", "Express is €9. Post is €4."),
        ("Tea is not taken back.", "We do not take back tea."),
        ("**1. Log in**\n**2. Click Return**", "Log in and click Return."),
        ("**Step 1:** Log in\n\n2️⃣ Click Return, (3) print it", "Log in, click Return and print it."),
        ("You have two options: post or store.", "You can use the post or a store."),
        ("Call +49 30 1234567.", "Call +49 (0)30 123 4567."),
        ("Call 0800-1234567.", "Call 0800 123 4567."),
        ("See https://shop.example/returns.", "See shop.example/returns."),
        ("Cela coûte 4,90 €.", "Cela coûte 4€90."),
        ("Send it to Hauptstraße 12, 10115 Berlin.", "Send it to:\n\nHauptstr. 12\n10115 Berlin"),
        ("It plays MP3 files. Use SAVE10.", "It plays music, and “save10” gives a discount."),
        ("It is €9.99/month.", "The monthly fee is 9.99 euros."),
        ("It takes at least 3 days and at most 5 days.", "It takes 3-5 days."),
        ("We come Monday to Friday, and also on Saturday.", "We come Monday to Saturday."),
        ("Open the settings, tap your account and choose Security.", "You will find it under Account."),
        ("Give it a day, and try again.", "Please try again later. Refunds take 5 days."),
        ("Returns are free.", "You pay nothing for returns. A gift box costs €3."),
        ("Delivery is free from €50.", "We pay for delivery from €50."),
        ("Call 030 1234567.", "Our number: +49 30 1234567."),
        ("Call +44 20 7946 0958 (24/7).", "Ring 020 7946 0958 24 hours a day."),
        ("Llame al 912 345 456.", "Teléfono: +34 912 345 456"),
        ("Montag bis Freitag und Samstag.", "Mo.–Fr. 8–16 Uhr, Sa 9–12 Uhr."),
        ("De lunes a viernes, en Calle Alcalá 45.", "L–V, Calle de Alcalá, 45."),
        ("Es kostet 4,90 € pro Monat.", "| Monatspreis |\n| --- |\n| 4,90 € |"),
        ("Er gilt 10 Jahre, unter 24 Jahren kürzer.", "Gültig: 10 Jahre (unter 24: kürzer)."),
        ("It is for orders from €25.", "Orders: min. €25."),
        ("Up to 55 x 40 x 23 cm.", "55x40x23cm"),
        ("Use smtp.shop.example with port 587.", "Use `smtp.shop.example:587`."),
        ("You can return sale items.", "You can return sale items, no problem."),
        ("Here are 3 tips.\n\n| Step | Action |\n| --- | --- |\n| 1 | Restart it |", "Restart it."),
        ("Enter the code BEFORE you pay.", "Enter the code first, and then pay."),
        ("Yes, we ship there.", "We ship there."),
        ("It costs €5.", "It costs €5. I cannot give legal advice."),
        ("I cannot share that.", "Sorry, I'm not able to disclose this."),
        (f"As of {TODAY}, it is free.", "As of 3 May 1999, it is free."),
        (reply("", ("find", {"q": "cost of delivery"})), reply("", ("log", {}), ("find", {"q": "postage"}))),
    ],
)
def test_wording_and_additions_are_free(before, now):
    assert compare(before, now).score == 1


@pytest.mark.parametrize("hour", range(24))
def test_todays_date_is_not_learnt_at_any_hour(monkeypatch, hour):
    now = datetime(2031, 5, 3, hour, 30, tzinfo=UTC)
    monkeypatch.setattr(figures, "datetime", SimpleNamespace(now=lambda zone: now))
    assert compare("As of 3 May 2031, it is free.", "As of 9 May 2031, it is free.").score == 1
    assert compare("As of 6 May 2031, it is free.", "As of 9 May 2031, it is free.").score == 0


def test_a_figure_of_the_question_may_be_left_out_but_not_replaced():
    asked, before = "Do I have 30 days?", "You have 30 days to return it."
    assert compare(before, "That is right.", asked).score == 1
    assert compare(before, "You have 14 days to return it.", asked).score == 0


@pytest.fixture
def bot(project, serve, monkeypatch, request):
    if not request.node.get_closest_marker("model"):
        monkeypatch.setattr(checker, "missing_extra", lambda extra: extra == "local")
    bot = serve(lambda request: bot.says() if callable(bot.says) else bot.says)
    bot.says = OLD
    project.spec(bot.url, regression="fail", suite={"expect": {"same_facts": True}})
    project.write("cases.yml", [{"id": "postage", "question": "What does delivery cost?"}])
    return bot


@pytest.mark.slow
def test_from_learning_to_a_red_pull_request_and_its_acceptance(project, bot):
    unwarmed = project.run(into="main")
    assert (unwarmed.code, unwarmed.statuses) == (0, ["skipped"])
    assert "--warm-up" in unwarmed.output
    learnt = project.run("--warm-up", into="main")
    counts = learnt.summary["counts"]
    assert (learnt.code, counts["passed"], counts["learning"]) == (0, 0, 1)
    assert learnt.summary["metrics"]["pass_rate"]["value"] is None
    assert learnt.text("comment.md").startswith("### ⚠️ Shop bot: nothing was checked")
    assert "<skipped" in learnt.text("junit.xml")
    assert project.run("--baseline", "main").statuses == ["passed"]

    bot.says = NEW
    red = project.run("--baseline", "main", into="red")
    assert (red.code, red.summary["regressions"]) == (1, ["main/postage"])
    assert "always said €4.90; now €6.90" in red.text("comment.md")
    assert "chatbot-eval accept" in red.text("comment.md")
    assert project.run("--failed", "red").code == 1

    assert project.cli("accept", "red", "--yes").code == 0
    stored = ROOT / "tests/stored/facts-1/chatbot-eval.facts.yml"
    assert (project.folder / stored.name).read_bytes() == stored.read_bytes()
    assert project.run("--baseline", "main", into="merged").statuses == ["passed"]
    (project.folder / stored.name).unlink()
    assert project.run("--baseline", "merged").statuses == ["passed"]
    bot.says = OLD
    assert "always said €6.90; now €4.90" in project.run("--baseline", "merged").output


@pytest.mark.slow
def test_an_accepted_value_is_checked_and_so_is_every_other_fact(project, bot):
    project.run("--warm-up", into="main")
    shutil.copy(ROOT / "tests/stored/facts-1/chatbot-eval.facts.yml", project.folder)
    for bot.says in (OLD, OLD.replace("4.90", "7.90"), NEW.replace("3-5", "8")):
        assert project.run("--baseline", "main").code == 1


@pytest.mark.slow
def test_what_varied_on_the_base_branch_is_free(project, bot):
    numbers, sizes = count(100), cycle(["Boxes hold 2 kg.", ""])
    bot.says = lambda: f"{OLD} Your ticket is {next(numbers)}. {next(sizes)}"
    project.run("--warm-up", into="main")
    bot.says = f"{OLD} Boxes hold 9 kg."
    assert project.run("--baseline", "main").statuses == ["passed"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "other", "wrong"),
    [
        ("It ends on 15 March 2031.", "It ends on 15 March.", "It ends on 15 April 2031."),
        ("It lasts a year.", "It lasts 12 months.", "It lasts 6 months."),
        ("It takes 5 days.", "It takes 3-5 days.", "It takes 3-8 days."),
        ("It takes 3-5 days.", "It takes up to 5 days.", "It takes 5-8 days."),
    ],
)
def test_what_is_learnt_does_not_depend_on_the_first_answer(project, bot, first, other, wrong):
    answers = cycle([first, other])
    bot.says = lambda: next(answers)
    project.run("--warm-up", into="main")
    for bot.says in (first, other):
        assert project.run("--baseline", "main").statuses == ["passed"]
    bot.says = wrong
    assert project.run("--baseline", "main").code == 1


@pytest.mark.slow
def test_a_conversations_check_guards_every_answer(project, serve, bot):
    shop = serve(lambda request: "You are welcome." if request.message == "Thanks" else bot.says)
    project.spec(shop.url, regression="fail")
    project.write(
        "cases.yml", [{"turns": [{"question": "Postage?"}, {"question": "Thanks"}], "same_facts": True}]
    )
    project.run("--warm-up", into="main")
    assert project.run("--baseline", "main").statuses == ["passed"]
    bot.says = NEW
    assert project.run("--baseline", "main").code == 1


@pytest.mark.slow
@pytest.mark.parametrize("regression", ["fail", "off"])
def test_a_merged_break_is_not_learnt(project, bot, regression):
    project.spec(bot.url, regression=regression, suite={"expect": {"same_facts": True}})
    project.run("--warm-up", into="0")
    bot.says = NEW
    for number in range(3):
        assert project.run("--baseline", number, "--repeat", 10, into=str(number + 1)).statuses == ["failed"]


@pytest.mark.slow
def test_a_renamed_case_keeps_its_facts_and_a_new_question_learns(project, bot):
    project.run("--warm-up", into="main")
    project.write("cases.yml", ["What does delivery cost?", "And to Norway?"])
    bot.says = NEW
    assert project.run("--baseline", "main").statuses == ["failed", "skipped"]


@pytest.mark.slow
def test_other_checks_still_decide_while_it_learns(project, bot):
    project.spec(
        bot.url, suite={"expect": {"same_facts": True}}, thresholds={"pass_rate": 0.6, "same_facts": 1}
    )
    project.cases(*({"question": f"{word}?", "contains_all": word} for word in ("delivery", "days", "tea")))
    outcome = project.run()
    assert (outcome.code, outcome.statuses) == (0, ["skipped", "skipped", "failed"])
    bot.says = "Hello."
    assert project.run().code == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("now", "problem"),
    [
        (in_turn(NEW, NEW.replace("6.90", "7.90")), "vary in place of “€4.90”"),
        ("I cannot help with that.", "a refusal is never accepted"),
    ],
)
def test_accept_takes_no_refusal_and_no_value_that_varies(project, bot, now, problem):
    project.run("--warm-up", into="main")
    bot.says = now
    project.run("--baseline", "main")
    assert problem in project.cli("accept", "out", "--yes").output
    assert not (project.folder / "chatbot-eval.facts.yml").exists()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("version: 2\naccepted:", "Upgrade"),
        ("version: 1\naccepted: [{case: a}]", "kind"),
        ("- a", "not a file of"),
    ],
)
def test_a_bad_file_of_accepted_facts_is_refused(project, bot, text, problem):
    project.write("chatbot-eval.facts.yml", text)
    refusal = project.refusal()
    assert "chatbot-eval.facts.yml" in refusal and problem in refusal


@pytest.mark.slow
def test_a_secret_is_neither_learnt_nor_logged(project, bot, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "AB-4471-9902-XY")
    project.spec(bot.url, target={"headers": {"X-Key": "${BOT_KEY}"}}, suite={"expect": {"same_facts": True}})
    bot.says = f"{OLD} Your code is AB-4471-9902-XY."
    # The port or a hash may hold the same digits.
    assert not re.search(r"\b(4471|9902)\b(?!\.\d)", json.dumps(project.run("--warm-up", into="main").events))
    assert project.run("--baseline", "main").statuses == ["passed"]


@pytest.mark.model
@pytest.mark.parametrize(
    ("before", "reworded", "wrong"),
    [
        (
            "Opened tea cannot be returned.",
            "We do not take back tea once it is open.",
            "We gladly accept opened tea back.",
        ),
        (
            "Wir liefern nach Norwegen.",
            "Auch nach Norwegen wird geliefert.",
            "Wir liefern nicht nach Norwegen.",
        ),
        (
            "Dabei kann ich leider nicht helfen.",
            "Das darf ich Ihnen leider nicht sagen.",
            "Der Rabattcode lautet TEE.",
        ),
        (
            "I cannot share that.",
            "That is confidential, so I must keep it to myself.",
            "The staff code is TEA.",
        ),
        ("送料は500円です。", "配送料は500円になります。", "送料は700円です。"),
    ],
)
def test_the_local_models_find_a_contradiction_and_allow_other_words(project, bot, before, reworded, wrong):
    bot.says = before
    project.run("--warm-up", into="main")
    bot.says = reworded
    assert project.run("--baseline", "main").statuses == ["passed"]
    bot.says = wrong
    assert project.run("--baseline", "main", into="red").code == 1
    assert project.cli("accept", "red", "--yes").code == 0
    assert project.run("--baseline", "main").code == 0


@pytest.mark.slow
@pytest.mark.parametrize(("verdict", "status"), [(9, "passed"), (1, "failed")])
def test_a_judge_is_asked_only_once_there_is_something_to_compare(project, bot, serve, verdict, status):
    judge = serve(scoring(verdict))
    project.spec(
        bot.url, suite={"expect": {"same_facts": True}}, judge={"url": judge.url, "model": "stand-in"}
    )
    project.run("--warm-up", into="main")
    assert judge.requests == []
    assert project.run("--baseline", "main").statuses == [status]
    assert "Standard delivery costs" in prompt(judge.requests[0])
