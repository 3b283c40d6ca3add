"""What scorers said in this run and in its baseline, so that nothing is scored twice."""

from collections.abc import Callable, Mapping
from typing import Any

from evaluator.log.events import CachedScore, JudgeUsage


class ScoreCache:
    """The judge's replies and the local scores, each by a hash of what was asked, and the judge's usage."""

    def __init__(
        self,
        earlier: Mapping[str, Any] | None = None,
        save: Callable[[CachedScore], object] = lambda entry: None,
    ) -> None:
        """`save` receives each entry that the run uses, so that the next run finds those and no others."""
        self.usage = JudgeUsage()
        self.earlier = earlier or {}
        self._save = save
        self._used: dict[str, Any] = {}

    def get(self, key: str) -> Any:
        return self._used.get(key) or self.earlier.get(key)

    def put(self, key: str, entry: dict[str, Any]) -> None:
        if key not in self._used:
            self._used[key] = entry
            self._save(CachedScore(key=key, verdict=entry))

    def invalidate(self, key: str) -> None:
        """Make the next run ask again."""
        self._save(CachedScore(key=key, verdict={}))
