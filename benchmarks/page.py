"""How long report.html takes to open, filter, search and sort in Chromium.

python benchmarks/page.py [--cases 10000]

The run is a real one, of a function that gives long answers. One case in twenty breaks.
"""

import argparse
import asyncio
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from evaluator.targets.browser.target import launch, start_driver

ROUNDS = 5
BOT = """
import os

def answer(message):
    days = os.environ["DAYS"] if int(message.split()[-1]) % 20 == 0 else 30
    step = "{0}. Do step {0} of the return, as the help centre describes.\\n"
    steps = "".join(map(step.format, range(1, 9)))
    return f"Thank you for asking about {message}. You have **{days} days**.\\n\\n{steps}\\nHave a nice day!"
"""
SPEC = "target: {python: 'bot.py:answer'}\nsuites: [{name: faq, fixtures: cases.jsonl}]\nregression: 'off'\n"
# Each sets a control, and ends when the next frame has been drawn.
ACTIONS = {
    "Filter by tag": ("tag", "topic-3"),
    "Search for a phrase": ("q", "14 days"),
    "Search for a word that every case has": ("q", "return"),
    "Sort by latency": ("sort", "by:Latency"),
}
TIMED = """async ([name, value]) => {
    const start = performance.now();
    if (name) Object.assign(form.elements[name], {value}).dispatchEvent(new Event("input", {bubbles: true}));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - (name ? start : 0);
}"""


def write_report(folder: Path, size: int) -> Path:
    rows = (
        {"question": f"Order {n}", "contains_all": "30 days", "tags": f"topic-{n % 7}"} for n in range(size)
    )
    files = {"bot.py": BOT, "chatbot-eval.yml": SPEC, "cases.jsonl": "\n".join(map(json.dumps, rows))}
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    for days, flags in (("30", ["-o", "main"]), ("14", ["-o", "pull", "--baseline", "main"])):
        command = ["env", f"DAYS={days}", sys.executable, "-m", "evaluator", "run", *flags]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=False)
    return folder / "pull/report.html"


async def measure(report: Path) -> dict[str, float]:
    driver = await start_driver()
    browser = await launch(driver, headed=False)
    times: dict[str, list[float]] = {name: [] for name in ("Open", *ACTIONS)}
    for _ in range(ROUNDS):
        page = await browser.new_page()
        await page.goto(report.as_uri())
        times["Open"].append(await page.evaluate(TIMED, ["", ""]))
        await page.wait_for_timeout(1000)  # A reader looks before filtering.
        for name, (control, value) in ACTIONS.items():
            times[name].append(await page.evaluate(TIMED, [control, value]))
            await page.evaluate(TIMED, [control, ""])
        await page.close()
    await driver.stop()
    return {name: median(own) for name, own in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cases", type=int, default=10_000)
    size = parser.parse_args().cases
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        reports = write_report(Path(small), 100), write_report(Path(large), size)
        few, many = (asyncio.run(measure(report)) for report in reports)
        print(f"{size:,} cases make a page of {reports[1].stat().st_size / 1e6:.0f} MB.\n")
    print(f"| Step | {size:,} cases | Against 100 cases |\n| --- | ---: | ---: |")
    for name, time in many.items():
        print(f"| {name} | {time:.0f} ms | {time / few[name]:.1f}× |")


if __name__ == "__main__":
    main()
