"""Packing sprites and exporting icons."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from job import Checks, Files, Job, Unmeasurable, encoded
from measure import bounds, difference, luma, opened, rgba
from PIL import IcoImagePlugin, Image, ImageDraw, ImageOps

from sets.first.sprites import creature, enlarged, same


class PackSprites(Job):
    request = (
        "The sprites in poses/ were saved at four times their true size, with uneven clear margins. Pack them at true "
        "size into atlas.png, in number order, five to a row, in 32x32 cells with no gaps. Each is centred left to "
        "right and stands on the bottom edge of its cell. Keep every pixel's colour, and leave the rest transparent."
    )
    needs_photos = False
    numbers = range(1, 13)

    def pose(self, number: int) -> Image.Image:
        return creature(40 + number, 6 + number % 7, 14 + number * 5 % 13)

    def saved(self, number: int) -> Image.Image:
        return ImageOps.expand(enlarged(self.pose(number), 4), (number * 7 % 23, number * 3, 9, number * 5 % 17))

    def inputs(self) -> Files:
        return {f"poses/pose-{number}.png": self.saved(number) for number in self.numbers}

    def atlas(self, order: list[int], lift: int = 0) -> Image.Image:
        atlas = Image.new("RGBA", (160, 96))
        for index, pose in enumerate(map(self.pose, order)):
            row, column = divmod(index, 5)
            atlas.paste(pose, (32 * column + 16 - pose.width // 2, 32 * row + 32 - pose.height - lift))
        return atlas

    def checks(self, folder: Path) -> Checks:
        truth = self.atlas(list(self.numbers))
        yield "each sprite exact and in its place", same(rgba(folder / "atlas.png", truth.size), truth)

    def right(self) -> Files:
        return {"atlas.png": self.atlas(list(self.numbers))}

    def untouched(self) -> Files:
        return {"atlas.png": self.saved(1)}

    def near_misses(self) -> Iterator[Files]:
        yield {"atlas.png": self.atlas(sorted(self.numbers, key=str))}
        yield {"atlas.png": self.atlas(list(self.numbers), lift=1)}


class SiteIcons(Job):
    request = (
        "All I have of our badge is badge.jpg, on white. I need icon.png, 512x512, with the round badge reaching the "
        "edges, transparent outside it with no white fringe, and its white star still solid; favicon.ico, the same "
        "at 16, 32 and 48 pixels in one file; and touch.png, 180x180, with the badge 140 wide in the middle of "
        "solid #102030."
    )
    needs_photos = False
    navy = (16, 32, 48)

    def badge(self, side: int) -> Image.Image:
        badge = Image.new("RGBA", (1400, 1400))
        draw = ImageDraw.Draw(badge)
        draw.ellipse((0, 0, 1399, 1399), (226, 88, 34), (20, 110, 120), 110)
        points = np.tile([480, 200], 5) * np.exp(1j * np.pi * (np.arange(10) / 5 - 0.5)) + (700 + 700j)
        draw.polygon([(point.real, point.imag) for point in points], "white")
        return badge.resize((side, side))

    def laid(self, badge: Image.Image, ground: Image.Image, place: tuple[int, int]) -> Image.Image:
        ground.paste(badge, place, badge)
        return ground

    def on_white(self) -> Image.Image:
        return self.laid(self.badge(700), Image.new("RGB", (1200, 900), "white"), (170, 120))

    def on_navy(self, badge: Image.Image, margin: int = 0) -> Image.Image:
        return self.laid(
            badge, ImageOps.expand(Image.new("RGB", badge.size, self.navy), margin, self.navy), (margin, margin)
        )

    def inputs(self) -> Files:
        return {"badge.jpg": self.on_white()}

    def matches(self, icon: Image.Image) -> bool:
        truth = self.badge(icon.width)
        same_shape = np.abs(luma(icon.getchannel("A")) - luma(truth.getchannel("A"))).mean() < 25
        return bool(same_shape and difference(self.on_navy(icon), self.on_navy(truth)).mean() < 15)

    def checks(self, folder: Path) -> Checks:
        icon = rgba(folder / "icon.png", (512, 512))
        yield "icon.png the badge, clear outside and solid inside", self.matches(icon)
        rim = np.hypot(*(np.indices((512, 512)) - 255.5)) > 240
        yield "no white fringe", (luma(self.on_navy(icon))[rim] > 140).sum() < 150
        favicon = opened(folder / "favicon.ico")
        for side in (16, 32, 48):
            if not isinstance(favicon, IcoImagePlugin.IcoImageFile) or (side, side) not in favicon.ico.sizes():
                raise Unmeasurable(f"{side} pixels in favicon.ico")
            yield f"the badge at {side} pixels", self.matches(favicon.ico.getimage((side, side)).convert("RGBA"))
        touch = rgba(folder / "touch.png", (180, 180))
        yield "touch.png solid", luma(touch.getchannel("A")).min() > 250
        yield "touch.png the badge on navy", difference(touch, self.on_navy(self.badge(140), 20)).mean() < 6
        place = bounds(difference(touch, Image.new("RGB", touch.size, self.navy), 0.5) > 30, "a badge")
        yield "touch.png with the badge 140 wide, centred", np.allclose(place, (20, 20, 160, 160), atol=3)

    def exported(self, icon: Image.Image, sides: tuple[int, ...] = (16, 32, 48)) -> Files:
        return {
            "icon.png": icon,
            "favicon.ico": encoded(icon, "ICO", sizes=[(side, side) for side in sides]),
            "touch.png": self.on_navy(icon.resize((140, 140)), 20),
        }

    def cut(self, radius: int) -> Image.Image:
        badge = self.on_white().crop((520 - radius, 470 - radius, 520 + radius, 470 + radius))
        badge.putalpha(Image.fromarray(np.hypot(*(np.indices(badge.size) - radius + 0.5)) < radius))
        return badge.resize((512, 512))

    def right(self) -> Files:
        return self.exported(self.cut(348))

    def untouched(self) -> Files:
        return self.exported(self.on_white().convert("RGBA").resize((512, 512)))

    def near_misses(self) -> Iterator[Files]:
        yield self.exported(self.cut(352))
        yield self.exported(self.cut(348), sides=(48,))
        holed = self.badge(512)
        holed.paste((0, 0, 0, 0), mask=Image.fromarray(luma(holed) > 230))
        yield self.exported(holed)


JOBS = [PackSprites(), SiteIcons()]
