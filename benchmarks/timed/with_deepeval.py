"""The bare client's answers, checked by DeepEval's `evaluate()` with its cache and display off."""

import asyncio
import sys

from bare import ask_all
from deepeval.evaluate import AsyncConfig, CacheConfig, DisplayConfig, evaluate
from deepeval.metrics import BaseMetric, PatternMatchMetric
from deepeval.test_case import LLMTestCase


def main(url: str, concurrency: int) -> None:
    cases: list[LLMTestCase] = []
    asyncio.run(
        ask_all(
            url, concurrency, lambda asked, said: cases.append(LLMTestCase(input=asked, actual_output=said))
        )
    )
    metrics: list[BaseMetric] = [PatternMatchMetric(pattern=".*30 days.*")]
    outcome = evaluate(
        cases,
        metrics,
        async_config=AsyncConfig(max_concurrent=concurrency, throttle_value=0),
        cache_config=CacheConfig(write_cache=False, use_cache=False),
        display_config=DisplayConfig(show_indicator=False, print_results=False),
    )
    if sum(result.success for result in outcome.test_results) != len(cases):
        sys.exit("Not every case passed.")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
