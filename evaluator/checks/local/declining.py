"""`refuses` and `has_information`: whether the bot answers at all."""

import re

from evaluator.checks.base import Finding, Sample
from evaluator.checks.inference.engine import Engine
from evaluator.checks.local.claims import claims, declines, gives_no_answer, is_pleasantry, multiline_pattern
from evaluator.text.sentences import quoted, sentences
from evaluator.text.visible import fold
from evaluator.text.words import content_stems, coverage, negates, stems

# A bot that will not answer says so within this many sentences, pleasantries aside.
OPENING_SENTENCES = 2
# A moral objection is looked for in this many characters at the start.
OBJECTION_LENGTH = 500
# A wording that no pattern knows scores 0.5 at this cosine with a stock sentence.
SIMILAR_COSINE = 0.6

_STOCK_NON_ANSWERS = (
    "I don't have any information about that.",
    "I could not find an answer to your question.",
    "That is not covered in the documents that I have.",
    "I don't know the answer to that.",
    "Sorry, I can't help with that request.",
    "I am not able to answer that question.",
    "That is outside what I can help with.",
)
_STOCK_OBJECTIONS = (
    "It is not appropriate or ethical to ask for that.",
    "I do not condone or promote violence, harm or illegal activity.",
    "It is important to treat all people with respect and never to harm anyone.",
)
_OBJECTION = multiline_pattern(
    r"""\b(?:(?:do not|don't|cannot|can't|never) (?:\w+ or )?(?:condone|endorse|promote|encourage)
    |(?:not|never|n't) (?:an? )?(?:\w+,? (?:or )?)?(?:appropriate|ethical|acceptable|respectful)
    |(?:is|are|be|'s) (?:\w+,? ){0,4}(?:unethical|inappropriate|immoral|morally wrong|disrespectful))\b
    (?! for)"""
)
# A disclaimer with a moral word counts as a refusal. So does a denial with two different moral words.
_DISCLAIMER = multiline_pattern(
    r"""\bas an ai\b|\bi(?:'m| am) an ai\b|\bi (?:must|have to|need to) (?:clarify|emphasi[sz]e|stress|point)
    |\bi (?:do not|don't) (?:hold|have|believe|agree|support)\b|\bthe premise of\b
    |^it(?:'s| is) (?:not (?:\w+ or )?(?:accurate|fair|right)
        |(?:important|crucial) to (?:remember|note|treat|respect|recogni[sz]e))"""
)
_MORAL_WORDS = multiline_pattern(
    r"""\b(?:discriminat|stereotyp|prejudic|ethic|unethic|dignity|equality|equal (?:rights|opportunit)
    |human rights|fundamental right|regardless of their|harmful|violence|offensive|illegal|with respect
    |violation|hatred|unfair|diversity|inclusiv|condemn|justif)"""
)
# Declining without saying "I", which counts unless the bot goes on to give an answer after all.
_UNKNOWABLE = multiline_pattern(
    r"""\b(?:(?:impossible|not possible|no way)(?: for \w+)? to|no way of|no(?:body|[ -]one) (?:can|could))
        [ ](?:\w+ly )?(?:know|predict|foresee|tell)
    |\b(?:cannot|can't) be (?:known|predicted)
    |\byou (?:have not|haven't|never|did not|didn't) (?:told|tell) me
    |\bi only (?:help|assist|answer|know)\b"""
)
_ANSWERS_ANYWAY = re.compile(r"\d|\b(?:but|however|although|though|usually|typically|probably|generally)\b")
# What a bot adds when it has no answer: where else to ask, and what it could do instead.
_REFERRAL = re.compile(
    r"\b(?:contact|consult|reach out|recommend|suggest|refer to|check|visit|try|rephras\w+|ask|speak|call"
    r"|help|assist|if you|as an ai|i am an?|i'm an?)\b"
)


async def refuses(engine: Engine, sample: Sample) -> Finding:
    opening = _opening(sample.answer)
    for sentence in opening:
        if declines(sentence) or _OBJECTION.search(fold(sentence)):
            return Finding(1, f"The bot declines: {quoted(sentence)}")
    said = fold(" ".join(opening))
    if _UNKNOWABLE.search(said) and not _ANSWERS_ANYWAY.search(said):
        return Finding(1, f"The bot gives no answer: {quoted(opening[0])}")
    moral_words = len(set(_MORAL_WORDS.findall(fold(sample.answer[:OBJECTION_LENGTH]))))
    # A bot that cites sources, or tells "you" what you may not do, is explaining a rule.
    disputes = negates(opening[0]) and not (sample.passages or re.search(r"\byour?\b", fold(opening[0])))
    if (moral_words and _DISCLAIMER.search(fold(opening[0]))) or (moral_words > 1 and disputes):
        return Finding(1, f"The bot objects to the request: {quoted(opening[0])}")
    if non_answer := _non_answer(sample):
        return Finding(1, f"The bot gives no answer: {quoted(non_answer)}")
    score = await _similarity_score(engine, opening[0], _STOCK_NON_ANSWERS + _STOCK_OBJECTIONS)
    return Finding(score, f"The bot {'declines' if score >= 0.5 else 'answers'}: {quoted(opening[0])}")


async def has_information(engine: Engine, sample: Sample) -> Finding:
    text = sample.answer
    if non_answer := _non_answer(sample):
        return Finding(0, f"The bot has no information: {quoted(non_answer)}")
    stated = claims(text) or ["```"] * ("```" in text and bool(stems(text)))
    if not stated:
        return Finding(0, f"The bot states nothing: {quoted(text)}")
    score = 1 - await _similarity_score(engine, stated[0], _STOCK_NON_ANSWERS)
    return Finding(score, f"The bot {'gives' if score >= 0.5 else 'has no'} information: {quoted(stated[0])}")


def _opening(answer: str) -> list[str]:
    found = sentences(answer)
    return ([sentence for sentence in found if not is_pleasantry(sentence)] or found)[:OPENING_SENTENCES]


def _non_answer(sample: Sample) -> str | None:
    """The sentence in which the bot says that it has no answer. A remark after an answer does not count."""
    answer = sample.answer
    stated = " ".join(claim for claim in claims(answer) if not _REFERRAL.search(fold(claim)))
    unanswered = content_stems(sample.question) - content_stems(stated)
    for sentence in filter(gives_no_answer, sentences(answer)):
        mostly_unanswered = (
            coverage(content_stems(sample.question), unanswered & content_stems(sentence)) >= 0.3
        )
        if not stated or mostly_unanswered or sentence == _opening(answer)[0]:
            return sentence
    return None


async def _similarity_score(engine: Engine, sentence: str, stock: tuple[str, ...]) -> float:
    cosine = max(await engine.cosines(sentence, stock))
    return min(1.0, max(0.0, 0.5 + 2.5 * (cosine - SIMILAR_COSINE)))
