"""Measures printed text: its words, by Tesseract, and its slope."""

import re

import numpy as np
from job import encoded, output_of
from measure import luma
from PIL import Image, ImageOps


def words_of(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", text.lower()))


def share_read(picture: Image.Image, text: str) -> float:
    """The share of the words of `text` that Tesseract reads in the picture."""
    command = ["env", "OMP_THREAD_LIMIT=1", "tesseract", "-", "-", "--psm", "6", "--dpi", "150"]
    read = output_of(*command, given=encoded(picture, "PPM")).decode()
    return len(words_of(text) & words_of(read)) / len(words_of(text))


def skew(page: Image.Image) -> float:
    """The slope of the lines in degrees, up to 5: the turn at which rows of ink differ most from their neighbours."""
    ink = ImageOps.invert(ImageOps.contain(ImageOps.crop(page.convert("L"), page.width // 20), (700, 700)))
    ink = ink.point(lambda value: value if value > 60 else 0)

    def contrast(degrees: float) -> float:
        return float(np.diff(luma(ink.rotate(-degrees, Image.Resampling.BILINEAR)).sum(axis=1)).var())

    return max((step / 5 for step in range(-25, 26)), key=contrast)
