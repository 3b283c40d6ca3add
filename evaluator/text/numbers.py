"""Numbers in digits and in words."""

import re

_SMALL = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """
first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
"""
_BELOW_20 = {word: value for value, word in enumerate(_SMALL.split())}
_DECADES = {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
_ORDINAL_VALUES = {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
# The numbers that answers spell out, in German, French, Spanish, Italian, Portuguese, Dutch and Polish.
_SPELT = {
    0.5: "halbe halben halbes demi demie media medio mezza mezzo mezz meia meio pół",
    1: "ein eine einem einen einer eines un une una uno um uma een één jeden jedna jedną jedno jednego",
    1.5: "anderthalb eineinhalb anderhalf anderhalve półtora półtorej",
    2: "zwei deux dos due dois duas twee dwa dwie dwóch dwu",
    3: "drei trois tres tre três drie trzy trzech",
    4: "vier quatre cuatro quattro quatro cztery czterech",
    5: "fünf cinq cinco cinque vijf pięć pięciu",
    6: "sechs seis sei zes sześć sześciu",
    7: "sieben sept siete sette sete zeven siedem siedmiu",
    8: "acht huit ocho otto oito osiem ośmiu",
    9: "neun neuf nueve nove negen dziewięć dziewięciu",
    10: "zehn dix diez dieci dez tien dziesięć dziesięciu",
    11: "elf onze once undici jedenaście jedenastu",
    12: "zwölf douze doce dodici doze twaalf dwanaście dwunastu",
    13: "dreizehn treize trece tredici treze dertien trzynaście trzynastu",
    14: "vierzehn quatorze catorce quattordici catorze veertien czternaście czternastu",
    15: "fünfzehn quinze quince quindici vijftien piętnaście piętnastu",
    16: "sechzehn seize dieciséis sedici dezasseis dezesseis zestien szesnaście szesnastu",
    18: "achtzehn dieciocho diciotto dezoito achttien osiemnaście osiemnastu",
    20: "zwanzig vingt veinte venti vinte twintig dwadzieścia dwudziestu",
    21: "einundzwanzig veintiún veintiuno ventuno eenentwintig",
    24: "vierundzwanzig veinticuatro ventiquattro vierentwintig",
    25: "fünfundzwanzig veinticinco venticinque vijfentwintig",
    28: "achtundzwanzig veintiocho ventotto achtentwintig",
    30: "dreißig dreissig trente treinta trenta trinta dertig trzydzieści trzydziestu",
    40: "vierzig quarante cuarenta quaranta quarenta veertig czterdzieści czterdziestu",
    45: "fünfundvierzig quarantacinque vijfenveertig",
    48: "achtundvierzig quarantotto achtenveertig",
    50: "fünfzig cinquante cincuenta cinquanta cinquenta vijftig pięćdziesiąt pięćdziesięciu",
    60: "sechzig soixante sesenta sessanta sessenta zestig sześćdziesiąt sześćdziesięciu",
    70: "siebzig setenta settanta zeventig siedemdziesiąt siedemdziesięciu",
    72: "zweiundsiebzig settantadue tweeënzeventig",
    80: "achtzig quatre-vingts quatre-vingt ochenta ottanta oitenta tachtig osiemdziesiąt osiemdziesięciu",
    90: "neunzig noventa novanta negentig dziewięćdziesiąt dziewięćdziesięciu",
    100: "hundert einhundert cent cien cento cem honderd sto stu",
    1000: "tausend eintausend mille mil duizend tysiąc",
}
_SPELT_VALUES = {word: value for value, words in _SPELT.items() for word in words.split()}
_VALUES = _BELOW_20 | _DECADES | _ORDINAL_VALUES | _SPELT_VALUES | {"half": 0.5}
_SCALE_NAMES = {
    12: "dozen",
    100: "hundred",
    1e3: "thousand tys",
    1e6: "million millions millionen mio millón millones milione milioni milhão milhões miljoen mln",
    1e9: "billion milliarde milliarden mrd milliard milliards miliardi miljard mld",
    1e12: "trillion",
}
_SCALES = {word: value for value, words in _SCALE_NAMES.items() for word in words.split()}
_SHORT_SCALES = {"k": 1e3, "bn": 1e9}

_BELOW_100 = (
    rf"(?:(?:{'|'.join(_DECADES)})(?:[- ](?:{'|'.join([*_BELOW_20][1:10])}))?|{'|'.join(_BELOW_20)})\b"
)
_SCALE = rf"(?:[- ](?:{'|'.join(_SCALES)})\b){{1,2}}"
# Three digits after a mark are thousands, in "1,500" and in "1.500". In "4.125%" they are not.
_GROUPED = (
    r"[1-9]\d{0,2}(?:(?:,\d{3}){1,6}|(?:\.\d{3}){1,6}|(?:[ ']\d{3}){1,6})"
    rf"(?!\d| ?%|{_SCALE})"
)
_DIGITS = rf"(?:{_GROUPED}|\d{{1,20}})(?:[.,]\d{{1,2}}|\.\d{{3,9}}|,\d{{3}}(?= ?%)|(?<=\b0),\d{{3}})?(?!\d)"

CARDINAL = (
    rf"(?:{_DIGITS}(?:{_SCALE}|k\b| ?bn\b)?"
    rf"|\b(?:a|{_BELOW_100}){_SCALE}(?:(?: and)? {_BELOW_100}(?:{_SCALE})?){{0,4}}"
    rf"|\b{_BELOW_100})(?: and a half)?"
)
ORDINAL = rf"(?:\d{{1,3}}(?:st|nd|rd|th)|\b(?:(?:twenty|thirty)[- ])?(?:{'|'.join(_ORDINAL_VALUES)}))\b"
_SPELT_WORD = "|".join(sorted(_SPELT_VALUES, key=len, reverse=True))
# A number in the words of another language than English: "zwei", "vingt-quatre", "cuarenta y ocho".
SPELT = (
    rf"\b(?:{_SPELT_WORD})(?:(?:-|(?<=[aeiut]{{1}}) (?:[ye] |et )?)(?!een|un[ae]|ein)(?:{_SPELT_WORD})\b)?"
)


def parse_number(numeral: str) -> float:
    """The value of a text that matches CARDINAL, ORDINAL or SPELT."""
    total = group = 0.0
    digits = re.sub(rf"^{_GROUPED}", lambda grouped: re.sub(r"\D", "", grouped[0]), numeral.lower())
    for token in re.findall(r"\d[\d.,]*|quatre-vingts?|[^\W\d]+", digits):
        scale = _SCALES.get(token) or _SHORT_SCALES.get(token)
        if token[0].isdigit():
            group += float(token.replace(",", "."))
        elif scale and scale < 1000:
            group = (group or 1) * scale
        elif scale:
            total, group = total + (group or 1) * scale, 0
        else:
            value = _VALUES.get(token, 0)
            group = group * value if group and value >= 100 else group + value
    return total + group
