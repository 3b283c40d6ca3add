"""report.html, in a real browser."""

import asyncio
import io
import shlex

import pytest
import yaml
from markdown_it import MarkdownIt
from PIL import Image
from playwright.async_api import expect
from support.servers import Response

from evaluator.reports.comment import render_comment
from evaluator.reports.html import render_html
from evaluator.targets.browser.target import launch, start_driver

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def visit():
    """Runs steps on a page. Fails if it throws, logs, opens a dialog or requests anything but itself."""

    async def open_page(path, steps, **options):
        async with await browser.new_context(**options) as context:
            page, events = await context.new_page(), []
            for name in ("pageerror", "console", "dialog"):
                page.on(name, lambda event: events.append(event))
            page.on(
                "request",
                lambda request: request.url.startswith(path.parent.as_uri()) or events.append(request),
            )
            await page.goto(path.as_uri())
            result = await steps(page)
            assert events == []
            return result

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as loop:
        driver = loop.run(start_driver())
        try:
            browser = loop.run(launch(driver, headed=False))
            yield lambda path, steps, **options: loop.run(open_page(path, steps, **options))
        finally:
            loop.run(driver.stop())


def saved(analysis, folder):
    path = folder / "report.html"
    path.write_text("".join(render_html(analysis)), encoding="utf-8")
    return path


@pytest.fixture
def report(pull_request, tmp_path):
    return saved(pull_request, tmp_path)


def test_the_text_with_every_case_open(visit, report, snapshot):
    async def steps(page):
        await page.evaluate(
            "document.querySelectorAll('.case').forEach(row => (row.open = true, row.fill()))"
        )
        # The command names the page's folder.
        await page.evaluate("document.querySelector('.controls code').remove()")
        return await page.inner_text("body")

    assert visit(report, steps) == snapshot


def test_a_broken_case_is_open_with_its_changed_words_and_its_history(visit, report):
    async def steps(page):
        case = page.locator(".case").first
        await expect(case.locator("del")).to_have_text(["30"])
        await expect(case.locator("ins")).to_have_text(["14"])
        await expect(case.locator("td:nth-child(2)")).to_have_text(["failed 10 of 10", "passed"])
        await expect(case.locator(".badge, .hint")).to_have_text(["broke", "answer changed"])

    visit(report, steps)


def test_filters_and_search(visit, report):
    async def steps(page):
        titles = page.locator(".case > summary bdi")
        await page.get_by_label("Search").fill("CAFE")
        await expect(titles).to_have_text(["hours"])
        await page.get_by_label("Search").fill("")
        await page.get_by_label("Change").select_option("answer changed")
        await expect(titles).to_have_text(["returns", "order", "shipping", "hours"])
        await page.get_by_label("Tag").select_option("billing")
        await expect(titles).to_have_text(["returns"])
        await page.get_by_label("1 failed").uncheck()
        await expect(page.get_by_role("status")).to_have_text("0 of 10 cases")
        await page.get_by_role("button", name="Clear the filters").click()
        await expect(page.get_by_label("4 failed")).to_be_checked()
        await expect(page.locator(".case[open] bdi")).to_have_text(["returns"])

    visit(report, steps)


@pytest.mark.parametrize(("scheme", "bright"), [("light", True), ("dark", False)])
def test_it_follows_the_colour_scheme_until_told_otherwise(visit, report, scheme, bright):
    async def steps(page):
        async def is_bright():
            return Image.open(io.BytesIO(await page.screenshot())).convert("L").getpixel((1, 300)) > 128

        assert await is_bright() == bright
        await page.get_by_role("button", name="Light or dark").press("Enter")
        assert await is_bright() != bright

    visit(report, steps, color_scheme=scheme)


def test_text_stays_text_and_a_phone_needs_no_sideways_scrolling(visit, project, echo, serve):
    server = serve(lambda request: "")
    text = f"</script><!--<script>alert(1)</script><img src='{server.url}' onerror=alert(1)> {'x' * 300}"
    project.spec(echo.url, name=text, suite={"name": "<b>suite"})
    project.cases({"question": text, "tags": ["<i>tag"], "expect": {"contains_all": ["<u>word"]}})

    async def steps(page):
        await expect(page.locator(".case :is(dd.question, dd.answer)")).to_have_text([text, text])
        await expect(page.locator("h1")).to_have_text(text)
        await expect(page.locator("img, u")).to_have_count(0)
        assert await page.evaluate("document.documentElement.scrollWidth") == 390

    visit(project.run().folder / "report.html", steps, viewport={"width": 390, "height": 800})
    assert server.requests == []


def test_ten_thousand_cases_by_keyboard(visit, answered, tmp_path):
    path = saved(answered(*(f"a{number}z" for number in range(10_000)), keyword="z"), tmp_path)

    async def steps(page):
        await expect(page.locator(".case")).to_have_count(100)
        for key in ("j", "j", "j", "k", "Enter"):
            await page.keyboard.press(key)
        await expect(page.locator(".case[open] :is(.question, .answer)")).to_have_text(["Q1", "a1z"])
        await page.get_by_role("button", name="Show more").press("Enter")
        await expect(page.locator(":focus bdi")).to_have_text("c100")
        await page.keyboard.press("/")
        await page.keyboard.type("a9999z\n")
        await expect(page.locator(":focus bdi")).to_have_text("c9999")
        await expect(page.get_by_role("status")).to_have_text("1 of 10,000 cases")

    visit(path, steps)


