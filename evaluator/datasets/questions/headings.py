"""Plain questions from headings and FAQ entries, for where there is no judge."""

import re
from pathlib import PurePosixPath

from evaluator.datasets.questions.sections import Draft, Section
from evaluator.suites.tables.table import asks

# Characters. A reference ends with the first sentence or block that makes it this long.
REFERENCE = 40
OPENING = "What can you tell me about"

_NUMBERING = re.compile(r"^\d+(?:\.\d+)*[.)] +")
_END = re.compile(r"(?<=[.!。])(?<!\d\.)(?<!e\.g\.)(?<!i\.e\.)(?: |(?<=。))|(?<!:)\n\n(?!- |\d+\. )")


def from_heading(section: Section) -> list[Draft]:
    """The reference is how the section opens."""
    page = _page(section)
    heading = _NUMBERING.sub("", section.headings[-1]).rstrip(":.") if section.headings else page
    if section.number > 1:
        return []
    if asks(heading):
        question = heading
    elif task := re.fullmatch("how to (.+)", heading, re.IGNORECASE):
        question = f"How do I {task[1]}?"
    else:
        # Alone, a heading such as "Options" could be on any page.
        above = section.headings[-2] if section.headings[1:] else page
        question = f"{OPENING} {heading}{'' if above in heading else f' ({above})'}?"
    end = _END.search(section.text, REFERENCE)
    return [Draft(section, question, section.text[: end.start() if end else None], section.text)]


def _page(section: Section) -> str:
    path = PurePosixPath(section.file)
    if path.stem.lower() in {"index", "readme"}:
        return path.parent.name or "".join(section.headings[:1]) or path.stem
    first = "".join(section.headings[:1])
    name = re.sub(r"^\d+[-_]", "", path.stem).replace("_", " ").replace("-", " ")
    return first if name.lower() in first.lower() else name
