"""Draws screenshots and photographed pages whose words, and the box of each, are known."""

import io
import random
import string
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

PROSE = (Path(__file__).parents[2] / "LICENSE-APACHE").read_text().split()
LABELS = (
    "File Edit View History Window Help Save Cancel Delete Settings Account Billing Search Export Import Share "
    "Projects Members Overview Activity Reports Archive Upload Refresh Pending Failed Active Draft Owner Inbox"
).split()
GOODS = "MILK BREAD EGGS COFFEE BUTTER APPLES RICE PASTA TOMATOES CHEESE YOGURT ONIONS SOAP JUICE TEA".split()
SIGNS = ["NO PARKING", "Fire Exit", "OPEN 24 HOURS", "Station Road", "Platform 7", "KEEP CLEAR", "Bakery", "Way Out"]

Colour = tuple[int, int, int]
Box = tuple[float, float, float, float]


@cache
def font(family: str, size: int) -> ImageFont.FreeTypeFont:
    path = subprocess.run(["fc-match", "-f", "%{file}", family], capture_output=True, text=True, check=True).stdout
    return ImageFont.truetype(path, size)


@dataclass
class Page:
    picture: Image.Image
    words: list[str] = field(default_factory=list)
    # The ink of each word. Empty once the page has been tilted.
    boxes: list[Box] = field(default_factory=list)

    def write(self, x: float, y: float, text: str, face: ImageFont.FreeTypeFont, colour: Colour) -> None:
        draw = ImageDraw.Draw(self.picture)
        for word in text.split():
            draw.text((round(x), y), word, colour, face)
            self.words.append(word)
            self.boxes.append(draw.textbbox((round(x), y), word, face))
            x += face.getlength(word + " ")

    def paragraph(self, rng: random.Random, box: Box, face: ImageFont.FreeTypeFont, colour: Colour) -> None:
        left, y, right, bottom = box
        at = rng.randrange(20, len(PROSE) - 700)
        while y + face.size * 1.5 < bottom:
            end = at + 1
            while face.getlength(" ".join(PROSE[at : end + 1])) < right - left:
                end += 1
            self.write(left, y, " ".join(PROSE[at:end]), face, colour)
            at = end
            y += round(face.size * 1.45)


def cell(rng: random.Random, column: int) -> str:
    name = rng.choice(LABELS).lower()
    return [
        f"#{rng.randrange(1000, 9999)}",
        f"{name}{rng.randrange(99)}@example.com",
        rng.choice(LABELS),
        f"20{rng.randrange(10, 30)}-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}",
        f"${rng.randrange(1, 900)}.{rng.randrange(100):02}",
    ][column]


def application(rng: random.Random, size: int, dark: bool, zoom: int = 1, height: int = 800) -> Page:
    """A window with a menu, a side bar, a table, two buttons and two columns of prose."""
    ground, panel, ink = (
        ((30, 30, 34), (44, 45, 52), (200, 203, 210)) if dark else ((255,) * 3, (240, 242, 245), (50,) * 3)
    )
    family = rng.choice(["Liberation Sans", "DejaVu Sans", "Nimbus Sans"])
    face = font(family, size * zoom)
    page = Page(Image.new("RGB", (1280 * zoom, height * zoom), ground))
    draw = ImageDraw.Draw(page.picture)
    draw.rectangle((0, 0, 200 * zoom, height * zoom), panel)
    draw.rectangle((0, 0, 1280 * zoom, 36 * zoom), panel)
    for index, label in enumerate(rng.sample(LABELS, 6)):
        page.write((220 + 90 * index) * zoom, 10 * zoom, label, face, ink)
    for index, label in enumerate(rng.sample(LABELS, 9)):
        page.write(24 * zoom, (60 + 32 * index) * zoom, label, face, ink)
    for top in range(0, height - 700, 1500):
        page.write(
            230 * zoom, (top + 56) * zoom, " ".join(rng.sample(LABELS, 2)), font(family + ":bold", 26 * zoom), ink
        )
        for row in range(6):
            y = (top + 120 + 34 * row) * zoom
            draw.line((230 * zoom, y + 25 * zoom, 1240 * zoom, y + 25 * zoom), (128, 128, 128))
            for column, x in enumerate([240, 360, 660, 840, 1060]):
                page.write(x * zoom, y, cell(rng, column), face, ink)
        for x in (230, 370):
            draw.rounded_rectangle(
                [edge * zoom for edge in (x, top + 350, x + 120, top + 382)], 6 * zoom, (36, 99, 235)
            )
            page.write((x + 26) * zoom, (top + 358) * zoom, rng.choice(LABELS), face, (255, 255, 255))
        for x in (230, 750):
            page.paragraph(rng, (x * zoom, (top + 430) * zoom, (x + 460) * zoom, (top + 560) * zoom), face, ink)
    return page


