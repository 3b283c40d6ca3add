"""The time and memory of `import` on 100,000 made-up conversations, beside only parsing their JSON.

python benchmarks/importing.py
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from shop.knowledge import ARTICLES, FILLERS
from speed import OURS, cost_of

CONVERSATIONS = 100_000
PARSE = [sys.executable, "-c", "import json; all(map(json.loads, open('log.jsonl')))"]


def write_log(path: Path) -> None:
    """Nearly every conversation differs from all others, which is the worst case. One in five has details."""
    chance = random.Random(0)
    questions = [question for article in ARTICLES.values() for question in article.questions]
    words = ["".join(chance.choices("aeioubcdklmnrst", k=chance.randint(4, 9))) for _ in range(20_000)]
    with path.open("w", encoding="utf-8") as log:
        for number in range(CONVERSATIONS):
            details = f" I am c{number}@mail.example, phone 030 {1_000_000 + number}." * (number % 5 == 0)
            messages = []
            for _ in range(chance.randint(1, 3)):
                asked = (
                    f"{chance.choice(questions)} It is about {' '.join(chance.sample(words, 3))}.{details}"
                )
                messages.append({"role": "user", "content": asked})
                messages.append({"role": "assistant", "content": " ".join(chance.sample(FILLERS, 6))})
            print(json.dumps({"messages": messages, "rating": chance.randint(1, 5)}), file=log)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_log(folder / "log.jsonl")
        print(f"{(folder / 'log.jsonl').stat().st_size / 1e6:.0f} MB")
        parsing = cost_of(PARSE, folder)
        print(f"  {'parsing alone':<16}{parsing}")
        for title, flags in {
            "--limit 100": "-o a.yml --limit 100",
            "all": "-o b.yml",
            "all again": "-o b.yml",
        }.items():
            cost = cost_of([OURS, "import", "log.jsonl", *flags.split()], folder)
            print(f"  {title:<16}{cost} {cost.seconds / parsing.seconds:6.0f}x", flush=True)


if __name__ == "__main__":
    main()
