"""Write docs/steps.md from the definitions of the steps."""

from itertools import groupby
from pathlib import Path

from evaluator.suites.gherkin.steps import WORDINGS

PAGE = Path(__file__).parents[1] / "docs/steps.md"
OPENING = """\
# Steps

<!-- `make docs` writes this page. -->

Every built-in step, as `chatbot-eval steps` lists them. Any keyword may start any step, and one that ends in
a colon takes a doc string or a table. See also [synonyms, aliases and your own steps](gherkin.md).
"""
IN_A_BROWSER = "In a browser: "


def page() -> str:
    parts: dict[str, list[str]] = {"Over any target": [], "On a chat page": []}
    for summary, group in groupby(WORDINGS, key=WORDINGS.__getitem__):
        wordings = "<br>".join(f"`{wording}`" for wording in group)
        row = " | ".join(cell.replace("|", "\\|") for cell in (wordings, summary.removeprefix(IN_A_BROWSER)))
        parts["On a chat page" if summary.startswith(IN_A_BROWSER) else "Over any target"].append(
            f"| {row} |\n"
        )
    tables = (
        f"\n## {title}\n\n| Step | Meaning |\n| --- | --- |\n{''.join(rows)}" for title, rows in parts.items()
    )
    return OPENING + "".join(tables)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
