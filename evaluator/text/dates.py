"""The names of months, weekdays and periods, as patterns."""

import re

_MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari stycz(?:eń|ni[au])",
    "february februar février febrero febbraio fevereiro februari lut(?:y|ego|ym)",
    "march märz mars marzo março maart marzec marc[au]",
    "april avril abril aprile kwie(?:cień|tni[au])",
    "may mai mayo maggio maio mei maj[au]?",
    "june juni juin junio giugno junho czerw(?:iec|c[au])",
    "july juli juillet julio luglio julho lip(?:iec|c[au])",
    "august août agosto augustus sierp(?:ień|ni[au])",
    "september septembre septiembre settembre setembro wrze(?:sień|śni[au])",
    "october oktober octobre octubre ottobre outubro październik[au]?",
    "november novembre noviembre novembro listopad(?:a|zie)?",
    "december dezember décembre diciembre dicembre dezembro grud(?:zień|ni[au])",
)
_SHORT_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = {
    # Without "feira", Portuguese weekdays are also the words for "second" to "sixth".
    (0,): r"monday montag lundi lunes lunedì maandag(?:en)? poniedział\w+ (?-i:Mon)"
    r" segundas?(?:-feira|(?=\s(?:a|à|até)\s(?:sex|sáb|qui|dom)))",
    (
        1,
    ): "tuesday dienstag mardi martes martedì terças?(?:-feira)? dinsdag(?:en)? wtor(?:ek|k[iu]) (?-i:Tue)",
    (
        2,
    ): "wednesday mittwoch mercredi miércoles mercoledì quartas?-feira woensdag(?:en)? środ[aęy] (?-i:Wed)",
    (3,): "thursday donnerstag jeudi jueves giovedì quintas?-feira donderdag(?:en)? czwart(?:ek|k[iu])"
    " (?-i:Thur?)",
    (
        4,
    ): "friday freitag vendredi viernes venerdì sextas?(?:-feira)? vrijdag(?:en)? piąt(?:ek|k[iu]) (?-i:Fri)",
    (5,): r"saturday samstag(?:en)? samedi sábado sabato zaterdag(?:en)? sobot[aęy] (?-i:(?<![Tt]he\s)Sat)",
    (6,): r"sunday sonntag(?:en)? dimanche domingo domenica zondag(?:en)? niedziel\w (?-i:(?<![Tt]he\s)Sun)",
    (0, 1, 2, 3, 4): r"weekday wochentag(?:en)? en\ssemaine entre\ssemana giorni\sferiali doordeweeks",
    (5, 6): r"week-?end(?:y|en)? wochenenden? fi(?:m|ns?|nes?)\s(?:de\ssemana|settimana)",
}
_PERIODS = {
    "hour": "hourly stündlich",
    "day": r"daily night täglich\w* quotidien\w* diari[ao] giornalier[ao] dagelijkse? dziennie",
    "week": r"weekly wöchentlich\w* hebdomadaire semanal\w* settimanal\w+ wekelijkse? tygodniowo",
    "month": r"monthly monatlich\w* mensuel\w* mensu?al\w* mensil\w+ maandelijkse? miesięczn\w+",
    "quarter": r"quarterly quarter vierteljährlich\w* trimestr(?:iel|al)\w* kwartaln\w+",
    "year": r"yearly ann?ual\w* annum jährlich\w* annuel\w* jaarlijkse? roczn\w+",
}


def _any_of(names: str) -> str:
    return rf"(?:{names.replace(' ', '|')})"


MONTH_NAME = rf"\b{_any_of(' '.join(_MONTHS))}\b"
MONTH = rf"(?:{MONTH_NAME}|\b(?:{'|'.join(_SHORT_MONTHS)}|sept)\b(?:\.(?= \d))?)"
WEEKDAY = rf"\b{_any_of(' '.join(_WEEKDAYS.values()))}s?\b"
# "Monthly". A night and a quarter are periods only after a word such as "per".
PERIODIC = rf"\b(?!night|quarter\b|annum){_any_of(' '.join(_PERIODS.values()))}\b"


def month_number(name: str) -> int:
    named = (number for number, names in enumerate(_MONTHS, 1) if re.match(_any_of(names), name.lower()))
    return next(named, 0) or _SHORT_MONTHS.index(name[:3].lower()) + 1


def weekday_numbers(text: str) -> tuple[int, ...]:
    """Of the name with which the text starts. Monday is 0."""
    return next(days for days, names in _WEEKDAYS.items() if re.match(_any_of(names), text, re.IGNORECASE))


def period_named(word: str) -> str:
    """The unit of time for a word such as "monthly". Any other word is returned as it is."""
    return next(
        (unit for unit, names in _PERIODS.items() if re.fullmatch(_any_of(names), word.lower())), word
    )
