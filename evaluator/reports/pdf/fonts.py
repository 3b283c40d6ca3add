"""The PDF's fonts: the user's, ours, and the system's for the scripts that those lack."""

import logging
import re
import string
from importlib.resources import files
from pathlib import Path

import uharfbuzz  # type: ignore[import-untyped]
from fpdf import FPDF

from evaluator.core.text import printable
from evaluator.spec.branding import font_family

SANS, MONO = "sans", "mono"
_CUSTOM, _LATIN, _EMOJI = "custom", "latin", "emoji"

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
_NEEDS_SHAPING = re.compile(
    "[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc\U0001f1e6-\U0001f1ff\U0001f3fb-\U0001f3ff]"
)
_EMOJI_RANGE = re.compile("[\U0001f000-\U0001faff]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")
# Latin-1, and the punctuation and signs that the reports use. Most reports need no other character.
_COMMON = frozenset([*map(chr, range(0x20, 0x7F)), *map(chr, range(0xA0, 0x100)), *"\n–—‘’“”•…€−≤"])


class Fonts:
    """Fonts are loaded when first needed, because each one costs time to read and to embed."""

    def __init__(self, pdf: FPDF, custom: Path | None, scratch: Path) -> None:
        """`scratch` is a folder that lasts until the PDF has been written."""
        # fontTools reports every table that it drops from a font.
        logging.getLogger("fontTools").setLevel(logging.ERROR)
        self._pdf, self._scratch = pdf, scratch
        self._files = {
            key: Path(str(files(package)), "files", name) for key, (package, name) in _BUNDLED.items()
        }
        self._files |= {family: Path(path) for family, path in _SYSTEM.items()}
        if custom:
            self._files |= {_CUSTOM + weight: path for weight, path in font_family(custom).items()}
        # A custom font without Latin letters is used only for the characters that it has.
        has_latin = not self._missing(_CUSTOM, set(string.ascii_letters + string.digits))
        self._body_family = _CUSTOM if has_latin else SANS
        # Whether any character was shown as its Unicode number.
        self.lacked_characters = False

    def select(self, text: str, family: str, weight: str, size: float) -> str:
        """Switch to the fonts for this text. Returns it with `[U+1234]` for a character that no font has."""
        text = _INVISIBLE.sub("", printable(text)).expandtabs(4)
        family = self._body_family if family == SANS else family
        weight = weight if family + weight in self._files else ""
        family = _LATIN if family == SANS and _COMMON.issuperset(text) else family
        self._load(family, weight)
        self._pdf.set_font(family, weight, size)
        needs_shaping = _NEEDS_SHAPING.search(text) is not None
        if needs_shaping != bool(self._pdf.text_shaping):
            # Slow, but without it Arabic comes out reversed and unjoined.
            self._pdf.set_text_shaping(needs_shaping)
        missing = self._missing(family, set(text) - {"\n"}, weight)
        fallbacks = []
        # The colour emoji font goes first, because DejaVu has some emoji too, in black.
        for fallback in (_CUSTOM, SANS, *([_EMOJI] if _EMOJI_RANGE.search(text) else []), *_SYSTEM):
            if missing and (still_missing := self._missing(fallback, missing)) != missing:
                fallbacks.append(fallback)
                missing = still_missing
        self._pdf.set_fallback_fonts(fallbacks, exact_match=False)
        self.lacked_characters |= bool(missing)
        return text.translate({ord(letter): f"[U+{ord(letter):04X}]" for letter in missing})

    def _missing(self, family: str, letters: set[str], weight: str = "") -> set[str]:
        key = family + weight
        if key not in self._pdf.fonts and not (key in self._files and self._files[key].is_file()):
            return letters
        self._load(family, weight)
        known = getattr(self._pdf.fonts[key], "cmap", {})
        return {letter for letter in letters if ord(letter) not in known}

    def _load(self, family: str, weight: str) -> None:
        key = family + weight
        if key in self._pdf.fonts:
            return
        if family == _LATIN:
            path = self._scratch / f"{key}.ttf"
            path.write_bytes(_common_subset(self._files[SANS + weight]))
            self._pdf.add_font(family, weight, path)
            # The whole font may be embedded too, and two fonts of a PDF must not share a name.
            self._pdf.fonts[key].name += "Latin"
        else:
            self._pdf.add_font(family, weight, self._files[key])


def _common_subset(path: Path) -> bytes:
    """HarfBuzz cuts a font down in 1 ms, and fpdf2 then needs 13 ms in place of 33 to read and embed it."""
    subset = uharfbuzz.SubsetInput()
    subset.unicode_set.update(uharfbuzz.Set(map(ord, _COMMON)))
    subset.drop_table_tag_set.update(uharfbuzz.Set(map(int.from_bytes, (b"GSUB", b"GPOS", b"GDEF"))))
    subset.flags = uharfbuzz.SubsetFlags.GLYPH_NAMES | uharfbuzz.SubsetFlags.NOTDEF_OUTLINE
    return bytes(uharfbuzz.subset(uharfbuzz.Face(path.read_bytes()), subset).blob.data)
