"""Redacting, signing and splitting documents."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from job import Checks, Files, Job
from measure import Box, blended, blurred, bounds, boxes_mask, correlation, grown, luma, padded, shown, unchanged
from pictures import floats, font, picture_of
from PIL import Image, ImageChops, ImageDraw, ImageOps

from sets.first.paper import layout
from text import skew


class RedactStatement(Job):
    request = (
        "My landlord wants statement.png as proof of rent. Put solid black boxes over the whole Balance column's "
        "figures, and over the description and amount of every line that isn't Rent. The headings, all the dates, and "
        "the Rent lines' descriptions and amounts must stay readable. Save as proof.png, the same size."
    )
    needs_photos = False
    entries = (
        "Salary,Rent,Pharmacy,Car rental deposit,Groceries,Rent,Gym,Salary,Rental insurance,Dentist,Rent,Bookshop"
    ).split(",")

    def __init__(self) -> None:
        self.page = Image.new("RGB", (1100, 680), "white")
        self.private: list[Box] = []
        self.public: list[Box] = []
        draw = ImageDraw.Draw(self.page)
        random = np.random.default_rng(5)
        rows = [["Date", "Description", "Amount", "Balance"]]
        for index, entry in enumerate(self.entries):
            amount = 950 if entry == "Rent" else random.uniform(8, 1900)
            date = f"2024-{3 + index // 4:02}-{1 + index % 4 * 7:02}"
            rows.append([date, entry, f"{amount:,.2f}", f"{random.uniform(700, 14000):,.2f}"])
        for row, cells in enumerate(rows):
            y = 60 + 44 * row
            draw.rectangle((40, y - 10, 1060, y + 33), "white" if row % 2 else (232, 238, 244))
            for column, (cell, x) in enumerate(zip(cells, (60, 240, 830, 1040))):
                anchor = "ra" if column > 1 else "la"
                draw.text((x, y), cell, (24, 28, 36), font(22), anchor)
                left, top, right, bottom = map(int, draw.textbbox((x, y), cell, font(22), anchor))
                is_public = row == 0 or column == 0 or (cells[1] == "Rent" and column < 3)
                (self.public if is_public else self.private).append((left, top, right, bottom))

    def inputs(self) -> Files:
        return {"statement.png": self.page}

    def checks(self, folder: Path) -> Checks:
        result = shown(folder / "proof.png", self.page.size)
        insides = [luma(result.crop(padded(box, -1))) for box in self.private]
        showing = sum(inside.max() > 40 or np.ptp(inside) > 3 for inside in insides)
        yield f"the private cells under solid black ({showing} are not)", showing == 0
        lost = sum(
            (np.abs(luma(result.crop(box)) - luma(self.page.crop(box))) > 40).mean() > 0.1 for box in self.public
        )
        yield f"the other cells readable ({lost} are not)", lost == 0

    def covered(self, boxes: list[Box], opacity: float = 1) -> Files:
        cover = boxes_mask(self.page.size, *(padded(box, 3) for box in boxes))
        return {"proof.png": blended(self.page, picture_of(floats(self.page) * (1 - opacity)), cover)}

    def right(self) -> Files:
        return self.covered(self.private)

    def untouched(self) -> Files:
        return {"proof.png": self.page}

    def near_misses(self) -> Iterator[Files]:
        yield self.covered(self.private[:-1])
        yield self.covered(self.private, opacity=0.9)
        yield self.covered([*self.private, (700, 50, 840, 640)])


class SignForm(Job):
    request = (
        "signature.jpg is a snap of my signature. Put it in the Member's signature box of form.png, wholly inside the "
        "box, at least 300 pixels wide and not stretched. Only the ink should come across, still blue, with no patch "
        "of paper or shadow on the form's tint. Change nothing else, and save as signed.png."
    )
    needs_photos = False
    box = (640, 560, 1140, 740)

    def form(self) -> Image.Image:
        form = Image.new("RGB", (1240, 860), "white")
        draw = ImageDraw.Draw(form)
        draw.text((100, 90), "Allotment society: renewal", "black", font(48))
        terms = "Plot: 14\nTerm: twelve months\nI agree to keep the plot tidy and to follow the society's rules."
        draw.text((100, 220), terms, "black", font(28), spacing=30)
        for label, box in (("Secretary's signature", (100, 560, 600, 740)), ("Member's signature", self.box)):
            draw.rectangle(box, (250, 240, 205), "black", 2)
            draw.text((box[0], 520), label, "black", font(24))
        return form

    def ink(self) -> Image.Image:
        time = np.linspace(0, 1, 900)
        x = 250 + 900 * time + 55 * np.sin(52 * time)
        y = 450 + (130 - 85 * time) * np.cos(52 * time + 0.6) * np.cos(7 * time) - 40 * time
        ink = Image.new("L", (1400, 900))
        ImageDraw.Draw(ink).line(np.column_stack([x, y]).ravel().tolist(), 255, 11, "curve")
        return ink

    def snap(self) -> Image.Image:
        sheet = Image.new("RGB", self.ink().size, (226, 220, 208))
        sheet.paste((30, 48, 150), mask=self.ink())
        light = np.linspace(1, 0.55, sheet.width)[:, None]
        return picture_of(floats(sheet) * light + np.random.default_rng(2).normal(0, 2.5, (900, 1400, 1)))

    def inputs(self) -> Files:
        return {"form.png": self.form(), "signature.jpg": self.snap()}

    def checks(self, folder: Path) -> Checks:
        form = self.form()
        result = shown(folder / "signed.png", form.size)
        ink = luma(form) - luma(result) > 70
        place = bounds(ink, "a signature")
        yield "the signature inside its box", boxes_mask(form.size, self.box)[ink].all()
        written = Image.fromarray(ink).convert("L").crop(place)
        truth = self.ink().crop(self.ink().getbbox())
        yield "300 pixels wide", written.width >= 296
        yield "not stretched", abs(written.width / written.height / (truth.width / truth.height) - 1) < 0.07
        likeness = correlation(blurred(luma(written), 2), blurred(luma(truth.resize(written.size)), 2))
        yield "the whole signature", likeness > 0.75
        red, _, blue = np.median(floats(result)[ink], axis=0)
        yield "blue ink", blue - red > 20
        yield "no paper on the tint", unchanged(result, form, boxes_mask(form.size, self.box) & ~grown(ink, 5))
        yield "the rest unchanged", unchanged(result, form, ~grown(ink, 5))

    def signed(self, ink: Image.Image, left: int = 690) -> Files:
        layer = Image.new("RGB", self.form().size, "white")
        layer.paste(ImageOps.contain(ink.crop(self.ink().getbbox()), (400, 150)), (left, 590))
        return {"signed.png": ImageChops.multiply(self.form(), layer)}

    def lifted(self) -> Image.Image:
        return picture_of(floats(self.snap()) / floats(self.snap())[:100].mean(axis=0) * 265)

    def right(self) -> Files:
        return self.signed(self.lifted())

    def untouched(self) -> Files:
        return {"signed.png": self.form()}

    def near_misses(self) -> Iterator[Files]:
        yield self.signed(self.snap())
        yield self.signed(self.lifted(), left=150)
        yield self.signed(self.lifted().convert("L"))
        yield self.signed(picture_of(floats(self.lifted()) * 0.88))


@cache
def book_page(number: int) -> Image.Image:
    random = np.random.default_rng(number)
    words = "we rowed past low islands at dawn while gulls rose from grey water near our old boat".split()
    page = Image.new("L", (900, 1300), 255)
    for line in range(25):
        text = " ".join(random.choice(words, random.integers(6, 12)))
        ImageDraw.Draw(page).text((110, 130 + 42 * line), text, 20, font(26))
    return page


class SplitSpread(Job):
    request = (
        "book.jpg is a scan of an open book. Give me its pages as left.png and right.png, at the scan's resolution, "
        "with all their text and each one's lines level. The paper should be evenly white and the text dark, with no "
        "shadow from the spine and none of the scanner's black surround."
    )
    needs_photos = False

    def scan(self) -> Image.Image:
        glass = Image.new("L", (2000, 1480), 18)
        for number, degrees, left in ((1, 1.8, 70), (2, -2.6, 950)):
            page = book_page(number).convert("RGBA").rotate(degrees, Image.Resampling.BICUBIC, expand=True)
            glass.paste(page, (left, 70), page)
        spine = 1 - 0.55 * np.exp(-np.abs(np.arange(glass.width) - 980) / 110)
        return picture_of((luma(glass) * spine)[..., None] * (0.93, 0.89, 0.78))

    def inputs(self) -> Files:
        return {"book.jpg": self.scan()}

    def checks(self, folder: Path) -> Checks:
        for number, name in enumerate(("left.png", "right.png"), 1):
            page = shown(folder / name)
            truth = book_page(number)
            yield f"{name} level", abs(skew(page)) <= 0.5
            yield f"{name} with dark text", np.percentile(luma(page), 1) < 130
            tiles = floats(page.resize((900, 1300))).min(axis=2).reshape(10, 130, 20, 45)
            yield f"{name} evenly white", np.percentile(tiles, 75, axis=(1, 3)).min() > 230
            rim = ~boxes_mask(page.size, padded((0, 0, *page.size), -8))
            yield f"{name} without the surround", (luma(page)[rim] < 128).mean() < 0.02
            yield f"{name} with its whole text", correlation(layout(page), layout(truth)) > 0.6
            _, top, _, bottom = bounds(luma(page) < 150, "text")
            yield f"{name} at the scan's resolution", bottom - top > 950

    def named(self, left: Image.Image, right: Image.Image) -> Files:
        return {"left.png": left, "right.png": right}

    def right(self) -> Files:
        scan = self.scan().convert("L")
        white = picture_of(luma(scan) / np.percentile(luma(scan), 85, axis=0) * 270)
        left = white.crop((70, 70, 1012, 1398)).rotate(-1.6, Image.Resampling.BICUBIC)
        right = white.crop((950, 70, 1910, 1410)).rotate(2.8, Image.Resampling.BICUBIC)
        return self.named(ImageOps.crop(left, 70), ImageOps.crop(right, 80))

    def untouched(self) -> Files:
        return self.named(self.scan().crop((0, 0, 1000, 1480)), self.scan().crop((1000, 0, 2000, 1480)))

    def near_misses(self) -> Iterator[Files]:
        left, right = book_page(1), book_page(2)
        yield self.named(right, left)
        yield self.named(left, right.rotate(-1.2, fillcolor=255))
        yield self.named(left, ImageOps.expand(right, 10))
        yield self.named(left, picture_of(luma(right) * np.linspace(0.7, 2, right.width).clip(0, 1)))


JOBS = [RedactStatement(), SignForm(), SplitSpread()]
