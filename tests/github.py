"""A stateful stand-in for GitHub's REST API, artifact service and blob storage, and for its runner."""

import base64
import hashlib
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from itertools import count
from urllib.parse import urlencode

from project import ROOT, Outcome
from servers import Response

TOKEN = "ghs_standIn0123456789"
REPOSITORY = "shop/bot"
REPOSITORY_ID, FORK_ID = 1, 2
PULL_REQUEST = 7
WORKFLOW = "github-actions[bot]"


def runtime_token(run_id):
    claims = {"scp": f"Actions.ExampleScope Actions.Results:run-{run_id}:job-{run_id}"}
    payload = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
    return f"e30.{payload}.unsigned"


def refuse(status, message, **headers):
    return Response({"message": message}, status, headers)


class GitHub:
    def __init__(self, serve):
        self.runs, self.artifacts, self.comments = {}, [], []
        # Answers a request in place of the stand-in, unless it returns None.
        self.meddle = lambda request: None
        self._ids = count(100)
        self._blocks, self._blobs = {}, {}
        self.api, self.storage = serve(self._api), serve(self._storage)

    def start_run(self, event, branch, repository_id=REPOSITORY_ID):
        run_id = next(self._ids)
        self.runs[run_id] = {
            "id": run_id,
            "event": event,
            "head_branch": branch,
            "head_sha": hashlib.sha1(b"%d" % run_id).hexdigest(),
            "repository_id": REPOSITORY_ID,
            "head_repository_id": repository_id,
        }
        return self.runs[run_id]

    def add_comment(self, body, login):
        self.comments.append({"id": next(self._ids), "body": body, "user": {"login": login}})
        return self.comments[-1]

    def add_artifact(self, run, name, content):
        number = next(self._ids)
        self._blobs[str(number)] = content
        self.artifacts.append(
            {
                "id": number,
                "name": name,
                "size_in_bytes": len(content),
                "expired": False,
                "created_at": f"2026-01-01T{number // 60:02}:{number % 60:02}:00Z",
                "workflow_run": {key: value for key, value in run.items() if key != "event"},
            }
        )
        return self.artifacts[-1]

    def files(self, artifact):
        with zipfile.ZipFile(io.BytesIO(self._blobs[str(artifact["id"])])) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def _api(self, request):
        if response := self.meddle(request):
            return response
        if request.path.startswith("/twirp/github.actions.results.api.v1.ArtifactService/"):
            return self._results(request.path.rpartition("/")[2], request)
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return refuse(401, "Bad credentials")
        match request.method, request.path.removeprefix(f"/repos/{REPOSITORY}").split("/")[1:]:
            case "GET", ["user"]:
                return refuse(403, "Resource not accessible by integration")
            case "GET", ["actions", "artifacts"]:
                named = [
                    one for one in self.artifacts if one["name"] == request.query.get("name", one["name"])
                ]
                return self._page(request, named, lambda part: {"total_count": len(named), "artifacts": part})
            case "GET", ["actions", "artifacts", number, "zip"]:
                return Response(status=302, headers={"location": self._signed(number)})
            case "GET", ["actions", "runs", number]:
                return self.runs[int(number)]
            case "GET", ["issues", number, "comments"] if int(number) == PULL_REQUEST:
                return self._page(request, self.comments, list)
            case "POST" | "PATCH", ["issues", *_] if len(request.json["body"]) > 65536:
                return refuse(422, "Body is too long (maximum is 65536 characters)")
            case "POST", ["issues", number, "comments"] if int(number) == PULL_REQUEST:
                return Response(self.add_comment(request.json["body"], WORKFLOW), 201)
            case "PATCH", ["issues", "comments", number]:
                [comment] = [one for one in self.comments if one["id"] == int(number)]
                comment["body"] = request.json["body"]
                return comment
        return refuse(404, "Not Found")

    def _page(self, request, items, wrap):
        size, page = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
        following = f"{self.api.url}{request.path}?{urlencode(request.query | {'page': page + 1})}"
        link = {"link": f'<{following}>; rel="next"'} if page * size < len(items) else {}
        return Response(wrap(items[(page - 1) * size : page * size]), headers=link)

    def _signed(self, blob):
        return f"{self.storage.url}/account/container/{blob}?sig=signed%2Bsecret"

    def _results(self, method, request):
        fields = request.json
        run = self.runs[int(fields["workflow_run_backend_id"].removeprefix("run-"))]
        ids = {key: fields[key] for key in ("workflow_run_backend_id", "workflow_job_run_backend_id")}
        if request.headers.get("authorization") != f"Bearer {runtime_token(run['id'])}":
            return Response({"code": "unauthenticated", "msg": "invalid token"}, 401)
        name = fields.get("name") or fields["name_filter"]
        same = [
            one for one in self.artifacts if (one["name"], one["workflow_run"]["id"]) == (name, run["id"])
        ]
        blob = f"{run['id']}-{name}"
        match method:
            case "CreateArtifact" if same:
                return Response({"code": "already_exists", "msg": "an artifact with this name exists"}, 409)
            case "CreateArtifact":
                return {"ok": True, "signed_upload_url": self._signed(blob)}
            case "FinalizeArtifact":
                content = self._blobs.pop(blob)
                described = str(len(content)), f"sha256:{hashlib.sha256(content).hexdigest()}"
                if (fields["size"], fields["hash"]) != described:
                    return {"ok": False}
                return {"ok": True, "artifact_id": str(self.add_artifact(run, name, content)["id"])}
            case "ListArtifacts":
                return {"artifacts": [ids | {"database_id": str(one["id"]), "name": name} for one in same]}
            case "DeleteArtifact":
                self.artifacts.remove(same[0])
                return {"ok": True, "artifact_id": str(same[0]["id"])}
        return Response({"code": "bad_route", "msg": "no such method"}, 404)

    def _storage(self, request):
        blob = request.path.rpartition("/")[2]
        if "authorization" in request.headers or request.query.get("sig") != "signed+secret":
            return Response(status=403)
        if request.method == "GET":
            return Response(self._blobs[blob], headers={"content-type": "application/zip"})
        if request.query["comp"] == "block":
            self._blocks[blob, request.query["blockid"]] = request.body
        else:
            listed = re.findall("<Latest>(.*?)</Latest>", request.body.decode())
            self._blobs[blob] = b"".join(self._blocks.pop((blob, block)) for block in listed)
        return Response(status=201)


