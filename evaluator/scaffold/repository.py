"""What git knows about the folder."""

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Repository:
    root: Path | None
    base_branch: str
    tracks_dotenv: bool


def repository(folder: Path) -> Repository:
    folder = folder.resolve()
    nearest = next(one for one in (folder, *folder.parents) if one.is_dir())

    def git(*arguments: str) -> str:
        try:
            done = subprocess.run(
                ["git", *arguments], cwd=nearest, capture_output=True, check=True, timeout=5
            )
        except (OSError, subprocess.SubprocessError):
            return ""
        return done.stdout.decode(errors="replace").strip()

    if not (root := git("rev-parse", "--show-toplevel")):
        return Repository(None, "main", tracks_dotenv=False)
    remote = git("symbolic-ref", "--short", "refs/remotes/origin/HEAD").removeprefix("origin/")
    local = [*git("branch", "--format=%(refname:short)").split(), git("branch", "--show-current")]
    branch = remote or next((name for name in ("main", "master", "trunk") if name in local), "main")
    return Repository(Path(root), branch, bool(git("ls-files", "--", str(folder / ".env"))))
