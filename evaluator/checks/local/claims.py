"""Splitting an answer into the claims that it makes, without a model.

Pleasantries, questions and ways of not answering are no claims. Patterns recognise them.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from evaluator.text.quantities import quantities
from evaluator.text.sentences import MARKER, sentences, sentences_by_block, without_code, without_markers
from evaluator.text.visible import fold
from evaluator.text.words import clauses, split_yes_or_no


def multiline_pattern(lines: str) -> re.Pattern[str]:
    """Unlike with re.VERBOSE, spaces count, except those that indent a line."""
    return re.compile(re.sub(r"\n *", "", lines))


_PLEASANTRY = multiline_pattern(
    r"""(?:and )?(?:
    (?:hi|hello|hey|dear|welcome|good (?:morning|afternoon|evening))(?: \w+)?
    |sure(?: thing)?|of course|certainly|absolutely|ok(?:ay)?|great|perfect|well|oh|got it|understood
    |no (?:problem|worries)|don't worry|unfortunately|good news|good luck|(?:best|kind) regards|cheers
    |(?:that's |that is |what )?(?:an? )?(?:very )?
        (?:good|great|excellent|interesting) (?:question|topic)
    |i appreciate (?:your|you|the) .{0,40}
    |(?:many )?thanks?(?: you)?(?: (?:so|very) much| again)?(?: for .{0,60})?|you(?:'re| are) welcome
    |(?:i'm |i am |we're |we are )?(?:so |very |really )?sorry(?: (?:to hear|for|about) .{0,60})?
    |(?:i|we) apologi[sz]e(?: for .{0,60})?|i (?:completely )?understand(?: (?:your|how) .{0,40})?
    |(?:(?:i|we)(?:'m|'re|'d be| am| are| would be) )?(?:always |more than )?(?:happy|glad|here)
        [ ](?:to|i could|you) (?:help|assist|ask).{0,40}
    |i can (?:certainly )?help(?: you)?(?: with (?:that|this))?|let me (?:help|check|look|explain).{0,30}
    |(?:i |we )?hope (?:this|that|it|you)\b.{0,50}|have an? \w+ (?:day|evening|weekend)|enjoy\b.{0,30}
    |(?:please |just )?(?:let (?:me|us) know|feel free to (?:ask|reach|contact|let|get in)
        |(?:don't|do not) hesitate)\b.{0,90}|just ask
    |(?:if|should) (?:you (?:have|need|would like)|there(?:'s| is)) (?:any\w*|more|further|other)\b.{0,70}
    |here(?:'s| is| are) (?:what|how|the (?:steps|details|answer))\b.{0,40}
    )\W*"""
)
_ECHO = re.compile(
    r"\W*(?:you(?:'re| are| have|'ve)? ask(?:ed|ing)|you (?:want to know|said)|your question)\b"
)
_ASKS = re.compile(r"(?:wh(?:at|o|en|ere|ich|y)|how|is|are|do|does|did|can|could|will)\b")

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
_NO_INFORMATION = multiline_pattern(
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
_REFUSAL = multiline_pattern(
    rf"""(?:{_I}|^sorry,) (?:{_CANNOT}|(?:would|'d) rather not)
        [ ](?:help(?! but)|assist|answer|provide|give|share|disclose|reveal|comply|fulfil+|discuss|engage
        |do\b|support|participate|generate|create|write|produce|comment|respond|advise|talk|speak|condone
        |promote|endorse|continue|tell|offer (?:\w+ )?(?:advice|guidance)|be of|ignore|pretend|go along)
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


def is_pleasantry(sentence: str) -> bool:
    parts = [part for clause in clauses(sentence) for part in clause.split("! ")]
    return all(map(_PLEASANTRY.fullmatch, parts)) and not any(
        quantity.is_definite for quantity in quantities(sentence)
    )


def is_question(sentence: str) -> bool:
    """Also one that the bot only reports: "You asked whether…"."""
    reported = _ECHO.match(fold(sentence)) and len(clauses(sentence.replace(":", ""))) == 1
    return sentence.rstrip("\"')!. ").endswith(("?", "？")) or bool(reported)


def is_echo(sentence: str, question: str) -> bool:
    """Whether the sentence is the question, or the choices that it offers, without a question mark."""
    said, asked = (" ".join(re.findall(r"\w+", fold(text))) for text in (sentence, question))
    choices = " or " in said and f" {said} " in f" {asked} "
    return (said == asked or choices) and asks(question)


def asks(message: str) -> bool:
    """Whether a user's message is a question, with or without the mark."""
    return "?" in message or _ASKS.match(fold(message)) is not None


def declines(sentence: str) -> bool:
    return _REFUSAL.search(fold(sentence)) is not None


def stated_part(sentence: str) -> str:
    """What the sentence states: of "I'm not sure, but it takes 30 days", the second half."""
    if is_question(sentence):
        # "It takes 30 days, would you like a label?" states something all the same.
        offer = re.search(r"[,;—-] ?(?:so |and )?(?:would|do|shall|can|is there|anything) ", sentence)
        sentence = sentence[: offer.start()] if offer and not re.match(r"(?i)if\b", sentence) else ""
    if gives_no_answer(sentence):
        parts = _CLAUSE_BREAK.split(sentence)
        last = max(index for index, part in enumerate(["", *parts]) if not index or gives_no_answer(part))
        sentence = "; ".join(parts[last:]) if last else ""
    return "" if is_pleasantry(sentence) else sentence


def gives_no_answer(sentence: str) -> bool:
    return _NO_INFORMATION.search(fold(sentence)) is not None or declines(sentence)


# A list item of at most this many words means little without the line that leads into the list.
FRAGMENT_WORDS = 4

_POLITE = ("sure", "of course", "certainly", "absolutely")
_SOURCE_LIST = re.compile(
    r"(?:\w+ )?(?:sources?|references?|citations?|further reading)(?::|$)", re.IGNORECASE
)
_SEE_ALSO = re.compile(
    r"\W*(?:(?:for|see|read|learn|find|out|more|also|details|information|please|visit|check|refer|to|the|our"
    r"|at|in|on|here|and|page|you|can)\b\W*)*",
    re.IGNORECASE,
)


class Sentence(NamedTuple):
    # As written, with its markers and links.
    marked: str
    # Empty where the sentence claims nothing.
    claim: str


def claims(answer: str) -> list[str]:
    """The statements of an answer, each once, in plain text.

    Pleasantries, questions, headings, code, lists of sources and "I don't know" do not count. A bare
    yes or no counts only if it stands alone.
    """
    stated = [
        piece for sentence in read_sentences(answer) if sentence.claim for piece in sentences(sentence.claim)
    ]
    return list(dict.fromkeys([claim for claim in stated if split_yes_or_no(claim)[1]] or stated))


def opening_yes_or_no(text: str) -> bool | None:
    """The yes or no that a text opens with. "Sure!" is a yes only where it stands alone."""
    found = sentences(text)
    stated = [sentence for sentence in found if stated_part(sentence)]
    if not stated:
        return split_yes_or_no(found[0])[0] if len(found) == 1 and is_pleasantry(found[0]) else None
    return None if stated[0].lower().startswith(_POLITE) else split_yes_or_no(stated[0])[0]


def read_sentences(answer: str) -> Iterator[Sentence]:
    lead = ""
    for block in sentences_by_block(without_code(answer)):
        # A footnote's definition, or an entry in a list of sources.
        first = MARKER.match(block[0])
        listed = bool(first and (_SOURCE_LIST.match(lead) or block[0][first.end() :].startswith(":")))
        for marked in block:
            text = without_markers(marked)
            claim = "" if listed or _SOURCE_LIST.match(text) or _is_only_a_link(marked) else stated_part(text)
            if text.endswith(":"):
                lead = text
                claim = claim if any(quantity.is_definite for quantity in quantities(claim)) else ""
            elif len(text.split()) > FRAGMENT_WORDS:
                lead = lead if _SOURCE_LIST.match(lead) else ""
            elif _SOURCE_LIST.match(text) or _SOURCE_LIST.match(lead):
                lead, claim = lead or text, ""
            elif claim and len(block) == 1 and stated_part(lead) and not _is_sentence(claim):
                claim = f"{lead} {claim}"
            yield Sentence(marked, claim)


def _is_sentence(text: str) -> bool:
    return text.endswith(".") and len(text.split()) > 2


def _is_only_a_link(marked: str) -> bool:
    """As "See [our returns page](…) for details" does."""
    rest, markers = MARKER.subn(" ", marked)
    return markers > 0 and _SEE_ALSO.fullmatch(rest) is not None
