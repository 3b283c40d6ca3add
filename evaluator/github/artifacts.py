"""Artifacts: downloaded through the REST API, and uploaded by the protocol of GitHub's own client."""

import base64
import contextlib
import hashlib
import json
import re
import secrets
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import quote, urlsplit

from evaluator.core.errors import InputError, Place, UnfinishedError
from evaluator.github.api import GitHubError, RestApi, RetryingClient
from evaluator.github.job import Job, Json
from evaluator.log.events import Shard

MAX_PAGES = 10
MAX_ZIP_BYTES = 500_000_000
BLOCK_BYTES = 8 * 1024 * 1024

_SERVICE_PATH = "twirp/github.actions.results.api.v1.ArtifactService"
_NOT_ENTERPRISE_SERVER = re.compile(r"github\.com|.*\.ghe\.com|(.*\.)?localhost|127\.0\.0\.1")
_BLOB_VERSION = {"x-ms-version": "2026-04-06"}


def shard_name(name: str, shard: Shard) -> str:
    return f"{name}-shard-{shard.index}-of-{shard.total}"


def list_for_run(api: RestApi, run_id: object) -> dict[str, Json]:
    """A workflow run's artifacts, by name. A re-run may leave two of one name; the higher id is the newer."""
    listed = api.paginate(f"/actions/runs/{run_id}/artifacts", "artifacts", MAX_PAGES)
    oldest_first = sorted(listed, key=lambda artifact: artifact["id"])
    return {artifact["name"]: artifact for artifact in oldest_first if not artifact.get("expired")}


def download(api: RestApi, artifact: Json, folder: Path) -> Path:
    """The zip may come from a fork, so it is never unpacked. Its members are read by name."""
    if artifact.get("size_in_bytes", 0) > MAX_ZIP_BYTES:
        raise InputError.at(Place(artifact["name"]), f"is larger than {MAX_ZIP_BYTES // 1_000_000} MB.")
    path = folder / f"artifact-{int(artifact['id'])}.zip"
    path.write_bytes(api.request("GET", f"/actions/artifacts/{artifact['id']}/zip").content)
    return path


def download_shards(api: RestApi, run_id: str, name: str, folder: Path) -> list[Path]:
    pattern = re.compile(rf"{re.escape(name)}-shard-[0-9]+-of-[0-9]+(?P<suffix>-[0-9a-f]+)?")
    available = list_for_run(api, run_id)
    shards = [*filter(None, map(pattern.fullmatch, available))]
    if not shards:
        raise UnfinishedError.at(
            None,
            f"This run has no artifact called {name}-shard-I-of-N. Check that the shards ran, that this job "
            "waits for them with `needs`, and that it has the same `spec` and `artifact-name`.",
        )
    # An upload gets a suffix when its name is taken.
    if duplicates := [shard[0] for shard in shards if shard["suffix"]]:
        problem = f"Several jobs of this run uploaded the same shard, such as {duplicates[0]}."
        remedy = "Give each set of shards its own `artifact-name` and its own merge."
        raise InputError.at(None, f"{problem} {remedy}")
    return [download(api, available[shard[0]], folder) for shard in shards]


class Uploaded(NamedTuple):
    name: str
    url: str
    # Whether another step of this run has an artifact of the name that we asked for.
    name_clash: bool = False


def upload(client: RetryingClient, job: Job, name: str, folder: Path, files: Sequence[Path]) -> Uploaded:
    service = _ArtifactService(client, job)
    with tempfile.TemporaryFile() as archive:
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            for file in files:
                zipped.write(file, file.relative_to(folder).as_posix())
        # In a first attempt, an artifact of this name belongs to another step and must stay.
        final_name, url = service.reserve(name, replace=job.attempt != 1)
        size, sha256 = _put_blocks(client, url, archive)
    reply = service.call("FinalizeArtifact", name=final_name, size=str(size), hash=f"sha256:{sha256}")
    # Our own request may have taken the name, if its reply was lost. That leaves no artifact.
    name_clash = final_name != name and job.attempt == 1 and bool(service.find(name))
    return Uploaded(final_name, f"{job.run_url}/artifacts/{reply['artifact_id']}", name_clash)


