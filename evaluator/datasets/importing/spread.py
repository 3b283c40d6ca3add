"""Choosing a few cases that cover many topics, the frequent and the disliked first."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence

from evaluator.datasets.importing.copies import Group, words_of
from evaluator.text.words import STOP_WORDS

# One dislike counts as much as being asked this often.
DISLIKE = 15
# How much less a case is worth for each chosen one on its topic.
REPEAT = 4


def worth(group: Group) -> float:
    """Expectations that somebody wrote count like a dislike."""
    return math.log2(1 + group.wordings.total() + DISLIKE * (group.disliked + bool(group.test)))


def choose(groups: Sequence[Group], limit: int) -> list[Group]:
    """A topic is a word. One that many questions share says more about a question than a rare one does."""
    topics = [
        {word[:6] for word in words_of(group.key) if word not in STOP_WORDS and word.isalpha()}
        for group in groups
    ]
    sizes = Counter(word for words in topics for word in words)
    covered: Counter[str] = Counter()

    def priority(index: int) -> float:
        weights = {word: math.log1p(sizes[word]) for word in topics[index]}
        overlap = sum(weight * covered[word] for word, weight in weights.items()) / (
            sum(weights.values()) or 1
        )
        # A greeting has no topic.
        return -worth(groups[index]) / (1 + REPEAT * (overlap if weights else 1))

    waiting = [(priority(index), index) for index in range(len(groups))]
    heapq.heapify(waiting)
    chosen: list[Group] = []
    while waiting and len(chosen) < limit:
        # Choosing a case only ever lowers the others. One that has lost little is still good enough.
        before, index = heapq.heappop(waiting)
        if (now := priority(index)) > 0.9 * before:
            heapq.heappush(waiting, (now, index))
        else:
            chosen.append(groups[index])
            covered.update(topics[index])
    return chosen
