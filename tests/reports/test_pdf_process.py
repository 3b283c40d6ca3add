"""The second process that draws the command's PDF."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pypdf
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has it")]

# It says whether the first process had to load fpdf2.
RUN = """
import atexit, sys
from evaluator.cli.main import main
atexit.register(lambda: print("fpdf" in sys.modules))
main(["run", "-o", "out"])
"""


@contextmanager
def asking(project, serve):
    """The run and the id of its second process, while the bot holds back its answers."""
    asked, go_on = threading.Event(), threading.Event()

    def respond(request):
        asked.set()
        go_on.wait(30)
        return f"**Nein**, für {request.message} nicht."

    project.spec(serve(respond).url)
    project.cases(*({"question": f"q{n}", "contains_all": "Ja" if n % 2 else "Nein"} for n in range(30)))
    with subprocess.Popen([sys.executable, "-c", RUN], stdout=subprocess.PIPE, text=True) as run:
        assert asked.wait(60)
        try:
            yield run, int(Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text()), go_on.set
        finally:
            go_on.set()


def pdf_text(project):
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(project.folder / "out/report.pdf").pages)
    return re.sub(r"[\d.]+ m?s|\d\d:\d\d|:\d+", "", text)


def test_the_pdf_is_the_same_if_the_second_process_dies(project, serve):
    with asking(project, serve) as (run, _, answer):
        answer()
        assert (run.stdout.read().split()[-1], run.wait()) == ("False", 1)
    drawn_there = pdf_text(project)
    with asking(project, serve) as (run, second, answer):
        os.kill(second, signal.SIGKILL)
        answer()
        assert (run.stdout.read().split()[-1], run.wait()) == ("True", 1)
    assert pdf_text(project) == drawn_there
    assert "Left out: 5 more cases" in drawn_there


def test_it_ends_with_a_run_that_is_killed(project, serve):
    def is_running(pid):
        try:
            return "zombie" not in Path(f"/proc/{pid}/status").read_text()
        except OSError:
            return False

    with asking(project, serve) as (run, second, _):
        run.kill()
    deadline = time.monotonic() + 30
    while is_running(second):
        assert time.monotonic() < deadline
        time.sleep(0.05)
