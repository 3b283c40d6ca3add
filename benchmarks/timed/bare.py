"""The least that any tool must do: ask the questions of cases.csv. Takes the URL and the concurrency."""

import asyncio
import csv
import sys
from collections.abc import Callable
from pathlib import Path

import httpx

LINES = Path("cases.csv").read_text().splitlines()


async def ask_all(url: str, concurrency: int, take: Callable[[str, str], object]) -> None:
    """A client for each worker, which is several times faster than one pool."""
    rows, tls = csv.DictReader(LINES), httpx.create_ssl_context()

    async def work() -> None:
        async with httpx.AsyncClient(verify=tls) as client:
            for row in rows:
                response = await client.post(url, json={"message": row["question"]})
                take(row["question"], response.json()["answer"])

    await asyncio.gather(*(work() for _ in range(concurrency)))


def check(question: str, answer: str) -> None:
    if "30 days" not in answer:
        sys.exit(f"A wrong answer to {question}")


if __name__ == "__main__":
    asyncio.run(ask_all(sys.argv[1], int(sys.argv[2]), check))