def test_words_are_found_in_a_script_without_spaces(visit, report):
    sides = visit(report, lambda page: page.evaluate("differences('我们明天送货', '我们今年送货')"))
    assert [[text for text, changed in side if changed] for side in sides] == [["明天"], ["今年"]]


def test_the_marked_words_are_the_fewest_and_nothing_is_lost(visit, report):
    script = """() => {
        let seed = 1;
        const next = size => (seed = seed * 48271 % 2147483647) % size;
        const text = () => Array.from({length: next(12)}, () => "abcd"[next(4)]).join(" ");
        const longest = (a, b) => a.reduce((row, x) => b.reduce((made, y, i) =>
            [...made, x === y ? row[i] + 1 : Math.max(row[i + 1], made[i])], [0]),
            [0, ...b.map(() => 0)]).at(-1);
        return Array.from({length: 300}, () => [text(), text()]).filter(pair => {
            const sides = differences(...pair), size = longest(...pair.map(text => text.match(/\\w/g) ?? []));
            return sides.some((runs, side) => runs.map(run => run[0]).join("") !== pair[side]
                || runs.filter(run => !run[1]).flatMap(run => run[0].match(/\\w/g)).length !== size);
        });
    }"""
    assert visit(report, lambda page: page.evaluate(script)) == []


def test_the_address_holds_the_filters_and_the_open_case(visit, report):
    async def steps(page):
        titles, opened = page.locator(".case > summary bdi"), page.locator(".case[open] > summary bdi")
        await page.get_by_label("Suite", exact=True).select_option("chat")
        await titles.filter(has_text="order").click()
        await page.reload()
        await expect(titles).to_have_text(["login", "logout", "order"])
        await expect(opened).to_have_text(["order"])
        await page.get_by_role("link", name="instead of “30 days”").click()
        await expect(titles).to_have_text(["returns"])
        await page.go_back()
        await expect(page.get_by_label("Suite", exact=True)).to_have_value("chat")
        await expect(opened).to_have_text(["order"])
        await page.goto(report.with_name("other.html").as_uri())
        await page.go_back()
        await expect(titles).to_have_text(["login", "logout", "order"])
        await page.get_by_role("link", name="Link").click()
        await expect(titles).to_have_count(10)
        await expect(page.locator(":focus bdi")).to_have_text("order")

    report.with_name("other.html").write_text("<p>Another page")
    visit(report, steps)


def test_sorting_shows_the_value_and_each_failure_has_its_reason(visit, report):
    async def steps(page):
        await page.get_by_label("Order").select_option(label="Lowest faithfulness first")
        await expect(page.locator(".value")).to_have_text(["0.20", "0.33"])
        await expect(page.locator(".reason").first).to_contain_text("1 of 3 claims is supported")
        await page.get_by_label("Order").select_option(label="Slowest first")
        await expect(page.locator(".value").first).to_have_text("200 ms")

    visit(report, steps)


@pytest.mark.parametrize("query", ["14 days", '"14 days"', "“14 DAYS”"])
def test_a_phrase_is_found_and_marked_wherever_it_is(visit, answered, tmp_path, query):
    long = "\n\n".join(["Filler."] * 30 + ["It takes **14** days.", "The end."])
    path = saved(answered("140 days", "14 kettles in 3 days", long, keyword="days"), tmp_path)

    async def steps(page):
        await page.get_by_label("Search").fill(query)
        await expect(page.locator("summary mark")).to_have_text(["14 days"])
        await page.locator(".case > summary").click()
        await expect(page.locator(".answer .line:visible")).to_have_text(
            ["Filler.", "It takes 14 days.", "The end."]
        )
        assert "".join(await page.locator(".answer mark").all_inner_texts()) == "14 days"

    visit(path, steps)


def test_a_long_answer_is_drawn_and_folded_around_its_change(visit, project, shop):
    lines = "\n".join(f"- Point *{word}*" for word in map(chr, range(0x3B1, 0x3C9)))
    answer = (
        f"## Returns\n{lines}\n\n| a | b |\n|--|--|\n| [x](javascript:alert(1)) | `y` |\n"
        f"\nYou have **{{}} days**."
    )
    shop.answers["returns"] = answer.format(30)
    project.run(into="main")
    shop.answers["returns"] = answer.format(14)

    async def steps(page):
        now = page.locator(".case[open] dd.answer")
        await expect(now.locator("strong ins")).to_be_visible()
        await expect(now.locator(".line:visible")).to_have_count(2)
        await now.get_by_role("button", name="Show all 28 lines").click()
        await expect(now.locator("h4:visible, li:visible em, td code")).to_have_count(26)
        await expect(now.locator("a")).to_have_count(0)
        assert await page.evaluate("document.documentElement.scrollWidth") == 390

    visit(
        project.run("--baseline", "main").folder / "report.html",
        steps,
        viewport={"width": 390, "height": 800},
    )


