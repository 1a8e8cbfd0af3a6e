"""Draws the pictures that the tasks start from, so that the trials need no one else's photos."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

Floats = NDArray[np.float64]
SECRET = (330, 296, 790, 334)
BUTTON = (330, 470, 520, 524)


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


def page() -> Image.Image:
    random, paper = np.random.default_rng(2), Image.new("RGB", (1500, 2000), (238, 236, 228))
    words = (
        "the lake level rose after a wet spring and the north path was closed until the bridge could be mended".split()
    )
    for line in range(30):
        ImageDraw.Draw(paper).text(
            (220, 260 + line * 50), " ".join(random.choice(words, 13)), (35, 35, 40), ImageFont.load_default(32)
        )
    return paper


def screenshot() -> Image.Image:
    screen = Image.new("RGB", (1280, 720), (246, 247, 249))
    draw = ImageDraw.Draw(screen)
    draw.rectangle((0, 0, 260, 720), (34, 44, 66))
    draw.rounded_rectangle(BUTTON, 8, (30, 110, 230))
    rows = [
        (60, "Account settings"),
        (150, "Display name"),
        (190, "Example Studio"),
        (260, "API key"),
        (300, "demo-4f9a-77c1-e02b-93dd-5a68"),
        (370, "Plan: Team"),
    ]
    for top, text in rows:
        draw.text((334, top), text, (25, 28, 35), ImageFont.load_default(28))
    draw.text((392, 482), "Save", "white", ImageFont.load_default(28))
    return screen


def product() -> Image.Image:
    """A teal bottle, off centre on a light grey ground."""
    ground = Image.new("RGB", (2600, 2200), (233, 232, 229))
    draw = ImageDraw.Draw(ground)
    draw.rounded_rectangle((700, 620, 1300, 2000), 120, (20, 130, 135))
    draw.rounded_rectangle((880, 240, 1120, 680), 40, (50, 50, 55))
    draw.rectangle((700, 1100, 1300, 1500), (200, 160, 60))
    return picture_of(
        floats(ground.filter(ImageFilter.GaussianBlur(1.2))) + np.random.default_rng(3).normal(0, 1, (2200, 2600, 3))
    )


def logo() -> Image.Image:
    """Two magenta rings side by side, off centre on a clear ground."""
    mark = Image.new("RGBA", (2400, 1600), (0, 0, 0, 0))
    for left in (200, 900):
        ImageDraw.Draw(mark).ellipse((left, 300, left + 1000, 1300), outline=(230, 20, 200, 255), width=220)
    return mark.reduce(2)
