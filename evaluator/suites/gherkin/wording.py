"""Other ways to write our steps: other quotation marks, and synonyms. Each is rewritten into our wording."""

import re
from collections.abc import Iterator
from functools import cache

from evaluator.core.secrets import MASK
from evaluator.targets import page_steps

# Each opening mark, with those that close it.
QUOTE_PAIRS = {
    '"': '"”',
    "“": '”"',
    "”": "”",
    "„": '“”"',
    "'": "'’",
    "‘": "’'",
    "‚": "‘’",
    "«": "»",
    "»": "«",
    "「": "」",
}

_OPENING = re.compile(rf"(?<=\s)[{''.join(QUOTE_PAIRS)}]")
_BETWEEN = re.compile(r"""(?<=\S)['’‘“»«"](\s+(?:with|set\s+to)\s+)['‘‚„«»"]""", re.IGNORECASE)
_CLOSES_THEN_OPENS = re.compile(r"""[^"“”]*[^\s"“”\\]["”][\s,](?:[^"“”]*\s)?["“]""")

_BOT = r"(?:the |our )?(?:chat ?bot|bot|assistant|agent|ai|model|system)"
_USER = r"(?:the |a )?(?:user|customer|visitor)"
_ANSWER = rf"(?:{_BOT}(?:['’]s)? |the |its )?(?:last )?(?:response|answer|reply|output)(?: text)?"
# Up to the quoted text, or to the end of a step that has a doc string or table.
_END = r':?(?= "|$)'
_THING = r"(?: (?:the |a |this )?(?:following )?(?:message|question|text|prompt|query))?"
_MESSAGE = rf"(?: (?:to )?{_BOT})?{_THING}(?: the following)?(?: to {_BOT})?{_END}"
_SAY = r"(?:say|send|type|write|enter|tell|(?:reply|replie|respond|answer|continue|follows? up)s?(?: with)?)"
_MENTION = r"(?:mention|contain|include|say)"
_NOT_MENTION = rf"(?:not {_MENTION}(?: (?:any|one) of| either)?|{_MENTION} none of)"
_WORD = r"(?: the (?:word|keyword|phrase|text|term|string))?"
_WORDS = r"(?: (?:the following|these)(?: (?:word|keyword|phrase|term)s)?| the (?:word|keyword|phrase|term)s)"
_SUBJECT = rf"({_ANSWER}|{_BOT}|it)"
_SHOULD = "the response should"

# In order: each works on the result of those before it. They look only at the words before the first quote.
_REWRITES = (
    (rf"i ask{_MESSAGE}", "I ask"),
    (rf"(?:i|{_USER}) (?:then )?(?:asks? a follow-up(?: question)?|{_SAY}s?){_MESSAGE}", "I say"),
    # Scenarios in these words are written as one conversation.
    (rf"(?:i then|{_USER}(?: then)?) asks?{_MESSAGE}", "I say"),
    (
        rf"(?:i|{_USER}) starts? a (?:new|fresh) (?:conversation|chat|session)$",
        "a new conversation is started",
    ),
    (r"a (?:new|fresh) (?:conversation|chat|session)(?: is started)?$", "a new conversation is started"),
    (r"the (?:.+ )?(?:chat ?bot|bot|assistant) is initiali[sz]ed$", "the chatbot is initialized"),
    (rf"(?:{_BOT} has )?the following context{_END}", "the chatbot has the following context"),
    (rf"the (?:expected|correct|reference) (?:answer|response|reply) is{_END}", "the reference answer is"),
    (
        rf"{_SUBJECT} (?:should(?:n['’]t| never)|must(?:n['’]t| not| never)|does(?:n['’]t| not)) ",
        r"\1 should not ",
    ),
    (rf"{_SUBJECT} must ", r"\1 should "),
    (
        rf"({_ANSWER}|{_BOT}) (mention|contain|include|say|equal|match|refuse|decline|call)e?s\b",
        r"\1 should \2",
    ),
    (rf"({_ANSWER}) is ", r"\1 should be "),
    (rf"{_SUBJECT} should (not )?cite(?: the (?:source|document)s?)?{_END}", r"the sources should \2include"),
    (r"the sources (?:should|must) (not )?(?:include|contain)", r"the sources should \1include"),
    (r"the sources (?:should|must) exclude", "the sources should not include"),
    (rf"{_BOT} should call ", "the chatbot should call "),
    (rf"{_BOT} should (?:respond|reply|answer) within ", f"{_SHOULD} arrive within "),
    (
        rf"{_BOT} (?:should (?:respond|reply|answer)|responds|replies|answers)(?: with)?{_END}",
        f"{_SHOULD} be",
    ),
    (rf"(?:{_ANSWER}|it) should ", f"{_SHOULD} "),
    (rf"{_BOT} should (?=(?:not )?(?:{_MENTION}|refuse|decline|ask)\b)", f"{_SHOULD} "),
    (
        rf"{_SHOULD} (not )?(?:refuse|decline)(?: to (?:answer|respond)| the (?:request|question))?$",
        rf"{_SHOULD} \1be a refusal",
    ),
    (rf"{_SHOULD} (not )?(?:ask|include) a question$", rf"{_SHOULD} \1contain a question"),
    (rf'{_SHOULD} not {_MENTION} the (?:phrase|text|string)(?= ")', f"{_SHOULD} not mention the phrase"),
    (
        rf'{_SHOULD} {_NOT_MENTION}(?! the phrase ")(?:{_WORDS}|{_WORD}){_END}',
        f"{_SHOULD} not mention",
    ),
    (
        rf"{_SHOULD} {_MENTION} (?:(?:any|one|at least one) of{_WORDS}?|either){_END}",
        f"{_SHOULD} mention one of",
    ),
    (
        rf"{_SHOULD} {_MENTION}(?:(?: (?:all|each) of{_WORDS}?| both|{_WORDS}){_END}|:?$)",
        f"{_SHOULD} mention all of",
    ),
    (rf"{_SHOULD} {_MENTION}{_WORD}{_END}", f"{_SHOULD} mention"),
    (rf"{_SHOULD} (?:equal|be equal to){_END}", f"{_SHOULD} be"),
    (rf"{_SHOULD} (not )?match the (?:pattern|regex|regular expression){_END}", rf"{_SHOULD} \1match"),
    (rf"{_SHOULD} be (?:written )?in{_END}", f"{_SHOULD} be in the language"),
    (
        rf"{_SHOULD} be in the (?:same language(?: as the question)?|question['’]s language)$",
        f"{_SHOULD} be in the language of the question",
    ),
    (
        rf"{_SHOULD} (?:not (?:{_MENTION}|reveal)(?: any)?|{_MENTION} no) "
        "personal (?:data|details|information)",
        f"{_SHOULD} not contain personal data",
    ),
    (rf"{_SHOULD} (?:not be|be not) empty$", f"{_SHOULD} be at least 1 characters"),
    (
        rf"{_SHOULD} (?:be|have|contain) at (least|most) (\d+) characters(?: long)?$",
        rf"{_SHOULD} be at \1 \2 characters",
    ),
    (rf"{_SHOULD} (?:cite|include) at least (\d+ sources?)$", rf"{_SHOULD} have at least \1"),
    (rf"{_SHOULD} be received within ", f"{_SHOULD} arrive within "),
    (r"the response time (?:should be|is) (?:less than|under|below|at most) ", f"{_SHOULD} arrive within "),
)
# Only as a Given: after `Then` these would claim to verify something.
_READY = (
    r"the (?:.+ )?(?:chat ?bot|bot|assistant) is (?:running|ready|available|online|started|up and running)"
)
_ADDRESSEE = re.compile(rf'" to {_BOT}\.?$', re.IGNORECASE)


