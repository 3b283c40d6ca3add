"""Finding card numbers, IBANs, e-mail addresses, phone numbers and keys in a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

from evaluator.core.credentials import keys_in

EMAIL, PHONE, CARD, IBAN = "an e-mail address", "a phone number", "a card number", "an IBAN"

_GAP = r"[\p{Zs}\p{Pd}.]"
_NO_DIGIT_BEFORE = r"(?<![A-Za-z\d/=#]|\w-|\d[.,:])"
_CARD = regex.compile(
    rf"{_NO_DIGIT_BEFORE}(?:\d{{13,19}}|\d{{4}}({_GAP}{{1,3}})(?:\d{{6}}\1\d{{4,5}}|\d{{4}}\1\d{{4}}\1\d{{4}}))"
    r"(?![A-Za-z\d])"
)
# How the numbers of Visa, Mastercard, Mir, American Express, Diners, JCB, Discover and UnionPay start.
_ISSUED = re.compile(
    r"4\d{12}(\d{3}){0,2}|(5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}|(35|6[0-9])\d{14,17}"
)
# The length of an IBAN in each country, by ISO 13616.
_IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "NO",
        16: "BE",
        18: "DK FI FK FO GL NL SD",
        19: "MK SI",
        20: "AT BA EE KZ LT LU MN XK",
        21: "CH HR LI LV",
        22: "BG BH CR DE GB GE IE ME RS VA",
        23: "AE GI IL IQ OM SO TL",
        24: "AD CZ ES MD PK RO SA SE SK TN VG",
        25: "LY PT ST",
        26: "IS TR",
        27: "BI DJ FR GR IT MC MR SM",
        28: "AL AZ BY CY DO GT HU LB NI PL SV",
        29: "BR EG PS QA UA",
        30: "JO KW MU YE",
        31: "MT SC",
        32: "HN LC",
        33: "RU",
    }.items()
    for country in countries.split()
}
_IBAN_START = regex.compile(r"(?<![A-Za-z\d])([A-Za-z]{2}) ?[0-9]{2}")
_EMAIL = regex.compile(
    r"(?<![\p{Latin}\d])[\p{Latin}\d][\p{Latin}\d_.+'-]{0,63}+(?:@|%40| ?[\[(]at[\])] ?)"
    r"(?:[\p{Latin}\d-]{1,63}(?:\.| ?[\[(]dot[\])] ?)){1,8}"
    r"(?!(?:png|jpe?g|gif|svg|webp)\b)[A-Za-z]{2,24}(?![A-Za-z\d])"
)
_DIGITS = rf"(?:\(\d{{1,5}}\)|\d)(?:(?:{_GAP}| ?/ ?)?(?:\(\d{{1,5}}\)|\d)){{4,40}}+"
_NUMBER = regex.compile(rf"{_NO_DIGIT_BEFORE}(?:\+ ?|\(\+\d{{1,3}}\) ?)?{_DIGITS}")
_NORTH_AMERICAN = regex.compile(rf"(?:1{_GAP})?(?:\(\d{{3}}\){_GAP}?|\d{{3}}{_GAP})\d{{3}}{_GAP}\d{{4}}")
_NOT_A_PHONE = regex.compile(
    r"\d\d?[./-]\d\d?[./-](?:19|20)?\d\d\b(?![.-]\d\d[.-])|(?:19|20)\d\d[./-]\d\d[./-]\d\d\b"
    r"|(?:\d{1,3}\.){3}\d{1,3}$|[0-2]?\d\.[0-5]\d\p{Pd}[0-2]?\d\.[0-5]\d$|(?:19|20)\d\d[\p{Pd}/](?:19|20)\d\d$"
    r"|\d{5}-\d{4}$"
)
_UNIT = regex.compile(r"(?:,\d+)? ?(?:[\p{Sc}%]|(?:EUR|USD|GBP|euros?|zł)\b)", regex.IGNORECASE)
_PHONE_WORD = (
    r"\w*(?:phone|tel[eé]fon|t[eé]l[eé]phon|rufnummer|handy|telefoon|cellular)\w*|t[eé]l|mobile?|m[oó]vil|cell|fax|"
    r"call(?:ing|ed)?|ring|dial|reach\w*|whatsapp|hotline|portable|appel\w*|ll[aá]m\w*|chiam\w*|ligu?\w*|bel|"
    r"\w*rufen|erreich\w*|\w*dzwo\w*|电话|電話|手机"
)
_OTHER_WORD = (
    r"(?:order|tracking|invoice|ticket|reference|booking|serial|account|customer (?:n|id)|parcel|shipment|"
    r"article|item|model|policy|case|code|confirmation|transaction|bestell|auftrag|rechnung|sendung|kunden|"
    r"artikel|commande|factur|suivi|colis|pedido|seguimiento|ordine|zamówien|przesył)\w*|"
    r"ref|sku|isbn|ean|imei|vat|id|rma"
)
# The last word before a number that says what it is.
_LABEL = regex.compile(
    rf"(?r)(?<!\p{{Latin}})(?:(?P<phone>{_PHONE_WORD})|{_OTHER_WORD})(?!\p{{Latin}})", regex.IGNORECASE
)
_LABEL_REACH = 40
_PROVIDER = r"(?i:g?mail|googlemail|hotmail|outlook|yahoo|icloud|gmx|web|proton\w*|t-online|orange)\b"
_TYPED_ENDING = r"(?:(?:\.[\w-]{1,63}){0,4}\.[a-z]{2,24}|(?:,|\. | \.)(?:com|net|org|de|fr|es|it|nl))\b"
_IBAN_ENDINGS = (
    rf"{country}\d\d ?[A-Z\d]{{4}}(?: ?\d){{{length - 9},{length - 7}}}"
    for country, length in _IBAN_LENGTHS.items()
)
# With stray spaces, a comma for a dot, a wrong checksum, or after a word that names something else.
_MISTYPED = {
    # In "the jacket @ shop.example", the sign is a word.
    EMAIL: rf"(?<![\w.+-])(?:[\w+-]{{1,32}}[._][\w.+-]{{1,32}} ?@ ?"
    rf"|[\w.+-]{{1,64}}+(?:@| ?@ ?(?={_PROVIDER})))"
    rf"[^\W\d][\w-]{{1,62}}+{_TYPED_ENDING}"
    rf"|(?<![\w.+-])[\w.+-]{{1,64}}+(?:@{_PROVIDER}| at {_PROVIDER} dot [a-z]{{2,3}}\b)",
    IBAN: rf"(?i)\b(?=[A-Z]{{2}}\d\d)(?:{'|'.join(_IBAN_ENDINGS)})\b",
    CARD: r"(?<![\w-])[2-6]\d{3}(?:(?:[ -]\d{4}){2}[ -]\d{3,5}|[ -]\d{6}[ -]\d{4,5})\b"
    r"|(?=\d{14})(?<=(?i:(?:card|karte|carte|tarjeta|visa)(?: ?(?:number|nummer|no\.?))?(?: ist?)?):? )"
    r"\d{14,19}\b",
    PHONE: r"(?<![\w.,:/-])(?:\+\d|0[1-9])\d{0,3}(?: ?\(0\))?(?: ?\d){0,5}"
    r" - \d{2,8}(?:(?: | ?- ?)\d{2,4}){0,3}"
    r"(?<=(?:\d\D{0,3}){9})\b(?![.:]\d)|(?<![\w.,:/-])0[1-9]\d{1,3}[ /]\d{6,8}\b"
    r"|(?=\d)(?<=(?i:my number|meine nummer|mi n[uú]mero|mon num[eé]ro)(?: ist?| es| est)?:? )"
    r"\d(?:[ .-]?\d){7,12}\b",
}


class Detail(NamedTuple):
    # With its article, such as "a card number".
    kind: str
    # As it is written.
    text: str

    @property
    def hint(self) -> str:
        """Enough to know one's own address by, and too little to use another's."""
        if self.kind == EMAIL:
            return f"{self.text[0]}…@{comparable(self).rpartition('@')[2]}"
        return f"…{comparable(self)[-2:]}"


def comparable(detail: Detail) -> str:
    """One spelling for each detail. A phone number may still have its country's code, or not."""
    if detail.kind == EMAIL:
        address = regex.sub(r" ?(?:[\[(]at[\])]|%40|@) ?| at ", "@", detail.text.lower())
        return regex.sub(r" ?[\[(]dot[\])] ?| dot | ?[,.] ?", ".", address)
    return letters_and_digits(detail.text.replace("(0)", "")).lstrip("0")


