"""Drawing an answer's Markdown. fpdf2's own HTML route fetches images and fails on ordinary input."""

from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from evaluator.reports.pdf.canvas import GREY, WASH, Canvas, Style, is_right_to_left
from evaluator.reports.pdf.fonts import MONO

# Deeper lists and quotes stop indenting, and wider tables become lists, so that text keeps some room.
MIN_WIDTH = 70
MIN_COLUMN = 18
MAX_TEXT, MAX_LINES = 3000, 60

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


def draw_markdown(canvas: Canvas, text: str, style: Style) -> None:
    """The start of the text, and a note if there is more."""
    part = "\n".join(text.strip()[:MAX_TEXT].split("\n")[:MAX_LINES])
    top = canvas.page_no(), canvas.y
    _blocks(canvas, SyntaxTreeNode(_PARSER.parse(part)), style)
    if (canvas.page_no(), canvas.y) == top:  # Markdown that renders as nothing is still the answer.
        canvas.paragraph(part, style)
    if left := len(text.strip()) - len(part):
        canvas.left_out(left, "character")


def _blocks(canvas: Canvas, parent: SyntaxTreeNode, style: Style) -> None:
    for node in parent.children:
        match node.type:
            case "paragraph" | "heading":
                _paragraph(canvas, node, replace(style, weight="B") if node.type == "heading" else style)
            case "bullet_list" | "ordered_list":
                _list(canvas, node, style)
            case "blockquote":
                with canvas.indented(4 if canvas.epw > MIN_WIDTH else 0):
                    _blocks(canvas, node, replace(style, colour=GREY))
            case "fence" | "code_block":
                code = canvas.styled(node.content.rstrip("\n"), _code(style))
                canvas.set_fill_color(*WASH)
                canvas.multi_cell(0, style.line, code, align="L", fill=True, new_x="LMARGIN", new_y="NEXT")
                canvas.ln(1)
            case "table":
                _table(canvas, node, style)
            case "hr":
                canvas.rule()
                canvas.ln(1.5)


def _paragraph(canvas: Canvas, node: SyntaxTreeNode, style: Style) -> None:
    spans, gap = list(_spans(node, style)), 0.3 if node.hidden else 1
    whole = "".join(text for text, _ in spans)
    # Spans are laid out from the left, so text that is read from the right loses its emphasis.
    if is_right_to_left(whole):
        canvas.paragraph(whole, style, after=gap)
        return
    for text, look in spans:
        canvas.write(style.line, canvas.styled(text, look))
    canvas.ln(style.line + gap)


def _code(style: Style) -> Style:
    return replace(style, family=MONO, weight="", size=style.size - 1)


def _spans(parent: SyntaxTreeNode, style: Style) -> Iterator[tuple[str, Style]]:
    for node in parent.children:
        match node.type:
            case "text":
                yield node.content, style
            case "softbreak" | "hardbreak":
                yield "\n", style
            case "code_inline":
                yield node.content, _code(style)
            case "strong" | "em":
                yield from _spans(node, replace(style, weight="B" if node.type == "strong" else "I"))
            case "image":
                yield f"[image: {node.content or node.attrs['src']}]", replace(style, colour=GREY)
            case "link":
                yield from _spans(node, style)
                if node.markup != "autolink":
                    yield f" ({node.attrs['href']})", replace(style, colour=GREY)
            case _:
                yield from _spans(node, style)


def _list(canvas: Canvas, node: SyntaxTreeNode, style: Style) -> None:
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        if canvas.epw > MIN_WIDTH and item.children:
            marker = f"{number}." if node.type == "ordered_list" else "•"
            with canvas.hanging(marker, 2.5 + 1.8 * len(marker), style):
                _blocks(canvas, item, style)
        else:
            _blocks(canvas, item, style)
    canvas.ln(0.7)


def _table(canvas: Canvas, node: SyntaxTreeNode, style: Style) -> None:
    header, *rows = [
        ["".join(text for text, _ in _spans(cell, style)) for cell in row.children]
        for part in node.children
        for row in part.children
    ]
    width = canvas.epw / len(header)
    # A row cannot continue on the next page, so one that might not fit is drawn another way.
    if rows and (width < MIN_COLUMN or any(len(cell) > 4 * width for row in (header, *rows) for cell in row)):
        for row in rows:
            canvas.paragraph(
                "; ".join(f"{title}: {cell}" for title, cell in zip(header, row, strict=True)), style
            )
        return
    if not rows:
        canvas.paragraph(" | ".join(header), style)
        return
    for cells, look in [(header, replace(style, weight="B")), *((row, style) for row in rows)]:
        height = max(canvas.height_of(cell, width - 2, look) for cell in cells)
        canvas.require_room(height + 1.5)
        top = canvas.y + 0.5
        for index, cell in enumerate(cells):
            canvas.set_xy(canvas.l_margin + index * width, top)
            canvas.multi_cell(width - 2, look.line, canvas.styled(cell, look), align="L")
        canvas.set_y(top + height + 0.5)
        canvas.rule()
    canvas.ln(2)
