"""The spec's `report` section: how the reports look."""

import base64
import io
import re
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from evaluator.core.errors import InputError, Place, describe
from evaluator.core.files import display_path
from evaluator.core.settings import Settings, Text
from evaluator.log.events import COLOR

# In pixels. The logo travels in the log, so that a merge without a checkout has it too.
LOGO_SIZE = 480, 160


def _colour(value: object) -> str:
    found = re.fullmatch(r"#?((?:[0-9a-f]{3}){1,2})", str(value).strip().lower())
    if not found:
        raise ValueError('is not a colour. Write it like "#1f6feb", with the quotes.')
    return "#" + (found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1]))


class ReportConfig(Settings):
    title: Text | None = None
    """The heading of the PDF and the page, in place of `name`."""
    logo: Text | None = None
    """A PNG, JPEG, GIF or WebP file."""
    color: Annotated[str, BeforeValidator(_colour)] = COLOR
    """The colour of headings and charts, such as "#1f6feb"."""
    font: Text | None = None
    """A TrueType or OpenType file for the PDF's text."""


def encoded_logo(path: Path, place: Place) -> str:
    from PIL import Image, ImageOps

    try:
        with Image.open(path, formats=("PNG", "JPEG", "GIF", "WEBP")) as opened:
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except Exception as error:  # A damaged image fails in many ways.
        problem = f"the logo `{display_path(path)}` cannot be read ({describe(error)})."
        raise InputError.at(place, f"{problem} Give a PNG, JPEG, GIF or WebP file.") from None
    image.thumbnail(LOGO_SIZE)
    image.save(stored := io.BytesIO(), "PNG")
    return base64.b64encode(stored.getvalue()).decode()


def font_family(regular: Path) -> dict[str, Path]:
    """The font, and by "B" and "I" those beside it that are named like Lato-Bold.ttf and Lato-Italic.ttf."""
    name = regular.stem.removesuffix("-Regular")
    others = {"B": regular.with_stem(f"{name}-Bold"), "I": regular.with_stem(f"{name}-Italic")}
    return {"": regular} | {weight: path for weight, path in others.items() if path.is_file()}


def checked_font(path: Path, place: Place) -> Path:
    from fpdf import FPDF

    for file in font_family(path).values() if path.is_file() else [path]:
        try:
            trial = FPDF()
            trial.add_font("trial", "", file)
            trial.add_page()
            trial.set_font("trial")
            trial.output()
        except Exception as error:  # A damaged font fails in many ways.
            problem = f"the font `{display_path(file)}` cannot be used ({describe(error)})."
            raise InputError.at(place, f"{problem} Give a .ttf, .otf or .ttc file.") from None
    return path
