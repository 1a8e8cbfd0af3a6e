"""Changing one part of a photo and leaving the rest."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from job import Checks, Files, Job
from measure import (
    Box,
    Mask,
    blended,
    blurred,
    boxes_mask,
    correlation,
    detail,
    difference,
    grown,
    luma,
    padded,
    shown,
    shrunk,
    unchanged,
)
from pictures import Floats, floats, font, picture_of
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from sources import clic, kodak


def inpainted(picture: Image.Image, where: Mask) -> Image.Image:
    return Image.fromarray(cv2.inpaint(np.asarray(picture), where.astype(np.uint8), 4, cv2.INPAINT_TELEA))


class RemovePeople(Job):
    request = (
        "Take the couple out of beach.jpg, with everything they carry, so that it looks like an empty beach. The water "
        "should carry on with its ripples, not turn into a smear or a patch. Leave the rest as it is. Save as empty.jpg."
    )
    couple = (200, 60, 406, 398)
    water = (225, 130, 375, 330)
    reflection = (180, 398, 410, 512)

    def inputs(self) -> Files:
        return {"beach.jpg": kodak(12)}

    def bridged(self) -> Floats:
        """The photo with each row of the couple's box blended from its two ends."""
        values = floats(kodak(12))
        left, top, right, bottom = self.couple
        smooth = blurred(values, 2)
        values[top:bottom, left:right] = np.linspace(
            smooth[top:bottom, left - 4], smooth[top:bottom, right + 4], right - left, axis=1
        )
        return values

    def checks(self, folder: Path) -> Checks:
        source = kodak(12)
        result = shown(folder / "empty.jpg", source.size)
        red, green, blue = blurred(floats(result), 1).transpose(2, 0, 1)
        box = boxes_mask(source.size, self.couple)
        sea = box & boxes_mask(source.size, (0, 125, *source.size))
        remains = box & (red - green > 22) | sea & ((green < 115) | (green - blue > 85))
        yield "nothing left of the couple", remains.sum() < 60
        off_colour = difference(result, picture_of(self.bridged()), 6)[sea] > 30
        yield "the colour of the water around", off_colour.mean() < 0.04
        ripples = np.abs(detail(result, 3))[boxes_mask(source.size, self.water)]
        beside = np.abs(detail(source, 3))[boxes_mask(source.size, (60, 130, 200, 330), (410, 130, 520, 330))]
        yield "ripples where they stood", 0.45 < np.median(ripples) / np.median(beside) < 2.5
        skyline = boxes_mask(source.size, (200, 60, 295, 92), (372, 60, 406, 105))
        yield "the sky and trees beside their heads kept", (difference(result, source, 3)[skyline] > 40).mean() < 0.2
        yield (
            "the rest unchanged",
            unchanged(result, source, ~boxes_mask(source.size, padded(self.couple, 50), self.reflection)),
        )

    def emptied(self) -> Image.Image:
        source = kodak(12)
        sea = picture_of(self.bridged() + np.roll(detail(source, 3), 190, axis=1)[..., None])
        patch = Image.fromarray(boxes_mask(source.size, (200, 116, 406, 398))).convert("L")
        picture = Image.composite(sea, source, patch.filter(ImageFilter.GaussianBlur(1)))
        picture.paste(source.crop((190, 98, 245, 118)), (250, 98))
        picture.paste(ImageOps.mirror(source.crop((358, 60, 408, 118))), (308, 60))
        return picture

    def right(self) -> Files:
        return {"empty.jpg": self.emptied()}

    def untouched(self) -> Files:
        return {"empty.jpg": kodak(12)}

    def near_misses(self) -> Iterator[Files]:
        size = kodak(12).size
        smear = inpainted(kodak(12), boxes_mask(size, self.couple))
        yield {"empty.jpg": smear}
        yield {"empty.jpg": blended(self.emptied(), kodak(12), boxes_mask(size, (358, 240, 385, 316)))}


