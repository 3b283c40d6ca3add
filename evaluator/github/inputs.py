"""The Action's inputs and outputs, as `action.yml` declares them."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from evaluator.core.errors import InputError, suggest
from evaluator.core.text import digest, slug
from evaluator.runner.selection import parse_shard
from evaluator.spec.loader import DEFAULT_NAME

DEFAULTS = {
    "spec": DEFAULT_NAME,
    "github-token": "",
    "output-dir": "chatbot-eval-results",
    "artifact-name": "",
    "baseline": "auto",
    "comment": "true",
    "tags": "",
    "shard": "",
    "mode": "run",
    "drift-issue": "false",
    "requirements": "",
}
OUTPUTS = ("verdict", "pass-rate", "regressed", "summary", "artifact-url")
MODES = ("run", "merge", "comment")

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Inputs:
    def __init__(self, environ: Mapping[str, str]) -> None:
        # The runner keeps hyphens in these names. It applies no default to an input that is given but empty.
        given = {
            name: environ.get(f"INPUT_{name.upper()}", "").strip() or DEFAULTS[name] for name in DEFAULTS
        }
        mode = given["mode"].lower()
        if mode not in MODES:
            raise InputError.at(None, f"The input `mode` is `{mode}`. {suggest(mode, MODES)}")
        if given["shard"] and mode != "run":
            raise InputError.at(None, f"The input `shard` does not go with `mode: {mode}`. Remove it.")
        if forbidden := sorted(set(given["artifact-name"]) & set('":<>|*?\\/\r\n')):
            raise InputError.at(None, f"The input `artifact-name` may not hold {forbidden[0]!r}. Remove it.")
        self.spec = Path(given["spec"])
        self.token = given["github-token"]
        self.output = Path(given["output-dir"])
        # It also identifies this step's baseline, comment and issue.
        self.artifact_name = given["artifact-name"] or _default_artifact_name(given["spec"])
        self.baseline = given["baseline"]
        self.finds_baseline = self.baseline.lower() == "auto"
        self.comment = _boolean(given, "comment")
        self.tags = given["tags"] or None
        self.shard = parse_shard(given["shard"]) if given["shard"] else None
        self.mode = mode
        self.drift_issue = _boolean(given, "drift-issue")
        self.requirements = tuple(filter(None, map(str.strip, given["requirements"].splitlines())))


def _boolean(given: Mapping[str, str], name: str) -> bool:
    if given[name].lower() not in _BOOLEANS:
        raise InputError.at(None, f"The input `{name}` is `{given[name]}`. Set it to true or false.")
    return _BOOLEANS[given[name].lower()]


def _default_artifact_name(spec: str) -> str:
    path = PurePosixPath(spec).as_posix()
    return "chatbot-eval" if path == DEFAULT_NAME else f"chatbot-eval-{slug(path)}-{digest(path, 6)}"
