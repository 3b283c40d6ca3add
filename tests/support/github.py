"""A stateful stand-in for GitHub's REST API, artifact service and blob storage."""

import base64
import hashlib
import io
import json
import re
import zipfile
from itertools import count
from urllib.parse import urlencode

from support.openapi import exchange_violations
from support.servers import Response

TOKEN = "ghs_standIn0123456789"
REPOSITORY = "shop/bot"
REPOSITORY_ID, FORK_ID = 1, 2
OWNERS = {REPOSITORY_ID: "shop", FORK_ID: "visitor"}
PULL_REQUEST = 7
MERGE_COMMIT = "f" * 40
WORKFLOW = "github-actions[bot]"


def runtime_token(run_id, job="job"):
    claims = {"scp": f"Actions.ExampleScope Actions.Results:run-{run_id}:{job}"}
    parts = (json.dumps(part).encode() for part in ({"alg": "none"}, claims))
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts) + ".unsigned"


def refuse(status, message, **headers):
    return Response({"message": message}, status, headers)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class GitHub:
    def __init__(self, serve):
        self.runs, self.artifacts, self.comments, self.issues = {}, [], [], []
        self.pulls = {}
        # The parents of each merge commit that GitHub has made for a pull request.
        self.merges = {}
        self.issue_comments = []
        # Whose token TOKEN is.
        self.login = WORKFLOW
        # Answers a request in place of the stand-in, unless it returns None.
        self.intercept = lambda request: None
        # Where a REST request or reply was not as GitHub describes it.
        self.violations = []
        self._ids = count(100)
        self._blocks, self._blobs, self._jobs = {}, {}, {}
        self.api, self.storage = serve(self._api), serve(self._storage)

    def start_run(self, event, branch, repository_id=REPOSITORY_ID):
        """Each is of a new commit. A pull request's commit becomes its head."""
        run_id = next(self._ids)
        sha = hashlib.sha1(b"%d" % run_id).hexdigest()
        home = {"id": repository_id, "owner": {"login": OWNERS[repository_id]}}
        self.runs[run_id] = {
            "id": run_id,
            "event": event,
            "head_branch": branch,
            "head_sha": sha,
            "repository": {"id": REPOSITORY_ID},
            "head_repository": home,
        }
        if event.startswith("pull_request"):
            self.pulls[PULL_REQUEST] = {
                "number": PULL_REQUEST,
                "head": {"ref": branch, "sha": sha, "repo": home},
                "base": {"ref": "main", "sha": "0" * 40, "repo": {"id": REPOSITORY_ID}},
            }
        return self.runs[run_id]

    def add_comment(self, body, login):
        self.comments.append({"id": next(self._ids), "body": body, "user": {"login": login}})
        return self.comments[-1]

    def add_issue(self, login, **fields):
        self.issues.append({"number": next(self._ids), "state": "open", "user": {"login": login}} | fields)
        return self.issues[-1]

    def add_artifact(self, run, name, content):
        number = next(self._ids)
        self._blobs[str(number)] = content
        self.artifacts.append(
            {
                "id": number,
                "name": name,
                "size_in_bytes": len(content),
                "expired": False,
                "created_at": f"2026-01-01T{number // 3600:02}:{number // 60 % 60:02}:{number % 60:02}Z",
                "workflow_run": {
                    "id": run["id"],
                    "head_branch": run["head_branch"],
                    "head_sha": run["head_sha"],
                    "repository_id": REPOSITORY_ID,
                    "head_repository_id": run["head_repository"]["id"],
                },
            }
        )
        return self.artifacts[-1]

    def files(self, artifact):
        with zipfile.ZipFile(io.BytesIO(self._blobs[str(artifact["id"])])) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def _api(self, request):
        return self.intercept(request) or self.answer(request)

    def answer(self, request):
        if request.path.startswith("/twirp/github.actions.results.api.v1.ArtifactService/"):
            return self._results(request.path.rpartition("/")[2], request)
        if request.headers.get("authorization", "").partition(" ")[2] != TOKEN:
            return refuse(401, "Bad credentials")
        if request.path == "/graphql":
            return {"data": {"viewer": {"login": self.login}}}
        route = request.path.removeprefix(f"/repos/{REPOSITORY}").split("/")[1:]
        reply = (self._actions if route[0] == "actions" else self._other_rest)(request, route)
        response = reply if isinstance(reply, Response) else Response(reply)
        self.violations += exchange_violations(request, response)
        return response

    def _actions(self, request, route):
        name = request.query.get("name")
        named = [artifact for artifact in self.artifacts if name in (None, artifact["name"])]
        match route[1:]:
            case ["artifacts"]:
                return self._page(request, named, "artifacts")
            case ["artifacts", number, "zip"]:
                return Response(status=302, headers={"location": self._signed(number)})
            case ["runs"]:
                runs = [run for run in self.runs.values() if run["head_branch"] == request.query["branch"]]
                return self._page(request, runs[::-1], "workflow_runs")
            case ["runs", number]:
                return self.runs[int(number)]
            case ["runs", number, "artifacts"]:
                of_run = [artifact for artifact in named if artifact["workflow_run"]["id"] == int(number)]
                return self._page(request, of_run, "artifacts")
        return refuse(404, "Not Found")

    def _other_rest(self, request, route):
        def numbered(items, key, number):
            [found] = [item for item in items if item[key] == int(number)]
            return found

        match request.method, route:
            case "GET", ["user"] if self.login.endswith("[bot]"):
                return refuse(403, "Resource not accessible by integration")
            case "GET", ["user"]:
                return {"login": self.login}
            case "GET", ["git", "commits", sha] if sha in self.merges:
                return {"sha": sha, "parents": [{"sha": parent} for parent in self.merges[sha]]}
            case "GET", ["pulls"]:
                heads = ((pull, pull["head"]["repo"]["owner"]["login"]) for pull in self.pulls.values())
                wanted = [
                    pull for pull, owner in heads if f"{owner}:{pull['head']['ref']}" == request.query["head"]
                ]
                return self._page(request, wanted)
            case "GET", ["pulls", number]:
                return self.pulls[int(number)]
            case "POST" | "PATCH", _ if len(request.json.get("body", "")) > 65536:
                return refuse(422, "Body is too long (maximum is 65536 characters)")
            case "GET", ["issues", number, "comments"] if int(number) == PULL_REQUEST:
                return self._page(request, self.comments)
            case "POST", ["issues", number, "comments"] if int(number) == PULL_REQUEST:
                return Response(self.add_comment(request.json["body"], self.login), 201)
            case "POST", ["issues", number, "comments"]:
                self.issue_comments.append(
                    (numbered(self.issues, "number", number)["number"], request.json["body"])
                )
                return Response({"id": next(self._ids)}, 201)
            case "PATCH", ["issues", "comments", number]:
                numbered(self.comments, "id", number).update(request.json)
                return numbered(self.comments, "id", number)
            case "DELETE", ["issues", "comments", number]:
                self.comments.remove(numbered(self.comments, "id", number))
                return Response(status=204)
            case "GET", ["issues"]:
                return self._page(
                    request, [issue for issue in self.issues if issue["state"] == request.query["state"]]
                )
            case "POST", ["issues"]:
                return Response(self.add_issue(self.login, **request.json), 201)
            case "PATCH", ["issues", number]:
                numbered(self.issues, "number", number).update(request.json)
                return numbered(self.issues, "number", number)
        return refuse(404, "Not Found")

    def _page(self, request, items, key=None):
        size, page = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
        following = f"{self.api.url}{request.path}?{urlencode(request.query | {'page': page + 1})}"
        link = {"link": f'<{following}>; rel="next"'} if page * size < len(items) else {}
        part = items[(page - 1) * size : page * size]
        return Response({"total_count": len(items), key: part} if key else part, headers=link)

    def _signed(self, blob):
        return f"{self.storage.url}/account/container/{blob}?sig=signed%2Bsecret"

    def _results(self, method, request):
        fields = request.json
        run = self.runs[int(fields["workflow_run_backend_id"].removeprefix("run-"))]
        job = fields["workflow_job_run_backend_id"]
        if not request.headers.get("authorization", "").startswith("Bearer ey"):
            return Response({"code": "unauthenticated", "msg": "invalid token"}, 401)
        name = fields.get("name") or fields.get("name_filter")
        same = [
            artifact
            for artifact in self.artifacts
            if artifact["workflow_run"]["id"] == run["id"]
            and name in (None, artifact["name"])
            and fields.get("id_filter") in (None, str(artifact["id"]))
        ]
        own = [artifact for artifact in same if self._jobs.get(artifact["id"]) == job]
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
                number = self.add_artifact(run, name, content)["id"]
                self._jobs[number] = job
                return {"ok": True, "artifact_id": str(number)}
            case "ListArtifacts":
                return {"artifacts": [self._listed(artifact) for artifact in same]}
            case "GetSignedArtifactURL" if own:
                return {"signed_url": self._signed(own[0]["id"])}
            case "DeleteArtifact" if own:
                self.artifacts.remove(own[0])
                return {"ok": True, "artifact_id": str(own[0]["id"])}
        return Response({"code": "not_found", "msg": "no such artifact"}, 404)

    def _listed(self, artifact):
        return {
            "workflow_run_backend_id": f"run-{artifact['workflow_run']['id']}",
            "workflow_job_run_backend_id": self._jobs.get(artifact["id"], ""),
            "database_id": str(artifact["id"]),
            "name": artifact["name"],
            "size": str(artifact["size_in_bytes"]),
            "created_at": artifact["created_at"],
        }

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
