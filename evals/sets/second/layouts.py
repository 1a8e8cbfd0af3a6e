"""Framing portraits, and laying photos out with captions."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from job import Checks, Files, Job, Unmeasurable
from locate import locate
from measure import Box, bounds, luma, rgba, shown
from pictures import floats, font
from PIL import Image, ImageDraw, ImageOps
from sources import clic, kodak

from text import share_read


class RoundAvatars(Job):
    request = (
        "Make a round avatar from each portrait in team/, as a 400x400 PNG of the same base name in avatars/. The "
        "photo fills the circle, unstretched, and the corners are transparent. Centre each head, and frame it so that "
        "from the top of the hair to the chin it takes up 65 to 85% of the height."
    )
    # Name, CLIC picture and head.
    portraits = (
        ("design", "0369d2", (130, 335, 660, 860)),
        ("sales", "e0d8e2", (75, 90, 700, 725)),
        ("events", "11f2b0", (285, 215, 635, 620)),
    )
    radius = np.hypot(*(np.indices((400, 400)) - 199.5))

    def inputs(self) -> Files:
        return {f"team/{name}.jpg": clic(prefix) for name, prefix, _ in self.portraits}

    def checks(self, folder: Path) -> Checks:
        for name, prefix, head in self.portraits:
            path = folder / f"avatars/{name}.png"
            alpha = luma(rgba(path, (400, 400)).getchannel("A"))
            yield f"{name} round", alpha[self.radius < 194].min() > 245 and alpha[self.radius > 204].max() < 10
            found = locate(shown(path), clic(prefix))
            if found is None:
                raise Unmeasurable(f"the portrait in {path.name}")
            yield f"{name} filling the circle, unstretched", found.undistorted and found.overhang < 12
            left, top, right, bottom = found.in_result(head)
            yield f"{name} with the head at its size", 0.6 < (bottom - top) / 400 < 0.9
            yield f"{name} centred", np.allclose(((left + right) / 2, (top + bottom) / 2), 200, atol=48)

    def avatar(self, prefix: str, head: Box, share: float, is_round: bool) -> Image.Image:
        left, top, right, bottom = head
        side = round((bottom - top) / share)
        x = max(0, (left + right - side) // 2)
        y = max(0, (top + bottom - side) // 2)
        avatar = clic(prefix).crop((x, y, x + side, y + side)).resize((400, 400))
        if is_round:
            avatar.putalpha(Image.fromarray(self.radius < 200))
        return avatar

    def avatars(self, share: float = 0.8, is_round: bool = True) -> Files:
        return {
            f"avatars/{name}.png": self.avatar(prefix, head, share, is_round) for name, prefix, head in self.portraits
        }

    def right(self) -> Files:
        return self.avatars()

    def untouched(self) -> Files:
        return {f"avatars/{name}.png": clic(prefix) for name, prefix, _ in self.portraits}

    def near_misses(self) -> Iterator[Files]:
        yield self.avatars(is_round=False)
        yield self.avatars(share=1)
        yield {**self.avatars(), "avatars/events.png": self.avatar("11f2b0", (96, 216, 864, 984), 0.8, True)}


class ProofSheet(Job):
    request = (
        "Make proofs.png from picks/: 1500x1000, white, in three columns and two rows of 500x500 cells, in "
        "alphabetical order across and then down. Centre each photo left to right in its cell, uncropped, "
        "unstretched and 400 pixels on its long side. Under it, inside the cell, put its name without the extension, "
        "in black type of 24 pixels or more."
    )
    picks = (("bikes", 5), ("chalet", 24), ("lighthouse", 19), ("plane", 20), ("rafting", 14), ("statue", 17))

    def inputs(self) -> Files:
        return {f"picks/{name}.jpg": kodak(number) for name, number in self.picks}

    def checks(self, folder: Path) -> Checks:
        sheet = shown(folder / "proofs.png", (1500, 1000))
        for index, (name, number) in enumerate(self.picks):
            x, y = index % 3 * 500, index // 3 * 500
            cell = sheet.crop((x, y, x + 500, y + 500))
            found = locate(cell, kodak(number))
            if found is None:
                raise Unmeasurable(f"{name} in its cell")
            box = found.in_result((0, 0, *kodak(number).size))
            left, top, right, bottom = box
            yield f"{name} 400 long, unstretched", found.undistorted and abs(max(right - left, bottom - top) - 400) < 7
            yield f"{name} centred", abs(left + right - 500) < 14
            yield f"{name} on white", floats(cell)[:, :40].mean() > 250
            photo = cell.crop(box)
            missing = np.abs(luma(photo) - luma(kodak(number).resize(photo.size))) > 80
            yield f"{name} uncropped", missing.mean() < 0.04
            under = cell.crop((0, min(bottom + 2, 499), 500, 500))
            caption = under.crop(bounds(luma(under) < 128, f"a caption under {name}"))
            yield f"{name} in type of 24 pixels", caption.height >= 14
            yield f"{name} captioned", share_read(ImageOps.expand(caption, 20, "white"), name) == 1

    def sheet(self, size: int = 26, extra_crop: int = 0, shift: int = 0) -> Files:
        sheet = Image.new("RGB", (1500, 1000), "white")
        for index, (_, number) in enumerate(self.picks):
            x, y = index % 3 * 500 + 250, index // 3 * 500 + 230
            photo = ImageOps.crop(ImageOps.contain(kodak(number), (400, 400)), extra_crop)
            sheet.paste(photo, (x - photo.width // 2, y - photo.height // 2))
            ImageDraw.Draw(sheet).text((x, y + 215), self.picks[index - shift][0], "black", font(size), "ma")
        return {"proofs.png": sheet}

    def right(self) -> Files:
        return self.sheet()

    def untouched(self) -> Files:
        return {"proofs.png": kodak(5)}

    def near_misses(self) -> Iterator[Files]:
        yield self.sheet(size=14)
        yield self.sheet(extra_crop=25)
        yield self.sheet(shift=1)


JOBS = [RoundAvatars(), ProofSheet()]
