"""How often the gate cries wolf, and how often it finds what is there, on simulated bots.

python benchmarks/gate.py [--trials 2000] [--only WORDS]

Every trial draws a bot, gives it a history by running the gate that many times, and then runs it once
more, unchanged or damaged. Only the bot is simulated: the gate, its requests and the history are real.
"""

import argparse
import gc
import math
import random
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from statistics import fmean

from evaluator.analysis.gate import Gate
from evaluator.analysis.history import extended
from evaluator.analysis.metrics import measure
from evaluator.core.events import CaseEnd, CheckResult, ExtraTry, Run, RunEnd, RunStart, Status, Turn

METRICS = ("correctness", "faithfulness", "relevancy", "fact_check", "citations")


@dataclass(frozen=True)
class Setting:
    cases: int = 100
    flaky: float = 0.25
    runs: int = 5
    repeat: int = 1
    # Five models' scores, and a latency that also varies by run.
    graded: bool = False


@dataclass(frozen=True)
class Bot:
    rates: list[float]
    # Each case's mean of each model's score.
    levels: list[list[float]]
    broken: frozenset[int] = frozenset()


def draw(setting: Setting, chance: random.Random) -> Bot:
    """5% of the cases pass with chance 0.05, the flaky ones with 0.4 to 0.95, and the rest with 0.995."""
    flaky, hopeless = round(setting.cases * setting.flaky), round(setting.cases * 0.05)
    rates = [0.995] * (setting.cases - flaky - hopeless)
    rates += [chance.uniform(0.4, 0.95) for _ in range(flaky)] + [0.05] * hopeless
    return Bot(rates, [[chance.uniform(0.6, 0.95) for _ in METRICS if setting.graded] for _ in rates])


def break_cases(count: int, bot: Bot) -> Bot:
    return replace(bot, rates=[0.0] * count + bot.rates[count:], broken=frozenset(range(count)))


def drop_evenly(bot: Bot) -> Bot:
    share = 1 - 0.1 / fmean(bot.rates)
    return replace(bot, rates=[rate * share for rate in bot.rates])


def drop_the_flaky(bot: Bot) -> Bot:
    """Every case's odds fall alike, which costs the reliable ones little."""
    factor, rates = 1.0, bot.rates
    while fmean(bot.rates) - fmean(rates) < 0.1:
        factor *= 0.99
        rates = [rate * factor / (rate * factor + 1 - rate) for rate in bot.rates]
    return replace(bot, rates=rates)


def drop_a_score(bot: Bot) -> Bot:
    return replace(bot, levels=[[first - 0.05, *rest] for first, *rest in bot.levels])


DAMAGES: dict[str, Callable[[Bot], Bot]] = {
    "nothing changed": lambda bot: bot,
    "one case broken": partial(break_cases, 1),
    "three broken": partial(break_cases, 3),
    "10-point drop": drop_evenly,
    "10-point drop in the flaky cases": drop_the_flaky,
    "one score 5 points lower": drop_a_score,
}
ALL = tuple(DAMAGES)[:5]
CELLS = {
    "100 cases, 5 runs": (Setting(), ALL),
    "30 cases": (Setting(cases=30), ALL[:4]),
    "1,000 cases": (Setting(cases=1000), ALL[:2]),
    "half of the cases flaky": (Setting(flaky=0.5), ALL[:4]),
    "five graded metrics and latency": (Setting(graded=True), (ALL[0], "one score 5 points lower")),
    "1 run of history": (Setting(runs=1), ALL[:4]),
    "1 run of history, repeat 5": (Setting(runs=1, repeat=5), ALL[:4]),
    "20 runs of history": (Setting(runs=20), ALL[:4]),
}


@cache
def plain_case(number: int, status: Status) -> CaseEnd:
    return CaseEnd(suite="faq", id=str(number), status=status)


