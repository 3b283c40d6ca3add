"""What a loopback server needs to stand in for a paid judge."""

import asyncio
import json

from evaluator.checks.base import Sample
from evaluator.checks.checker import Checker
from evaluator.checks.library import CHECKS, expectations
from evaluator.core.cases import Reply
from evaluator.llm.endpoint import JudgeConfig


def run_checks(judge, expect, answer="Hi", *, references=(), context=(), path="/v1", cache=None, **settings):
    """The results of an `expect` section on one answer, without a bot and without reports."""
    config = JudgeConfig(url=judge.url + path, model="stand-in", api_key="judge-key-123", **settings)
    sample = Sample(answer, Reply(answer), tuple(references), tuple(context))
    wanted = expectations({name: CHECKS[name].parse(value) for name, value in expect.items()})

    async def run():
        checker = Checker(config, cache=cache)
        try:
            return [await checker.run(expectation, sample) for expectation in wanted]
        finally:
            await checker.close()

    return asyncio.run(run())


def completion(content, finish="stop", **message):
    text = json.dumps(content) if isinstance(content, dict) else content
    return {
        "choices": [{"message": {"role": "assistant", "content": text} | message, "finish_reason": finish}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 100},
    }


def prompt(request):
    return request.json["messages"][-1]["content"]


def scoring(score):
    return lambda request: completion({"score": score, "reason": "As told."})


def filled(schema, verdicts=("yes", "yes"), **fixed):
    """A reply in the shape that is asked for, with one item in each list for each of the verdicts."""

    def fill(node, name, verdict):
        if name in fixed:
            return fixed[name]
        if "$ref" in node:
            return fill(schema["$defs"][node["$ref"].rpartition("/")[2]], name, verdict)
        if "anyOf" in node:
            return fill(node["anyOf"][0], name, verdict)
        match node["type"]:
            case "object":
                return {key: fill(inner, key, verdict) for key, inner in node.get("properties", {}).items()}
            case "array":
                return [
                    fill(node["items"], "", choice)
                    for choice in (verdicts if name == "verdicts" else ("yes", "no"))
                ]
            case "number":
                return verdicts.count("yes") / 2 * (10 if schema["title"] == "ReasonScore" else 1)
            case "integer":
                return 1
        return (verdict if "yes" in node["enum"] else node["enum"][0]) if "enum" in node else verdict

    return fill(schema, "", verdicts[0] if verdicts else "yes")


def panel(verdicts=("yes", "yes"), **fixed):
    return lambda request: completion(
        filled(request.json["response_format"]["json_schema"]["schema"], verdicts, **fixed)
    )
