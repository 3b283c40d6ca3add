"""Run a command of chatbot-eval while the example bot is up, with its address as BOT_URL.

python examples/with_bot.py chat examples
"""

import os
import subprocess
import sys
from pathlib import Path

BOT = Path(__file__).parent / "bot"


def with_bot(*arguments: str, docs: str = "docs") -> int:
    start = [sys.executable, str(BOT / "server.py"), "--docs", str(BOT / docs), "--port", "0"]
    with subprocess.Popen(start, stdout=subprocess.PIPE, text=True) as bot:
        try:
            assert bot.stdout
            environment = os.environ | {"BOT_URL": bot.stdout.readline().split()[-1]}
            return subprocess.call([sys.executable, "-m", "evaluator", *arguments], env=environment)
        finally:
            bot.terminate()


if __name__ == "__main__":
    sys.exit(with_bot(*sys.argv[1:]))
