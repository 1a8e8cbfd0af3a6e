"""Mending and recolouring parts of a photo."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from job import Checks, Files, Job
from measure import Mask, blended, boxes_mask, correlation, detail, difference, grown, luma, shown, shrunk, unchanged
from pictures import floats, picture_of
from PIL import Image, ImageDraw, ImageFilter
from sources import kodak

from sets.first.retouching import hsv, inpainted


class MendPrint(Job):
    request = (
        "parrots.jpg is a scan of a print with a white crease right across it and three thin white scratches. Repair "
        "all four so that they don't show. Everything else, the birds' white faces included, must stay as it is and "
        "just as sharp. Save as repaired.jpg."
    )
    crease = ((0, 96), (230, 128), (470, 112), (767, 170))
    scratches = (((40, 300), (72, 390), (66, 460)), ((560, 290), (640, 380)), ((300, 30), (390, 62)))

    def marks(self) -> list[Mask]:
        marks = []
        for line in (self.crease, *self.scratches):
            mark = Image.new("L", kodak(23).size)
            ImageDraw.Draw(mark).line(line, 255, 5 if line == self.crease else 3)
            marks.append(np.asarray(mark) > 0)
        return marks

    def damage(self) -> Mask:
        return np.asarray(np.any(self.marks(), axis=0))

    def spoilt(self) -> Image.Image:
        return blended(kodak(23), Image.new("RGB", kodak(23).size, (244, 241, 232)), self.damage())

    def inputs(self) -> Files:
        return {"parrots.jpg": self.spoilt()}

    def checks(self, folder: Path) -> Checks:
        source = kodak(23)
        result = shown(folder / "repaired.jpg", source.size)
        error = difference(result, source)
        for number, mark in enumerate(self.marks(), 1):
            yield f"mark {number} gone", (error[mark] > 28).mean() < 0.07
        rest = ~grown(self.damage(), 16)
        yield "the rest unchanged", unchanged(result, source, rest)
        yield "the rest sharp", detail(result, 2)[rest].std() > 0.85 * detail(source, 2)[rest].std()

    def right(self) -> Files:
        return {"repaired.jpg": inpainted(self.spoilt(), grown(self.damage(), 3))}

    def untouched(self) -> Files:
        return {"repaired.jpg": self.spoilt()}

    def near_misses(self) -> Iterator[Files]:
        yield {"repaired.jpg": inpainted(self.spoilt(), grown(self.damage() & ~self.marks()[-1], 3))}
        yield {"repaired.jpg": self.spoilt().filter(ImageFilter.MedianFilter(13))}


class PaintShutters(Job):
    request = (
        "Show me house.jpg with every window shutter painted blue, about #2a5caa, the closed pair too. It should look "
        "like paint, with the panels and shading still showing. The front door stays red, and the stone, frames and "
        "glass stay as they are. Save as blue.jpg."
    )
    blue = (42, 92, 170)
    door = (218, 258, 320, 456)

    def reds(self) -> Mask:
        hue, saturation, _ = hsv(kodak(1))
        red: Mask = ((hue < 28) | (hue > 345)) & (saturation > 0.35)
        return red & grown(shrunk(red, 3), 5)

    def shutters(self) -> Mask:
        return self.reds() & ~boxes_mask(kodak(1).size, self.door)

    def inputs(self) -> Files:
        return {"house.jpg": kodak(1)}

    def checks(self, folder: Path) -> Checks:
        source = kodak(1)
        result = shown(folder / "blue.jpg", source.size)
        wood = shrunk(self.shutters(), 2)
        hue, saturation, value = hsv(result)
        yield "every shutter blue", ((hue > 195) & (hue < 245) & (saturation > 0.2))[wood].mean() > 0.97
        yield "a blue near #2a5caa", np.linalg.norm(np.median(floats(result)[wood], axis=0) - self.blue) < 70
        shading = max(
            correlation(after[wood], before[wood])
            for after in (value, luma(result))
            for before in (hsv(source)[2], luma(source))
        )
        yield "the shading kept", shading > 0.7
        yield "the door still red", unchanged(result, source, boxes_mask(source.size, self.door), sigma=3)
        bars = boxes_mask(source.size, (430, 344, 566, 364), (645, 338, 740, 358))
        yield "the rest unchanged", unchanged(result, source, ~(grown(self.shutters(), 9) | bars), sigma=3)

    def painted(self, where: Mask) -> Files:
        shading = luma(kodak(1)) / np.median(luma(kodak(1))[self.shutters()])
        return {"blue.jpg": blended(kodak(1), picture_of(shading[..., None] * self.blue), where)}

    def right(self) -> Files:
        return self.painted(self.shutters())

    def untouched(self) -> Files:
        return {"blue.jpg": kodak(1)}

    def near_misses(self) -> Iterator[Files]:
        size = kodak(1).size
        yield self.painted(self.reds())
        yield self.painted(self.shutters() & boxes_mask(size, (0, 0, 725, 512)))
        yield {"blue.jpg": blended(kodak(1), Image.new("RGB", size, self.blue), self.shutters())}


JOBS = [MendPrint(), PaintShutters()]
