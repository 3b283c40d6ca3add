"""The child process that holds the models.

It reads pickled messages from its standard input: first the LocalConfig, then Requests. For each
Request with a sample it writes the request's number with a Finding or a ScorerError.
"""

import contextlib
import os
import pickle
import queue
import signal
import sys
import threading
from typing import BinaryIO, NamedTuple

from evaluator.checks.base import Sample
from evaluator.checks.local.engine import Engine
from evaluator.checks.local.methods import METHODS, score_batch
from evaluator.core.errors import ScorerError

# The most samples in one batch, so that the first of a long queue need not wait for the last.
BATCH = 32


class Request(NamedTuple):
    number: int
    check: str
    # None only loads the check's models.
    sample: Sample | None


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    # What a library prints must not end up among the replies.
    os.dup2(2, 1)
    _leave_room()
    engine = Engine(pickle.load(sys.stdin.buffer))
    waiting: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(waiting,), daemon=True).start()
    try:
        while True:
            batch = [waiting.get()]
            batch += [waiting.get() for _ in range(min(waiting.qsize(), BATCH - 1))]
            _serve(engine, batch, replies)
    finally:
        os._exit(1)


def _leave_room() -> None:
    """The parent is timing the bot, so it keeps a core and goes first."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    os.environ.setdefault("OMP_NUM_THREADS", str(min(8, max(1, cores - 1))))
    if hasattr(os, "nice"):
        os.nice(5)


def _listen(waiting: "queue.SimpleQueue[Request]") -> None:
    """The pipe closes however the parent ends, and that ends this process."""
    try:
        while True:
            waiting.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _serve(engine: Engine, batch: list[Request], replies: BinaryIO) -> None:
    for request in batch:
        for role in METHODS[request.check].roles:
            # Each sample that needs the model reports the failure.
            with contextlib.suppress(ScorerError):
                engine.load(role)
    jobs = {number: (check, sample) for number, check, sample in batch if sample}
    for reply in zip(jobs, score_batch(engine, [*jobs.values()]), strict=True):
        pickle.dump(reply, replies)
    replies.flush()
