"""Whole runs of this checkout beside an earlier commit's, and with and without a baseline.

python benchmarks/releases.py [--commit COMMIT] [--answers FILE] [PART...]

FILE has JSON lines with `question`, `answer` and a `context` list. Without it, the `long` part takes the
model-written answers in answers/. The models of both commits must have been downloaded.
"""

import argparse
import compileall
import io
import json
import random
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
from labelled import PADDED, read_support
from speed import Cost, bot, cost_of

ROOT = Path(__file__).resolve().parents[1]
LONG_ANSWERS, MIN_LENGTH = 40, 500
_START = "import sys; sys.path.insert(0, sys.argv.pop(1)); from evaluator.cli.main import main; main()"

Cases = list[dict[str, Any]]


@dataclass(frozen=True)
class Bench:
    url: str
    folder: Path
    # The source of the earlier commit.
    earlier: Path
    answers: Path | None

    def write(self, delay: float, *suites: Cases) -> None:
        for number, cases in enumerate(suites):
            (self.folder / f"{number}.json").write_text(json.dumps(cases))
        request = {"url": f"{self.url}/{delay}/31", "body": {"message": "{{message}}"}}
        spec = {
            "target": request | {"reply": {"text": "$.answer"}},
            "suites": [{"name": f"s{number}", "fixtures": f"{number}.json"} for number in range(len(suites))],
            "regression": "fail",
        }
        (self.folder / "chatbot-eval.yml").write_text(json.dumps(spec))

    def teach(self, answers: dict[str, str]) -> None:
        httpx.put(self.url, json=answers, trust_env=False)

    def run(self, name: str, source: Path, flags: str, against: Cost | None = None) -> Cost:
        command = [sys.executable, "-c", _START, str(source), "run", *flags.split()]
        cost = cost_of(command, self.folder, exits=(0, 1))
        asked = httpx.get(self.url, trust_env=False).json()
        ratio = f"{cost.seconds / against.seconds:6.2f}x" if against else ""
        print(f"  {name:<36}{cost} {asked:7,} questions {ratio}", flush=True)
        return cost


def keyword_cases(count: int, suite: int = 0) -> Cases:
    return [{"question": f"Can I return order {suite}-{n}?", "contains_all": "30 days"} for n in range(count)]


def long(bench: Bench) -> None:
    print(f"{LONG_ANSWERS} long answers, faithfulness and relevancy")
    if bench.answers:
        rows = [*map(json.loads, bench.answers.read_bytes().splitlines())]
    else:
        rows = [row | {"answer": PADDED.format(**row)} for row in read_support("answers", "tuning")]
    by_question = {row["question"]: row for row in reversed(rows) if len(row["answer"]) >= MIN_LENGTH}
    rows = [*by_question.values()][-LONG_ANSWERS:]
    checks = {"faithfulness": True, "relevancy": True}
    bench.write(0, [{"question": row["question"], "context": row["context"]} | checks for row in rows])
    bench.teach({row["question"]: row["answer"] for row in rows})
    before = bench.run("earlier commit", bench.earlier, "-o before")
    first = bench.run("now", ROOT, "-o now", before)
    bench.run("again, with that baseline", ROOT, "-o again --baseline now", first)
    bench.teach({row["question"]: f"Thanks for asking!\n\n{row['answer']}" for row in rows})
    bench.run("the same claims, another greeting", ROOT, "-o again --baseline now", first)


def suites(bench: Bench) -> None:
    print("Ten suites of three cases, 1 s per answer")
    bench.write(1, *(keyword_cases(3, suite) for suite in range(10)))
    bench.run("now", ROOT, "-o now", bench.run("earlier commit", bench.earlier, "-o before"))


def broken(bench: Bench) -> None:
    print("100 of 100 cases broken, 500 ms per answer")
    bench.write(0, cases := keyword_cases(100))
    for name, source in (("before", bench.earlier), ("now", ROOT)):
        bench.run("(a baseline)", source, f"-o {name} --repeat 10")
    bench.write(0.5, cases)
    bench.teach({case["question"]: "You have 14 days." for case in cases})
    before = bench.run("earlier commit", bench.earlier, "-o broken --baseline before")
    bench.run("now", ROOT, "-o broken --baseline now", before)


def history(bench: Bench) -> None:
    print("10,000 instant cases")
    bench.write(0, keyword_cases(10_000))
    without = bench.run("no baseline", ROOT, "-o main --concurrency 32")
    _repeat_history(bench.folder / "main/results.jsonl", 20)
    bench.run("20 runs of history", ROOT, "-o now --concurrency 32 --baseline main", without)
    with zipfile.ZipFile(artifact := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in (bench.folder / "now").iterdir():
            archive.write(file, file.name)
    print(f"  The artifact has {len(artifact.getvalue()) / 1e6:.1f} MB.")


def _repeat_history(log: Path, runs: int) -> None:
    """As if the run had been made that often, with other latencies."""
    *lines, last, end = log.read_text().splitlines()
    event, chance = json.loads(last), random.Random(0)
    event["runs"] *= runs
    for case in event["cases"]:
        case |= {"tries": case["tries"] * runs, "settled": runs}
        case["checks"] = {key: [[[runs, 0]], *rest] for key, (_, *rest) in case["checks"].items()}
        for series in case["series"]:
            spread = 0.5 * (series["metric"] != "pass_rate")
            [value] = series["values"]
            series["values"] = [round(value * chance.uniform(1 - spread, 1 + spread), 3) for _ in range(runs)]
    log.write_text("\n".join([*lines, json.dumps(event), end, ""]))


PARTS = {part.__name__: part for part in (long, suites, broken, history)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Some of: {', '.join(PARTS)}")
    parser.add_argument("--commit", default="10950ef")
    parser.add_argument("--answers", type=Path)
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as earlier:
        source = subprocess.check_output(["git", "archive", "--format=zip", options.commit], cwd=ROOT)
        zipfile.ZipFile(io.BytesIO(source)).extractall(earlier)
        for root in (ROOT, earlier):
            compileall.compile_dir(Path(root, "evaluator"), quiet=1)
        for name in options.parts or PARTS:
            with bot() as url, tempfile.TemporaryDirectory() as folder:
                PARTS[name](Bench(url, Path(folder), Path(earlier), options.answers))


if __name__ == "__main__":
    main()
