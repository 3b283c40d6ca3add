"""The PDF's fonts: the user's, ours, and the system's for the scripts that those lack."""

import logging
import re
import string
from importlib.resources import files
from pathlib import Path

from fpdf import FPDF

from evaluator.core.text import printable
from evaluator.spec.branding import font_family

SANS, MONO = "sans", "mono"
_OWN, _EMOJI = "own", "emoji"

_BUNDLED = {
    SANS: ("fontpkg_fira_sans", "FiraSans-Regular.ttf"),
    f"{SANS}B": ("fontpkg_fira_sans", "FiraSans-SemiBold.ttf"),
    f"{SANS}I": ("fontpkg_fira_sans", "FiraSans-Italic.ttf"),
    MONO: ("fontpkg_ibm_plex_mono", "IBMPlexMono-Regular.ttf"),
}
_SYSTEM = {
    "dejavu": "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "wenquanyi": "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc",
    "noto": "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
    "unicode": "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
    "yahei": "C:/Windows/Fonts/msyh.ttc",
    "segoe": "C:/Windows/Fonts/segoeui.ttf",
    _EMOJI: "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf",
}
# Scripts whose letters join or change places, and flags and skin tones, which are pairs of characters.
_SHAPED = re.compile(
    "[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc\U0001f1e6-\U0001f1ff\U0001f3fb-\U0001f3ff]"
)
_PICTURE = re.compile("[\U0001f000-\U0001faff]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")


class Fonts:
    """Fonts are loaded when first needed, because each one costs time to read and to embed."""

    def __init__(self, pdf: FPDF, own: Path | None) -> None:
        # fontTools reports every table that it drops from a font.
        logging.getLogger("fontTools").setLevel(logging.ERROR)
        self._pdf = pdf
        self._files = {
            key: Path(str(files(package)), "files", name) for key, (package, name) in _BUNDLED.items()
        }
        self._files |= {family: Path(path) for family, path in _SYSTEM.items()}
        self._files |= {_OWN + weight: path for weight, path in font_family(own).items()} if own else {}
        # A font without our alphabet serves only for the letters that it has.
        self._text = (
            _OWN if own and not self._lacking(_OWN, set(string.ascii_letters + string.digits)) else SANS
        )
        # Whether any character had to be spelt out.
        self.fell_short = False

    def use(self, family: str, weight: str, size: float) -> None:
        family = self._text if family == SANS else family
        weight = weight if family + weight in self._files else ""
        self._load(family, weight)
        self._pdf.set_font(family, weight, size)

    def drawable(self, text: str) -> str:
        """The text for the current font. A character that no font has is spelt out, never dropped."""
        text = _INVISIBLE.sub("", printable(text)).expandtabs(4)
        shaped = _SHAPED.search(text) is not None
        if shaped != bool(self._pdf.text_shaping):
            # Slow, but without it Arabic comes out reversed and unjoined.
            self._pdf.set_text_shaping(shaped)
        own = getattr(self._pdf.current_font, "cmap", {})
        missing = {letter for letter in set(text) - {"\n"} if ord(letter) not in own}
        fallbacks = []
        # DejaVu has some emoji too, in black.
        for family in (_OWN, SANS, *([_EMOJI] if _PICTURE.search(text) else []), *_SYSTEM):
            if missing and (left := self._lacking(family, missing)) != missing:
                fallbacks.append(family)
                missing = left
        self._pdf.set_fallback_fonts(fallbacks, exact_match=False)
        self.fell_short |= bool(missing)
        return (
            text.translate({ord(letter): f"[U+{ord(letter):04X}]" for letter in missing}) if missing else text
        )

    def _lacking(self, family: str, letters: set[str]) -> set[str]:
        if family not in self._pdf.fonts and not (family in self._files and self._files[family].is_file()):
            return letters
        self._load(family, "")
        known = getattr(self._pdf.fonts[family], "cmap", {})
        return {letter for letter in letters if ord(letter) not in known}

    def _load(self, family: str, weight: str) -> None:
        if family + weight not in self._pdf.fonts:
            self._pdf.add_font(family, weight, self._files[family + weight])
