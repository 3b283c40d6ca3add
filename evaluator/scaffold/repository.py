"""What git knows about the folder."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from evaluator.core.git import ask_git


@dataclass(frozen=True)
class Repository:
    root: Path | None
    base_branch: str
    tracks_dotenv: bool


def repository(folder: Path) -> Repository:
    folder = folder.resolve()
    nearest = next(one for one in (folder, *folder.parents) if one.is_dir())
    git = partial(ask_git, nearest)
    if not (root := git("rev-parse", "--show-toplevel")):
        return Repository(None, "main", tracks_dotenv=False)
    remote = git("symbolic-ref", "--short", "refs/remotes/origin/HEAD").removeprefix("origin/")
    local = [*git("branch", "--format=%(refname:short)").split(), git("branch", "--show-current")]
    branch = remote or next((name for name in ("main", "master", "trunk") if name in local), "main")
    return Repository(Path(root), branch, bool(git("ls-files", "--", str(folder / ".env"))))
