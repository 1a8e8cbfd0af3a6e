"""Draws and spoils pictures. docs/sample.jpg is `landscape`, tilted and darkened."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Floats = NDArray[np.float64]


def floats(picture: Image.Image) -> Floats:
    return np.asarray(picture.convert("RGB"), dtype=np.float64)


def picture_of(values: Floats) -> Image.Image:
    return Image.fromarray(values.round().clip(0, 255).astype(np.uint8))


def lit(picture: Image.Image, gains: tuple[float, float, float] | Floats) -> Image.Image:
    """The picture with its light multiplied."""
    return picture_of(((floats(picture) / 255) ** 2.2 * gains) ** (1 / 2.2) * 255)


def tilted(picture: Image.Image, degrees: float) -> Image.Image:
    """Turned anticlockwise and cropped, as a camera held askew would see it."""
    width, height = picture.size
    return picture.rotate(degrees, Image.Resampling.BICUBIC).crop(
        (width // 12, height // 12, width * 11 // 12, height * 11 // 12)
    )


def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def clouds(random: np.random.Generator, size: tuple[int, int], cells: tuple[int, int], octaves: int) -> Floats:
    """Fractal noise around zero."""
    total = np.zeros(size[::-1])
    for octave in range(octaves):
        grid = random.normal(size=(cells[1] << octave, cells[0] << octave)).astype(np.float32)
        total += np.asarray(Image.fromarray(grid).resize(size, Image.Resampling.BICUBIC)) * 0.55**octave
    return total


def landscape(seed: int = 1, size: tuple[int, int] = (2400, 1600)) -> Image.Image:
    """Mountains over a lake with a level shore at 58% of the height, and a red boathouse."""
    random, (width, height) = np.random.default_rng(seed), size
    down = np.linspace(0, 1, height)[:, None, None]
    view = np.broadcast_to(np.array([70, 120, 195]) + down / 0.55 * np.array([135, 100, 35]), (height, width, 3)).copy()
    cover = (clouds(random, size, (4, 6), 7)[..., None] * 0.55 - 0.1).clip(0, 1)
    view += (np.array([248, 246, 242]) - view) * cover
    for base, rise, colour in [(0.36, 0.06, (122, 132, 152)), (0.46, 0.04, (84, 100, 96)), (0.53, 0.015, (40, 60, 34))]:
        ridge = base + rise * clouds(random, (width, 1), (5, 1), 8)[..., None]
        rock = np.array(colour) * (1 + 0.16 * clouds(random, size, (24, 16), 6)[..., None])
        view += (rock - view) * ((down - ridge) * height).clip(0, 1)
    shore = int(height * 0.58)
    ripples = clouds(random, (width, height - shore), (10, 90), 4)[..., None]
    view[shore:] = view[shore - 1 : 2 * shore - height - 1 : -1] * (0.55 + 0.04 * ripples) + np.array([42, 52, 58])
    bank = 0.88 + 0.025 * clouds(random, (width, 1), (4, 1), 8)[..., None]
    grass = np.array([104, 98, 56]) * (1 + 0.3 * clouds(random, size, (90, 60), 4)[..., None])
    view += (grass - view) * ((down - bank) * height).clip(0, 1)
    picture = picture_of(view + random.normal(0, 1.2, view.shape))
    draw, unit = ImageDraw.Draw(picture), np.array([width, height] * 2)
    for box, colour in [
        ((0.2, 0.76, 0.34, 0.92), (168, 48, 40)),
        ((0.19, 0.73, 0.35, 0.765), (30, 28, 30)),
        ((0.22, 0.8, 0.25, 0.85), (236, 236, 232)),
        ((0.28, 0.81, 0.32, 0.92), (12, 10, 10)),
    ]:
        draw.rectangle(tuple(unit * box), colour)
    return picture