class _ArtifactService:
    def __init__(self, client: RetryingClient, job: Job) -> None:
        host = urlsplit(job.server_url).hostname or ""
        if not _NOT_ENTERPRISE_SERVER.fullmatch(host):
            raise GitHubError("on Enterprise Server, add a step that runs actions/upload-artifact@v3 on them")
        if not (job.results_url and job.runtime_token):
            raise GitHubError("this runner offers no artifact service")
        origin = urlsplit(job.results_url)
        self._client = client
        self._url = f"{origin.scheme}://{origin.netloc}/{_SERVICE_PATH}"
        self._headers = {"authorization": f"Bearer {job.runtime_token}"}
        self._ids = _backend_ids(job.runtime_token)

    def call(self, method: str, **fields: Any) -> Json:
        url, body = f"{self._url}/{method}", self._ids | fields
        try:
            reply: Json = self._client.fetch("POST", url, headers=self._headers, json=body).json()
        except GitHubError as error:
            if "insufficient usage" not in str(error):
                raise
            remedy = "delete old artifacts or shorten their retention; until then no new baseline is stored"
            raise GitHubError(f"the storage quota is full: {remedy}") from None
        if method != "ListArtifacts" and not reply.get("ok"):
            raise GitHubError(f"{method} was refused")
        return reply

    def reserve(self, name: str, *, replace: bool) -> tuple[str, str]:
        """The name, with a suffix if it is taken, and the URL to upload the zip to."""
        url = self._create(name)
        if url is None and replace:
            self._delete(name)
            url = self._create(name)
        if url:
            return name, url
        if url := self._create(suffixed := f"{name}-{secrets.token_hex(3)}"):
            return suffixed, url
        raise GitHubError(f"the name {name} is taken")

    def find(self, name: str) -> list[Json]:
        return list(self.call("ListArtifacts", name_filter=name).get("artifacts", []))

    def _create(self, name: str) -> str | None:
        """The URL to upload to, or None if the name is taken."""
        try:
            reply = self.call("CreateArtifact", name=name, version=7, mime_type="application/zip")
        except GitHubError as error:
            if error.status != 409:
                raise
            return None
        return str(reply["signed_upload_url"])

    def _delete(self, name: str) -> None:
        for old in self.find(name):
            with contextlib.suppress(GitHubError):  # GitHub may have removed it already.
                self.call("DeleteArtifact", name=name, **{key: old[key] for key in self._ids})


def _backend_ids(token: str) -> dict[str, str]:
    """The ids of the run and the job, which every call needs. Only the runtime token, a JWT, has them."""
    try:
        claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
        [scope] = [scope for scope in claims["scp"].split() if scope.startswith("Actions.Results:")]
        _, run, job = scope.split(":")
    except (ValueError, LookupError):
        raise GitHubError("the runner's token names no workflow run") from None
    return {"workflow_run_backend_id": run, "workflow_job_run_backend_id": job}


def _put_blocks(client: RetryingClient, url: str, archive: IO[bytes]) -> tuple[int, str]:
    """Upload to Azure's blob storage, and return the size and the SHA-256."""
    archive.seek(0)
    checksum = hashlib.sha256()
    ids: list[str] = []
    headers = _BLOB_VERSION | {"content-type": "application/octet-stream"}
    while block := archive.read(BLOCK_BYTES):
        checksum.update(block)
        ids.append(base64.b64encode(b"%012d" % len(ids)).decode())
        # The query is extended by hand, because httpx's `params` would replace the signature.
        block_url = f"{url}&comp=block&blockid={quote(ids[-1], safe='')}"
        client.fetch("PUT", block_url, content=block, headers=headers)
    listing = "".join(f"<Latest>{block_id}</Latest>" for block_id in ids)
    body = f'<?xml version="1.0" encoding="UTF-8"?><BlockList>{listing}</BlockList>'
    headers = _BLOB_VERSION | {"content-type": "application/xml", "x-ms-blob-content-type": "application/zip"}
    client.fetch("PUT", f"{url}&comp=blocklist", content=body, headers=headers)
    return archive.tell(), checksum.hexdigest()
