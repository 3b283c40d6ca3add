"""Recognising texts such as “Thinking…”, which a page shows while the answer is still to come."""

import re

# A placeholder is no longer than this.
MAX_LENGTH = 120

_DOTS = re.compile(r"[\s.…⋯•·∙●○▌▍▋█⏳⌛\u2800-\u28ff]*")
_ELLIPSIS = re.compile(r"(?:\. ?\.|[…⋯])[\W\d]*(?:s|secs?|seconds?)?\W*$")
_COUNTER = re.compile(r"(?:for )?\d[\d.:,]* ?(?:%|(?:m?s|secs?|seconds?|sek|sekunden|[ap]m)\b)?")
_SECONDS = re.compile(r"\d ?(?:s|secs?|seconds?)\W*$")
_ACTIVITY = (
    r"thinking|typing|writing|loading|searching|generating|working|processing|analy[sz]ing|reasoning|checking"
    r"|looking|fetching|retrieving|preparing|waiting|connecting|composing|responding|answering|reading"
    r"|denkt? nach|schreibt|tippt|l[äa]dt|suche|überlege|wird (?:geladen|erstellt|generiert|gesucht)"
    r"|réfléchit|réflexion|écrit|chargement|recherche|pensando|escribiendo|cargando|buscando|digitando"
    r"|carregando|sta scrivendo|sto pensando|caricamento|aan het (?:typen|denken)|laden|pisze|myślę"
    r"|печатает|думаю|загрузка|(?:正在)?(?:思考|输入|加载|生成)中?|考え中|入力中|생각 중|입력 중"
)
_SUBJECT = (
    r"(?:(?:\w+ ){1,3}(?:is|est|est[áa]) |i m |i am |ich |(?:\w+ )?(?:bot|assistent|antwort) )?(?:still )?"
)
_WAIT = (
    r"(?:just )?(?:one|a) (?:moment|sec|second)|just a minute|please wait|(?:hold|hang) on|please hold"
    r"|(?:einen |ein )?(?:kleinen )?(?:moment|augenblick)|bitte warten|un (?:instant|moment|momento|attimo)"
    r"|(?:veuillez patienter|patientez)|um momento|een (?:moment|ogenblik)|even geduld|chwileczkę|подождите"
    r"|请稍[候等]|少々お待ちください"
)
_PLEASE = r"(?: (?:please|bitte|por favor|s il vous plaît))?"
_BARE = re.compile(rf"{_SUBJECT}(?:{_ACTIVITY})(?: on it| en cours)?")
_UNMISTAKABLE = re.compile("thinking|typing|^(?:loading|generating|searching)$|schreibt|tippt|denk")
_REQUEST = re.compile(rf"(?:(?:{_ACTIVITY}) )?(?:{_WAIT}){_PLEASE}(?: {_BARE.pattern})?")
_WITH_OBJECT = re.compile(
    rf"{_SUBJECT}(?:{_ACTIVITY}) (?:(?:the|an?|your|our|for|up|through|about|on|into)(?: \w+){{1,4}}"
    r"|answer|response|reply|sources|documents|docs|results|request|knowledge base)"
)
_STATEMENT = re.compile(r"\b(?:is|are|was|takes?|costs?|can|will|needs?|helps?|works?)\b(?! \w+ing\b)")
_PROMISE = re.compile(
    rf"(?:(?:sure|ok|okay|thanks|{_WAIT}){_PLEASE} )?(?:(?:let me|i ll|i will|while i) (?:just |quickly )?"
    r"(?:check|look|see|think|find|search)|ich (?:schaue|prüfe|sehe)|je (?:vérifie|regarde))(?: \w+){0,5}"
)
_AT_WORK = re.compile(rf"\bi a?m (?:still |now )?(?:{_ACTIVITY})\b")
_UNKNOWN_ACTIVITY = re.compile(r"(?!\w+thing|during)\w{3,}ing (?:the|an?|your|our|for|up)(?: \w+){1,4}")
_AROUND_VISITOR = re.compile(
    r"(?:you|me|user|visitor|du|sie|ich|vous|tú)?(?: ?(?:\d++|[ap]m|sent|now|just))*"
)


def words(text: str) -> str:
    """In lower case and without punctuation, so that a text matches its Markdown."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def ends_in_ellipsis(text: str) -> bool:
    return bool(_ELLIPSIS.search(text[-MAX_LENGTH:]))


def is_dots(text: str) -> bool:
    return bool(_DOTS.fullmatch(text))


def is_placeholder(text: str) -> bool:
    """Whether it only says that the bot is at work. An ellipsis alone does not: answers end in one too."""
    if is_dots(text):
        return True
    if len(text) > MAX_LENGTH or "?" in text:
        return False
    said = words(_COUNTER.sub(" ", text.casefold()))
    if _REQUEST.fullmatch(said):
        # "Please wait 30 seconds." is advice.
        return said == words(text) or bool(re.search(r"[.…(]\W*\d", text))
    if ends_in_ellipsis(text) or _SECONDS.search(text):
        return bool(_BARE.fullmatch(said) or (_WITH_OBJECT.fullmatch(said) and not _STATEMENT.search(said)))
    # "Processing" may be an order's state.
    return bool(_BARE.fullmatch(said) and _UNMISTAKABLE.search(said))


def ends_in_placeholder(text: str) -> bool:
    """Also below the bot's name, or below the first part of its answer."""
    line = text.rpartition("\n")[2]
    return is_placeholder(text) or bool(ends_in_ellipsis(line) and not is_dots(line) and is_placeholder(line))


def promises_answer(text: str) -> bool:
    """Whether it announces an answer, as "Let me look that up." does. It may still be all that a bot says."""
    said = words(text)
    if len(text) <= MAX_LENGTH and ends_in_ellipsis(text) and _AT_WORK.search(said):
        return True
    fits = _PROMISE.fullmatch(said) or (ends_in_ellipsis(text) and _UNKNOWN_ACTIVITY.fullmatch(said))
    return bool(fits) and not _STATEMENT.search(said) and not re.search(r"[\d?]", text)


def repeats(text: str, question: str) -> bool:
    """Whether it is the question, with no more than the visitor's name and the time around it."""
    before, found, after = f" {words(text)} ".partition(f" {words(question)} ")
    around = words(f"{before} {after}")
    return text == question or bool(words(question) and found and _AROUND_VISITOR.fullmatch(around))