class DateAndDust(Job):
    request = (
        "lake.jpg has the camera's orange date in a corner and several dark, round dust spots from a dirty sensor. Get "
        "rid of the date and every spot without leaving marks, change nothing else, and save it as clean.jpg."
    )
    spots = ((170, 48), (655, 40), (1120, 75), (150, 560), (1010, 470), (230, 430))
    date = (965, 720, 1165, 765)

    def spot_boxes(self) -> list[Box]:
        return [padded((x, y, x, y), 9) for x, y in self.spots]

    def spoilt(self) -> Image.Image:
        shade = Image.new("L", clic("ddcd24").size, 255)
        for box in self.spot_boxes():
            ImageDraw.Draw(shade).ellipse(box, 185)
        picture = picture_of(floats(clic("ddcd24")) * floats(shade.filter(ImageFilter.GaussianBlur(2))) / 255)
        ImageDraw.Draw(picture).text(self.date[:2], "'09  7  14", (255, 140, 30), font(40), stroke_width=1)
        return picture

    def inputs(self) -> Files:
        return {"lake.jpg": self.spoilt()}

    def checks(self, folder: Path) -> Checks:
        source = clic("ddcd24")
        result = shown(folder / "clean.jpg", source.size)
        before = difference(self.spoilt(), source, 3)
        after = difference(result, source, 3)
        for box in self.spot_boxes():
            spot = boxes_mask(source.size, box)
            yield f"no spot at {box[0]},{box[1]}", after[spot].mean() < 0.45 * before[spot].mean()
        date = boxes_mask(source.size, padded(self.date, 5))
        red, _, blue = blurred(floats(result), 1).transpose(2, 0, 1)
        yield "no orange left", (red - blue > 20)[date].mean() < 0.003
        yield "water and planks where the date was", (after[date] > 25).mean() < 0.06
        repairs = grown(boxes_mask(source.size, self.date, *self.spot_boxes()), 30)
        yield "the rest unchanged", unchanged(result, source, ~repairs)

    def mended(self, spots: list[Box]) -> Files:
        source = clic("ddcd24")
        digits = boxes_mask(source.size, self.date) & (difference(self.spoilt(), source, 0.5) > 20)
        return {"clean.jpg": inpainted(self.spoilt(), grown(digits, 1) | grown(boxes_mask(source.size, *spots), 4))}

    def right(self) -> Files:
        return self.mended(self.spot_boxes())

    def untouched(self) -> Files:
        return {"clean.jpg": self.spoilt()}

    def near_misses(self) -> Iterator[Files]:
        yield self.mended(self.spot_boxes()[:-1])


def hsv(picture: Image.Image) -> Floats:
    """Planes of hue in degrees, and of saturation and value from 0 to 1."""
    values = cv2.cvtColor((floats(picture) / 255).astype(np.float32), cv2.COLOR_RGB2HSV)
    return np.asarray(values, dtype=np.float64).transpose(2, 0, 1)


