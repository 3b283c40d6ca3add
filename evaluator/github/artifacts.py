"""Reading artifacts through the REST API."""

import re
from pathlib import Path

from evaluator.core.errors import InputError, NothingToMergeError, Place
from evaluator.github.api import Rest
from evaluator.github.job import Json
from evaluator.log.events import Shard

MAX_PAGES = 10
MAX_ZIP_BYTES = 500_000_000


def shard_name(name: str, shard: Shard) -> str:
    return f"{name}-shard-{shard.index}-of-{shard.total}"


def of_run(rest: Rest, run_id: object) -> dict[str, Json]:
    """By name. A re-run may leave two of a name; the higher id is the newer."""
    listed = rest.listing(f"/actions/runs/{run_id}/artifacts", "artifacts", MAX_PAGES)
    return {
        artifact["name"]: artifact
        for artifact in sorted(listed, key=lambda artifact: artifact["id"])
        if not artifact.get("expired")
    }


def download(rest: Rest, artifact: Json, folder: Path) -> Path:
    """The zip is only ever read by the names of its members, never unpacked."""
    if artifact.get("size_in_bytes", 0) > MAX_ZIP_BYTES:
        raise InputError.at(Place(artifact["name"]), f"is larger than {MAX_ZIP_BYTES // 1_000_000} MB.")
    path = folder / f"artifact-{int(artifact['id'])}.zip"
    path.write_bytes(rest.request("GET", f"/actions/artifacts/{artifact['id']}/zip").content)
    return path


def download_shards(rest: Rest, run_id: str, name: str, folder: Path) -> list[Path]:
    pattern = re.compile(rf"{re.escape(name)}-shard-[0-9]+-of-[0-9]+(-[0-9a-f]+)?")
    shards = [artifact for found, artifact in of_run(rest, run_id).items() if pattern.fullmatch(found)]
    if not shards:
        raise NothingToMergeError.at(
            None,
            f"This run has no artifact called {name}-shard-I-of-N. Let this job wait for the shards with "
            "`needs`, give it their `spec` and `artifact-name`, and see whether they ran.",
        )
    if twins := [artifact["name"] for artifact in shards if not re.search("-of-[0-9]+$", artifact["name"])]:
        problem = f"Several jobs of this run uploaded the same shard, such as {twins[0]}."
        raise InputError.at(
            None, f"{problem} Give each set of shards its own `artifact-name` and its own merge."
        )
    return [download(rest, artifact, folder) for artifact in shards]
