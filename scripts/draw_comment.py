"""Draw the comment of `make demo` as docs/comment.png, for the README.

It needs a colour emoji font, such as Debian's fonts-noto-color-emoji.
"""

import asyncio
from pathlib import Path

from markdown_it import MarkdownIt

from evaluator.targets.browser.target import launch, start_driver

ROOT = Path(__file__).parents[1]
STYLE = """
body { margin: 0; width: 820px; font: 14px/1.5 "Fira Sans", "DejaVu Sans", sans-serif; color: #1f2328 }
main { border: 1px solid #d1d9e0; border-radius: 6px; padding: 4px 16px }
table { border-collapse: collapse }
td, th { border: 1px solid #d1d9e0; padding: 4px 12px }
code { background: #eff1f3; border-radius: 6px; padding: 2px 5px; font-size: 85% }
"""


async def draw() -> None:
    comment = (ROOT / "reports/demo/mistaken/comment.md").read_text(encoding="utf-8")
    html = MarkdownIt().enable(["table", "strikethrough"]).render(comment)
    playwright = await start_driver()
    browser = await launch(playwright, headed=False)
    page = await browser.new_page(device_scale_factor=1.5)
    await page.set_content(f"<style>{STYLE}</style><main>{html}</main>")
    await page.locator("main").screenshot(path=ROOT / "docs/comment.png")
    await playwright.stop()


if __name__ == "__main__":
    asyncio.run(draw())