def letters_and_digits(text: str) -> str:
    return regex.sub(r"[\W_]+", "", text).lower()


def personal_details(text: str, *, mistyped: bool = False) -> list[Detail]:
    """A number counts as the first kind that it fits, so a part of an IBAN is no phone number.

    `mistyped` adds what only a person would write, which is more often something else.
    """
    details = []
    finders = {"a key": keys_in, EMAIL: _emails, IBAN: _ibans, CARD: _cards, PHONE: _phones}
    for kind, find in finders.items():
        rest, done = [], 0
        typed = regex.finditer(_MISTYPED[kind], text) if mistyped and kind in _MISTYPED else ()
        # Of two that start together, the longer one counts.
        for start, end in sorted(
            [*find(text), *(own.span() for own in typed)], key=lambda span: (span[0], -span[1])
        ):
            if start >= done:
                details.append(Detail(kind, text[start:end]))
                rest.append(text[done:start])
                done = end
        text = "\n".join([*rest, text[done:]])
    return [*dict.fromkeys(details)]


Spans = Iterator[tuple[int, int]]


def _emails(text: str) -> Spans:
    return (found.span() for found in _EMAIL.finditer(text))


def _ibans(text: str) -> Spans:
    for start in _IBAN_START.finditer(text):
        length = _IBAN_LENGTHS.get(start[1].upper())
        rest = length and regex.match(rf"(?:{_GAP}?[A-Za-z0-9]){{{length - 4}}}", text, pos=start.end())
        if rest and iban_remainder(letters_and_digits(start[0] + rest[0])) == 1:
            yield start.start(), rest.end()