def play(setting: Setting, bot: Bot, baseline: Run | None, chance: random.Random) -> tuple[Run, Gate | None]:
    """One run, with all that the gate asks for."""
    pace = chance.gauss(0, 0.1)

    def ask(number: int, kind: str) -> ExtraTry:
        turns = []
        if setting.graded:
            mood = chance.gauss(0, 0.07)
            scores = (min(1, max(0, level + mood + chance.gauss(0, 0.1))) for level in bot.levels[number])
            checks = [
                CheckResult(name=n, status="passed", score=s) for n, s in zip(METRICS, scores, strict=True)
            ]
            turns = [Turn(question="", checks=checks, latency_ms=2000 * chance.lognormvariate(pace, 0.4))]
        return ExtraTry.model_validate({"kind": kind, "status": status(number), "turns": turns})

    def status(number: int) -> Status:
        return "passed" if chance.random() < bot.rates[number] else "failed"

    def case(number: int) -> CaseEnd:
        if setting.repeat == 1 and not setting.graded:
            return plain_case(number, status(number))
        first, *rest = tries = [ask(number, "repeat") for _ in range(setting.repeat)]
        most = "passed" if 2 * sum(one.status == "passed" for one in tries) > len(tries) else "failed"
        update = {"status": most, "first_status": first.status, "turns": first.turns, "tries": rest}
        return plain_case(number, "passed").model_copy(update=update)

    run = Run(RunStart(repeat=setting.repeat), [case(number) for number in range(setting.cases)], RunEnd())
    while (gate := Gate(run, baseline) if baseline else None) and (requests := gate.requests()):
        for (_, name), again in requests.items():
            number = int(name)
            tries = list(run.cases[number].tries)
            for _ in range(again.tries):
                tries.append(ask(number, "confirm"))
                if tries[-1].status == again.until:
                    break
            run.cases[number] = run.cases[number].model_copy(update={"tries": tries})
    return run, gate


def simple_gates(run: Run, baseline: Run) -> dict[str, bool]:
    flips = Counter((old.status, new.status) for old, new in zip(baseline.cases, run.cases, strict=True))
    down, up = flips["passed", "failed"], flips["failed", "passed"]
    chance = sum(math.comb(down + up, count) for count in range(up + 1)) / 2 ** (down + up)
    return {
        "any flip": down > 0,
        "mean fell 2 points": down - up > 0.02 * len(run.cases),
        "McNemar": chance <= 0.01,
    }


def trial(cell: str, seed: int) -> dict[tuple[str, str], float]:
    setting, damages = CELLS[cell]
    chance = random.Random(f"{cell}/{seed}")
    bot, baseline = draw(setting, chance), None
    for _ in range(setting.runs):
        run, gate = play(setting, bot, baseline, chance)
        if gate:
            history = extended(run, gate.history, gate.metrics, gate.changes.broke)
        else:
            history = extended(run, None, measure(run.cases, []))
        baseline = replace(run, history=history)
    found: dict[tuple[str, str], float] = {}
    for name in damages:
        damaged = DAMAGES[name](bot)
        run, gate = play(setting, damaged, baseline, chance)
        assert gate and baseline
        if damaged.broken:
            fired = any(f"faq/{number}" in gate.changes.broke for number in damaged.broken)
        else:
            fired = bool(gate.changes.broke or gate.worse)
            # A new failure that is left unasked stops a run too.
            fired |= name == ALL[0] and bool(gate.unasked)
            fired |= setting.graded and any(one.judgement == "worse" for one in gate.metrics.values())
        found |= {(name, other): hit for other, hit in simple_gates(run, baseline).items()}
        found[name, "ours"] = fired
        extra = sum(len(case.confirming_tries) for case in run.cases)
        found[name, "extra calls"] = extra / (setting.cases * setting.repeat)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--only", default="", help="the settings whose name contains this")
    parser.add_argument("--processes", type=int)
    arguments = parser.parse_args()
    columns = ("any flip", "mean fell 2 points", "McNemar", "ours", "extra calls")
    print(f"| Setting | The bot | {' | '.join(columns)} |\n| --- | --- |{' ---: |' * len(columns)}")
    with ProcessPoolExecutor(arguments.processes, initializer=gc.set_threshold, initargs=(50_000,)) as pool:
        for cell, (_, damages) in CELLS.items():
            if arguments.only in cell:
                trials = list(pool.map(partial(trial, cell), range(arguments.trials), chunksize=20))
                for name in damages:
                    shares = (f"{fmean(one[name, column] for one in trials):.2%}" for column in columns)
                    print(f"| {cell} | {name} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