def desktop(rng: random.Random) -> Page:
    """Two windows with small text on a 4K screen."""
    page = Page(Image.new("RGB", (3840, 2160), (58, 84, 120)))
    for corner, dark in (((150, 130), False), ((2300, 1200), True)):
        window = application(rng, 12, dark)
        page.picture.paste(window.picture, corner)
        page.words += window.words
        page.boxes += [tuple(np.add(box, corner * 2)) for box in window.boxes]
    return page


def terminal(rng: random.Random) -> Page:
    page = Page(Image.new("RGB", (900, 420), (12, 12, 12)))
    for row in range(18):
        name = rng.choice(LABELS).lower()
        text = rng.choice([
            f"$ git commit -m {name} --author {cell(rng, 1)}",
            f"src/{name}/mod.rs:{rng.randrange(400)}: warning: unused variable {name}_{rng.randrange(9)}",
            f"GET /api/v2/{name}?page={rng.randrange(40)} 200 in {rng.randrange(900)}ms",
            f"connected to 10.{rng.randrange(255)}.{rng.randrange(255)}.{rng.randrange(255)} port {rng.randrange(9000)}",
        ])  # fmt: skip
        colour = rng.choice([(204, 204, 204), (90, 200, 110), (230, 190, 80)])
        page.write(8, 8 + 19 * row, text, font("DejaVu Sans Mono", 13), colour)
    return page


def photographed(rng: random.Random, page: Page, degrees: float, ground: Colour) -> Page:
    """The page tilted on a table, in uneven light, slightly out of focus, noisy and compressed."""
    framed = Image.new("RGB", (page.picture.width + 160, page.picture.height + 160), ground)
    framed.paste(page.picture, (80, 80))
    lean = rng.uniform(-4e-5, 4e-5)
    framed = framed.transform(
        framed.size,
        Image.Transform.PERSPECTIVE,
        (1, 0, 0, 0, 1, 0, 0, lean),
        Image.Resampling.BICUBIC,
        fillcolor=ground,
    )
    tilted = framed.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=ground).filter(
        ImageFilter.GaussianBlur(0.9)
    )
    light = np.linspace(1.0, 0.62, tilted.width)[None, :, None]
    noise = np.random.default_rng(rng.randrange(1000)).normal(0, 5, (tilted.height, tilted.width, 1))
    file = io.BytesIO()
    Image.fromarray((np.asarray(tilted) * light + noise).clip(0, 255).astype("u1")).save(file, "JPEG", quality=80)
    return Page(Image.open(file).convert("RGB"), page.words)


def receipt(rng: random.Random) -> Page:
    page = Page(Image.new("RGB", (560, 820), (240, 236, 226)))
    face = font(rng.choice(["Liberation Mono", "DejaVu Sans Mono"]), 24)
    page.write(150, 40, "CORNER MARKET", face, (60, 60, 70))
    for row, name in enumerate(GOODS):
        page.write(40, 120 + 42 * row, f"{rng.randrange(1, 9)} {name}", face, (60, 60, 70))
        page.write(430, 120 + 42 * row, f"{rng.randrange(1, 30)}.{rng.randrange(100):02}", face, (60, 60, 70))
    return photographed(rng, page, rng.choice([-1, 1]) * rng.uniform(8, 20), (110, 80, 55))


