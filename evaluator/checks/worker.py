"""A child process for work that would hold the GIL, and so delay the bot's requests.

The parent writes pickles to its standard input: first a function that returns the handler, then batches
of jobs. For each batch, the child writes the list of their results. It calls any later function at once.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from evaluator.core.errors import ScorerError

# Takes a batch of jobs, and gives a result or a ScorerError for each.
Handler = Callable[[list[Any]], list[Any]]

# So that the first job of a long queue need not wait for the last.
MAX_BATCH = 24
# Unlike multiprocessing, this neither forks nor imports the user's `__main__` again.
_START = "import sys; sys.path[:] = sys.argv[1:]; from evaluator.checks.worker import serve; serve()"


class Worker:
    def __init__(self, make_handler: Callable[[], Handler], purpose: str, crash_advice: str = "") -> None:
        """`make_handler` is pickled, and called in the child. `purpose` names the work in errors."""
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # The terminal's Ctrl-C is for the parent, which may still want results.
                process_group=0,
            )
        except OSError as error:
            raise ScorerError(f"Could not start the process for {purpose}: {error}") from error
        self._purpose, self._crash_advice = purpose, crash_advice
        self._jobs: queue.SimpleQueue[tuple[bytes, Future[Any]] | None] = queue.SimpleQueue()
        self._failure = ""
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._outbox.put(make_handler)
        for task in (self._send, self._exchange):
            threading.Thread(target=task, name="worker", daemon=True).start()

    def submit(self, job: object) -> Future[Any]:
        future: Future[Any] = Future()
        # A running future cannot be cancelled, so its result can always be set.
        future.set_running_or_notify_cancel()
        self._jobs.put((pickle.dumps(job), future))
        return future

    def tell(self, function: Callable[[], object]) -> None:
        """Have the child call it, even in the middle of a batch."""
        self._outbox.put(function)

    def stop(self) -> None:
        """The child has nothing to save, so it is killed. Submit no job after this."""
        self._failure = f"The run ended before {self._purpose} gave a score."
        self._jobs.put(None)
        self._process.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(0.9)

    def _send(self) -> None:
        """The end of the child's input ends the child."""
        requests = self._process.stdin
        assert requests
        with contextlib.suppress(Exception), requests:
            for message in iter(self._outbox.get, None):
                pickle.dump(message, requests)
                requests.flush()

    def _exchange(self) -> None:
        """However the child ends, each job gets a result or an error."""
        replies = self._process.stdout
        assert replies
        batch: list[tuple[bytes, Future[Any]] | None] = []
        with contextlib.suppress(Exception), replies:
            while all(batch := _take_batch(self._jobs)):
                jobs, futures = zip(*filter(None, batch), strict=True)
                self._outbox.put(jobs)
                for future, result in zip(futures, pickle.load(replies), strict=True):
                    (future.set_exception if isinstance(result, ScorerError) else future.set_result)(result)
        self._outbox.put(None)
        self._process.kill()
        crash = (
            f"The process for {self._purpose} ended with code {self._process.wait()}. {self._crash_advice}"
        )
        while True:
            for _, future in filter(None, batch):
                future.set_exception(ScorerError(self._failure or crash.strip()))
            if None in batch:
                return
            batch = _take_batch(self._jobs)


def _take_batch(waiting: "queue.SimpleQueue[Any]") -> list[Any]:
    first = waiting.get()
    return [first, *(waiting.get() for _ in range(min(waiting.qsize(), MAX_BATCH - 1)))]


def serve() -> None:
    """The child's main function."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    # What a library prints must not end up among the replies.
    os.dup2(2, 1)
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(messages,), daemon=True).start()
    try:
        handle = messages.get()()
        while True:
            pickle.dump(handle(list(map(pickle.loads, messages.get()))), replies)
            replies.flush()
    finally:
        os._exit(1)


def _listen(messages: "queue.SimpleQueue[Any]") -> None:
    """The pipe closes however the parent ends. That ends the child, even in the middle of a batch."""
    try:
        messages.put(pickle.load(sys.stdin.buffer))
        while True:
            message = pickle.load(sys.stdin.buffer)
            message() if callable(message) else messages.put(message)
    finally:
        os._exit(0)
