"""The Action's inputs and outputs, as `action.yml` declares them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from evaluator.core.errors import InputError, suggest
from evaluator.core.text import digest, slug
from evaluator.log.events import Shard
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


@dataclass(frozen=True)
class Inputs:
    spec: Path
    token: str = field(repr=False)
    output: Path
    # It also identifies this step's baseline, comment and issue.
    artifact_name: str
    baseline: str
    comment: bool
    tags: str | None
    shard: Shard | None
    mode: str
    drift_issue: bool
    requirements: tuple[str, ...]

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> "Inputs":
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
        return cls(
            spec=Path(given["spec"]),
            token=given["github-token"],
            output=Path(given["output-dir"]),
            artifact_name=given["artifact-name"] or _default_artifact_name(given["spec"]),
            baseline=given["baseline"],
            comment=_boolean(given, "comment"),
            tags=given["tags"] or None,
            shard=parse_shard(given["shard"]) if given["shard"] else None,
            mode=mode,
            drift_issue=_boolean(given, "drift-issue"),
            requirements=tuple(filter(None, map(str.strip, given["requirements"].splitlines()))),
        )

    @property
    def finds_baseline(self) -> bool:
        return self.baseline.lower() == "auto"


def _boolean(given: Mapping[str, str], name: str) -> bool:
    if given[name].lower() not in _BOOLEANS:
        raise InputError.at(None, f"The input `{name}` is `{given[name]}`. Set it to true or false.")
    return _BOOLEANS[given[name].lower()]


def _default_artifact_name(spec: str) -> str:
    path = PurePosixPath(spec).as_posix()
    return "chatbot-eval" if path == DEFAULT_NAME else f"chatbot-eval-{slug(path)}-{digest(path, 6)}"