def letter(rng: random.Random) -> Page:
    page = Page(Image.new("RGB", (1700, 1200), (244, 242, 236)))
    face = font(rng.choice(["Liberation Serif", "P052", "C059"]), 30)
    for x in (100, 890):
        page.paragraph(rng, (x, 120, x + 710, 800), face, (30, 30, 30))
    return photographed(rng, page, rng.uniform(-5, 5), (70, 70, 75))


def signs(rng: random.Random) -> Page:
    clouds = np.random.default_rng(rng.randrange(1000)).integers(40, 220, (30, 40, 3), "u1")
    page = Page(Image.fromarray(clouds).resize((2600, 1900), Image.Resampling.BICUBIC))
    for text, size, y in zip(rng.sample(SIGNS, 3), (230, 90, 36), (200, 900, 1500), strict=True):
        face = font("Nimbus Sans:bold", size)
        x = rng.randrange(150, 500)
        plate = (x - size / 2, y - size / 2, x + face.getlength(text) + size / 2, y + size * 1.4)
        ImageDraw.Draw(page.picture).rectangle(plate, rng.choice([(20, 70, 150), (170, 30, 30), (20, 100, 60)]))
        page.write(x, y, text, face, (250, 250, 250))
    return photographed(rng, page, rng.uniform(-10, 10), (120, 130, 110))


def secrets(rng: random.Random, size: int) -> tuple[Page, set[int]]:
    """Sentences that each hold a secret, and the indices of the secrets' words. One key wraps."""

    def drawn(alphabet: str, count: int) -> str:
        return "".join(rng.choices(alphabet, k=count))

    def digits(count: int) -> str:
        return drawn(string.digits, count)

    page = Page(Image.new("RGB", (size * 42, size * 32), rng.choice([(255, 255, 255), (250, 244, 230)])))
    secret_words: set[int] = set()
    base62 = string.ascii_letters + string.digits
    y = 6
    for family in ("Liberation Sans", "DejaVu Sans Mono"):
        face = font(family, size)
        for before, secret, after in [
            ("Write to", f"{rng.choice(LABELS).lower()}.{drawn(string.ascii_lowercase, 5)}@example.com", "today"),
            ("or ring", f"+{rng.randrange(30, 50)} {digits(3)} {digits(3)} {digits(4)}", "instead"),
            ("Paid with", f"4{digits(3)} {digits(4)} {digits(4)} {digits(4)}", "yesterday"),
            ("into", f"DE{digits(2)} {digits(4)} {digits(4)} {digits(4)} {digits(4)} {digits(2)}", "by transfer"),
            ("Signed in from", ".".join(str(rng.randrange(1, 255)) for _ in range(4)), "at noon"),
            ("using", "ghp_" + drawn(base62, 36), "and"),
            ("then", drawn("0123456789abcdef", 32), "as well"),
            ("The new one is", drawn(base62, 30), ""),
            ("", drawn(base62, 12), "from now on"),
        ]:
            first = len(page.words) + len(before.split())
            secret_words.update(range(first, first + len(secret.split())))
            page.write(8, y, f"{before} {secret} {after}", face, (40, 40, 40))
            y += round(size * 1.6)
    return page, secret_words


PAGES: dict[str, Callable[[random.Random], Page]] = {
    "light-11px": lambda rng: application(rng, 11, dark=False),
    "dark-13px": lambda rng: application(rng, 13, dark=True),
    "terminal": terminal,
    "4k-large": lambda rng: application(rng, 14, dark=False, zoom=3, height=720),
    "4k-small": desktop,
    "full-page": lambda rng: application(rng, 14, dark=False, height=4500),
    "receipt": receipt,
    "letter": letter,
    "signs": signs,
}
