"""Photographed and scanned paper."""

import io
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from job import Checks, Files, Job, Unmeasurable, encoded, output_of
from locate import locate
from measure import blurred, bounds, boxes_mask, correlation, files_in, luma, shown
from pictures import Floats, floats, font, picture_of
from PIL import Image, ImageDraw, ImageOps
from sources import DOCUMENTS, kodak, photo

from text import share_read, skew


class ScanPage(Job):
    request = (
        "Make contract.jpg look as if it came from a scanner: just the whole page, upright and square-on, in US Letter "
        "proportions and at least 1400 pixels tall, with evenly white paper, dark readable text and no desk showing. "
        "Save as scan.png."
    )
    words = (
        "represent performance confidence Equitable Relief disputes irreparable injunctive General Provisions Governing "
        "California jurisdiction Entire understanding modification Severability Successors executors Signature Follows"
    )
    corners = ((52, 396), (946, 244), (1446, 1288), (496, 1708))

    def photo(self) -> Image.Image:
        return photo(DOCUMENTS, "sample_images/desk.JPG", 2000)

    def inputs(self) -> Files:
        return {"contract.jpg": self.photo()}

    def checks(self, folder: Path) -> Checks:
        result = shown(folder / "scan.png")
        if abs(result.width / result.height / (8.5 / 11) - 1) > 0.025 or result.height < 1400:
            raise Unmeasurable("Letter proportions, at least 1400 tall")
        page = result.resize((850, 1100))
        tiles = luma(page).reshape(10, 110, 10, 85)
        yield "evenly white paper", np.percentile(tiles, 75, axis=(1, 3)).min() > 230
        margin = ~boxes_mask(page.size, (34, 34, 816, 1066))
        yield "no desk", (floats(page).min(axis=2)[margin] < 200).mean() < 0.04
        yield "dark text", np.percentile(luma(result), 1) < 130
        yield "level lines", abs(skew(page)) <= 1.2
        yield "readable text", share_read(ImageOps.contain(result, (1700, 1700)), self.words) >= 0.8

    def flattened(self) -> Image.Image:
        square = np.array([(0, 0), (1275, 0), (1275, 1650), (0, 1650)], np.float32)
        matrix = cv2.getPerspectiveTransform(np.array(self.corners, np.float32), square)
        return Image.fromarray(
            cv2.warpPerspective(np.asarray(self.photo()), matrix, (1275, 1650), flags=cv2.INTER_CUBIC)
        )

    def right(self) -> Files:
        page = self.flattened().convert("L")
        paper = cv2.medianBlur(np.asarray(page), 41)
        white = picture_of((luma(page) / paper - 0.3) / 0.62 * 255)
        return {"scan.png": ImageOps.expand(ImageOps.crop(white, 55), 55, "white")}

    def untouched(self) -> Files:
        return {"scan.png": self.photo()}

    def near_misses(self) -> Iterator[Files]:
        yield {"scan.png": self.flattened()}
        yield {"scan.png": self.flattened().convert("L").point(lambda value: 255 * (value > 110)).rotate(180)}


@cache
def typed_page(number: int) -> Image.Image:
    random = np.random.default_rng(number)
    words = "the tenant shall keep garden and paths in good order give notice of any repair before rent is due".split()
    page = Image.new("L", (1240, 1754), 255)
    draw = ImageDraw.Draw(page)
    draw.text((160, 170), f"Lease, part {number}", 20, font(48))
    for line in range(28):
        if random.random() > 0.15:
            draw.text((160, 290 + 44 * line), " ".join(random.choice(words, random.integers(8, 13))), 20, font(28))
    draw.text((560, 1560), f"Page {number} of 3", 20, font(28))
    return page


