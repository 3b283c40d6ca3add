"""report.html, in a real browser."""

import asyncio
import contextlib
import io

import pytest
from PIL import Image
from playwright.async_api import expect

from evaluator.analysis.summary import Baseline, analyse
from evaluator.log.events import CaseEnd, Run, RunEnd, RunStart, SuiteInfo, Turn
from evaluator.reports.html import render_html
from evaluator.targets.browser import engines


@contextlib.asynccontextmanager
async def opened(path, **options):
    """Fails if the page throws, complains, opens a dialog or asks for anything but itself."""
    driver = await engines.start_driver()
    try:
        page = await (await engines.launch(driver, headed=False)).new_page(**options)
        events = []
        for name in ("pageerror", "console", "dialog"):
            page.on(name, lambda event: events.append(event))
        page.on("request", lambda request: request.url == path.as_uri() or events.append(request))
        await page.goto(path.as_uri())
        yield page
        assert events == []
    finally:
        await driver.stop()


def visit(path, steps, **options):
    async def run():
        async with opened(path, **options) as page:
            return await steps(page)

    return asyncio.run(run())


@pytest.fixture
def report(project, shop):
    shop.answers["returns"] = "You have 30 days to return it, 我们明天送货"
    project.cases(shop.cases[0] | {"tags": ["billing"]}, *shop.cases[1:])
    project.run(into="base")
    shop.answers |= {"returns": "You have 14 days to return it, 我们今年送货", "hours": "Café: 9 to 5"}
    return project.run("--baseline", "base").folder / "report.html"


def test_a_broken_case_is_open_with_its_changed_words_and_its_history(report):
    async def steps(page):
        case = page.locator(".case").first
        await expect(case.locator("del")).to_have_text(["30", "明天"])
        await expect(case.locator("ins")).to_have_text(["14", "今年"])
        await expect(case.locator("td:nth-child(2)")).to_have_text(["failed 10 of 10", "passed"])
        await expect(case.locator(".badge")).to_have_text(["broke", "answer changed"])

    visit(report, steps)


def test_filters_and_search(report):
    async def steps(page):
        titles = page.locator(".case bdi")
        await page.get_by_label("Search").fill("CAFE")
        await expect(titles).to_have_text(["hours"])
        await page.get_by_label("Search").fill("")
        await page.get_by_label("Change").select_option("answer changed")
        await expect(titles).to_have_text(["returns", "hours"])
        await page.get_by_label("Tag").select_option("billing")
        await expect(titles).to_have_text(["returns"])
        await page.get_by_label("1 failed").uncheck()
        await expect(page.get_by_role("status")).to_have_text("0 of 4 cases")

    visit(report, steps)


@pytest.mark.parametrize(("scheme", "bright"), [("light", True), ("dark", False)])
def test_it_follows_the_colour_scheme_until_told_otherwise(report, scheme, bright):
    async def steps(page):
        async def is_bright():
            return Image.open(io.BytesIO(await page.screenshot())).convert("L").getpixel((1, 300)) > 128

        assert await is_bright() == bright
        await page.get_by_role("button", name="Light or dark").press("Enter")
        assert await is_bright() != bright

    visit(report, steps, color_scheme=scheme)


def test_text_stays_text_and_a_phone_needs_no_sideways_scrolling(project, echo, serve):
    server = serve(lambda request: "")
    text = f"</script><!--<script>alert(1)</script><img src='{server.url}' onerror=alert(1)> {'x' * 300}"
    project.spec(echo.url, name=text, suite={"name": "<b>suite"})
    project.cases({"question": text, "tags": ["<i>tag"], "expect": {"contains_all": ["<u>word"]}})

    async def steps(page):
        await expect(page.locator(".said")).to_have_text([text, text])
        await expect(page.locator("h1")).to_have_text(text)
        await expect(page.locator("img, u")).to_have_count(0)
        assert await page.evaluate("document.documentElement.scrollWidth") == 390

    visit(project.run().folder / "report.html", steps, viewport={"width": 390, "height": 800})
    assert server.requests == []


def test_ten_thousand_cases_by_keyboard(tmp_path):
    cases = [
        CaseEnd(
            suite="faq", id=f"c{n}", order=n, status="passed", turns=[Turn(question="Q", answer=f"a{n}z")]
        )
        for n in range(10_000)
    ]
    run = Run(RunStart(suites=[SuiteInfo(name="faq", cases=len(cases))]), cases, RunEnd())
    path = tmp_path / "report.html"
    path.write_text("".join(render_html(analyse(run, Baseline()))), encoding="utf-8")

    async def steps(page):
        await expect(page.locator(".case")).to_have_count(200)
        for key in ("j", "j", "j", "k", "Enter"):
            await page.keyboard.press(key)
        await expect(page.locator(".case[open] .said")).to_have_text(["Q", "a1z"])
        await page.get_by_role("button", name="Show more").press("Enter")
        await expect(page.locator(":focus bdi")).to_have_text("c200")
        await page.keyboard.press("/")
        await page.keyboard.type("a9999z\n")
        await expect(page.locator(":focus bdi")).to_have_text("c9999")
        await expect(page.get_by_role("status")).to_have_text("1 of 10,000 cases")

    visit(path, steps)


def test_the_marked_words_are_the_fewest_and_nothing_is_lost(report):
    script = """() => {
        let seed = 1;
        const next = size => (seed = seed * 48271 % 2147483647) % size;
        const text = () => Array.from({length: next(12)}, () => "abcd"[next(4)]).join(" ");
        const longest = (a, b) => a.reduce((row, x) => b.reduce((made, y, i) =>
            [...made, x === y ? row[i] + 1 : Math.max(row[i + 1], made[i])], [0]),
            [0, ...b.map(() => 0)]).at(-1);
        return Array.from({length: 300}, () => [text(), text()]).filter(pair => {
            const sides = differences(...pair), size = longest(...pair.map(one => one.match(/\\w/g) ?? []));
            return sides.some((runs, side) => runs.map(run => run[0]).join("") !== pair[side]
                || runs.filter(run => !run[1]).flatMap(run => run[0].match(/\\w/g)).length !== size);
        });
    }"""
    assert visit(report, lambda page: page.evaluate(script)) == []
