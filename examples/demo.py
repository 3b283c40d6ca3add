"""Evaluate the example bot, give it documents with a mistake, and evaluate it again.

python examples/demo.py [OUTPUT_FOLDER]
"""

import sys
from pathlib import Path

from with_bot import with_bot

HERE = Path(__file__).parent


def evaluate(docs: str, output: Path, *flags: str) -> int:
    return with_bot("run", str(HERE), "-o", str(output), *flags, docs=docs)


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "reports/demo")
    good, mistaken = folder / "good", folder / "mistaken"
    print(
        "=== 1 of 2: the bot as it should be (the first run downloads three small models) ===\n", flush=True
    )
    if code := evaluate("docs", good):
        sys.exit(f"The good bot should have passed, but the run ended with exit code {code}.")
    print("\n=== 2 of 2: the bot after a careless rewrite of its returns page ===\n", flush=True)
    code = evaluate("docs-mistaken", mistaken, "--baseline", str(good))
    if code != 1:
        sys.exit(f"The mistaken bot should have failed, but the run ended with exit code {code}.")
    print("\nThe mistake was caught. On a pull request, the check would have failed.\n")
    print(f"  The pull request comment  {mistaken / 'comment.md'}")
    print(f"  The report to pass on     {mistaken / 'report.pdf'}")
    print(f"  Every transcript          {mistaken / 'report.html'}")
    print(f"  The good bot's reports    {good}")


if __name__ == "__main__":
    main()
