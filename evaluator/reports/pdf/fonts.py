"""The PDF's fonts: ours, and the system's for the scripts that ours lack."""

import logging
import re
from importlib.resources import files
from pathlib import Path

from fpdf import FPDF

from evaluator.core.text import printable

SANS, MONO = "sans", "mono"

_BUNDLED = {
    (SANS, ""): ("fontpkg_fira_sans", "FiraSans-Regular.ttf"),
    (SANS, "B"): ("fontpkg_fira_sans", "FiraSans-SemiBold.ttf"),
    (SANS, "I"): ("fontpkg_fira_sans", "FiraSans-Italic.ttf"),
    (MONO, ""): ("fontpkg_ibm_plex_mono", "IBMPlexMono-Regular.ttf"),
}
_SYSTEM = (
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc",
    "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf",
    "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
    "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
)
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")


class Fonts:
    """Fonts are loaded when first needed, because each one costs time to read and to embed."""

    def __init__(self, pdf: FPDF) -> None:
        # fontTools reports every table that it drops from a font.
        logging.getLogger("fontTools").setLevel(logging.ERROR)
        self._pdf = pdf
        self._untried = [Path(path) for path in _SYSTEM]
        self._fallbacks: list[str] = []
        self._extra: set[int] = set()

    def use(self, family: str, style: str, size: float) -> None:
        if family + style not in self._pdf.fonts:
            package, name = _BUNDLED[family, style]
            self._pdf.add_font(family, style, str(files(package) / "files" / name))
        self._pdf.set_font(family, style, size)

    def drawable(self, text: str) -> str:
        """The text for the current font. A character that no font has is spelt out, never dropped."""
        text = _INVISIBLE.sub("", printable(text)).expandtabs(4)
        shaped = _RIGHT_TO_LEFT.search(text) is not None
        if shaped != bool(self._pdf.text_shaping):
            # Slow, but without it Arabic comes out reversed and unjoined.
            self._pdf.set_text_shaping(shaped)
        if text.isascii():
            return text
        own = getattr(self._pdf.current_font, "cmap", {})
        missing = {point for point in map(ord, text) if point not in own and point != ord("\n")} - self._extra
        while missing and self._untried:
            self._add_fallback(self._untried.pop(0))
            missing -= self._extra
        return text.translate({point: f"[U+{point:04X}]" for point in missing})

    def _add_fallback(self, path: Path) -> None:
        if path.is_file():
            name = f"fallback{len(self._fallbacks)}"
            self._pdf.add_font(name, "", path)
            self._fallbacks.append(name)
            self._extra.update(getattr(self._pdf.fonts[name], "cmap", ()))
            self._pdf.set_fallback_fonts(self._fallbacks, exact_match=False)
