"""An answer as its reader sees it: without markup, and without regard to case, quotes or emphasis."""

import html
import re
import unicodedata

import regex

_THINKING = "think|thinking|reasoning|thought"
_REASONING_START = re.compile(rf"\s*(?:<({_THINKING})>|\[(think)\]|◁(think)▷)", re.IGNORECASE)
# Some chat templates put the opening tag into the prompt, so the answer has only the closing one.
_LONE_REASONING_END = re.compile(r"(?<![`\"'] )(?<![`\"'])</think>(?![`\"']| tag)")

_INLINE = (
    "a|abbr|b|bdi|bdo|big|cite|code|del|em|font|i|img|ins|kbd|mark|nobr|q|s|samp|small|span|strike|strong|"
    "sub|sup|time|tt|u|var|wbr"
)
_BLOCK = (
    "address|article|aside|audio|iframe|source|svg|path|video|blockquote|body|br|button|caption|center|dd|details|div|dl|dt|figcaption|figure|"
    "footer|form|h[1-6]|head|header|hr|html|input|label|li|main|nav|ol|option|p|pre|section|select|summary|"
    "table|tbody|td|tfoot|th|thead|tr|ul"
)
_ATTRIBUTES = r"""(?:\s++[\w:-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?+)*+\s*+/?>"""
# Only HTML's own elements are markup: `List<String>` and `<your name>` are text. Emphasis is left in,
# because keywords are compared without it and `2*3*4` is no emphasis.
_MARKUP = regex.compile(
    r"```[^\n`]*+\n(?P<code>.*?)(?:```|\Z)|(?P<ticks>``?)(?P<code>[^`\n]++)(?P=ticks)"
    r"|\\(?P<escaped>[-`*_{}\[\]()#+.!|~<>$%&])"
    r"|<!--(?:(?!<!--).)*?-->|<(?P<hidden>script|style|template)\b(?:(?!<(?P=hidden)).)*?</(?P=hidden)\s*+>"
    r"""|<(?P<hidden>div|span|p)\s(?=[^<>]{0,500}?(?:display:\s*none|(?<=\s)hidden\b))[^<>]*+>[^<]*+</(?P=hidden)>"""
    r"|^\[[^\[\]\n]++\]:\ ++https?://\S++"
    rf"|</?(?P<block>{_BLOCK}){_ATTRIBUTES}|</?(?:{_INLINE}){_ATTRIBUTES}"
    r"""|!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]\((?:[^\s()]|\([^\s()]*+\))*+(?:\s++["'][^)\n]*+)?\)"""
    r"|(?P<entity>&\#?\w{1,32};)|^\ {0,3}(?:\#{1,6}|>)\ ",
    regex.IGNORECASE | regex.DOTALL | regex.MULTILINE,
)
_MAY_HOLD_MARKUP = re.compile(r"[`\\<>&#]|\][(:]")
_NEEDS_SPACE_BEFORE = regex.compile(r"(?<=\d[.,]?|</a>|\))(?:\[|<sup|<a\b)")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# What JavaScript makes of a value that is not text.
_NO_VALUE = {"undefined", "null", "NaN", "[object Object]"}
_READABLE = regex.compile(r"[^\s\p{Cc}\p{Cf}\p{Z}\ufffd\u2800]")
_ODD_SPACE = regex.compile(r"[^\P{Zs} ]")


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning that a model wrote first, and the answer. That is empty if the reasoning never ends."""
    start = 0
    while opening := _REASONING_START.match(text, start):
        name = opening[1] or opening[2] or opening[3]
        closing = re.compile(rf"[<\[◁]/{name}[>\]▷]", re.IGNORECASE).search(text, opening.end())
        start = closing.end() if closing else len(text)
    if not start and "</think>" in text and (closing := _LONE_REASONING_END.search(text)):
        start = 0 if "<think>" in text[: closing.start()] else closing.end()
    return (text[:start], text[start:].lstrip()) if start else ("", text)


def visible_text(answer: str) -> str:
    """Without the tags, escapes, addresses and entities of HTML and Markdown, or invisible characters."""
    text = _MARKUP.sub(_rendered, answer) if _MAY_HOLD_MARKUP.search(answer) else answer
    return without_invisible(text)


def is_blank(answer: str) -> bool:
    """Whether a reader would see nothing: no letter, sign, picture or link."""
    if answer.strip() in _NO_VALUE:
        return True
    if answer[:1].isalnum() and answer[:1].isascii():
        return False
    return not (
        _READABLE.search(visible_text(answer).replace("**", ""))
        or re.search(r"<img|<a |\]\(", answer, re.IGNORECASE)
    )


def _rendered(markup: regex.Match[str]) -> str:
    # A footnote is no part of the number before it, and two links in a row are two words.
    gap = " " if _NEEDS_SPACE_BEFORE.match(markup.string, markup.start()) else ""
    if markup["label"]:
        return gap + _MARKUP.sub(_rendered, markup["label"])
    if markup["entity"]:
        return html.unescape(markup["entity"])
    return "\n" if markup["block"] else markup["code"] or markup["escaped"] or gap


def without_invisible(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", text)


def as_typed(text: str) -> str:
    """As someone would type what they see: with ordinary spaces, and nothing invisible."""
    return _ODD_SPACE.sub(" ", without_invisible(text))


def invisible_characters(text: str) -> list[str]:
    """The names of the characters that `as_typed` changes."""
    found = dict.fromkeys([*_INVISIBLE.findall(text), *_ODD_SPACE.findall(text)])
    return [f"U+{ord(mark):04X} {unicodedata.name(mark, '').lower()}".strip() for mark in found]


_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ′‹›", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
# Asterisks between digits multiply, and underscores inside a word belong to a name. Each branch looks back
# only after its first mark, which lets the search skip the text in between.
_EMPHASIS = re.compile(r"\*(?<![\d*].)\**+|\*(?<!\*.)\**+(?!\d)|``*+|~~|_(?<!\w.)_*+|_(?<!_.)_*+(?!\w)")
_NOT_PROSE = re.compile(
    r"(?:https?://|www\.)[^\s?？؟]*+(?:\?[^\s)\]>]+)?|\]\([^\s)\]]*+\)|```.*?```", re.DOTALL
)


def without_emphasis(text: str) -> str:
    return _EMPHASIS.sub("", text)


def _normalized(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    return without_emphasis(text)


def plain(text: str) -> str:
    """On one line, with plain quotes and dashes, and without emphasis."""
    return " ".join(_normalized(text).split())


def fold(text: str) -> str:
    """The form in which two texts are compared."""
    return plain(text).casefold()


def fold_lines(text: str) -> str:
    """Like `fold`, but the lines stay apart."""
    lines = (" ".join(line.split()) for line in _normalized(text).casefold().splitlines())
    return "\n".join(filter(None, lines))


def has_question(text: str) -> bool:
    return re.search("[?？؟]", _NOT_PROSE.sub(" ", text)) is not None


def unfenced(text: str) -> str:
    """The content of a Markdown code fence that holds the whole text, or else the text."""
    text = text.strip()
    if text.startswith("```") and text.endswith("```") and "\n" in text:
        return text[text.index("\n") : -3].strip()
    return text
