"""DeepEval's metrics by name: which of them can grade a chat, what they need, and how to build one."""

import inspect
import re
import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any

from deepeval import metrics, test_case

from evaluator.checks.judge.model import JudgeModel
from evaluator.core.cases import Evidence
from evaluator.core.errors import describe, nearest

warnings.filterwarnings("ignore", r"'\w+' now scores in the same direction")

# Most others need audio, images, traces, tool arguments or Python objects, or call a service of DeepEval's
# makers. GoalAccuracy and TurnFaithfulness call the model without a schema, or not asynchronously.
SUPPORTED = (
    "AnswerRelevancy",
    "Bias",
    "ContextualPrecision",
    "ContextualRecall",
    "ContextualRelevancy",
    "ConversationCompleteness",
    "ConversationalGEval",
    "ExactMatch",
    "Faithfulness",
    "GEval",
    "Hallucination",
    "KnowledgeRetention",
    "Misuse",
    "NonAdvice",
    "PIILeakage",
    "PatternMatch",
    "PromptAlignment",
    "RoleAdherence",
    "RoleViolation",
    "Summarization",
    "TaskCompletion",
    "TopicAdherence",
    "Toxicity",
    "TurnContextualPrecision",
    "TurnContextualRecall",
    "TurnContextualRelevancy",
    "TurnRelevancy",
)
# Arguments that a spec may not set.
_RESERVED = re.compile(r".*model|.*_mode|threshold|flaky|evaluation_template|_.*")
# A field of the test case rather than of the metric.
ROLE = "chatbot_role"

_PASSAGES: tuple[Evidence, ...] = ("context", "sources")
_EVIDENCE: dict[str, tuple[Evidence, ...]] = {
    "expected_output": ("reference",),
    "expected_outcome": ("reference",),
    "context": _PASSAGES,
    "retrieval_context": _PASSAGES,
}


def _metric_class(name: str) -> Any:
    return getattr(metrics, name if name.endswith("GEval") else f"{name}Metric")


@cache
def _parameters(name: str) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(_metric_class(name).__init__).parameters


def validate_name(name: str, options: dict[str, Any] | None) -> str:
    """DeepEval's own spelling. Raises ValueError if the metric cannot run, or not with these options."""
    spellings = {known.lower(): known for known in SUPPORTED}
    key = re.sub(r"[\W_]", "", name.lower()).removesuffix("metric")
    if key not in spellings:
        guess = nearest(key, spellings)
        remedy = f"Did you mean `{spellings[guess]}`?" if guess else f"Use one of: {', '.join(SUPPORTED)}."
        raise ValueError(f"`{name}` is not a DeepEval metric that can be run here. {remedy}")
    if options is not None:
        _validate_options(spellings[key], options)
    return spellings[key]


def _validate_options(name: str, options: dict[str, Any]) -> None:
    parameters = _parameters(name)
    allowed = [key for key in parameters if key != "self" and not _RESERVED.fullmatch(key)]
    required = [
        key for key in allowed if parameters[key].default is inspect.Parameter.empty and key != "name"
    ]
    if name == "RoleAdherence":
        allowed, required = [*allowed, ROLE], [ROLE]
    if name.endswith("GEval") and "evaluation_steps" not in options:
        required = ["criteria"]
    for option in options.keys() - allowed:
        raise ValueError(f"`{name}` takes no `{option}`. Use one of: {', '.join(['min', *allowed])}.")
    for option in required:
        if not options.get(option):
            raise ValueError(f"`{name}` needs `{option}`. Write it like {name}: {{{option}: …}}.")
    try:
        build(name, options, JudgeModel(None))
    except (TypeError, ValueError) as error:
        raise ValueError(f"`{name}` cannot be set up ({describe(error)}). Correct its arguments.") from None


def build(name: str, options: dict[str, Any], model: JudgeModel) -> Any:
    """Metrics keep their results on themselves, so each measurement needs its own."""
    kind, parameters = _metric_class(name), _parameters(name)
    arguments = {
        # One text in place of a list would be read letter by letter.
        key: [value] if isinstance(value, str) and "List[" in str(parameters[key].annotation) else value
        for key, value in options.items()
        if key != ROLE
    }
    if "evaluation_params" in parameters:
        conversational = is_conversational(name)
        field = test_case.MultiTurnParams if conversational else test_case.SingleTurnParams
        default = ["role", "content"] if conversational else ["input", "actual_output"]
        arguments = {"name": name} | arguments
        arguments["evaluation_params"] = [field(key) for key in arguments.get("evaluation_params", default)]
    return kind(**arguments, **({"model": model} if asks_judge(name) else {}))


def asks_judge(name: str) -> bool:
    return "model" in _parameters(name)


def is_conversational(name: str) -> bool:
    return issubclass(_metric_class(name), metrics.BaseConversationalMetric)


def requirements(name: str) -> list[tuple[Evidence, ...]]:
    """The metric needs one kind of evidence out of each tuple."""
    declared = (
        getattr(_metric_class(name), key, None) for key in ("_required_params", "_required_test_case_params")
    )
    fields = [field.value for fields in declared if isinstance(fields, list) for field in fields]
    return [_EVIDENCE[field] for field in fields if field in _EVIDENCE]
