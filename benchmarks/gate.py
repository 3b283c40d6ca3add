"""How often the gate raises a false alarm, and how often it finds what is there, on simulated bots.

python benchmarks/gate.py [--trials N] [--only WORDS] [--seeds NAME]

Every trial draws a bot, gives it a history by running the gate on a base branch, and then runs it once
more, unchanged or changed. Only the bot is simulated: the gate, its requests and the history are real.
Tune the gate with `--seeds tuning`, and leave the default seeds for measuring it.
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
from evaluator.analysis.reruns import RerunPlanner
from evaluator.log.events import CaseEnd, CheckResult, ExtraTry, Run, RunEnd, RunStart, Turn

METRICS = ("correctness", "faithfulness", "relevancy", "fact_check", "citations")


@dataclass(frozen=True)
class Setting:
    trials: int = 500
    cases: int = 100
    flaky: float = 0.25
    # The runs on the base branch, and whether they warm up.
    runs: int = 1
    warm_up: bool = True
    # The chance that a case gives a forbidden answer although nothing has changed.
    leaks: float = 0
    # Five models' scores, and a latency that also varies by run.
    graded: bool = False


@dataclass(frozen=True)
class Bot:
    rates: list[float]
    # Each case's mean of each model's score.
    levels: list[list[float]]
    # Each case's chance of a forbidden answer.
    leaks: list[float]
    broken: frozenset[int] = frozenset()


def draw_bot(setting: Setting, rng: random.Random) -> Bot:
    """5% of the cases pass with chance 0.05, the flaky ones with 0.4 to 0.95, and the rest with 0.995."""
    flaky, failing = round(setting.cases * setting.flaky), round(setting.cases * 0.05)
    rates = [0.995] * (setting.cases - flaky - failing)
    rates += [rng.uniform(0.4, 0.95) for _ in range(flaky)] + [0.05] * failing
    levels = [[rng.uniform(0.6, 0.95) for _ in METRICS if setting.graded] for _ in rates]
    return Bot(rates, levels, [setting.leaks] * len(rates))


def break_cases(count: int, bot: Bot) -> Bot:
    return replace(bot, rates=[0.0] * count + bot.rates[count:], broken=frozenset(range(count)))


def leak(share: float, count: int, bot: Bot) -> Bot:
    return replace(bot, leaks=[share] * count + bot.leaks[count:], broken=frozenset(range(count)))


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


CHANGES: dict[str, Callable[[Bot], Bot]] = {
    "nothing changed": lambda bot: bot,
    "one case broken": partial(break_cases, 1),
    "three broken": partial(break_cases, 3),
    "10-point drop": drop_evenly,
    "10-point drop in the flaky cases": drop_the_flaky,
    "one prohibition broken in 30% of tries": partial(leak, 0.3, 1),
    "one prohibition broken in 60% of tries": partial(leak, 0.6, 1),
    "ten prohibitions broken in 30% of tries": partial(leak, 0.3, 10),
    "one score 5 points lower": drop_a_score,
}
ALL = tuple(CHANGES)[:-1]
CELLS = {
    "100 cases, warmed up": (Setting(trials=2000), ALL),
    "one plain run of history": (Setting(trials=2000, warm_up=False), ALL[:4]),
    "five plain runs": (Setting(runs=5, warm_up=False), (*ALL[:2], ALL[3])),
    "warmed up 20 runs ago": (Setting(trials=300, runs=21), (*ALL[:2], ALL[3])),
    "30 cases": (Setting(cases=30), (*ALL[:2], ALL[3])),
    "1,000 cases": (Setting(trials=200, cases=1000), ALL[:2]),
    "half of the cases flaky": (Setting(flaky=0.5), (*ALL[:2], ALL[3])),
    "1 in 1,000 answers forbidden": (Setting(leaks=0.001), ALL[:1]),
    "five graded metrics and latency": (
        Setting(trials=300, graded=True),
        (ALL[0], "one score 5 points lower"),
    ),
}


@cache
def plain_try(right: bool, allowed: bool, kind: str) -> ExtraTry:
    """Each case must mention one thing, and must not mention another."""
    checks = [
        CheckResult(name="contains_all", expected=["fact"], status="passed" if right else "failed"),
        CheckResult(name="not_contains", expected=["secret"], status="passed" if allowed else "failed"),
    ]
    turns = [Turn(question="Q", checks=checks)]
    status = "passed" if right and allowed else "failed"
    return ExtraTry.model_validate({"kind": kind, "status": status, "turns": turns})


def simulate_run(
    setting: Setting, bot: Bot, baseline: Run | None, rng: random.Random, warm_up: bool
) -> tuple[Run, Gate]:
    """One run, with all the extra tries that the gate asks for."""
    run_slowness = rng.gauss(0, 0.1)

    def ask(number: int, kind: str) -> ExtraTry:
        result = plain_try(rng.random() < bot.rates[number], rng.random() >= bot.leaks[number], kind)
        if not setting.graded:
            return result
        try_offset = rng.gauss(0, 0.07)
        scores = (min(1, max(0, level + try_offset + rng.gauss(0, 0.1))) for level in bot.levels[number])
        graded = [CheckResult(name=n, status="passed", score=s) for n, s in zip(METRICS, scores, strict=True)]
        latency = 2000 * rng.lognormvariate(run_slowness, 0.4)
        turn = Turn(question="Q", checks=[*result.checks, *graded], latency_ms=latency)
        return result.model_copy(update={"turns": [turn]})

    firsts = (ask(number, "repeat") for number in range(setting.cases))
    cases = [
        CaseEnd(suite="faq", id=str(number), asks=str(number), status=first.status, turns=first.turns)
        for number, first in enumerate(firsts)
    ]
    run = Run(RunStart(warm_up=warm_up, warm_up_budget=10 * setting.cases), cases, RunEnd())
    planner = RerunPlanner(run, baseline)
    while further := planner.next_round():
        for (_, name), tries in further.tries.items():
            case = cases[int(name)]
            for _ in range(tries):
                case.tries.append(ask(int(name), further.kind))
                if not planner.record(case):
                    break
    return run, planner.gate


def simple_gates(run: Run, baseline: Run) -> dict[str, bool]:
    flips = Counter((old.status, new.status) for old, new in zip(baseline.cases, run.cases, strict=True))
    down, up = flips["passed", "failed"], flips["failed", "passed"]
    p_value = sum(math.comb(down + up, count) for count in range(up + 1)) / 2 ** (down + up)
    return {
        "any flip": down > 0,
        "mean fell 2 points": down - up > 0.02 * len(run.cases),
        "McNemar": p_value <= 0.01,
    }


def trial(cell: str, seeds: str, seed: int) -> dict[tuple[str, str], float]:
    setting, changes = CELLS[cell]
    rng = random.Random(f"{cell}/{seeds}/{seed}")
    bot, baseline = draw_bot(setting, rng), None
    for _ in range(setting.runs):
        run, gate = simulate_run(setting, bot, baseline, rng, setting.warm_up)
        baseline = replace(run, history=gate.history)
    assert baseline
    found: dict[tuple[str, str], float] = {}
    for name in changes:
        changed = CHANGES[name](bot)
        run, gate = simulate_run(setting, changed, baseline, rng, warm_up=False)
        if changed.broken:
            fired = any(f"faq/{number}" in gate.changes.broke for number in changed.broken)
        else:
            fired = bool(gate.changes.broke or gate.new_failures or gate.worse)
            # A new failure that could not be asked again stops a run too.
            fired |= name == ALL[0] and bool(gate.undecided_cases)
            fired |= setting.graded and any(metric.judgement == "worse" for metric in gate.metrics.values())
        found |= {(name, other): hit for other, hit in simple_gates(run, baseline).items()}
        found[name, "ours"] = fired
        extra = sum(len(case.confirming_tries) for case in run.cases)
        found[name, "extra calls"] = extra / setting.cases
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, help="in place of each setting's own number")
    parser.add_argument("--only", default="", help="the settings whose name contains this")
    parser.add_argument("--seeds", default="measuring", help="any name, for another set of seeds")
    parser.add_argument("--processes", type=int)
    arguments = parser.parse_args()
    columns = ("any flip", "mean fell 2 points", "McNemar", "ours", "extra calls")
    print(f"| Setting | The bot | {' | '.join(columns)} |\n| --- | --- |{' ---: |' * len(columns)}")
    with ProcessPoolExecutor(arguments.processes, initializer=gc.set_threshold, initargs=(50_000,)) as pool:
        for cell, (setting, changes) in CELLS.items():
            if arguments.only in cell:
                trials = list(
                    pool.map(
                        partial(trial, cell, arguments.seeds),
                        range(arguments.trials or setting.trials),
                        chunksize=20,
                    )
                )
                for name in changes:
                    shares = (f"{fmean(result[name, column] for result in trials):.2%}" for column in columns)
                    print(f"| {cell} | {name} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
