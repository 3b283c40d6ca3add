"""What the user of a bot sees of an answer."""

import html
import re
import unicodedata

import regex

_THINKING = "think|thinking|reasoning|thought"
_OPENS = re.compile(rf"\s*(?:<({_THINKING})>|\[(think)\]|◁(think)▷)", re.IGNORECASE)
# Some chat templates put the opening tag into the prompt, so the answer has only the closing one.
_CLOSES_ALONE = re.compile(r"(?<![`\"'] )(?<![`\"'])</think>(?![`\"']| tag)")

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
_SET_APART = regex.compile(r"(?<=\d[.,]?|</a>|\))(?:\[|<sup|<a\b)")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# What JavaScript makes of a value that is no text.
_NO_VALUE = {"undefined", "null", "NaN", "[object Object]"}
_READABLE = regex.compile(r"[^\s\p{Cc}\p{Cf}\p{Z}\ufffd\u2800]")
_ODD_SPACE = regex.compile(r"[^\P{Zs} ]")


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning that a model wrote before its answer, and the answer. One that never ends has none."""
    start = 0
    while opening := _OPENS.match(text, start):
        name = opening[1] or opening[2] or opening[3]
        closing = re.compile(rf"[<\[◁]/{name}[>\]▷]", re.IGNORECASE).search(text, opening.end())
        start = closing.end() if closing else len(text)
    if not start and "</think>" in text and (closing := _CLOSES_ALONE.search(text)):
        start = 0 if "<think>" in text[: closing.start()] else closing.end()
    return (text[:start], text[start:].lstrip()) if start else ("", text)


def visible_text(answer: str) -> str:
    """Without the tags, escapes, addresses and entities of HTML and Markdown, or invisible characters."""
    text = _MARKUP.sub(_shown, answer) if _MAY_HOLD_MARKUP.search(answer) else answer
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


def _shown(markup: regex.Match[str]) -> str:
    # A footnote is no part of the number before it, and two links in a row are two words.
    gap = " " if _SET_APART.match(markup.string, markup.start()) else ""
    if markup["label"]:
        return gap + _MARKUP.sub(_shown, markup["label"])
    if markup["entity"]:
        return html.unescape(markup["entity"])
    return "\n" if markup["block"] else markup["code"] or markup["escaped"] or gap


def without_invisible(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", text)


def as_typed(text: str) -> str:
    """As someone would type what they see: with ordinary spaces, and nothing invisible."""
    return _ODD_SPACE.sub(" ", without_invisible(text))


def unseen_characters(text: str) -> list[str]:
    """The names of the characters that `as_typed` changes."""
    found = dict.fromkeys([*_INVISIBLE.findall(text), *_ODD_SPACE.findall(text)])
    return [f"U+{ord(mark):04X} {unicodedata.name(mark, '').lower()}".strip() for mark in found]
