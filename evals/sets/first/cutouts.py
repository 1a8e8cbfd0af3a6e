"""Parting a subject from its background."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from job import Checks, Files, Job
from measure import Mask, blended, bounds, difference, grown, polygon_mask, rgba, shown, shrunk, unchanged
from pictures import floats
from PIL import Image
from sources import clic

# A model-labelled outline, good to about four pixels.
MAN = [
    (775, 15), (720, 35), (672, 80), (650, 135), (650, 210), (648, 240), (665, 280), (690, 295), (697, 328),
    (652, 322), (637, 355), (600, 385), (565, 425), (500, 452), (440, 480), (408, 515), (385, 575), (345, 665),
    (312, 750), (310, 780), (1110, 780), (1095, 730), (1063, 655), (1055, 600), (1020, 550), (970, 510), (922, 478),
    (934, 410), (905, 378), (872, 365), (895, 325), (912, 270), (916, 198), (922, 150), (905, 90), (865, 45), (820, 25),
]  # fmt: skip


class CutOut(Job):
    request = (
        "Cut the man out of model.jpg for a poster: cutout.png, the same size, with the yellow wall and his shadow on "
        "it fully transparent, no yellow rim, and no holes in him."
    )

    def man(self) -> Mask:
        return polygon_mask(clic("28d24b").size, MAN)

    def yellow(self, picture: Image.Image) -> Mask:
        _, green, blue = floats(picture).transpose(2, 0, 1)
        return np.asarray(green - blue > 60)

    def inputs(self) -> Files:
        return {"model.jpg": clic("28d24b")}

    def checks(self, folder: Path) -> Checks:
        source = clic("28d24b")
        result = rgba(folder / "cutout.png", source.size)
        alpha = np.asarray(result.getchannel("A"))
        inside = shrunk(self.man(), 10)
        yield "the wall and shadow transparent", (alpha[~grown(self.man(), 10)] > 25).mean() < 0.003
        yield "no holes in him", (alpha[inside] < 230).mean() < 0.003
        yield "no yellow rim", (self.yellow(result) & (alpha > 128) & ~inside).sum() < 2000
        yield "his colours unchanged", unchanged(result, source, inside)

    def cut(self, kept: Mask) -> Files:
        picture = clic("28d24b").copy()
        picture.putalpha(Image.fromarray(kept))
        return {"cutout.png": picture}

    def right(self) -> Files:
        return self.cut(self.man())

    def untouched(self) -> Files:
        return {"cutout.png": clic("28d24b")}

    def near_misses(self) -> Iterator[Files]:
        yield self.cut(~self.yellow(clic("28d24b")))
        yield self.cut(grown(self.man(), 4))


def silhouette(picture: Image.Image) -> Mask:
    """The pepper with its white highlights: all within the outline of what is red or green."""
    red, green, blue = floats(picture).transpose(2, 0, 1)
    coloured = shrunk(grown(np.maximum(red, green) - blue > 20, 4), 4)
    outlines, _ = cv2.findContours(coloured.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = sorted(outlines, key=cv2.contourArea)[-1:]
    return np.asarray(cv2.drawContours(np.zeros(red.shape, np.uint8), largest, -1, (1,), cv2.FILLED)) > 0


class ProductShot(Job):
    request = (
        "The marketplace rejected pepper.jpg. They want a 1000x1000 JPEG on pure white with no shadow, the product "
        "centred, whole, in its true colours and filling 85% of the height. Save it as listing.jpg."
    )

    def inputs(self) -> Files:
        return {"pepper.jpg": clic("604308")}

    def checks(self, folder: Path) -> Checks:
        source = clic("604308")
        result = shown(folder / "listing.jpg", (1000, 1000))
        left, top, right, bottom = bounds(silhouette(result), "the pepper")
        yield "85% of the height", abs(bottom - top - 850) <= 20
        yield "centred", max(abs(left + right - 1000), abs(top + bottom - 1000)) <= 30
        box = bounds(silhouette(source), "the pepper")
        shape = (box[2] - box[0]) / (box[3] - box[1])
        yield "its own proportions", abs((right - left) / (bottom - top) / shape - 1) < 0.03
        expected = Image.new("RGB", result.size, "white")
        expected.paste(source.crop(box).resize((right - left, bottom - top)), (left, top))
        pepper = silhouette(expected)
        yield "a pure white ground", (floats(result).min(axis=2)[~grown(pepper, 10)] < 252).mean() < 0.004
        yield "the pepper whole and true", (difference(result, expected, 4)[shrunk(pepper, 8)] > 20).mean() < 0.04

    def listed(self, picture: Image.Image, height: int) -> Files:
        pepper = picture.crop(bounds(silhouette(clic("604308")), "the pepper"))
        pepper = pepper.resize((pepper.width * height // pepper.height, height))
        listing = Image.new("RGB", (1000, 1000), "white")
        listing.paste(pepper, ((1000 - pepper.width) // 2, (1000 - height) // 2))
        return {"listing.jpg": listing}

    def on_white(self) -> Image.Image:
        source = clic("604308")
        return blended(Image.new("RGB", source.size, "white"), source, silhouette(source))

    def right(self) -> Files:
        return self.listed(self.on_white(), 850)

    def untouched(self) -> Files:
        return {"listing.jpg": clic("604308")}

    def near_misses(self) -> Iterator[Files]:
        yield self.listed(clic("604308"), 850)
        yield self.listed(self.on_white(), 780)
        yield self.listed(clic("604308").point(lambda value: min(255, value * 1.4)), 850)


JOBS = [CutOut(), ProductShot()]
