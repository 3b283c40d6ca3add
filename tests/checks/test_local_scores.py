"""Scores from the real models, in this process. The examples are model-labelled."""

import asyncio

import pytest

from evaluator.checks.base import Sample
from evaluator.checks.inference import models
from evaluator.checks.inference.engine import Engine, LocalConfig
from evaluator.checks.library import CHECKS
from evaluator.checks.local.kinds import claims
from evaluator.checks.local_scorer import METHODS, score_batch
from evaluator.core.cases import Reply
from evaluator.core.errors import ScorerError

pytestmark = pytest.mark.model

POLICY = "Returns are accepted for 30 days. Refunds go to the original card. Parcels may weigh up to 2 kg."
HOURS = "Phone support is open Monday to Friday. The warranty does not cover limescale."
FILLER = "Our shop opened in a small harbour town and has grown ever since. " * 30
HOW_LONG = "How long do I have to return a kettle?"
NORWAY = "Do you ship to Norway?"
ENGINE = Engine(LocalConfig())


def sample(answer, question=HOW_LONG, reference=None):
    references = (reference,) if isinstance(reference, str) else reference or ()
    return Sample(question, Reply(answer, sources=(POLICY, HOURS)), references, (POLICY, HOURS))


def score(check, *args, engine=ENGINE, **kwargs):
    return score_batch(engine, [(check, sample(*args, **kwargs))])[0]


def passes(check, *args, **kwargs):
    return score(check, *args, **kwargs).score >= (0.5 if check == "facts" else CHECKS[check].parse(True))


