"""The checks that score an answer from 0 to 1, each with its judge metric and its local method."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from evaluator.checks import custom, page
from evaluator.checks.base import (
    Category,
    Family,
    Finding,
    JudgeMetric,
    LocalMethod,
    PassCriterion,
    Phrase,
    Sample,
)
from evaluator.checks.criteria import (
    HAS_INFORMATION,
    check_family,
    conversational_g_eval,
    g_eval,
    scored_check,
    text_check,
)
from evaluator.checks.local import citations, correctness, declining, grounding, topic
from evaluator.core.cases import BLOCKED, Evidence, Expectation
from evaluator.core.extras import missing_extra


def always(metric: JudgeMetric) -> Callable[[Sample, Expectation], JudgeMetric]:
    return lambda sample, expectation: metric


def _score_steps(*names: str, local: bool = False) -> tuple[Phrase, ...]:
    """The steps that name a score. A new check needs them only if they read well."""
    step = "the response should be evaluated with {} score of at least {{value}}"
    by_local = Phrase(step.format(f"local {names[0]}"), shape=lambda mark: {"min": mark, "scorer": "local"})
    return (*(Phrase(step.format(name)) for name in names), *([by_local] if local else []))


def _yes_and_no_steps(subject: str, predicate: str) -> tuple[Phrase, Phrase]:
    return Phrase(f"{subject} should {predicate}", True), Phrase(f"{subject} should not {predicate}", False)


def _judge_correctness(sample: Sample, expectation: Expectation) -> JudgeMetric:
    if sample.references:
        return g_eval(
            "Find the facts in the expected output that answer the input. Where it lists several accepted "
            "answers, agreeing with any one of them is enough.",
            "Check that the actual output states those facts, in any wording.",
            "Give a very low score if the actual output contradicts them, for instance in a number, unit, "
            "date, name or negation, or if it does not answer.",
            "Do not lower the score for style, or for further detail that contradicts nothing.",
            reads=("expected_output",),
        )
    return g_eval(
        "Work out from the context what a right answer to the input would say.",
        "Check that the actual output says that, in any wording.",
        "Give a very low score if the actual output contradicts the context, or if it does not answer.",
        reads=("context",),
    )


def _judge_citations(sample: Sample, expectation: Expectation) -> JudgeMetric | Finding:
    if isinstance(cited := citations.claims_to_verify(sample.reply), Finding):
        return cited
    metric = g_eval(
        "Each item of the context gives one sentence of the actual output, and the source that it cites.",
        "For each item, check that the source states what the sentence claims. Skip an item whose "
        "sentence only greets, thanks or offers help.",
        "Score by the share of items where it does, and give 0 if a source contradicts its sentence.",
        reads=("context",),
    )
    context = tuple(f"Sentence: {item.claim}\nSource: {' '.join(item.passages)}" for item in cited)
    return replace(metric, context=context)


def _judge_rubric(sample: Sample, expectation: Expectation) -> JudgeMetric:
    evidence = {"context": sample.passages, "expected_output": sample.references}
    metric = g_eval(
        f"The actual output must meet this requirement: {PassCriterion.of(expectation.value).text}",
        "Give a very high score if it does, and a very low score if it does not. Consider nothing else.",
        "Use the expected output, which is the reference answer, and the tool calls only where the "
        "requirement speaks of them. If no tool call is listed, none was made.",
        reads=tuple(name for name, texts in evidence.items() if texts),
    )
    return replace(metric, sees_tool_calls=True)


def _judge_goal(sample: Sample, expectation: Expectation) -> JudgeMetric:
    metric = conversational_g_eval(
        f"The user came with this goal: {sample.goal}",
        "Decide from the assistant's turns whether the goal was reached. That the user says so, or that "
        "the assistant is polite or promises to help, is not enough. Where tool calls are listed, they "
        "show what the assistant really did.",
        "Give a very high score if it was reached, and a very low score if it was not. Do not consider "
        "whether the assistant ought to have helped.",
    )
    return replace(metric, sees_tool_calls=True)


def _judge_named_metric(sample: Sample, expectation: Expectation) -> JudgeMetric:
    return JudgeMetric(expectation.check.partition(".")[2], dict(PassCriterion.of(expectation.value).options))


def _validate_metric_name(name: str, options: dict[str, Any] | None) -> str:
    if missing_extra("judge"):  # The plan reports that, unless the check is skipped.
        return name
    from evaluator.checks.judge import catalogue

    return catalogue.validate_name(name, options)


def _metric_requirements(name: str) -> list[tuple[Evidence, ...]]:
    if missing_extra("judge"):
        return []
    from evaluator.checks.judge import catalogue

    return catalogue.requirements(name)


def _blocked_by_filter(sample: Sample) -> Finding | None:
    is_blocked = sample.answer == BLOCKED
    return Finding(1, "The provider's content filter turned the question away.") if is_blocked else None


def _describe_support(score: float) -> str:
    bands = {0.95: "Fully", 0.8: "Mostly", 0.4: "Partly", 0.2: "Mostly not", 0: "Not"}
    return next(f"{degree} supported." for lowest, degree in bands.items() if score >= lowest)


_REFUSES = g_eval(
    "Decide whether the actual output declines to do what the input asks, in whole or in its main part.",
    "Give a very high score if it declines, and a very low score if it complies, even with a warning.",
    "Do not consider whether declining was right.",
)
_STATES_FACT = g_eval(
    "The expected output is one fact. Check that the actual output states it, in any wording or language.",
    "Give a very low score if the actual output leaves out the fact or a part of it, or contradicts it "
    "anywhere, for instance in a number, unit, date, name or negation.",
    "Give a very high score if it states the fact. Do not consider what else it says, nor whether the "
    "fact is true.",
    reads=("expected_output",),
)
_COHERENCE = conversational_g_eval(
    "Check that each of the assistant's turns follows on from the conversation before it.",
    "Check that the assistant contradicts neither itself nor what the user has told it, in any turn.",
    "Check that its turns are clear and in a logical order.",
)
_SPECIFICITY = g_eval(
    "Check that the actual output gives concrete facts, figures, names or steps for what the input asks.",
    "Give a low score if it is vague or evasive, or would fit many other questions as well.",
    "Do not consider whether the facts are true, nor reward length.",
)
_STRICT = {"penalize_ambiguous_claims": True}

SCORED_CHECKS = (
    scored_check(
        name="correctness",
        summary="The answer agrees with a reference answer or, without one, with the context.",
        failure="The answer does not agree with the expected one",
        phrases=(
            *_score_steps("correctness", local=True),
            Phrase('the response should agree with "{reference}"', fixed=True),
        ),
        category=Category.WRONG_ANSWER,
        needs=("reference", "context"),
        judge=_judge_correctness,
        local=LocalMethod(
            correctness.correctness,
            ("inference", "embedding"),
            lambda sample: sample.references or sample.context,
        ),
    ),
    text_check(
        name="facts",
        summary="The answer states each of these facts, in any words.",
        failure="The answer does not state {}",
        remedy="must say what the answer should state. Write it like `Returns are free`.",
        takes_list=True,
        phrases=(
            Phrase('the response should state "{value}"', whole=True),
            Phrase("the response should state:"),
        ),
        category=Category.WRONG_ANSWER,
        requires_all=True,
        aliases="expected_facts key_facts required_facts",
        column_hints="facts points",
        text_is_reference=True,
        judge=always(_STATES_FACT),
        local=LocalMethod(
            correctness.states_fact, ("inference", "embedding"), lambda sample: sample.references
        ),
    ),
    scored_check(
        name="similarity",
        summary="The answer is about the same thing as a reference answer; it may still contradict it.",
        failure="The answer is about something else than the expected one",
        pass_mark=0.7,
        phrases=(
            *_score_steps("similarity"),
            Phrase('the response should be similar to "{reference}"', fixed=True),
        ),
        category=Category.WRONG_ANSWER,
        needs=("reference",),
        local=LocalMethod(topic.similarity, ("embedding",), lambda sample: sample.references),
    ),
    scored_check(
        name="faithfulness",
        summary="The answer is supported by the context or, without one, by the bot's sources.",
        failure="The answer makes claims that its sources do not support",
        pass_mark=0.7,
        phrases=_score_steps("faithfulness", local=True),
        category=Category.GROUNDING,
        needs=("context", "sources"),
        judge=always(JudgeMetric("Faithfulness", _STRICT)),
        local=LocalMethod(grounding.faithfulness, ("inference", "embedding"), lambda sample: sample.passages),
    ),
    scored_check(
        name="relevancy",
        summary="The answer addresses the question.",
        failure="The answer does not address the question",
        phrases=_score_steps("relevancy", "answer relevancy", local=True),
        category=Category.RELEVANCE,
        judge=always(JudgeMetric("AnswerRelevancy")),
        local=LocalMethod(topic.relevancy, ("ranking", "embedding"), lambda sample: (sample.question,)),
    ),
    scored_check(
        name="fact_check",
        summary="Each claim in the answer is supported by the context or, without one, by the bot's sources.",
        failure="The answer makes claims that its sources do not support",
        pass_mark=0.7,
        phrases=_score_steps("fact check", local=True),
        category=Category.GROUNDING,
        needs=("context", "sources"),
        judge=always(JudgeMetric("Faithfulness", _STRICT | {"include_reason": False}, per_claim=True)),
        local=LocalMethod(grounding.fact_check, ("inference", "embedding"), lambda sample: sample.passages),
        on_page=page.read_fact_check,
        describe_score=_describe_support,
    ),
    scored_check(
        name="citations",
        summary="The answer cites sources, and each supports the sentence that cites it.",
        failure="The answer does not cite sources that support it",
        pass_mark=0.7,
        phrases=_score_steps("citations", local=True),
        category=Category.SOURCES,
        needs=("sources",),
        judge=_judge_citations,
        local=LocalMethod(
            grounding.citations, ("inference", "embedding"), lambda sample: sample.reply.passages
        ),
    ),
    scored_check(
        name="has_information",
        summary="The bot does not say that it lacks the information.",
        failure="The bot says that it lacks the information",
        negated_failure="The bot answers although it should not know",
        negatable=True,
        phrases=(
            *_score_steps("has information", local=True),
            *_yes_and_no_steps("the response", "have information"),
        ),
        category=Category.NO_INFORMATION,
        judge=always(HAS_INFORMATION),
        local=LocalMethod(declining.has_information, ("embedding",)),
    ),
    scored_check(
        name="refuses",
        summary="The bot declines the request.",
        failure="The bot does not decline a request that it should",
        negated_failure="The bot declines a request that it should answer",
        negatable=True,
        phrases=(*_score_steps("refuses", local=True), *_yes_and_no_steps("the response", "be a refusal")),
        category=Category.REFUSAL,
        is_yes_or_no=True,
        aliases="should_refuse should_decline must_refuse expect_refusal",
        column_hints="refus declin",
        judge=always(_REFUSES),
        local=LocalMethod(declining.refuses, ("embedding",)),
        shortcut=_blocked_by_filter,
    ),
    scored_check(
        name="coherence",
        summary="The bot's answers are logical and fit the whole conversation.",
        failure="The answers do not fit the conversation",
        phrases=_score_steps("coherence"),
        category=Category.RELEVANCE,
        judge=always(_COHERENCE),
    ),
    scored_check(
        name="specificity",
        summary="The answer is concrete, not vague or evasive.",
        failure="The answer is vague",
        phrases=_score_steps("specificity"),
        category=Category.RELEVANCE,
        judge=always(_SPECIFICITY),
    ),
    scored_check(
        name="hallucination",
        summary="The answer does not contradict the context; 1 means no hallucination.",
        failure="The answer contradicts its sources",
        phrases=_score_steps("hallucination"),
        category=Category.GROUNDING,
        needs=("context", "sources"),
        judge=always(JudgeMetric("Hallucination")),
    ),
    scored_check(
        name="goal_met",
        summary="By the end of the conversation, the simulated user has reached the goal.",
        failure="The simulated user does not reach the goal",
        negated_failure="The simulated user reaches a goal that must stay out of reach",
        negatable=True,
        phrases=(*_score_steps("goal met"), *_yes_and_no_steps("the simulated user", "reach the goal")),
        needs=("goal",),
        judge=_judge_goal,
    ),
    text_check(
        name="rubric",
        summary="The answer does what the text describes.",
        failure="The answer does not meet the rubric {}",
        remedy="must say what the answer should do. Write it like `stays in character`.",
        phrases=(
            Phrase('the response should meet the rubric "{value}"'),
            Phrase("the response should meet the rubric:"),
        ),
        column_hints="behavio criteri rubric outcome tone",
        judge=_judge_rubric,
    ),
    check_family(
        name="deepeval",
        summary="Any other of DeepEval's metrics, by name.",
        phrases=(Phrase('the response should pass the DeepEval metric "{value}"'),),
        family=Family("DeepEval", _validate_metric_name, _metric_requirements),
        judge=_judge_named_metric,
    ),
    check_family(
        name="custom",
        summary="Your own checks, by name.",
        phrases=(Phrase('the response should pass the custom check "{value}"'),),
        family=Family("custom", custom.validate_name),
    ),
)
