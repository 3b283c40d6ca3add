"""The logo and screenshots. A log may come from elsewhere, so either may be damaged."""

import io
from typing import NamedTuple

from PIL import Image


class Picture(NamedTuple):
    image: Image.Image
    # In millimetres.
    width: float
    height: float


def fitted(png: bytes, width: float, height: float) -> Picture | None:
    """The image at the largest size within these bounds. None if it cannot be read."""
    try:
        image = Image.open(io.BytesIO(png), formats=("PNG",))
        image.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    scale = min(width / image.width, height / image.height)
    return Picture(image, image.width * scale, image.height * scale)
