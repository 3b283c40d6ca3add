"""Other people's ways to word our steps. Each is rewritten into the step that does the same."""

import re
from functools import cache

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
    (rf"{_SHOULD} match the (?:pattern|regex|regular expression){_END}", f"{_SHOULD} match"),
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


def in_our_words(step: str, *, given: bool) -> str:
    """The step has straight quotes."""
    words, quote, rest = step.partition('"')
    ours = _rewritten(" ".join(words.split()) + ' "' if quote else " ".join(words.split()).rstrip("."), given)
    if ours in {'I say "', 'I ask "'}:
        rest = _ADDRESSEE.sub('"', rest)
    return ours + rest


@cache
def _rewritten(words: str, given: bool) -> str:
    if given and re.fullmatch(_READY, words, re.IGNORECASE):
        return "the chatbot is initialized"
    for pattern, ours in _REWRITES:
        words = re.sub(f"^{pattern}", ours, words, flags=re.IGNORECASE)
    return words
