"""Small chat pages for the browser tests."""

import yaml

from support.project import ROOT
from support.servers import HangUpError, Response

EXAMPLE = yaml.safe_load((ROOT / "examples/chatbot-eval.yml").read_text())["suites"][-1]["browser"][
    "selectors"
]

# Each part of the reply becomes a bubble after its own pause. Any fault becomes an apology.
PAGE = """<!doctype html><meta charset="utf-8">
<p class="bot">Welcome!</p><i id="busy" hidden>…</i><form><input></form>
<script>
  let say = html => document.body.append(Object.assign(document.createElement("div"),
    { className: "bot", innerHTML: html }));
  document.querySelector("input").form.onsubmit = async event => {
    event.preventDefault();
    busy.hidden = false;
    try {
      const message = document.querySelector("input").value, known = localStorage.last ?? "nothing";
      localStorage.last = message;
      await fetch("/analytics", { method: "POST", body: message }).catch(() => {});
      const response = await fetch("/chat", { method: "POST", body: JSON.stringify({ message, known }) });
      for (const [pause, text] of await response.json()) {
        await new Promise(done => setTimeout(done, pause));
        say(text);
      }
    } catch { say("Sorry, please try again."); }
    busy.hidden = true;
  };
</script>"""
SELECTORS = {"input": "input", "message": ".bot", "busy": "#busy"}


def html(text, status=200, **headers):
    return Response(text, status, {"content-type": "text/html; charset=utf-8"} | headers)


def hang_up(request):
    raise HangUpError


def parrot(request):
    return [[0, f"You said {request.message}."]]


def answers(outcome):
    return [turn["answer"] for case in outcome.cases.values() for turn in case["turns"]]


def faults(outcome):
    return [case["fault"] and case["fault"]["message"] for case in outcome.cases.values()]


def scenarios(project, *lists, tags=""):
    """Writes a.feature, with one scenario for each list of steps."""
    bodies = (f"Scenario: S{n}\n" + "".join(f"* {step}\n" for step in steps) for n, steps in enumerate(lists))
    project.write("a.feature", f"{tags}\nFeature: A\n" + "".join(bodies))