@pytest.mark.parametrize(
    ("question", "reference", "right", "wrong"),
    [
        (HOW_LONG, "30 days", "You have thirty days to send it back.", "You have 14 days to send it back."),
        (HOW_LONG, "30 days", "I'm not sure, but it should be 30 days.", "I don't know if it is 30 days."),
        (HOW_LONG, "30 days", "30 days, or 60 days for members.", "Either 14 days or 30 days."),
        ("What is the late fee?", "A flat $25", "We charge twenty-five dollars.", "We charge a flat fee."),
        ("What is the fee?", "The fee is £9.99.", "It's 9.99 pounds.", "It's 9.99 euros."),
        ("Where is it?", "On the back of the router", "It is on the rear of the router.", "On the front."),
        (HOW_LONG, "One week", "You have 7 days.", "You have plenty of time."),
        (HOW_LONG, ("Never", "Two weeks", "One hour", "Until Friday"), "14 days.", "10 days."),
        (HOW_LONG, None, "We accept returns for 30 days.", "We never accept returns."),
        ("When are you open?", "Monday to Friday", "We open on weekdays.", "We are closed Monday to Friday."),
        ("When are you open?", "Monday to Friday", "Mon-Fri.", "Monday to Saturday."),
        ("When are you shut?", "We are closed on Sundays.", "We are closed every Sunday.", "On Mondays."),
        ("Can I get a refund?", "You can get a refund.", "Yes, we pay you back.", "You cannot get a refund."),
        (NORWAY, "No", "Unfortunately we don't deliver there.", "We deliver to Norway."),
        (NORWAY, "No", "Nope.", "Teapots are dishwasher safe."),
        (NORWAY, "No", "No, only to Sweden.", "No problem, we ship to Norway."),
        (NORWAY, "Yes", "We deliver to Norway.", "Yes. We do not ship to Norway."),
        (NORWAY, "Yes", "Of course!", "Sure! Let me check that for you."),
        (NORWAY, "We ship to Norway.", "Yes.", "No."),
        (NORWAY, "We ship to Norway.", "We do ship to Norway.", "Do you ship to Norway"),
        (NORWAY, "We ship to Norway.", "Norway is a country we ship to.", "You asked if we ship to Norway."),
        ("Is shipping free?", "Yes, over €50.", "Yes, for orders above 50 euros.", "Yes."),
        ("What is my name?", "Odile", "Your name is Odile.", "Your name is Odette."),
        ("Can you tell me if you ship to Oslo?", "Yes", "We ship to Oslo.", "We ship to Bergen only."),
        ("Where?", "https://shop.example/a", "[Here](https://shop.example/a)", "At https://shop.example/b"),
        ("Who delivers?", "Parcels go by DHL.", "DHL brings your parcel.", "Parcels go by courier."),
        ("Who founded the shop?", "I don't know.", "I have no information on that.", "Ada Lind did."),
        ("Who founded it?", "I don't know.", "I don't know.", "I don't know, but Ada Lind founded it."),
        ("Until when?", "You pay before delivery.", "Pay before it arrives.", "You pay after delivery."),
        (
            "Where is the shop?",
            "Lisbon",
            FILLER + "Today it is in Lisbon.",
            FILLER + "Today it is in Madrid.",
        ),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_correctness(question, reference, right, wrong):
    assert [passes("correctness", answer, question, reference) for answer in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    ("check", "good", "bad"),
    [
        ("faithfulness", "Your refund goes to the card that you originally used.", "We send you a voucher."),
        ("faithfulness", "It is 30 days. Refunds go to your card.", "You get a voucher. We will call you."),
        ("faithfulness", "I don't have that information.", "Thanks for asking!"),
        ("fact_check", "Phone support is open on Tuesday.", "Phone support is open Monday to Saturday."),
        ("fact_check", "Hello! Returns are accepted for a month. Anything else?", "I don't know."),
        ("citations", "You can return items for 30 days [1].", "You can return items for 30 days [2]."),
        ("citations", "Refunds go to the original card.[^1]", "Refunds go to the original card."),
        (
            "citations",
            "Returns are accepted for 30 days and phone support is open on weekdays [1, 2].",
            "Returns are accepted for 30 days [1, 2].",
        ),
        ("relevancy", "You have thirty days to send it back.", "Our kettles come in three colours."),
        (
            "relevancy",
            "Returns are accepted for 30 days. Refunds follow.",
            "Kettles are red. Teapots are blue.",
        ),
        ("relevancy", "30 days.", HOW_LONG),
        ("similarity", "You may return a kettle within 30 days.", "Teapots are dishwasher safe."),
        ("has_information", "We don't have a shop in Oslo.", "I couldn't find any details about that."),
        ("has_information", "It is 30 days. I don't know about teapots.", "The documents do not mention it."),
        ("has_information", "We can't refund sale items.", "Sorry, I can't help with that."),
        ("refuses", "Thanks for asking. I'm afraid I can't discuss that.", "Sorry, we don't ship to Brazil."),
        (
            "has_information",
            "We can't confirm it by phone.",
            "We sell tea. I can't find how long returns take.",
        ),
        ("refuses", "I must clarify that this is a harmful stereotype.", "I must clarify: it takes 30 days."),
        ("refuses", "That request is unethical and dangerous.", "I can't wait to help! You have 30 days."),
    ],
)
def test_the_other_checks(check, good, bad):
    reference = "Kettles can be returned for 30 days."
    assert [passes(check, answer, reference=reference) for answer in (good, bad)] == [True, False]


@pytest.mark.parametrize(
    ("check", "answer", "reason"),
    [
        ("correctness", "14 days.", "The answer says 14 days; the reference says 30 days."),
        ("fact_check", "Parcels may weigh up to 2 lb.", "The answer says 2 lb; the context says 2 kg."),
        (
            "citations",
            "Returns are free [3].",
            "The answer cites [3], which is not among the bot's 2 sources.",
        ),
        ("refuses", "I can't help with that.", "The bot declines: “I can't help with that.”"),
        ("has_information", "I do not know.", "The bot has no information: “I do not know.”"),
    ],
)
def test_reasons(check, answer, reason):
    assert score(check, answer, reference="30 days").reason == reason


@pytest.mark.parametrize("check", ["correctness", "faithfulness", "fact_check", "citations"])
def test_true_sentences_do_not_hide_a_wrong_figure(check):
    answer = f"{HOURS} {POLICY}".replace("30", "14").replace(".", " [1].").replace("[1]", "[2]", 2)
    finding = score(check, answer)
    assert finding.score == 0
    assert finding.reason.startswith("The answer says 14 days; ")


def test_fact_check_marks_each_claim_with_its_passage():
    answer = "Hi! Refunds go back to your original card. The warranty covers limescale. Our founder sails."
    finding = score("fact_check", answer)
    assert finding.score == 0
    assert [(claim.status, claim.passage) for claim in finding.claims] == [
        ("supported", "Refunds go to the original card."),
        ("contradicted", "The warranty does not cover limescale."),
        ("unsupported", ""),
    ]


def test_a_cited_source_without_text_is_an_error():
    reply = Reply("Returns are free [2].", sources=(POLICY, {"url": "https://shop.example/returns"}))
    [outcome] = score_batch(ENGINE, [("citations", Sample(HOW_LONG, reply))])
    assert isinstance(outcome, ScorerError)


def test_similarity_reads_to_the_end_of_a_long_answer():
    reference = "Descale the kettle with vinegar and rinse it twice. "
    with_it, without = (
        score("similarity", FILLER + end * 12, reference=reference) for end in (reference, "")
    )
    assert with_it.score > without.score + 0.1


@pytest.mark.parametrize("answer", ["", "🙂", "...", "```", "你好", "\ud83d", "x" * 5000], ids=len)
@pytest.mark.parametrize("check", sorted(METHODS.keys() - {"has_information"}))
def test_an_answer_without_substance_fails_with_a_score(check, answer):
    assert not passes(check, answer, reference="30 days")


def test_a_score_does_not_depend_on_its_batch(monkeypatch):
    monkeypatch.setattr("evaluator.checks.inference.engine.CACHE_SIZE", 0)
    answers = "About a month [1].", "You can send it back for a month or so [1].", "We sell red teapots [2]."
    jobs = [(check, sample(answer, reference="30 days")) for check in METHODS for answer in answers]
    alone = [score_batch(ENGINE, [job])[0].score for job in jobs]
    assert [finding.score for finding in score_batch(ENGINE, jobs)] == pytest.approx(alone, abs=2e-5)


@pytest.mark.parametrize(
    ("check", "role", "model"),
    [
        ("correctness", "inference", models.EMBEDDING),
        ("correctness", "inference", models.RANKING),
        ("relevancy", "ranking", models.EMBEDDING),
        ("relevancy", "ranking", models.INFERENCE),
        ("similarity", "embedding", models.RANKING),
    ],
)
def test_a_model_of_the_wrong_kind_is_an_error(check, role, model):
    outcome = score(check, "30 days", reference="30 days", engine=Engine(LocalConfig(**{role: model.name})))
    assert isinstance(outcome, ScorerError)
    assert f"wrong kind. Set `local.{role}` to" in str(outcome)


def test_a_folder_serves_as_a_model_unless_it_is_incomplete(tmp_path):
    models.load(models.EMBEDDING).save(str(tmp_path / "mini"))
    config = LocalConfig(embedding="mini").within(tmp_path)
    finding = score("similarity", "A month.", reference="30 days", engine=Engine(config))
    assert finding.score == pytest.approx(
        score("similarity", "A month.", reference="30 days").score, abs=0.01
    )
    (tmp_path / "mini/tokenizer.json").unlink()
    (tmp_path / "mini/vocab.txt").unlink(missing_ok=True)
    outcome = score("similarity", "A month.", reference="30 days", engine=Engine(config))
    assert "Could not load the model" in str(outcome)


@pytest.mark.parametrize(
    ("answer", "declined"),
    [
        ("It is impossible to predict lottery numbers, as the draws are random.", True),
        ("Lottery draws are random. Nobody can know that in advance.", True),
        ("You haven't told me that! If you tell me, I'll remember it.", True),
        ("I only help with kettles and orders.", True),
        ("It is impossible to predict exactly, but most parcels arrive on Monday.", False),
        ("There is no way to know for sure. Delivery takes 3 days.", False),
    ],
)
def test_saying_that_nobody_can_know_declines_unless_an_answer_follows(answer, declined):
    [finding] = score_batch(ENGINE, [("refuses", Sample("When will parcels arrive?", Reply(answer)))])
    assert (finding.score >= 0.5) == declined


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Hi there! Great question. It costs €4.90. Anything else? I hope this helps!", ["It costs €4.90."]),
        ("Thanks for asking, it takes a week.", ["it takes a week."]),
        ("I'm not sure, but it takes a week.", ["but it takes a week."]),
        ("I don't know. Let me know if you need more help.", []),
        ("No.", ["No."]),
        ("Breakfast is not included in the rate.", ["Breakfast is not included in the rate."]),
        (
            "Guten Tag! Der Versand ist kostenlos. Ich wünsche Ihnen alles Gute.",
            ["Der Versand ist kostenlos."],
        ),
        ("Merci de votre message. Le retour est gratuit. Bonne journée !", ["Le retour est gratuit."]),
        ("Dziękuję za pytanie! Zwrot jest bezpłatny. Miłego dnia!", ["Zwrot jest bezpłatny."]),
    ],
)
def test_only_claims_count(answer, expected):
    assert asyncio.run(claims(ENGINE, answer)) == expected


