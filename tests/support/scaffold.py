"""Bots and helpers for the tests of `init`."""

import json
import re
import shlex
import subprocess
from urllib.parse import unquote_plus

ANSWER = "We sell kettles."
KEY, RANDOM = "k3y-0f-the-shop-42", "q7Zt4Lm9Xw2Rb8Kd5Hn3"
SPEC, WORKFLOW = "chatbot-eval.yml", ".github/workflows/chatbot.yml"
TURNS = [{"role": "user", "content": "Why?"}]


def answer_to(request):
    """The answer of a bot that reads its question, and remembers nothing."""
    name = re.search(r"Call me (\w+)", unquote_plus(request.target + request.body.decode()))
    return f"Good day, {name[1]}." if name else ANSWER


def remembering(session_of):
    """A bot that knows a name for each session."""
    names = {}

    def respond(request):
        session = session_of(request)
        if told := re.search(r"Call me (\w+)", request.message):
            names[session] = told[1]
            return "I will remember that."
        return f"You are {names.get(session, 'a stranger')}." if "name" in request.message else "Ask me."

    return respond


def contents(project):
    paths = (path for path in project.folder.rglob("*") if ".git" not in path.parts)
    return {
        path.relative_to(project.folder).as_posix(): path.is_file() and path.read_bytes() for path in paths
    }


def curl(url, body, *flags):
    return shlex.join(["curl", url, *flags, "-d", json.dumps(body)])


def answers(outcome):
    assert outcome.code == 0, outcome.output
    return [turn["answer"] for case in outcome.cases.values() for turn in case["turns"]]


def git(*arguments):
    return subprocess.run(["git", *arguments], capture_output=True, text=True, check=True).stdout


def lint_workflow():
    linted = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True, check=False)
    assert linted.returncode == 0, linted.stdout
