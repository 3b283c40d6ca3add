"""report.html, in a real browser."""

import asyncio
import io

import pytest
from PIL import Image
from playwright.async_api import expect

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
            page.on("request", lambda request: request.url == path.as_uri() or events.append(request))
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
        # How a browser writes a time depends on its version.
        await page.evaluate("document.querySelectorAll('.case table').forEach(table => table.remove())")
        return await page.inner_text("body")

    assert visit(report, steps) == snapshot


def test_a_broken_case_is_open_with_its_changed_words_and_its_history(visit, report):
    async def steps(page):
        case = page.locator(".case").first
        await expect(case.locator("del")).to_have_text(["30"])
        await expect(case.locator("ins")).to_have_text(["14"])
        await expect(case.locator("td:nth-child(2)")).to_have_text(["failed 10 of 10", "passed"])
        await expect(case.locator(".badge")).to_have_text(["broke", "answer changed"])

    visit(report, steps)


def test_filters_and_search(visit, report):
    async def steps(page):
        titles = page.locator(".case bdi")
        await page.get_by_label("Search").fill("CAFE")
        await expect(titles).to_have_text(["hours"])
        await page.get_by_label("Search").fill("")
        await page.get_by_label("Change").select_option("answer changed")
        await expect(titles).to_have_text(["returns", "order", "shipping", "hours"])
        await page.get_by_label("Tag").select_option("billing")
        await expect(titles).to_have_text(["returns"])
        await page.get_by_label("4 failed").uncheck()
        await expect(page.get_by_role("status")).to_have_text("0 of 10 cases")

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
        await expect(page.locator("dd.question, dd.answer")).to_have_text([text, text])
        await expect(page.locator("h1")).to_have_text(text)
        await expect(page.locator("img, u")).to_have_count(0)
        assert await page.evaluate("document.documentElement.scrollWidth") == 390

    visit(project.run().folder / "report.html", steps, viewport={"width": 390, "height": 800})
    assert server.requests == []


def test_ten_thousand_cases_by_keyboard(visit, answered, tmp_path):
    path = saved(answered(*(f"a{number}z" for number in range(10_000)), keyword="z"), tmp_path)

    async def steps(page):
        await expect(page.locator(".case")).to_have_count(200)
        for key in ("j", "j", "j", "k", "Enter"):
            await page.keyboard.press(key)
        await expect(page.locator(".case[open] :is(.question, .answer)")).to_have_text(["Q1", "a1z"])
        await page.get_by_role("button", name="Show more").press("Enter")
        await expect(page.locator(":focus bdi")).to_have_text("c200")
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
