"""PNG, JPEG and TIFF files as pictures of pages."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from core.reading.pdf.results import PAGE_PIXELS, Refusal

_READABLE_WIDTH = 1200  # a long screenshot is made no narrower
_MOST_PIXELS = 6 * PAGE_PIXELS


def page_count(content: bytes) -> int:
    with _opened(content) as image:
        return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def picture_of(content: bytes, index: int) -> Image.Image:
    """The page as it is shown: upright, on white, and no larger than OCR needs."""
    with _opened(content) as image:
        image.seek(index)
        area = image.width * image.height
        scale = max(math.sqrt(PAGE_PIXELS / area), _READABLE_WIDTH / min(image.size))
        side = math.ceil(max(image.size) * min(1, scale, math.sqrt(_MOST_PIXELS / area)))
        image.draft(None, (side // 2, side // 2))
        picture = ImageOps.exif_transpose(image)
        if picture.mode.startswith("I"):  # 16 bits of grey
            picture = picture.point(lambda value: value / 256)
        picture = picture.convert("RGBA")
        picture.thumbnail((side, side))
        return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert(
            "RGB"
        )


def turned(picture: Image.Image, angle: float) -> Image.Image:
    if not angle:
        return picture
    paper = tuple(np.median(np.asarray(picture)[::16, ::16], axis=(0, 1)).astype(int).tolist())
    return picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=paper)


@contextmanager
def _opened(content: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(BytesIO(content), formats=["PNG", "JPEG", "TIFF"]) as image:
            yield image
    except Image.DecompressionBombError:
        raise Refusal("too_large", 2 * (Image.MAX_IMAGE_PIXELS or 0) // 10**6) from None
    except (OSError, SyntaxError):
        raise Refusal("damaged") from None