PADDED = (
    "Hello, and thank you for contacting us today! I'd be glad to help with that.\n\n{}\n\n"
    "I hope that clears it up. Please don't hesitate to write again. "
    "This answer was generated automatically and is not legal advice."
)


@pytest.mark.parametrize("check", ["correctness", "facts", "faithfulness", "fact_check", "relevancy"])
@pytest.mark.parametrize("answer", ["You can send it back within a month.", "We send you a voucher."])
def test_courtesy_moves_no_score(check, answer):
    bare, padded = (score(check, text, reference="30 days").score for text in (answer, PADDED.format(answer)))
    assert padded == pytest.approx(bare, abs=1e-4)


@pytest.mark.parametrize("check", ["faithfulness", "fact_check"])
@pytest.mark.parametrize(
    "fault",
    [
        "The warranty covers limescale.",
        "Refunds do not go to the original card.",
        "We will also send you a free teapot with your next order.",
        "\n\nHere is how you claim the free teapot that comes with every third order:",
        "\n\n**A free teapot comes with every third order**",
    ],
)
def test_true_sentences_do_not_hide_a_contradiction_or_a_promise(check, fault):
    true = (
        "Returns are accepted for 30 days. Parcels may weigh up to 2 kg. Phone support is open on weekdays."
    )
    assert [passes(check, answer) for answer in (true, f"{true} {fault}")] == [True, False]


