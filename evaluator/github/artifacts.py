"""Uploading an artifact, by the protocol that GitHub's own client speaks."""

import base64
import hashlib
import json
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote, urlsplit

import httpx

from evaluator.github.api import GitHubError, send
from evaluator.github.context import Job

BLOCK_BYTES = 8 * 1024 * 1024

_SERVICE = "twirp/github.actions.results.api.v1.ArtifactService"
_BLOB_VERSION = {"x-ms-version": "2026-04-06"}


def upload(client: httpx.Client, job: Job, name: str, folder: Path, files: Sequence[Path]) -> str:
    """Returns the artifact's web address."""
    service = _Service(client, job)
    with tempfile.TemporaryFile() as archive:
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            for file in files:
                zipped.write(file, file.relative_to(folder).as_posix())
        size, sha256 = _put_blocks(client, service.create(name), archive)
    done = service.call("FinalizeArtifact", name=name, size=str(size), hash=f"sha256:{sha256}")
    return f"{job.run_url}/artifacts/{_field(done, 'artifact_id')}"


class _Service:
    def __init__(self, client: httpx.Client, job: Job) -> None:
        if not (job.results_url and job.runtime_token):
            raise GitHubError("this runner offers no artifact service")
        origin = urlsplit(job.results_url)
        self._client = client
        self._url = f"{origin.scheme}://{origin.netloc}/{_SERVICE}"
        self._headers = {"authorization": f"Bearer {job.runtime_token}"}
        self._ids = _backend_ids(job.runtime_token)

    def call(self, method: str, **fields: Any) -> dict[str, Any]:
        response = send(
            self._client, "POST", f"{self._url}/{method}", headers=self._headers, json=self._ids | fields
        )
        reply: dict[str, Any] = response.json()
        if method != "ListArtifacts" and not reply.get("ok"):
            raise GitHubError(f"{method} was refused")
        return reply

    def create(self, name: str) -> str:
        """Returns where to put the zip. An artifact of that name from an earlier attempt is replaced."""
        fields = {"name": name, "version": 7, "mime_type": "application/zip"}
        try:
            created = self.call("CreateArtifact", **fields)
        except GitHubError as error:
            if error.status != 409:
                raise
            for old in self.call("ListArtifacts", name_filter=name).get("artifacts", []):
                self.call("DeleteArtifact", name=name, **{key: _field(old, key) for key in self._ids})
            created = self.call("CreateArtifact", **fields)
        return _field(created, "signed_upload_url")


def _backend_ids(token: str) -> dict[str, str]:
    try:
        claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
        [scope] = [scope for scope in claims["scp"].split() if scope.startswith("Actions.Results:")]
        _, run, job = scope.split(":")
    except (ValueError, LookupError):
        raise GitHubError("the runner's token names no workflow run") from None
    return {"workflow_run_backend_id": run, "workflow_job_run_backend_id": job}


def _field(reply: dict[str, Any], name: str) -> str:
    """Servers spell the fields of their replies in snake_case or in camelCase."""
    first, *rest = name.split("_")
    return str(reply.get(name) or reply[first + "".join(map(str.title, rest))])


def _put_blocks(client: httpx.Client, url: str, archive: IO[bytes]) -> tuple[int, str]:
    """The query is extended by hand, because httpx's `params` would replace the signature."""
    archive.seek(0)
    checksum = hashlib.sha256()
    ids: list[str] = []
    while block := archive.read(BLOCK_BYTES):
        checksum.update(block)
        ids.append(base64.b64encode(b"%012d" % len(ids)).decode())
        headers = _BLOB_VERSION | {"content-type": "application/octet-stream"}
        send(
            client,
            "PUT",
            f"{url}&comp=block&blockid={quote(ids[-1], safe='')}",
            content=block,
            headers=headers,
        )
    listing = "".join(f"<Latest>{block_id}</Latest>" for block_id in ids)
    body = f'<?xml version="1.0" encoding="UTF-8"?><BlockList>{listing}</BlockList>'
    headers = _BLOB_VERSION | {"content-type": "application/xml", "x-ms-blob-content-type": "application/zip"}
    send(client, "PUT", f"{url}&comp=blocklist", content=body, headers=headers)
    return archive.tell(), checksum.hexdigest()
