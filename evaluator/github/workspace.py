"""A container action runs as root, and later steps could not change or remove root's files."""

import contextlib
import os
import time
from itertools import chain
from pathlib import Path


class Workspace:
    """The working directory, from the start of the step."""

    def __init__(self) -> None:
        self.root = Path.cwd()
        self._owner = self.root.stat()
        # File times may be as coarse as two seconds.
        self._since = time.time() - 2

    def hand_over(self, folder: Path) -> None:
        """Give the workspace's owner what we have written in the folder, and the folders that lead to it."""
        if self._owner.st_uid == os.geteuid():
            return
        folder = folder.resolve()
        leading = [path for path in (folder, *folder.parents) if path.is_relative_to(self.root)]
        inside = (Path(top, name) for top, folders, files in os.walk(folder) for name in (*folders, *files))
        for path in chain(leading, inside) if leading else ():
            with contextlib.suppress(OSError):
                found = path.lstat()
                if found.st_uid == os.geteuid() and found.st_ctime >= self._since:
                    os.lchown(path, self._owner.st_uid, self._owner.st_gid)
