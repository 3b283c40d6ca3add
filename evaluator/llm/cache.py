"""What the judge has said before, and what this run has asked of it."""

from collections.abc import Callable, Mapping
from typing import Any

from evaluator.log.events import CachedJudgeReply, JudgeUsage


class JudgeCache:
    def __init__(
        self,
        earlier: Mapping[str, Any] | None = None,
        keep: Callable[[CachedJudgeReply], object] = lambda verdict: None,
    ) -> None:
        """`keep` receives each verdict that the run uses, so that the next run finds those and no others."""
        self.usage = JudgeUsage()
        self._earlier = earlier or {}
        self._keep = keep
        self._used: dict[str, Any] = {}

    def recall(self, key: str) -> Any:
        return self._used.get(key) or self._earlier.get(key)

    def remember(self, key: str, verdict: dict[str, Any]) -> None:
        if key not in self._used:
            self._used[key] = verdict
            self._keep(CachedJudgeReply(key=key, verdict=verdict))

    def retract(self, key: str) -> None:
        """The next run asks again."""
        self._keep(CachedJudgeReply(key=key, verdict={}))
