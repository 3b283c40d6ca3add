"""action.yml, the workflows and the release. `make lint` runs actionlint and zizmor on them."""

import os
import re
import subprocess
from itertools import product

import pytest
import yaml
from support.project import ROOT

from evaluator import __version__
from evaluator.github.inputs import DEFAULTS, OUTPUTS

DIGEST = "ghcr.io/shop/evaluator@sha256:" + "0" * 63
README_WORKFLOW = re.search(
    r"```yaml\n(?!cases:)(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL
)[1]


def test_action_yml_the_code_and_the_manual_agree():
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    declared = {name: declaration["default"] for name, declaration in action["inputs"].items()}
    assert declared == DEFAULTS | {"github-token": "${{ github.token }}"}
    assert tuple(action["outputs"]) == OUTPUTS
    rows = re.findall(
        r"^\| `([\w-]+)` \|(.*?)\|", (ROOT / "docs/action.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert [name for name, _ in rows] == [*DEFAULTS, *OUTPUTS]
    assert [name for name, cell in rows if DEFAULTS.get(name) and cell.strip() != f"`{DEFAULTS[name]}`"] == []


def test_workflows_use_only_inputs_that_exist():
    texts = [
        path.read_text()
        for folder in ("examples", ".github")
        for path in ROOT.glob(f"{folder}/workflows/*.yml")
    ]
    jobs = [
        job for text in (README_WORKFLOW, *texts) for job in yaml.safe_load(text).get("jobs", {}).values()
    ]
    ours = [
        step for job in jobs for step in job["steps"] if step.get("uses", "").startswith(("OWNER/", "./"))
    ]
    assert len(ours) == 9
    assert {name for step in ours for name in step.get("with", {})} <= DEFAULTS.keys()


def test_workflows_for_pull_requests_read_no_variables_since_forks_get_none():
    texts = [README_WORKFLOW, *(path.read_text() for path in ROOT.glob("examples/workflows/*.yml"))]
    assert [text for text in texts if "pull_request:" in text and "vars." in text] == []


def test_the_readmes_workflow_is_valid():
    done = subprocess.run(
        ["actionlint", "-"], input=README_WORKFLOW, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout


@pytest.fixture
def release(project):
    """Real git, with scripts that stand in for docker and gh."""

    def git(*arguments):
        return subprocess.run(["git", *arguments], capture_output=True, text=True, check=True).stdout

    def run(*, public=True):
        program = f"""
            #!/bin/sh
            echo "$(basename "$0") $*" >> calls
            case $1 in
                inspect) case $4 in *-slim) echo {DIGEST}5 ;; *) echo {DIGEST}0 ;; esac ;;
                manifest) {str(public).lower()} ;;
                login) cat >/dev/null ;;
            esac
            """
        for name in ("docker", "gh"):
            project.write(f"bin/{name}", program).chmod(0o755)
        variables = {
            "PATH": f"{project.folder / 'bin'}:{os.environ['PATH']}",
            "GITHUB_REPOSITORY": "Shop/Evaluator",
            "GITHUB_SERVER_URL": "https://github.localhost",
            "GITHUB_ACTOR": "maintainer",
            "GH_TOKEN": "token",
        }
        return subprocess.run(
            ["sh", ROOT / "scripts/release.sh"], env=variables, capture_output=True, text=True, check=False
        )

    for name in ("action.yml", "evaluator/__init__.py"):
        project.write(name, (ROOT / name).read_bytes())
    git("init", "--bare", "origin")
    git("init", "--initial-branch", "main")
    git("remote", "add", "origin", "./origin")
    git("add", "action.yml", "evaluator")
    git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Start")
    run.git = git
    return run


def test_a_release_tags_an_action_that_runs_the_image_by_digest(project, release):
    done = release()
    assert done.returncode == 0, done.stderr
    for tag, kind in product((f"v{__version__}", f"v{__version__.partition('.')[0]}"), ("", "-slim")):
        action = yaml.safe_load(release.git("-C", "origin", "show", f"{tag}{kind}:action.yml"))
        assert action["runs"] == {"using": "docker", "image": f"docker://{DIGEST}{len(kind)}"}
    assert "image: Dockerfile" in release.git("show", "main:action.yml")
    assert f"docker push ghcr.io/shop/evaluator:{__version__}\n" in (project.folder / "calls").read_text()
    assert "has been released" in release().stderr


def test_an_image_that_users_could_not_pull_is_not_released(release):
    assert "Make the package public" in release(public=False).stderr
    assert release.git("-C", "origin", "tag") == ""
