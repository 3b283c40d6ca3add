"""A run's PDF."""

import re
from importlib.resources import files

import pypdf
import pytest
from PIL import Image


def pages(outcome):
    return pypdf.PdfReader(outcome.folder / "report.pdf").pages


def test_page_one_has_the_verdict_scores_and_trend_and_then_comes_what_broke(project, shop):
    project.spec(shop.url, thresholds={"pass_rate": 0.9})
    project.cases(shop.cases[0] | {"tags": ["billing"]}, *shop.cases[1:])
    assert "This is the first run." in project.run(into="base").text("report.pdf")
    shop.answers["returns"] = "14 days"
    outcome = project.run("--baseline", "base")
    first = " ".join(pages(outcome)[0].extract_text().split())
    for text in ("Failed 1 case broke", "Pass rate 100% 75% −25 pts (within noise) 90% Missed", "1 run ago"):
        assert text in first
    assert re.search(
        "Before 30 days Now 14 days.*Results by suite.*Results by tag.*billing 0 1",
        outcome.text("report.pdf"),
    )


def test_title_logo_colour_and_font_are_the_users(project, shop):
    Image.new("RGB", (900, 300), "purple").save("logo.jpg")
    project.write("own.ttf", (files("fontpkg_ibm_plex_mono") / "files/IBMPlexMono-Regular.ttf").read_bytes())
    project.spec(
        shop.url, report={"title": "Acme QA", "logo": "logo.jpg", "color": "#600", "font": "own.ttf"}
    )
    outcome = project.run()
    page = pages(outcome)[0]
    assert page.extract_text().startswith("Acme QA")
    assert [image.image.size for image in page.images] == [(480, 160)]
    assert b"0.4 0 0 rg" in page.get_contents().get_data()
    assert all(
        "IBMPlexMono" in font.get_object()["/BaseFont"] for font in page["/Resources"]["/Font"].values()
    )
    assert all(text in outcome.text("report.html") for text in ("Acme QA", "#660000", "data:image/png"))


@pytest.mark.parametrize(
    ("key", "complaint"), [("logo", "Give a PNG"), ("font", "Give a .ttf"), ("color", "is not a colour")]
)
@pytest.mark.parametrize("value", ["cases.yml", "missing.file"])
def test_a_bad_look_is_refused_before_anything_is_sent(project, shop, key, complaint, value):
    project.spec(shop.url, report={key: value})
    assert re.search(rf"chatbot-eval.yml:\d+.*{complaint}", project.refusal())
    assert shop.requests == []


def test_a_fifty_page_answer_is_cut_and_says_so(project, shop):
    shop.answers["returns"] = "A line of a very long answer.\n\n" * 3000
    outcome = project.run()
    assert len(pages(outcome)) < 5
    assert re.search(r"Left out: [\d,]+ more characters. See report.html.", outcome.text("report.pdf"))


def test_a_character_that_no_font_has_is_spelt_out(project, shop):
    shop.answers["returns"] = "cuneiform \U00012000"
    text = project.run().text("report.pdf")
    assert "cuneiform [U+12000]" in text and "set `report.font`" in text


def test_the_pdf_draws_markdown_and_fetches_nothing(project, echo, serve):
    images = serve(lambda request: "")
    answer = (
        f"# Steps\n\n1. **Unplug** it\n2. Use `vinegar`\n\n| Size | Price |\n|---|---|\n| Small | 20 € |\n\n"
        f"![logo]({images.url}/logo.png) Ελληνικά, русский.\n\n```\ncode block\n```"
    )
    project.spec(echo.url)
    project.cases({"name": "Descaling", "turns": [{"question": answer}]})
    drawn = re.sub(r"Shop bot · \S+ \S+ \d ", "", project.run().text("report.pdf")).rpartition("Answer ")[2]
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
def test_any_answer_can_be_drawn(project, echo, answer):
    project.spec(echo.url)
    project.cases({"question": answer, "expect": {"equals": "no"}})
    outcome = project.run()
    assert outcome.code == 1, outcome.output
    assert "The answer is not “no”" in outcome.text("report.pdf")
