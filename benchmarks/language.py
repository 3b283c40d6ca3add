"""How often the `language` check is wrong, on the support answers in eight languages.

python benchmarks/language.py [--tuning]
"""

import argparse

from labelled import read_support

from evaluator.checks.base import Sample
from evaluator.checks.language import LANGUAGE
from evaluator.core.cases import Reply
from evaluator.text.language import LANGUAGES
from evaluator.text.sentences import sentences


def passes(text: str, language: str) -> bool:
    return bool(LANGUAGE.test(Sample("", Reply(text)), language).score)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    is_tuning = parser.parse_args().tuning
    answers = [
        (row.get("good") or row["answer"], row["language"])
        for name in ("answers", "refusals")
        for row in read_support(name, "tuning" if is_tuning else "held_out")
    ]
    single = [(sentence, language) for text, language in answers for sentence in sentences(text)]
    print("| Texts | Rows | Right language failed | Wrong language passed |")
    for title, texts in {"Whole answers": answers, "Single sentences": single}.items():
        failed = sum(not passes(text, language) for text, language in texts)
        wrong = [passes(text, other) for text, language in texts for other in LANGUAGES if other != language]
        print(f"| {title} | {len(texts)} | {failed} | {sum(wrong) / len(wrong):.1%} |")


if __name__ == "__main__":
    main()