def test_the_turn_that_failed_comes_first(visit, project, echo):
    project.spec(echo.url)
    project.cases(
        {
            "turns": [
                {"question": f"Step {n}", "contains_all": "nope" if n == 7 else "Step"} for n in range(1, 9)
            ]
        }
    )

    async def steps(page):
        await expect(page.locator(".turn[open] b")).to_have_text(["Turn 7 of 8: failed"])
        assert (await page.locator(".turn b").all_inner_texts())[:2] == ["Turn 7 of 8: failed", "Turn 1 of 8"]

    visit(project.run().folder / "report.html", steps)


def test_an_error_shows_the_baselines_answer(visit, project, shop):
    project.run(into="main")
    shop.answers["returns"] = Response("down", 500)

    async def steps(page):
        await expect(page.locator(".case[open] dd.before")).to_have_text("30 days")

    visit(project.run("--baseline", "main").folder / "report.html", steps)


def test_an_embedded_screenshot_opens_without_its_file(visit, answered, tmp_path):
    analysis, image = answered("no"), io.BytesIO()
    analysis.run.cases[0].screenshot = "screenshots/gone.png"
    Image.new("RGB", (1200, 700)).save(image, "PNG")
    (tmp_path / "alone.html").write_text("".join(render_html(analysis, lambda name: image.getvalue())))

    async def steps(page):
        await page.get_by_role("button", name="Screenshot").click()
        assert (await page.locator("dialog img").bounding_box())["width"] == 1200
        await page.keyboard.press("Escape")
        await expect(page.locator("dialog")).to_be_hidden()

    visit(tmp_path / "alone.html", steps, viewport={"width": 390, "height": 800})


def test_the_copied_accept_command_works(visit, project, shop):
    shop.answers |= {"returns": "14 days", "warranty": "3 years"}

    async def steps(page):
        await page.get_by_role("button", name="Copy the command").click()
        await expect(page.get_by_role("button", name="Copied")).to_be_visible()
        return await page.evaluate("navigator.clipboard.readText()")

    page = project.run(into="my run").folder / "report.html"
    command = visit(page, steps, permissions=["clipboard-read", "clipboard-write"])
    assert project.cli(*shlex.split(command)[1:], "--yes").code == 0
    assert project.run().statuses == ["passed", "passed", "failed", "passed"]


@pytest.mark.model
def test_marks_survive_a_reload_and_are_exported_as_label_writes_them(visit, project, echo):
    project.spec(echo.url)
    answer = 'You have 14 days.\u2028Grüße: "x"'
    project.cases(
        {"id": "a", "question": answer, "reference": "30 days"}, {"id": "b", "question": "Hi", "equals": "Hi"}
    )

    async def steps(page):
        await page.get_by_role("button", name="Right").click()
        await page.reload()
        await expect(page.get_by_role("button", name="Right", pressed=True)).to_be_visible()
        await page.locator(".case > summary").nth(1).click()
        await page.get_by_role("button", name="Wrong").nth(1).press("Enter")
        async with page.expect_download() as download:
            await page.get_by_role("button", name="Export 2 marks").click()
        await (await download.value).save_as("exported.yml")

    visit(project.run().folder / "report.html", steps)
    project.cli("label", "out", "a", "--wrong", "--labels", "written.yml")
    exported, written = (
        yaml.safe_load((project.folder / f"{name}.yml").read_text()) for name in ("exported", "written")
    )
    assert exported["labels"][:1] == written["labels"]
    assert [label["verdict"] for label in exported["labels"]] == ["wrong", "wrong"]
    assert "Scoring 1 label" in project.cli("calibrate", "--labels", "exported.yml").output


@pytest.mark.parametrize("failures", [1, 500])
def test_the_comment_fits_a_phones_screen(visit, answered, pull_request, tmp_path, failures):
    """With GitHub's sizes, in a font that is wider than its own."""
    style = (
        "body { margin: 16px; font: 14px/1.5 'DejaVu Sans' } p, ul, h3, table { margin: 0 0 16px } "
        "ul { padding-left: 2em } "
        "table { display: block; overflow: auto; width: max-content; max-width: 100% } "
        "table { font-size: 1em; border-collapse: collapse } "
        "td, th { padding: 6px 13px } code { font-size: 85% }"
    )
    answers = (
        f"Thank you for asking. The answer to question {number} is long. " * 9 for number in range(failures)
    )
    for analysis in (answered(*answers), pull_request):
        markup = MarkdownIt().enable(["table", "strikethrough"]).render(render_comment(analysis))
        (tmp_path / "comment.html").write_text(f"<meta charset=utf-8><style>{style}</style>{markup}")
        box = visit(
            tmp_path / "comment.html",
            lambda page: page.locator("details").or_(page.locator("sub")).first.bounding_box(),
            viewport={"width": 390, "height": 844},
        )
        assert box["y"] + box["height"] < 844