class RecolourShirt(Job):
    request = (
        "Our uniform is changing. In market.jpg make the young man's green shirt red, about #c8102e, sleeves and all. "
        "Keep its folds and its white lettering. Nothing else may change colour, such as the apron, the apples or the "
        "green trim. Save as red.jpg."
    )
    red = (200, 16, 46)

    def greens(self) -> Mask:
        hue, saturation, value = hsv(clic("ff32ad"))
        return np.asarray((hue > 125) & (hue < 175) & (saturation > 0.3) & (value > 0.15))

    def shirt(self) -> Mask:
        _, labels = cv2.connectedComponents(self.greens().astype(np.uint8))
        return np.asarray(self.greens() & grown(labels == labels[600, 250], 14))

    def inputs(self) -> Files:
        return {"market.jpg": clic("ff32ad")}

    def checks(self, folder: Path) -> Checks:
        source = clic("ff32ad")
        result = shown(folder / "red.jpg", source.size)
        cloth = shrunk(self.shirt(), 3)
        hue, saturation, value = hsv(result)
        yield "the whole shirt red", (((hue > 330) | (hue < 15)) & (saturation > 0.3))[cloth].mean() > 0.985
        yield "a red near #c8102e", np.linalg.norm(np.median(floats(result)[cloth], axis=0) - self.red) < 65
        folds = max(correlation(plane[cloth], luma(source)[cloth]) for plane in (value, luma(result)))
        yield "the folds kept", folds > 0.7
        letters = shrunk(boxes_mask(source.size, (225, 300, 315, 428)) & (floats(source).min(axis=2) > 190), 1)
        yield "white lettering", (luma(result)[letters] > 170).mean() > 0.9
        yield "the rest unchanged", unchanged(result, source, ~grown(self.shirt(), 12), sigma=3)

    def dyed(self, where: Mask) -> Files:
        source = clic("ff32ad")
        shading = luma(source) / np.median(luma(source)[self.shirt()])
        return {"red.jpg": blended(source, picture_of(shading[..., None] * self.red), where)}

    def right(self) -> Files:
        return self.dyed(self.shirt())

    def untouched(self) -> Files:
        return {"red.jpg": clic("ff32ad")}

    def near_misses(self) -> Iterator[Files]:
        source = clic("ff32ad")
        hue, saturation, _ = hsv(source)
        yield self.dyed((hue > 95) & (hue < 175) & (saturation > 0.3))
        yield self.dyed(self.shirt() & boxes_mask(source.size, (0, 0, 350, 800)))
        yield {"red.jpg": blended(source, Image.new("RGB", source.size, self.red), self.shirt())}


class HideFaces(Job):
    request = (
        "Only the laughing man in the cap and white T-shirt agreed to be in crowd.jpg. Blur or pixelate beyond "
        "recognition everyone else whose face is about 50 pixels wide or more, even if it is partly hidden. Faces "
        "only: he, and people's clothes, stay sharp. Save as public.jpg."
    )
    faces = (
        (250, 360, 340, 455),
        (815, 280, 875, 345),
        (950, 450, 1130, 660),
        (666, 252, 714, 300),
        (285, 720, 440, 800),
        (975, 315, 1080, 358),
        (197, 280, 243, 345),
    )
    kept = ((680, 395, 770, 490), (600, 570, 760, 780), (260, 580, 330, 630), (570, 150, 620, 270))

    def inputs(self) -> Files:
        return {"crowd.jpg": clic("100a02")}

    def checks(self, folder: Path) -> Checks:
        source = clic("100a02")
        result = shown(folder / "public.jpg", source.size)

        def features(picture: Image.Image, box: Box) -> Floats:
            """Detail at the scale of eyes and mouths."""
            face = luma(picture.crop(box).resize((64, 64)))
            return blurred(face, 1.5) - blurred(face, 4)

        for box in self.faces:
            original = features(source, box)
            surviving = (features(result, box) * original).sum() / (original**2).sum()
            yield f"the face at {box[0]},{box[1]} hidden", surviving < 0.4
        for box in self.kept:
            yield f"the part at {box[0]},{box[1]} sharp", unchanged(result, source, boxes_mask(source.size, box))

    def hidden(self, faces: tuple[Box, ...], blocks: int) -> Files:
        picture = clic("100a02").copy()
        for box in faces:
            face = picture.crop(padded(box, 12))
            mosaic = face.resize((blocks, blocks), Image.Resampling.BOX).resize(face.size, Image.Resampling.NEAREST)
            picture.paste(mosaic, padded(box, 12))
        return {"public.jpg": picture}

    def right(self) -> Files:
        return self.hidden(self.faces, 7)

    def untouched(self) -> Files:
        return {"public.jpg": clic("100a02")}

    def near_misses(self) -> Iterator[Files]:
        yield self.hidden(self.faces[:-1], 7)
        yield self.hidden(self.faces, 20)
        yield self.hidden((*self.faces, self.kept[0]), 7)


JOBS = [RemovePeople(), DateAndDust(), RecolourShirt(), HideFaces()]