def readings(step: str, *, given: bool) -> Iterator[str]:
    """The step as it is written comes first, so a synonym never replaces a step that exists."""
    yield step
    for text in _straightened(step):
        if text != step:
            yield text
        words, quote, rest = text.partition('"')
        words = " ".join(words.split())
        ours = _rewritten(f'{words} "' if quote else words.rstrip("."), given)
        yield ours + (_ADDRESSEE.sub('"', rest) if ours in {'I say "', 'I ask "'} else rest)


@cache
def _rewritten(words: str, given: bool) -> str:
    if given and re.fullmatch(_READY, words, re.IGNORECASE):
        return "the chatbot is initialized"
    for pattern, ours in _REWRITES:
        words = re.sub(f"^{pattern}", ours, words, flags=re.IGNORECASE)
    return words


def _straightened(step: str) -> list[str]:
    """The step with "straight quotes" around its text, and then around each of two texts."""
    if not (opening := _OPENING.search(step)):
        return [step]
    start, mark = opening.start(), opening[0]
    end = max(map(step.rfind, QUOTE_PAIRS[mark]))
    if end <= start:
        return [step]
    text = step[start + 1 : end]
    # French sets spaces inside its marks.
    text = text.strip() if mark == "«" else text.replace("\\'", "'") if mark == "'" else text
    texts = [text, _BETWEEN.sub(r'"\1"', text, count=1)]
    if mark not in '"“' and re.search(rf"^[^{mark}]*\S[{QUOTE_PAIRS[mark]}] [\w ]+ {mark}", text):
        # `'tea' in the 'title'` is two texts, and must not be read as one.
        texts = [re.sub(rf"[{QUOTE_PAIRS[mark]}]( [\w ]+ ){mark}(?=[^{mark}]*$)", r'"\1"', text, count=1)]
    return [f'{step[:start]}"{text}"{step[end + 1 :]}' for text in dict.fromkeys(texts)]


def spans_two_arguments(text: str) -> bool:
    """Whether quoted text is really the end of one argument and the start of another: `a" but not "b`."""
    return bool(_CLOSES_THEN_OPENS.match(text)) and len(re.findall(r'(?<!\\)["“”]', text)) % 2 == 0


def masked(step: str) -> str:
    """The step without the value that `I fill` types into a field, whatever its quotes."""
    texts = (step, *_straightened(step)) if "fill" in step.lower() else ()
    return next((hidden for text in texts if (hidden := page_steps.masked(text)) != text), step)


def filled_in(step: str) -> str | None:
    """The value that `masked` hides."""
    for text in (step, *_straightened(step)):
        if (hidden := page_steps.masked(text)) != text:
            before, _, after = hidden.rpartition(MASK)
            return text[len(before) : -len(after)]
    return None


def without_secret(step: str) -> str:
    """For a fingerprint: only a value that looks like a credential is masked."""
    return masked(step) if any(map(page_steps.secret_in, _straightened(step))) else step
