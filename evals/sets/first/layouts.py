"""Framing photos, and laying them out with text or with each other."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from job import Checks, Files, Job, Unmeasurable, encoded
from locate import locate
from measure import Size, bounds, boxes_mask, grown, luma, padded, shown, shrunk
from pictures import floats, font, tilted
from PIL import Image, ImageDraw, ImageOps
from sources import clic

from text import share_read


class Collage(Job):
    request = (
        "Make collage.jpg, 1800x1200, from trip/: palms.jpg fills the left half, and the right half is a 2x2 grid of "
        "van, hut (top row), lake and statue (bottom row). I want 20 pixels of white between the photos and round the "
        "edge. Crop each to fill its place; don't squash any."
    )
    # Name, CLIC picture and cell.
    cells = (
        ("palms", "7e4996", (20, 20, 890, 1180)),
        ("van", "0c49a5", (910, 20, 1335, 590)),
        ("hut", "22ea12", (1355, 20, 1780, 590)),
        ("lake", "ddcd24", (910, 610, 1335, 1180)),
        ("statue", "268445", (1355, 610, 1780, 1180)),
    )

    def inputs(self) -> Files:
        return {f"trip/{name}.jpg": clic(prefix) for name, prefix, _ in self.cells}

    def checks(self, folder: Path) -> Checks:
        result = shown(folder / "collage.jpg", (1800, 1200))
        photos = boxes_mask(result.size, *(cell for _, _, cell in self.cells))
        yield "white gaps of 20 pixels", (luma(result)[~grown(photos, 4)] > 238).mean() > 0.99
        for name, prefix, cell in self.cells:
            found = locate(result.crop(padded(cell, -4)), clic(prefix))
            if found is None:
                raise Unmeasurable(f"{name} in its place")
            yield f"{name} upright and not squashed", found.undistorted and abs(found.degrees) < 1
            rim = boxes_mask(result.size, padded(cell, -4)) & ~boxes_mask(result.size, padded(cell, -7))
            yield f"{name} filling its place", found.overhang < 4 and (luma(result)[rim] > 252).mean() < 0.3

    def laid_out(self, fit: Callable[[Image.Image, Size], Image.Image], inset: int = 0) -> Files:
        collage = Image.new("RGB", (1800, 1200), "white")
        for _, prefix, cell in self.cells:
            left, top, right, bottom = padded(cell, -inset)
            collage.paste(fit(clic(prefix), (right - left, bottom - top)), (left, top))
        return {"collage.jpg": collage}

    def right(self) -> Files:
        return self.laid_out(ImageOps.fit)

    def untouched(self) -> Files:
        return {"collage.jpg": clic("7e4996")}

    def near_misses(self) -> Iterator[Files]:
        yield self.laid_out(Image.Image.resize)
        yield self.laid_out(ImageOps.fit, inset=10)


class SocialCard(Job):
    title = "Twelve things I learned from ten years of tailoring"
    request = (
        f'Make card.jpg, a 1200x630 link preview under 120 KB, filled by author.jpg. Put the title "{title}" on it in '
        "white, in type of 44 pixels or more, at least 40 pixels from every edge. His whole head must be in the frame "
        "with no text over it, and the photo must not be stretched."
    )
    head = (370, 205, 700, 650)

    def photo(self) -> Image.Image:
        return clic("097cb4", 1630)

    def inputs(self) -> Files:
        return {"author.jpg": self.photo()}

    def checks(self, folder: Path) -> Checks:
        result = shown(folder / "card.jpg", (1200, 630))
        yield "under 120 KB", (folder / "card.jpg").stat().st_size <= 120 * 1024
        found = locate(result, self.photo())
        if found is None:
            raise Unmeasurable("the photo on the card")
        yield "the photo filling the card, not stretched", found.undistorted and found.overhang < 12
        head = found.in_result(self.head)
        yield "his whole head in the frame", min(head) >= 0 and head[2] <= 1200 and head[3] <= 630
        ground = self.photo().transform(result.size, Image.Transform.AFFINE, found.matrix.ravel().tolist())
        letters = (floats(result).min(axis=2) > 200) & ~grown(floats(ground).min(axis=2) > 170, 2)
        letters &= grown(shrunk(letters, 1), 12)
        left, top, right, bottom = bounds(letters, "white text")
        yield "no text over his head", letters[boxes_mask(result.size, head)].sum() < 40
        yield "margins of 40 pixels", min(left, top, 1200 - right, 630 - bottom) >= 36
        yield "the whole title readable", share_read(Image.fromarray(~letters).convert("L"), self.title) > 0.85
        rows = np.flatnonzero(np.diff(letters.any(axis=1), prepend=False, append=False))
        yield "type of 44 pixels", (rows[1::2] - rows[::2]).max() >= 36

    def card(self, top: int = 170, place: tuple[int, int] = (810, 150), size: int = 46) -> Files:
        card = self.photo().crop((0, top, 1199, top + 630)).resize((1200, 630))
        lines = "Twelve things\nI learned from\nten years of\ntailoring"
        ImageDraw.Draw(card).text(place, lines, "white", font(size), spacing=14)
        return {"card.jpg": encoded(card, "JPEG", quality=85)}

    def right(self) -> Files:
        return self.card()

    def untouched(self) -> Files:
        return {"card.jpg": self.photo()}

    def near_misses(self) -> Iterator[Files]:
        yield self.card(top=270)
        yield self.card(place=(450, 150))
        yield self.card(place=(900, 150))
        yield self.card(size=32)


class LevelHorizon(Job):
    request = (
        "The sea runs downhill in hut.jpg. Level it, and crop it square for my profile, 800x800, with no blank or "
        "invented corners and as much of the scene as will fit. Save as level.jpg."
    )
    tilt = -3.6

    def crooked(self) -> Image.Image:
        return tilted(clic("22ea12", 1800), self.tilt)

    def inputs(self) -> Files:
        return {"hut.jpg": self.crooked()}

    def checks(self, folder: Path) -> Checks:
        found = locate(shown(folder / "level.jpg", (800, 800)), self.crooked())
        if found is None:
            raise Unmeasurable("the photo")
        # In the source the hut is level and the horizon rises by half a degree; either may be the guide.
        yield "a level horizon", -1 < found.degrees + self.tilt < 0.5
        yield "no blank corners", found.overhang < 3
        yield "no stretching", found.undistorted
        yield "most of the scene", found.share > 0.6

    def levelled(self, degrees: float, side: int) -> Files:
        turned = self.crooked().rotate(degrees, Image.Resampling.BICUBIC)
        left = (turned.width - side) // 2
        top = (turned.height - side) // 2
        return {"level.jpg": turned.crop((left, top, left + side, top + side)).resize((800, 800))}

    def right(self) -> Files:
        return self.levelled(3.4, 1120)

    def untouched(self) -> Files:
        return self.levelled(0, 1190)

    def near_misses(self) -> Iterator[Files]:
        yield self.levelled(2, 1120)
        yield self.levelled(3.4, 1200)
        yield self.levelled(3.4, 800)


JOBS = [Collage(), SocialCard(), LevelHorizon()]
