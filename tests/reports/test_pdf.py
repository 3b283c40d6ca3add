"""report.pdf."""

import io
import re
from importlib.resources import files

import pypdf
import pytest
from PIL import Image

from evaluator import __version__
from evaluator.log.events import Branding
from evaluator.reports.pdf.document import render_pdf
from evaluator.reports.summary import run_document


def pages(analysis):
    pdf = render_pdf(run_document(analysis, "pdf"), Branding(), None, "report.html")
    return pypdf.PdfReader(io.BytesIO(pdf)).pages


def text_of(analysis):
    return " ".join(" ".join(page.extract_text() for page in pages(analysis)).split())


def test_the_text_of_each_page(pull_request, snapshot):
    texts = [page.extract_text().replace(__version__, "VERSION") for page in pages(pull_request)]
    assert "\n\n--- next page ---\n\n".join(texts) == snapshot


def test_a_first_run_says_why_it_has_no_trend(answered):
    assert "no earlier run" in text_of(answered("yes"))


def test_page_one_tells_the_cause_its_questions_and_the_direction(project, shop):
    shop.cases[0]["Notes"] = "Agreed with the legal team"
    project.cases(*shop.cases)
    project.run(into="first")
    assert "Trend" not in project.run("--baseline", "first", into="second").text("report.pdf")
    shop.answers["returns"] = "14 days"
    outcome = project.run("--baseline", "second")
    first = " ".join(pypdf.PdfReader(outcome.folder / "report.pdf").pages[0].extract_text().split())
    for words in ("says “14 days” instead of “30 days”", "Asked returns", "the bot is worse", "Trend"):
        assert words in first
    for text in (outcome.output, outcome.text("report.pdf"), outcome.text("report.html")):
        assert "Agreed with the legal team" in text


def test_title_logo_colour_and_font_are_the_users(project, shop):
    Image.new("RGB", (900, 300), "purple").save("logo.jpg")
    project.write("own.ttf", (files("fontpkg_ibm_plex_mono") / "files/IBMPlexMono-Regular.ttf").read_bytes())
    project.spec(
        shop.url, report={"title": "Acme QA", "logo": "logo.jpg", "color": "#600", "font": "own.ttf"}
    )
    outcome = project.run()
    page = pypdf.PdfReader(outcome.folder / "report.pdf").pages[0]
    assert page.extract_text().startswith("Acme QA")
    assert [image.image.size for image in page.images] == [(480, 160)]
    assert b"0.4 0 0 rg" in page.get_contents().get_data()
    assert all(
        "IBMPlexMono" in font.get_object()["/BaseFont"] for font in page["/Resources"]["/Font"].values()
    )
    assert all(text in outcome.text("report.html") for text in ("Acme QA", "#660000", "data:image/png"))
    # The folder knows this PDF as ours, although it has none of our fonts.
    assert project.run().code == 0


@pytest.mark.parametrize(
    ("key", "complaint"), [("logo", "Give a PNG"), ("font", "Give a .ttf"), ("color", "is not a colour")]
)
@pytest.mark.parametrize("value", ["cases.yml", "missing.file"])
def test_a_bad_logo_font_or_colour_is_refused_before_anything_is_sent(project, shop, key, complaint, value):
    project.spec(shop.url, report={key: value})
    assert re.search(rf"chatbot-eval.yml:\d+.*{complaint}", project.refusal())
    assert shop.requests == []


def test_a_fifty_page_answer_is_cut_and_says_so(answered):
    texts = [page.extract_text() for page in pages(answered("A line of a very long answer.\n\n" * 3000))]
    assert len(texts) < 5
    assert re.search(r"Left out: [\d,]+ more characters. See report.html.", "".join(texts))


def test_a_long_conversation_shows_the_turn_that_failed_and_counts_the_rest(answered):
    text = text_of(answered("no", turns=9)).partition("The cases that did not pass")[2]
    assert re.findall(r"Asked (Q\d)", text) == ["Q1", "Q2", "Q3", "Q4", "Q5", "Q6"]
    assert "3 later turns" in text


def test_a_character_that_no_font_has_is_shown_by_its_number(answered):
    text = text_of(answered("cuneiform \U00012000"))
    assert "cuneiform [U+12000]" in text
    assert "`report.font`" in text


def test_the_pdf_draws_markdown_and_fetches_nothing(answered, serve):
    images = serve(lambda request: "")
    answer = (
        f"# Steps\n\n1. **Unplug** it\n2. Use `vinegar`\n\n| Size | Price |\n|---|---|\n| Small | 20 € |\n\n"
        f"![logo]({images.url}/logo.png) Ελληνικά, русский.\n\n```\ncode block\n```"
    )
    drawn = re.sub(r"Shop bot · \S+ \S+ \d ", "", text_of(answered(answer)))
    assert (
        "Steps 1. Unplug it 2. Use vinegar Size Price Small 20 € [image: logo] Ελληνικά, русский. code block"
        in drawn
    )
    assert images.requests == []


@pytest.mark.parametrize(
    "answer",
    [
        "你好 こんにちは 안녕 مرحبا שלום नमस्ते สวัสดี 🙂👩‍👩‍👧 \U000e0001",
        "x" * 20_000,
        "> " * 200 + "deep",
        "".join(f"{'  ' * depth}- level\n" for depth in range(40)),
        "|a" * 60 + "|\n" + "|-" * 60 + "|\n" + "|b" * 60 + "|",
        "| a | b |\n|-|-|\n| " + "long " * 450 + "| c |",
        "[ref]: /returns",
    ],
    ids=["scripts", "one word", "quotes", "lists", "wide table", "tall cell", "renders as nothing"],
)
def test_any_answer_can_be_drawn(answered, answer):
    assert "does not mention “yes”" in text_of(answered(answer))