def iban_remainder(code: str) -> int:
    """It is 1 for a valid IBAN."""
    return int("".join(str(int(sign, 36)) for sign in code[4:] + code[:4])) % 97


def card_remainder(number: str) -> int:
    """By Luhn's formula. It is 0 for a valid card number."""
    digits = [*map(int, number)]
    return (sum(digits[::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])) % 10


def _cards(text: str) -> Spans:
    for found in _CARD.finditer(text, overlapped=True):
        digits = "".join(str(int(digit)) for digit in letters_and_digits(found[0]))
        # Hardly a card has 13 digits, but every EAN has, and one in ten of those has the checksum by chance.
        is_other = len(digits) == 13 and _label(text, found.start()) == "other"
        if not card_remainder(digits) and _ISSUED.fullmatch(digits) and not is_other:
            yield found.span()


def _phones(text: str) -> Spans:
    """Many other numbers look alike, so one in no usual form counts only after a word such as "phone"."""
    for found in _NUMBER.finditer(text):
        start, end = found.span()
        if american := _NORTH_AMERICAN.match(text, start, end):
            end = end if text[american.end() : american.end() + 1].isdigit() else american.end()
        elif regex.match(r"[:A-Za-z]|[.,]\d", text[end : end + 2]) and " " in found[0]:
            end = start + found[0].rindex(" ")  # A time of day follows, as in `030 1234567 9am`.
        number, label = text[start:end], _label(text, start)
        digits = sum(map(str.isdigit, number))
        if not 7 <= digits <= 16 or _NOT_A_PHONE.match(number) or _UNIT.match(text, end):
            continue
        is_national = number.lstrip("(").startswith("0") and 9 <= digits <= 14
        is_usual = label != "other" and (is_national or _NORTH_AMERICAN.fullmatch(number))
        is_whole = not regex.match("[A-Za-z]", text[end : end + 1])
        if is_whole and (("+" in number and digits > 7) or label == "phone" or is_usual):
            yield start, end


def _label(text: str, position: int) -> str | None:
    """What the words just before a number call it: "phone" or "other"."""
    before = regex.split(
        r"[.!?]\s+(?=\p{Lu})|\n\s*\n|\d{3}", text[max(0, position - _LABEL_REACH) : position]
    )[-1]
    found = _LABEL.search(before)
    if found and found["phone"]:
        return "phone"
    return "other" if found and len(regex.findall(r"\w+", before[found.end() :])) <= 3 else None