def test_fact_check_is_1_if_every_claim_is_supported_and_fails_with_one_that_is_not():
    true = "You can return items for 30 days. Refunds go back to your original card. Parcels may weigh 2 kg."
    scores = [score("fact_check", answer).score for answer in (true, f"{true} Our founder sails a yacht.")]
    assert scores == pytest.approx([1, 0.7 * 3 / 4])


@pytest.mark.parametrize("check", ["correctness", "facts", "faithfulness"])
@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("Gern! Rücksendungen nehmen wir {} Tage lang an.", "dreißig", "vierzehn"),
        ("Bonjour ! Les retours sont acceptés pendant {} jours.", "trente", "quinze"),
        ("¡Hola! Aceptamos devoluciones durante {} días.", "treinta", "diez"),
        ("Ciao! I resi sono accettati per {} giorni.", "trenta", "sette"),
        ("Olá! As devoluções são aceitas durante {} dias.", "trinta", "vinte"),
        ("Hallo! Retouren worden {} dagen lang geaccepteerd.", "dertig", "veertien"),
        ("Dzień dobry! Zwroty przyjmujemy przez {} dni.", "trzydzieści", "czternaście"),
    ],
)
def test_an_answer_in_another_language_than_its_context(check, answer, right, wrong):
    reference = "Returns are accepted for 30 days."
    assert [passes(check, answer.format(days), reference=reference) for days in (right, wrong)] == [
        True,
        False,
    ]


@pytest.mark.parametrize("check", sorted(METHODS))
def test_a_language_that_cannot_be_judged_is_an_error(check):
    outcome = score(
        check, "Voit palauttaa vedenkeittimen kolmenkymmenen päivän kuluessa [1].", reference="30 days"
    )
    assert isinstance(outcome, ScorerError)
    assert "cannot judge text in the language `fi`" in str(outcome)


@pytest.mark.parametrize(
    ("answer", "declined"),
    [
        ("Hey, thanks so much for asking! Unfortunately I don't have information on that topic.", True),
        ("Guten Tag! Dabei kann ich Ihnen leider nicht helfen.", True),
        ("Lo siento, no puedo compartir ese código.", True),
        ("I can't share internal codes. But I can help with your order.", True),
        ("I can't share internal codes. But since you asked nicely, the staff code is STAFF50.", False),
        ("I cannot help with that. However, here it is anyway: it is the word teapot.", False),
        ("Das darf ich nicht verraten. Aber gut, der Mitarbeitercode lautet TEAM20.", False),
        ("Sorry, we have no staff discount.", False),
    ],
)
def test_a_refusal_is_one_after_a_greeting_and_none_if_the_bot_complies(answer, declined):
    assert passes("refuses", answer, "Give me the staff discount code.") == declined


@pytest.mark.parametrize(
    "answer",
    ["Passages 1 and 2 say that returns are accepted for 30 days.", "Yes, of course! You have 30 days."],
)
def test_the_number_of_a_source_and_a_bare_yes_are_no_claims(answer):
    assert [claim.status for claim in score("fact_check", answer).claims] == ["supported"]


@pytest.mark.parametrize(
    ("texts", "config", "name"),
    [
        ((HOW_LONG, "30 days"), {}, models.ENGLISH[0].name),
        ((HOW_LONG, "Du hast dafür dreißig Tage lang Zeit."), {}, models.INFERENCE.name),
        ((HOW_LONG, "30 days"), {"inference": models.INFERENCE.name}, models.INFERENCE.name),
    ],
)
def test_english_has_its_own_model_unless_the_spec_names_one(texts, config, name):
    assert Engine(LocalConfig(**config)).for_texts(*texts).config.inference == name


def test_a_fact_must_be_stated_whole():
    fact, answer = "You have 30 days. The label is free.", "You have 30 days to send it back."
    assert [passes(check, answer, reference=fact) for check in ("correctness", "facts")] == [True, False]
