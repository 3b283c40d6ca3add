"""Finding a keyword in an answer: where a word starts, and with any spelling of the same amount."""

import re
from functools import lru_cache

import regex

from evaluator.core.cases import Reply
from evaluator.text.visible import fold_lines, visible_text, without_invisible

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
# A letter of a script that puts spaces between its words.
_LETTERS = rf"[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]"
_LETTER = regex.compile(f"(?V1){_LETTERS}")
# JSON writes a line break as `\n`, and "non-refundable" is the opposite of "refundable".
_WORD_START = regex.compile(rf"(?V1)(?:(?<!{_LETTERS})|(?<=\\[nrt]))(?<!\bnon-)")
# Arabic and Hebrew join "the", "and" and their prepositions to the next word.
_AFTER_PREFIX = regex.compile(
    r"(?<=(?<!\p{L})(?:[وف]?(?:[بكل]?(?:ال)?|لل)|[והבכלמש]{1,3}))[\u05d0-\u06ff]{3}"
)
# A Korean syllable is several letters, and takes its endings without a space.
_SAME_WORD = regex.compile(rf"(?V1)[{_LETTERS}--\p{{Hangul}}]")
_SHORT_WORD = regex.compile(rf"(?V1)(?:^|{_LETTERS} )[{_LETTERS}--\p{{Hangul}}]{{1,2}}$")

# A hyphen is a minus sign unless it joins, as in 3-5 days. Spaces group thousands, but not in a phone number.
_NUMBER = regex.compile(
    r"(?=[-.0-9\p{Sc}])"
    rf"(?P<minus>(?<=^|[\s(\[:=|{_UNSPACED}])(?<![0-9] )-)?(?:(?P<before>\p{{Sc}}) ?(?P<minus>-)?)?"
    r"(?P<number>(?<!\+)[1-9][0-9]{0,2}(?:[ '][0-9]{3})++(?![0-9%]| [0-9])(?:[.,][0-9]+)?"
    r"|(?:(?<=^|[\s\p{Sc}])\.)?[0-9]++(?:[.,][0-9]++)*+)"
    r"(?P<size>(?:k|bn|(?(before)[mb]|(?!))"
    r"| (?:thousand|milli[oaó]\w+|millones|billion|mio|mrd))\b|[万萬亿億千])?"
    r"(?:(?P<percent> ?%)|(?(before)|(?P<after> ?\p{Sc}(?![0-9]))))?"
)
# A separator before exactly three digits groups thousands, whether it is a comma or a point.
_AMOUNT = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[.,' ])(?:[0-9]{2,3}(?P=mark))*[0-9]{3}|0?|[1-9][0-9]*)"
    r"(?:(?!(?P=mark))[.,](?P<fraction>[0-9]+))?"
)
_PRICE = regex.compile(r"\p{Sc} ?-?[0-9]|[0-9] ?\p{Sc}")
_ADDRESS_OR_TAG = re.compile(r"[/@<]|\w\.[a-z]{2}")
_FOOTNOTE = regex.compile(r"(?<=[0-9][.,]?)(?=[¹²³⁴⁵⁶⁷⁸⁹])")
# The start of a date or an address, such as `192.168.`, is no amount.
_UNFINISHED_NUMBER = re.compile(r"[0-9]\.[0-9]+\.$")
_OTHER_DIGIT = regex.compile(r"[^\D0-9]")
# These are put around each number, so that it is never found inside a longer one.
_OPEN, _CLOSE = "\ue000", "\ue001"


def mentioned(keywords: list[str], reply: Reply, *, anywhere: bool = False) -> list[str]:
    """The keywords that the visible text holds. With `anywhere`, those that the markup holds count too.

    A keyword that is itself markup or an address is always looked for in the markup.
    """
    visible = "\n".join([visible_text(reply.text), *reply.links])

    def occurs(keyword: str) -> bool:
        wanted, has_price, is_markup = _prepared(keyword)
        if not wanted:  # Nothing but emphasis, such as **.
            return keyword in reply.text
        if _UNFINISHED_NUMBER.search(keyword) and re.search(rf"(?<![0-9.]){re.escape(keyword)}", reply.text):
            return True
        forms = [visible, reply.text] if anywhere or is_markup else [visible]
        return any(_is_in(wanted, _comparable(form, has_price)) for form in forms)

    return list(filter(occurs, keywords))


@lru_cache(maxsize=1024)
def _prepared(keyword: str) -> tuple[str, bool, bool]:
    """Its form for comparing, whether it holds a price, and whether it is markup or an address."""
    has_price = bool(_PRICE.search(fold_lines(keyword)))
    is_markup = visible_text(keyword) != keyword or bool(_ADDRESS_OR_TAG.search(keyword.lower()))
    return _comparable(keyword, has_price), has_price, is_markup


def _is_in(keyword: str, text: str) -> bool:
    is_word, is_short = _LETTER.match(keyword), _SHORT_WORD.search(keyword)
    start = -1
    while (start := text.find(keyword, start + 1)) >= 0:
        follows_prefix = len(keyword) > 2 and _AFTER_PREFIX.match(text, start)
        starts = not is_word or _WORD_START.match(text, start) or follows_prefix
        if starts and not (is_short and _SAME_WORD.match(text, start + len(keyword))):
            return True
    return False


# An answer is prepared once for all of its keywords.
@lru_cache(maxsize=16)
def _comparable(text: str, currency_first: bool) -> str:
    """The text in lower case, with one spelling for each amount. `currency_first` makes €5 of 5 €."""

    def respell(match: regex.Match[str]) -> str:
        before, after = match["before"] or "", match["after"] or ""
        if currency_first:
            before, after = before or after.strip(), ""
        amount = f"{match['minus'] or ''}{_amount(match['number'])}{match['size'] or ''}"
        return f"{before}{_OPEN}{amount}{_CLOSE}{after}{'%' if match['percent'] else ''}"

    text = fold_lines(without_invisible(text if text.isascii() else _FOOTNOTE.sub(" ", text)))
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return _NUMBER.sub(respell, text).replace("\n", " ")


def _amount(number: str) -> str:
    """A date, a version such as 1.2.3 and a code such as 007 stay as they are."""
    if not (amount := _AMOUNT.fullmatch(number)):
        return number
    whole, fraction = re.sub(r"\D", "", amount["whole"]) or "0", (amount["fraction"] or "").rstrip("0")
    return f"{whole}.{fraction}" if fraction else whole
