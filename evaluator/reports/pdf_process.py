"""Drawing a run's PDF in a second process, which loads fpdf2 while this one asks the bot."""

import gc
import os
import pickle
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from evaluator.core.process import may_fork
from evaluator.log.events import Branding
from evaluator.reports.blocks import MAX_PDF_ENTRIES, MAX_PDF_ROWS, Block, Document, Entries, Table

# fpdf2 imports these if they are installed, for features that the report does not use.
_NOT_NEEDED = ("numpy", "cryptography")


class PdfProcess:
    """Where there is no second process, or it fails, the PDF is drawn in this one."""

    def __init__(self) -> None:
        self._child: tuple[int, socket.socket] | None = None

    def start(self) -> None:
        if not may_fork() or "fpdf" in sys.modules:
            return
        ours, theirs = socket.socketpair()
        with theirs, suppress(OSError):
            if not (pid := os.fork()):
                ours.close()
                _serve(theirs)
            self._child = pid, ours

    def draw(
        self,
        document: Document,
        branding: Branding,
        font: Path | None,
        see_also: str,
        screenshots: Callable[[str], bytes | None],
    ) -> Callable[[], bytes]:
        """Begin, once. The function that is returned waits for the PDF. The arguments must pickle."""
        job = _with_entries_built(document), branding, font, see_also, screenshots
        if self._child:
            with suppress(OSError):
                self._child[1].sendall(pickle.dumps(job))

        def finish() -> bytes:
            if self._child:
                with (
                    suppress(OSError, EOFError, pickle.UnpicklingError),
                    self._child[1].makefile("rb") as reply,
                ):
                    return bytes(pickle.load(reply))
            from evaluator.reports.pdf.document import render_pdf

            return render_pdf(*job)

        return finish

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child[1].close()
            with suppress(OSError):
                os.kill(child[0], signal.SIGKILL)
                os.waitpid(child[0], 0)


def _serve(parent: socket.socket) -> NoReturn:
    """The socket closes however the parent ends, and that ends the child."""
    try:
        # The terminal's Ctrl-C is for the parent, which still wants its reports.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        # Whoever reads the parent's output must not have to wait for this process.
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        os.nice(5)  # The bot is being timed, and may run on this machine.
        gc.freeze()  # A collection would copy the memory that is shared with the parent.
        sys.modules.update(dict.fromkeys(_NOT_NEEDED))  # type: ignore[arg-type]
        from evaluator.reports.pdf.document import render_pdf

        parent.sendall(pickle.dumps(render_pdf(*pickle.load(parent.makefile("rb")))))
    finally:
        os._exit(0)


def _with_entries_built(document: Document) -> Document:
    """An entry is built from the run, which only this process has. Rows past the limit are only counted."""

    def padded(shown: Sequence[Any], length: int) -> list[Any]:
        return [*shown, *[None] * (length - len(shown))]

    def built(block: Block) -> Block:
        if isinstance(block, Table):
            return block._replace(rows=padded(block.rows[: block.limit or MAX_PDF_ROWS], len(block.rows)))
        if isinstance(block, Entries):
            shown = [*map(block.build, block.rows[: block.limit or MAX_PDF_ENTRIES])]
            return Entries(
                padded(shown, len(block.rows)), limit=block.limit, pages=block.pages, noun=block.noun
            )
        return block

    sections = [own._replace(blocks=[*map(built, own.blocks)]) for own in document.sections_for("pdf")]
    return replace(document, sections=sections)
