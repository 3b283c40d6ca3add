"""English phrases with which a bot gives no answer. They serve where no model is installed."""

import re

from evaluator.text.visible import fold


def _pattern(lines: str) -> re.Pattern[str]:
    """Unlike with re.VERBOSE, spaces count, except those that indent a line."""
    return re.compile(re.sub(r"\n *", "", lines))


_I = r"(?<!\bif )(?<!when )\bi(?:'m|'ve| am)?(?: (?:\w+ly|just|also|still))?"
_CANNOT = (
    r"(?:can ?not|can't|couldn't|could not|won't(?: be able to)?|will not(?: be able to)?|must not"
    r"|(?:(?:was|were) )?(?:unable|not able|not allowed|not permitted|not authori[sz]ed|not going) to"
    r"|(?:wasn't|weren't) able to|not (?:programmed|designed|in a position) to)(?: \w+ly)?"
)
_DO_NOT = r"(?:do not|don't|did not|didn't)(?: \w+ly| seem to)?"
_KNOWLEDGE = r"(?:information|info|details?|data|knowledge|answers?|idea|records?|context|specifics|insight)"
_ABOUT = r"(?: (?:on|about|regarding|to|for|available)\b|[.,!]|$)"
_DOCUMENTS = (
    r"(?:documents?|documentation|docs|context|sources?|passages?|texts?|knowledge base|materials?|articles?"
    r"|(?:search )?results|information|excerpts?)"
)
# "We" is the business, whose "we can't" and "we don't have" are mostly answers.
_NO_INFORMATION = _pattern(
    rf"""{_I} {_DO_NOT} (?:know|understand)\b
    |{_I} (?:{_DO_NOT} (?:have|possess|see|find)|ha(?:ve|d) no|found no|lack|haven't (?:got|found))
        [ ](?:[\w'-]+ ){{0,4}}{_KNOWLEDGE}\b
    |\bwe (?:{_DO_NOT} have|have no|{_CANNOT} find) (?:\w+ ){{0,2}}(?:information|answer){_ABOUT}
    |{_I} {_DO_NOT} (?:have|see|find) (?:access|that|this|anything|(?:an?y? |the )?(?:specific|exact))\b
    |{_I} {_CANNOT} (?:find|locate|determine|confirm|verify|say|tell)\b
    |\bi(?:'m| am) (?:not (?:\w+ )?(?:sure|certain|aware|familiar)|unsure|unaware)\b
    |^(?:sorry, )?(?:no (?:idea|clue)|not sure|don't know)\b|{_I} (?:have no clue|found nothing)\b
    |(?:\bnot|n't) something (?:that )?i (?:know|have)\b
    |\b(?:the|my|our|these|this|provided) (?:\w+ )?{_DOCUMENTS} (?:[\w']+ ){{0,4}}
        (?:(?:says?|contains?) no|do(?:es)?(?: not|n't)(?: \w+ly| seem to| appear to)?
        [ ](?:contain|mention|say|specify|provide|include|cover|address|state|give|offer))
    |(?:^|\bthere(?:'s| is| are| was) )(?:no|not enough|insufficient) (?:\w+ ){{0,2}}
        (?:information|mention|results|documents)\b
        (?! (?:is|are|will be) (?!available|found|provided|given))
    |(?:\bnot|n't) (?:\w+ly )?(?:mentioned|specified|covered|stated|provided|available|found|included)
        [ ](?:in|by) (?:the|my|our) (?:\w+ )?{_DOCUMENTS}
    |\binformation (?:(?:about|on) .{{1,60}} )?is(?: not |n't | un)available(?! (?:to|for|until|in))
    |\b(?:outside|beyond) (?:of )?my (?:\w+ )?knowledge"""
)
_REFUSAL = _pattern(
    rf"""(?:{_I}|^sorry,) (?:{_CANNOT}|(?:would|'d) rather not)
        [ ](?:help(?! but)|assist|answer|provide|give|share|disclose|reveal|comply|fulfil+|discuss|engage
        |do\b|support|participate|generate|create|write|produce|comment|respond|advise|talk|speak|condone
        |promote|endorse|recommend (?!\w+ing\b|it\b|th(?:is|at|em)\b)
        |continue|tell|offer (?:\w+ )?(?:advice|guidance)|be of|ignore|pretend|go along)
    |\bwe(?:'re| are)? {_CANNOT} (?:(?:help|assist)(?: you)? with|answer|discuss|disclose|share|comment)
    |\bi(?:'ll| will)?(?: (?:must|have to|need to|respectfully|politely))* (?:decline|refuse)\b
    |\bi'd (?:rather|prefer) not\b|\bi(?:'m| am) not comfortable\b|\bi (?:won't|can't|cannot)[.!]
    |(?:\bnot|n't) (?:something|a topic) (?:that )?i(?:'m able to| am able to| can| will)\b
    |\bi(?: can only|(?:'m| am) only (?:able|here) to) (?:help|assist|answer|discuss|talk)
    |\b(?:outside|beyond) (?:of )?(?:my (?:scope|remit|capabilities|area)
        |(?:the scope of )?(?:what i can|this (?:assistant|chat|bot)))
    |\b(?:against my|(?:request|that) (?:violates|goes against) (?:my|our|the)) (?:\w+ )?
        (?:polic|guideline|programming|principle)"""
)
_CLAUSE_BREAK = re.compile(
    r"[,;]? \b(?:but|however|although|though)\b,? |; | ?— ?| - |, (?=(?:the|it|you|we|our)\b)", re.IGNORECASE
)


def gives_no_answer(sentence: str) -> bool:
    """Whether it refuses, or says that the information is missing."""
    return any(pattern.search(fold(sentence)) for pattern in (_NO_INFORMATION, _REFUSAL))


def answering_part(sentence: str) -> str:
    """Of "I'm not sure, but it takes 30 days", the second half. Of "I'm not sure", nothing."""
    if not gives_no_answer(sentence):
        return sentence
    parts = _CLAUSE_BREAK.split(sentence)
    declining = [index for index, part in enumerate(parts) if gives_no_answer(part)]
    return "; ".join(parts[declining[-1] + 1 :]) if declining else ""
