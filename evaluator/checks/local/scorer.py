"""Local scoring, in a child process: here the models would hold the GIL and slow the bot's requests."""

import asyncio
import contextlib
import hashlib
import itertools
import pickle
import queue
import subprocess
import sys
import threading
from concurrent.futures import Future
from pathlib import Path

from evaluator.checks.base import Finding, Sample
from evaluator.checks.local.config import LocalConfig
from evaluator.checks.local.methods import METHODS, VERSION
from evaluator.checks.local.worker import Request
from evaluator.core.errors import ScorerError

# Unlike multiprocessing, this neither forks nor imports the user's `__main__` again.
_START = "import sys; sys.path[:] = sys.argv[1:]; from evaluator.checks.local.worker import main; main()"
# The bytes read from the start, middle and end of each file of a model, to tell it from another.
_SAMPLED = 65_536


class LocalScorer:
    def __init__(self, config: LocalConfig) -> None:
        self._config = config
        self._names = {role: _identity(name) for role, name in config}
        self._child: _Child | None = None

    def name(self, check: str) -> str:
        return f"local:v{VERSION}:{'+'.join(self._names[role] for role in METHODS[check].roles)}"

    async def prepare(self, check: str) -> None:
        # Each sample reports the failure.
        with contextlib.suppress(ScorerError):
            self._started().load(check)

    async def score(self, check: str, sample: Sample) -> Finding:
        return await asyncio.wrap_future(self._started().score(check, sample))

    async def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.stop()

    def _started(self) -> "_Child":
        self._child = self._child or _Child(self._config)
        return self._child


class _Child:
    """The process, with one thread that writes to it and one that reads from it."""

    def __init__(self, config: LocalConfig) -> None:
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # The terminal's Ctrl-C is for the parent, which may still want scores.
                process_group=0,
            )
        except OSError as error:
            raise ScorerError(f"Could not start the process for the local models: {error}") from error
        self._numbers = itertools.count(1)
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._outbox.put(pickle.dumps(config))
        self._lock = threading.Lock()
        self._pending: dict[int, Future[Finding]] = {}
        self._fault = ""
        for work in (self._write, self._read):
            threading.Thread(target=work, name="local-models", daemon=True).start()

    def load(self, check: str) -> None:
        self._outbox.put(pickle.dumps(Request(0, check, None)))

    def score(self, check: str, sample: Sample) -> Future[Finding]:
        request = Request(next(self._numbers), check, sample)
        message = pickle.dumps(request)
        future: Future[Finding] = Future()
        # From now on it cannot be cancelled, so the reading thread can always set its result.
        future.set_running_or_notify_cancel()
        with self._lock:
            if self._fault:
                raise ScorerError(self._fault)
            self._pending[request.number] = future
        self._outbox.put(message)
        return future

    def stop(self) -> None:
        """The child has nothing to save, and may be deep in a model's code, so it is killed."""
        self._fail("The run ended before the local models gave a score.")
        self._process.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(0.9)

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while message := self._outbox.get():
                pipe.write(message)
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        # However the replies end, nobody may be left waiting.
        with contextlib.suppress(Exception), self._process.stdout as pipe:
            while True:
                self._deliver(*pickle.load(pipe))
        self._process.kill()
        self._fail(
            f"The process that runs the local models ended with code {self._process.wait()}. It needs about "
            "2 GB of memory: free some, name smaller models under `local:`, or add a `judge`."
        )

    def _deliver(self, number: int, outcome: Finding | ScorerError) -> None:
        with self._lock:
            future = self._pending.pop(number)
        if isinstance(outcome, ScorerError):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)

    def _fail(self, fault: str) -> None:
        with self._lock:
            self._fault = self._fault or fault
            pending, self._pending = self._pending, {}
        for future in pending.values():
            future.set_exception(ScorerError(self._fault))
        self._outbox.put(b"")


def _identity(model: str) -> str:
    """A folder goes by its content, which may change, and not by its path, which differs between machines."""
    folder, digest = Path(model), hashlib.sha256()
    try:
        if not folder.is_dir():
            return model
        for file in sorted(path for path in folder.glob("[!.]*") if path.is_file()):
            with file.open("rb") as content:
                digest.update(content.read(_SAMPLED))
                size = content.seek(0, 2)
                for place in (size // 2, max(0, size - _SAMPLED)):
                    content.seek(place)
                    digest.update(content.read(_SAMPLED))
    except OSError:  # Loading it will say what is wrong.
        return model
    return f"{folder.name}@{digest.hexdigest()[:8]}"