def layout(page: Image.Image) -> Floats:
    """The pattern of a page's words, whatever its margins and size."""
    inner = ImageOps.crop(page.convert("L"), page.width // 30)
    return blurred(luma(inner.crop(bounds(luma(inner) < 150, "text")).resize((300, 450))), 2)


class PagesToPdf(Job):
    request = (
        "The three scans in scans/ are a lease. Make them one PDF, lease.pdf, under 500 KB: A4 pages in the order of "
        "their printed page numbers, each the right way up and straightened, on white rather than grey, and still sharp."
    )
    needs_photos = False

    def scan(self, number: int, degrees: float) -> Image.Image:
        page = typed_page(number).rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255)
        return picture_of(luma(page) * 0.84 + np.random.default_rng(number).normal(0, 3, page.size[::-1]))

    def scans(self) -> list[Image.Image]:
        return [self.scan(1, 2.4), self.scan(3, -1.6), self.scan(2, 181.8)]

    def inputs(self) -> Files:
        return {f"scans/scan-{letter}.jpg": scan for letter, scan in zip("abc", self.scans())}

    def checks(self, folder: Path) -> Checks:
        path = folder / "lease.pdf"
        if not path.exists():
            raise Unmeasurable("a file lease.pdf")
        yield "under 500 KB", path.stat().st_size <= 500 * 1024
        try:
            rendered = output_of("pdftoppm", "-gray", "-r", "100", path)
        except subprocess.CalledProcessError as error:
            raise Unmeasurable("a readable PDF") from error
        stream = io.BytesIO(rendered)
        pages = []
        while stream.readline():
            width, height = map(int, stream.readline().split())
            stream.readline()
            pages.append(Image.frombytes("L", (width, height), stream.read(width * height)))
        yield "three pages", len(pages) == 3
        for number, page in enumerate(pages[:3], 1):
            yield f"page {number} A4", np.allclose(page.size, (827, 1169), rtol=0.015)
            yield f"page {number} white", np.median(luma(page)) > 243
            yield f"page {number} sharp", np.percentile(luma(page), 1) < 140
            yield f"page {number} straight", abs(skew(page)) <= 0.5
            likeness = {
                (other, turn): correlation(layout(page), layout(typed_page(other).rotate(turn)))
                for other in (1, 2, 3)
                for turn in (0, 180)
            }
            yield f"page {number} in place, upright", likeness[number, 0] >= max(0.7, *likeness.values())

    def bound(self, pages: list[Image.Image], dpi: int = 150) -> Files:
        return {
            "lease.pdf": encoded(pages[0], "PDF", save_all=True, append_images=pages[1:], resolution=dpi, quality=50)
        }

    def right(self) -> Files:
        return self.bound(
            [typed_page(number).rotate(0.2, Image.Resampling.BICUBIC, fillcolor=255) for number in (1, 2, 3)]
        )

    def untouched(self) -> Files:
        return self.bound(self.scans())

    def near_misses(self) -> Iterator[Files]:
        first, second, third = map(typed_page, (1, 2, 3))
        yield self.bound([first, third, second])
        yield self.bound([first, second.rotate(180), third])
        yield self.bound([first.rotate(1, fillcolor=255), second, third])
        yield self.bound([first, second, third], dpi=72)


class SplitPrints(Job):
    request = (
        "I scanned three old prints at once as flatbed.jpg. Save each as its own JPEG in prints/, straight and the right "
        "way up, with none of the scanner's lid showing and no more than a sliver of the picture lost."
    )
    # Kodak number, degrees anticlockwise, and place on the glass.
    prints = ((21, 4.5, (50, 50)), (22, -7.0, (70, 720)), (11, 92.5, (960, 330)))

    def flatbed(self) -> Image.Image:
        glass = picture_of(np.random.default_rng(1).normal(238, 2, (1400, 1600, 3)))
        for number, degrees, place in self.prints:
            laid = kodak(number).convert("RGBA").rotate(degrees, Image.Resampling.BICUBIC, expand=True)
            glass.paste(laid, place, laid)
        return glass

    def inputs(self) -> Files:
        return {"flatbed.jpg": self.flatbed()}

    def checks(self, folder: Path) -> Checks:
        results = [shown(path) for path in files_in(folder / "prints")]
        if len(results) != len(self.prints):
            raise Unmeasurable("three files in prints/")
        for number, _, place in self.prints:
            name = f"the print at {place[0]},{place[1]}"
            found = next(filter(None, (locate(result, kodak(number)) for result in results)), None)
            if found is None:
                raise Unmeasurable(name)
            yield f"{name} straight and upright", abs(found.degrees) < 0.7 and found.undistorted
            yield f"{name} without the lid", found.overhang < 4
            yield f"{name} whole", found.share > 0.88

    def split(self, errors: tuple[float, ...], margin: int) -> Files:
        return {
            f"prints/{number}.jpg": ImageOps.crop(kodak(number).rotate(error, expand=True, fillcolor="#eee"), margin)
            for (number, _, _), error in zip(self.prints, errors)
        }

    def right(self) -> Files:
        return self.split((0.2, -0.2, 0), 5)

    def untouched(self) -> Files:
        return {"prints/flatbed.jpg": self.flatbed()}

    def near_misses(self) -> Iterator[Files]:
        yield self.split((0, 0, 90), 5)
        yield self.split((2, 0, 0), 0)
        yield self.split((0, 0, 0), 40)


JOBS = [ScanPage(), PagesToPdf(), SplitPrints()]
