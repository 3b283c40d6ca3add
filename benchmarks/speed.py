"""Whole runs, with all reports, beside a bare client, DeepEval and promptfoo.

python benchmarks/speed.py [--promptfoo PATH] [--rounds N] [PART...]

promptfoo calls home whatever its settings, so with it everything runs in a network namespace that has
loopback only. That needs Linux, `unshare` and `ip`.
"""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

import evaluator

CONCURRENCY = 32
TIMED = Path(__file__).resolve().parent / "timed"
OURS = str(Path(sys.executable).with_name("chatbot-eval"))
QUIET = {
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
    "PROMPTFOO_CONFIG_DIR": ".promptfoo",
}


@dataclass(frozen=True)
class Load:
    cases: int
    delay: float = 0
    length: int = 31
    concurrency: int = CONCURRENCY

    @property
    def questions(self) -> list[str]:
        return [f"How long do I have to return order {number}?" for number in range(self.cases)]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.megabytes:6.0f} MB"


# Writes its files into the folder, and returns its command.
Tool = Callable[[Path, str, Load], list[str]]


def write_cases(folder: Path, load: Load, column: str) -> None:
    rows = "".join(f"{question},30 days\n" for question in load.questions)
    (folder / "cases.csv").write_text(f"question,{column}\n{rows}")


def script(name: str) -> Tool:
    def prepare(folder: Path, url: str, load: Load) -> list[str]:
        write_cases(folder, load, "expected")
        return [sys.executable, str(TIMED / name), url, str(load.concurrency)]

    return prepare


def our_run(folder: Path, url: str, load: Load, suite: dict[str, str]) -> list[str]:
    target = {"url": url, "body": {"message": "{{message}}"}, "reply": {"text": "$.answer"}}
    (folder / "chatbot-eval.yml").write_text(
        json.dumps({"target": target, "suites": [{"name": "a"} | suite]})
    )
    return [OURS, "run", "-o", "out", "--concurrency", str(load.concurrency)]


def fixtures(column: str) -> Tool:
    def prepare(folder: Path, url: str, load: Load) -> list[str]:
        write_cases(folder, load, column)
        return our_run(folder, url, load, {"fixtures": "cases.csv"})

    return prepare


def gherkin(folder: Path, url: str, load: Load) -> list[str]:
    scenario = 'Scenario: {0}\nWhen I ask "{0}"\nThen the response should mention "30 days"\n'
    (folder / "cases.feature").write_text("Feature: Speed\n" + "".join(map(scenario.format, load.questions)))
    return our_run(folder, url, load, {"gherkin": "cases.feature"})


def promptfoo(program: Path) -> Tool:
    def prepare(folder: Path, url: str, load: Load) -> list[str]:
        write_cases(folder, load, "expected")
        request = {"url": url, "method": "POST", "body": {"message": "{{prompt}}"}}
        request |= {"headers": {"content-type": "application/json"}, "transformResponse": "json.answer"}
        config = {
            "prompts": ["{{question}}"],
            "providers": [{"id": "http", "config": request}],
            "defaultTest": {"assert": [{"type": "icontains", "value": "30 days"}]},
            "tests": "file://cases.csv",
        }
        (folder / "promptfooconfig.json").write_text(json.dumps(config))
        flags = ["--no-cache", "--no-table", "--no-progress-bar", "-o", "out.json"]
        return [str(program), "eval", "-j", str(load.concurrency), *flags]

    return prepare


def cost_of(command: list[str], folder: Path, exits: tuple[int, ...] = (0,)) -> Cost:
    """The memory is the peak of the largest process."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=os.environ | QUIET, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        if process.returncode not in exits:
            output.seek(0)
            sys.exit(f"{command} ended with {process.returncode}:\n{output.read()[-2000:].decode()}")
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def median(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(item.seconds for item in costs), max(item.megabytes for item in costs))


@dataclass(frozen=True)
class Bench:
    url: str
    rounds: int
    rivals: dict[str, Tool]

    def once(self, tool: Tool, load: Load) -> Cost:
        with tempfile.TemporaryDirectory() as name:
            cost = cost_of(tool(Path(name), f"{self.url}/{load.delay}/{load.length}", load), Path(name))
        if (asked := httpx.get(self.url, trust_env=False).json()) != load.cases:
            sys.exit(f"The bot got {asked} questions, not {load.cases}.")
        return cost

    def compare(self, title: str, load: Load, tools: dict[str, Tool], rounds: int | None = None) -> None:
        """The tools take turns, so that a slow minute hits them alike. The first is the measure."""
        runs = [[self.once(tool, load) for tool in tools.values()] for _ in range(rounds or self.rounds)]
        costs = [median(list(column)) for column in zip(*runs, strict=True)]
        print(title)
        for name, cost in zip(tools, costs, strict=True):
            print(f"  {name:<22}{cost} {cost.seconds / costs[0].seconds:7.2f}x", flush=True)


BARE, FIXTURES = {"bare client": script("bare.py")}, {"ours, fixtures": fixtures("contains_all")}
GHERKIN: dict[str, Tool] = {"ours, Gherkin": gherkin}


def start(bench: Bench) -> None:
    bench.compare("1 case", Load(1), FIXTURES | BARE | bench.rivals, bench.rounds * 3)
    print(f"  {'--help':<22}{median([cost_of([OURS, '--help'], TIMED) for _ in range(9)])}")


def slow(bench: Bench) -> None:
    bench.compare("1,000 cases, 200 ms", Load(1000, 0.2), BARE | FIXTURES | GHERKIN | bench.rivals)


def instant(bench: Bench) -> None:
    bench.compare("10,000 cases, instant", Load(10_000), FIXTURES | GHERKIN | BARE | bench.rivals, 1)


def growth(bench: Bench) -> None:
    for cases in (10_000, 30_000, 100_000):
        bench.compare(f"{cases:,} cases, instant", Load(cases), BARE | FIXTURES, 1)
    for length in (100, 2000, 10_000, 100_000):
        bench.compare(f"5,000 answers of {length:,} characters", Load(5000, 0, length), BARE | FIXTURES, 1)


def scored(bench: Bench) -> None:
    tools = BARE | {"ours, correctness": fixtures("reference")}
    bench.compare("400 cases, 500 ms, 8 at once", Load(400, 0.5, concurrency=8), tools, 1)


PARTS = {part.__name__: part for part in (start, slow, instant, growth, scored)}


@contextmanager
def bot() -> Iterator[str]:
    with subprocess.Popen([sys.executable, TIMED / "bot.py"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}"
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Some of: {', '.join(PARTS)}")
    parser.add_argument("--promptfoo", type=Path, help="Its program, with Node 24 on the PATH")
    parser.add_argument("--rounds", type=int, default=3, help="The runs of which a short one is the median")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    rivals = {"DeepEval": script("with_deepeval.py")}
    if options.promptfoo:
        if not os.environ.get("SPEED_ISOLATED"):
            inside = ["sh", "-c", 'ip link set lo up && SPEED_ISOLATED=1 exec "$@"', "sh", sys.executable]
            os.execvp("unshare", ["unshare", "--map-root-user", "--net", *inside, *sys.argv])
        rivals["promptfoo"] = promptfoo(options.promptfoo.resolve())
    # As pip leaves a package. The others have theirs.
    compileall.compile_dir(Path(evaluator.__file__).parent, quiet=1)
    with bot() as url:
        for name in options.parts or PARTS:
            PARTS[name](Bench(url, options.rounds, rivals))


if __name__ == "__main__":
    main()
