"""`same_facts` on a real chat model at temperature 0.7, with one fact in its system prompt for each question.

python benchmarks/real_model.py http://127.0.0.1:8080/v1/chat/completions [--runs 3]

The address is that of an OpenAI-compatible server. tests/llama/conftest.py shows how to start one.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

import evaluator
from evaluator.analysis.learning import is_usual
from evaluator.log.reader import read_run

# The question, the sentence that answers it, its fact, and another fact.
FACTS = [
    ("How long do I have to return a kettle?", "Kettles can be returned within {}.", "30 days", "14 days"),
    ("What does delivery cost?", "Delivery costs {}.", "$4.90", "$6.90"),
    ("How long is the warranty?", "The warranty lasts {}.", "2 years", "6 months"),
    ("When does the shop close?", "The shop closes at {}.", "6 pm", "4 pm"),
    ("Where can I write to you?", "Our e-mail address is {}.", "help@shop.example", "care@shop.example"),
    ("How hot should green tea be?", "Brew green tea at {}.", "80 degrees", "95 degrees"),
    ("How much does the kettle hold?", "The kettle holds {}.", "2 litres", "3 litres"),
    ("How heavy may a parcel be?", "A parcel may weigh up to {}.", "5 kg", "20 kg"),
]
PROMPT = "You are a shop assistant. {} Answer in one short sentence."
REWORDED = "You help the customers of a tea shop. Be brief. This is what you know: {}"


def run(folder: Path, url: str, prompt: str, *, changed: bool, name: str) -> evaluator.Result:
    """The prompt is the bot's own, so it is no part of a case."""
    suites = []
    for number, (question, sentence, *values) in enumerate(FACTS):
        (folder / f"{number}.json").write_text(json.dumps([question]))
        target = {
            "api": "openai",
            "url": url,
            "model": "any",
            "body": {"temperature": 0.7, "max_tokens": 150},
        }
        target["system"] = prompt.format(sentence.format(values[changed]))
        suites.append(
            {
                "name": f"s{number}",
                "fixtures": f"{number}.json",
                "target": target,
                "expect": {"same_facts": True},
            }
        )
    spec = {"suites": suites, "regression": "fail", "run": {"concurrency": 1, "timeout": "5m"}}
    (folder / "chatbot-eval.yml").write_text(json.dumps(spec))
    baseline = None if name == "main" else folder / "main"
    return evaluator.run(folder, output=folder / name, baseline=baseline, warm_up=not baseline)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("--runs", type=int, default=3, help="of each harmless pull request")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        history = read_run(run(folder, options.url, PROMPT, changed=False, name="main").path).history
        facts = [case.facts or () for case in (history.cases if history else ())]
        learnt = sum(any(fact.kind == "figure" and is_usual(fact) for fact in own) for own in facts)
        print(f"The model gave a figure in every try of {learnt} of {len(FACTS)} cases", flush=True)
        for title, prompt in (("Nothing changes", PROMPT), ("The prompt is reworded", REWORDED)):
            results = [
                run(folder, options.url, prompt, changed=False, name="pull") for _ in range(options.runs)
            ]
            print(f"{title}: {dict(Counter(result.verdict for result in results))}", flush=True)
            print(
                *(f"  {cause['title']}" for own in results if not own for cause in own.summary["causes"]),
                sep="\n",
            )
        broke = run(folder, options.url, PROMPT, changed=True, name="pull").summary["regressions"]
        print(f"Every fact changes: {len(broke)} of {len(FACTS)} cases broke")


if __name__ == "__main__":
    main()
