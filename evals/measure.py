"""Reads results and measures them. Values run from 0 to 255; boxes are left, top, right, bottom."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from job import Unmeasurable
from numpy.typing import NDArray
from pictures import Floats, floats
from PIL import Image, ImageDraw, ImageOps

Mask = NDArray[np.bool_]
Box = tuple[int, int, int, int]
Size = tuple[int, int]


def opened(path: Path) -> Image.Image:
    """The file, which must be in the format that its name promises."""
    try:
        picture = Image.open(path)
        picture.load()
    except OSError as error:
        raise Unmeasurable(f"a readable {path.name}") from error
    if picture.format != Image.registered_extensions().get(path.suffix.lower()):
        raise Unmeasurable(f"{path.name} in the format of its name")
    return picture


def rgba(path: Path, size: Size | None = None) -> Image.Image:
    """The file as a viewer shows it: upright, at 8 bits."""
    picture = ImageOps.exif_transpose(opened(path))
    if size and picture.size != size:
        raise Unmeasurable(f"{path.name} at {size[0]}x{size[1]}, not {picture.width}x{picture.height}")
    if picture.mode == "I;16":
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    return picture.convert("RGBA")


def shown(path: Path, size: Size | None = None) -> Image.Image:
    """The file on a white ground."""
    picture = rgba(path, size)
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*"))


def luma(picture: Image.Image) -> Floats:
    return np.asarray(picture.convert("L"), dtype=np.float64)


def blurred(values: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(values, (0, 0), sigma), dtype=np.float64)


def detail(picture: Image.Image, sigma: float) -> Floats:
    return luma(picture) - blurred(luma(picture), sigma)


def correlation(one: Floats, other: Floats) -> float:
    return float(np.corrcoef(one.ravel(), other.ravel())[0, 1]) if one.std() and other.std() else 0.0


def difference(one: Image.Image, other: Image.Image, sigma: float = 1.5) -> Floats:
    """The largest difference among each pixel's channels, blurred first so that JPEG's noise cancels."""
    return np.asarray(np.abs(blurred(floats(one) - floats(other), sigma)).max(axis=2))


def unchanged(result: Image.Image, source: Image.Image, where: Mask, sigma: float = 1.5) -> bool:
    return bool((difference(result, source, sigma)[where] > 14).mean() < 0.003)


def boxes_mask(size: Size, *boxes: Box) -> Mask:
    mask = np.zeros(size[::-1], dtype=bool)
    for left, top, right, bottom in boxes:
        mask[max(top, 0) : bottom, max(left, 0) : right] = True
    return mask


def polygon_mask(size: Size, points: Sequence[tuple[int, int]]) -> Mask:
    mask = Image.new("1", size)
    ImageDraw.Draw(mask).polygon(points, fill=1)
    return np.asarray(mask.convert("L")) > 0


def grown(mask: Mask, radius: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))
    return np.asarray(cv2.dilate(mask.astype(np.uint8), disc)) > 0


def shrunk(mask: Mask, radius: int) -> Mask:
    return ~grown(~mask, radius)


def padded(box: Box, margin: int) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def bounds(mask: Mask, what: str) -> Box:
    box = Image.fromarray(mask).getbbox()
    if box is None:
        raise Unmeasurable(f"{what} in the picture")
    return box


def blended(ground: Image.Image, top: Image.Image, where: Mask) -> Image.Image:
    return Image.composite(top, ground, Image.fromarray(where))