@dataclass
class StepOutcome(Outcome):
    outputs: dict
    job_summary: str

    @property
    def commands(self):
        """The workflow commands that a runner would obey."""
        obeyed, resume = [], None
        for line in re.split(r"[\r\n]", self.output):
            if resume:
                resume = None if line.strip() == resume else resume
            elif line.lstrip().startswith("::stop-commands::"):
                resume = f"::{line.rpartition('::')[2]}::"
            elif line.lstrip().startswith("::") or "##[" in line:
                obeyed.append(line)
        return obeyed


class Runner:
    """Starts entrypoint.py in a workspace, as GitHub's runner starts the container."""

    def __init__(self, github, workspace, scratch):
        self._github, self._workspace, self._scratch = github, workspace, scratch

    def push(self, **inputs):
        return self.step(self._github.start_run("push", "main"), **inputs)

    def pull_request(self, **inputs):
        return self.step(self._github.start_run("pull_request", "feature"), **inputs)

    def step(self, run, *, base_sha="0" * 40, environment=None, **inputs):
        pull = {
            "number": PULL_REQUEST,
            "head": {
                "ref": run["head_branch"],
                "sha": run["head_sha"],
                "repo": {"id": run["head_repository_id"]},
            },
            "base": {"ref": "main", "sha": base_sha, "repo": {"id": REPOSITORY_ID}},
        }
        is_pull = run["event"].startswith("pull_request")
        event, outputs, summary = (self._scratch / name for name in ("event.json", "outputs", "summary"))
        event.write_text(json.dumps({"pull_request": pull} if is_pull else {}))
        outputs.write_text("")
        summary.write_text("")
        given = {"github_token": TOKEN} | inputs
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "ACTIONS_", "INPUT_"))
        }
        variables = {
            **{f"INPUT_{name.upper().replace('_', '-')}": value for name, value in given.items()},
            "GITHUB_WORKSPACE": self._workspace,
            "GITHUB_SERVER_URL": "https://github.example",
            "GITHUB_API_URL": self._github.api.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_RUN_ID": str(run["id"]),
            "GITHUB_EVENT_NAME": run["event"],
            "GITHUB_EVENT_PATH": event,
            "GITHUB_REF_NAME": f"{PULL_REQUEST}/merge" if is_pull else run["head_branch"],
            "GITHUB_SHA": "f" * 40 if is_pull else run["head_sha"],
            "GITHUB_OUTPUT": outputs,
            "GITHUB_STEP_SUMMARY": summary,
            "ACTIONS_RESULTS_URL": f"{self._github.api.url}/",
            "ACTIONS_RUNTIME_TOKEN": runtime_token(run["id"]),
        }
        done = subprocess.run(
            [sys.executable, ROOT / "entrypoint.py"],
            env=inherited | variables | (environment or {}),
            cwd=self._scratch,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=120,
            check=False,
        )
        return StepOutcome(
            done.returncode,
            done.stdout.decode(),
            self._workspace / inputs.get("output_dir", "chatbot-eval-results"),
            dict(line.split("=", 1) for line in outputs.read_text().splitlines()),
            summary.read_text(encoding="utf-8"),
        )
