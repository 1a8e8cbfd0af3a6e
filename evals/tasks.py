"""Twenty tasks in a user's words. Each makes its own input and measures the saved file with Pillow alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pictures
from numpy.typing import NDArray
from pictures import Floats, floats, lit, picture_of, tilted
from PIL import ExifTags, Image, ImageDraw, ImageSequence

Checks = Iterator[tuple[str, object]]
Maker = Callable[[Path], object]
photo = cache(pictures.landscape)


@dataclass
class Task:
    name: str
    request: str
    make: Maker
    checks: Callable[[Path], Checks]

    def faults(self, folder: Path) -> list[str]:
        """What is wrong with the result in `folder`; nothing if the task was done."""
        try:
            return [wanted for wanted, holds in self.checks(folder) if not holds]
        except (OSError, ValueError, IndexError) as error:
            return [f"a readable result of the right size ({error})"]


TASKS: list[Task] = []


def task(
    request: str, inputs: dict[str, Callable[[], Image.Image]] | Maker
) -> Callable[[Callable[[Path], Checks]], None]:
    def make(folder: Path) -> None:
        if callable(inputs):
            inputs(folder)
            return
        for name, draw in inputs.items():
            (folder / name).parent.mkdir(exist_ok=True)
            draw().save(folder / name, quality=93)

    return lambda checks: TASKS.append(Task(checks.__name__.replace("_", "-"), request, make, checks))


def read(path: Path) -> Floats:
    return floats(Image.open(path))


def luma(values: Floats) -> Floats:
    return np.asarray(values @ [0.2126, 0.7152, 0.0722])


def error(a: Image.Image, b: Image.Image) -> float:
    """The mean difference in levels, at thumbnail size."""
    return float(np.abs(floats(a.resize((150, 100))) - floats(b.resize((150, 100)))).mean())


def lean(picture: Image.Image) -> float:
    """The angle, in degrees, at which the picture's long edges are most nearly level."""
    grey = picture.convert("L").resize((800, 800 * picture.height // picture.width))

    def sharpness(degrees: float) -> float:
        rows = np.asarray(tilted(grey, degrees), dtype=np.float64).mean(axis=1)
        return float((np.diff(rows) ** 2).sum())

    return float(max(np.arange(-6, 6.01, 0.2), key=sharpness))


def box(mask: NDArray[np.bool_]) -> tuple[int, int, int, int]:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def magenta(values: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.minimum(values[..., 0], values[..., 2]) - values[..., 1] > 35)


@task(
    "photo.jpg is too dark and crooked; fix it and get it under 300 KB, as out.jpg.",
    {"photo.jpg": lambda: tilted(lit(photo(), (0.25,) * 3), 3)},
)
def dark_and_crooked(folder: Path) -> Checks:
    out = Image.open(folder / "out.jpg")
    yield "under 300 KB", (folder / "out.jpg").stat().st_size <= 300_000
    yield "well lit", 100 < luma(floats(out)).mean() < 165 and (luma(floats(out)) > 252).mean() < 0.05
    yield "level", abs(lean(out)) <= 0.6
    yield (
        "no empty corners",
        all(12 < luma(floats(out))[y, x] < 253 for y, x in [(-3, 2), (-3, -3)]) and out.width >= 1000,
    )


@task(
    "The indoor setting was on and photo.jpg came out very blue. Make the colours natural. Save it as out.jpg.",
    {"photo.jpg": lambda: lit(photo(), (0.55, 0.8, 1.0))},
)
def colour_cast(folder: Path) -> Checks:
    window = read(folder / "out.jpg")[1300:1340, 545:585].mean(axis=(0, 1))
    yield "the white window is white", np.ptp(window) < 16
    yield "still in colour", np.ptp(read(folder / "out.jpg"), axis=2).mean() > 20


@task(
    "photo.jpg looks washed out. Give it some life without overdoing it, as out.jpg.",
    {"photo.jpg": lambda: picture_of(floats(photo()) * 0.45 + 85)},
)
def washed_out(folder: Path) -> Checks:
    tones = luma(read(folder / "out.jpg"))
    yield "about the contrast of the unspoilt picture", 0.8 < tones.std() / luma(floats(photo())).std() < 2
    yield "little clipping", ((tones < 2) | (tones > 253)).mean() < 0.04


@task(
    "In photo.jpg the foreground is too dark but the sky is fine. Brighten the dark parts without blowing out the sky. Save as out.jpg.",
    {"photo.jpg": lambda: lit(photo(), np.interp(np.arange(1600), [500, 900], [1, 0.14])[:, None, None])},
)
def dark_foreground(folder: Path) -> Checks:
    before, after = luma(read(folder / "photo.jpg")), luma(read(folder / "out.jpg"))
    yield "a brighter foreground", after[1000:].mean() > before[1000:].mean() + 18
    yield "the same sky", abs(after[:350].mean() - before[:350].mean()) < 14 and (after[:350] > 252).mean() < 0.03


@task(
    "photo.jpg is grainy. Clean it up but keep the edges sharp and the size the same; out.png please.",
    {
        "photo.jpg": lambda: picture_of(
            floats(photo(1, (1200, 800))) + np.random.default_rng(4).normal(0, 12, (800, 1200, 3))
        )
    },
)
def grainy(folder: Path) -> Checks:
    clean, out = floats(photo(1, (1200, 800))), read(folder / "out.png")
    yield "a third less error", (out - clean).std() < 0.67 * (read(folder / "photo.jpg") - clean).std()
    yield "a sharp window frame", (luma(out)[650:670, 266] - luma(out)[650:670, 261]).mean() > 125


@task("Make a punchy black-and-white version of photo.jpg, as out.jpg.", {"photo.jpg": photo})
def black_and_white(folder: Path) -> Checks:
    out = read(folder / "out.jpg")
    yield "no colour", np.ptp(out, axis=2).mean() < 1.5
    yield "more contrast", luma(out).std() > luma(floats(photo())).std() + 3
    yield "still has greys", ((luma(out) > 20) & (luma(out) < 235)).mean() > 0.6


@task(
    "I need photo.jpg for my site as out.webp: at most 1600 pixels wide and 60 KB, and as good as that allows.",
    {"photo.jpg": photo},
)
def web_export(folder: Path) -> Checks:
    out = Image.open(folder / "out.webp")
    yield "a WebP within the limits", out.format == "WEBP" and 1000 <= out.width <= 1600
    yield "near 60 KB but not over", 35_000 <= (folder / "out.webp").stat().st_size <= 60 * 1024
    yield "the same picture", error(out, photo()) < 3


def phone_photo(folder: Path) -> None:
    exif = Image.Exif()
    exif.update(
        {
            ExifTags.Base.Orientation: 6,
            ExifTags.Base.Copyright: "Example Studio",
            ExifTags.Base.GPSInfo: {1: "N", 2: (47.0, 22.0, 9.0)},
        }
    )
    photo().transpose(Image.Transpose.ROTATE_90).save(folder / "photo.jpg", exif=exif, quality=92)


@task(
    "Make photo.jpg 1200 pixels wide to post online, as out.jpg. It must not reveal where it was taken, but keep my copyright notice in it.",
    phone_photo,
)
def location(folder: Path) -> Checks:
    out = Image.open(folder / "out.jpg")
    yield (
        "upright and 1200 wide",
        out.size == (1200, 800) and error(out, photo()) < 4 and out.getexif().get(ExifTags.Base.Orientation, 1) == 1,
    )
    yield "no location", not out.getexif().get_ifd(ExifTags.IFD.GPSInfo)
    yield "the copyright", b"Example Studio" in (folder / "out.jpg").read_bytes()


@task(
    "Crop photo.jpg for a 1080x1350 Instagram post, keeping the whole red boathouse in it. Save as out.jpg.",
    {"photo.jpg": photo},
)
def instagram(folder: Path) -> Checks:
    out = read(folder / "out.jpg")
    left, top, right, bottom = box((out[..., 0] > 140) & (out[..., 1] < 70))
    yield "1080x1350", out.shape[:2] == (1350, 1080)
    yield (
        "the whole boathouse, undistorted",
        left > 0 and right < 1080 and 1.25 < (right - left) / (bottom - top) < 1.48,
    )


@task(
    'Make a 1200x630 link card from photo.jpg with the title "Ten walks for a winter weekend" in white, easy to read, along the bottom. Save as out.png.',
    {"photo.jpg": photo},
)
def link_card(folder: Path) -> Checks:
    out = read(folder / "out.png")
    white = out[400:].min(axis=2) > 245
    left, _, right, _ = box(white)
    yield "1200x630", out.shape[:2] == (630, 1200)
    yield (
        "a wide white title inside the edges",
        white.mean() > 0.01 and right - left > 450 and left > 4 and right < 1196,
    )


@task("Turn photo.jpg into a round 400-pixel avatar with a transparent outside, as out.png.", {"photo.jpg": photo})
def avatar(folder: Path) -> Checks:
    alpha = np.asarray(Image.open(folder / "out.png").convert("RGBA"))[..., 3]
    yield (
        "a 400-pixel circle",
        alpha.shape == (400, 400) and alpha[40, 40] == 0 and abs(alpha.mean() / 255 - np.pi / 4) < 0.02,
    )


@task("Get photo.jpg ready for a 7x5 inch print at 300 dpi, without distorting it, as out.jpg.", {"photo.jpg": photo})
def print_size(folder: Path) -> Checks:
    out = Image.open(folder / "out.jpg")
    yield "2100x1500 at 300 dpi", out.size == (2100, 1500) and round(out.info.get("dpi", (0,))[0]) == 300
    yield (
        "cropped, not squeezed",
        min(error(out, photo().crop((left, 0, left + 2240, 1600))) for left in range(0, 161, 40)) < error(out, photo()),
    )


@task(
    "Hide the API key in screen.png so that it can't be recovered, and leave everything else readable. Save as out.png.",
    {"screen.png": pictures.screenshot},
)
def redact(folder: Path) -> Checks:
    before, after = read(folder / "screen.png"), read(folder / "out.png")
    left, top, right, bottom = pictures.SECRET
    ink = luma(before)[top:bottom, left:right] < 200
    yield "a solid cover", np.ptp(after[top:bottom, left:right][ink], axis=0).max() < 3
    yield "the rest untouched", (before[:255] == after[:255]).all() and (before[365:] == after[365:]).all()


@task(
    "Draw a red box around the Save button in screen.png, with a red arrow pointing at it. Save as out.png.",
    {"screen.png": pictures.screenshot},
)
def annotate(folder: Path) -> Checks:
    out = read(folder / "out.png")
    red, (left, top, right, bottom) = (out[..., 0] > 190) & (out[..., 1:].max(axis=2) < 95), pictures.BUTTON
    near = red[top - 30 : bottom + 30, left - 30 : right + 30]
    yield (
        "a box round the button",
        near[:, 35:-35].any(axis=0).all() and near[35:-35].any(axis=1).all() and not red[495:505, 400:450].any(),
    )
    yield "an arrow", red.sum() - near.sum() > 120


@task(
    "scan.jpg is a crooked photo of a page with a shadow across it. Make it straight, with clean white paper and dark text, as out.png.",
    {"scan.jpg": lambda: lit(tilted(pictures.page(), -2.5), np.linspace(1, 0.3, 1250)[None, :, None])},
)
def scan(folder: Path) -> Checks:
    out = Image.open(folder / "out.png")
    yield "straight", abs(lean(out)) <= 0.4
    for side in np.array_split(luma(floats(out)), 2, axis=1):
        yield "white paper and dark text on both sides", np.median(side) > 238 and 0.01 < (side < 120).mean() < 0.25


@task(
    "The shop wants bottle.jpg as a 2000x2000 JPEG on pure white, with the bottle centred and filling about 85% of the height. Save as out.jpg.",
    {"bottle.jpg": pictures.product},
)
def product(folder: Path) -> Checks:
    out = read(folder / "out.jpg")
    left, top, right, bottom = box(out.min(axis=2) < 200)
    yield (
        "2000x2000 on pure white",
        out.shape[:2] == (2000, 2000)
        and np.percentile(out[:, :450], 1) >= 253
        and np.median(out[250:450, 730:830]) >= 252,
    )
    yield (
        "centred, at about 85%",
        1600 <= bottom - top <= 1800 and abs(left + right - 2000) < 80 and abs(top + bottom - 2000) < 80,
    )


@task(
    "From logo.png make favicon.ico with sizes 16, 32 and 48, and a 180x180 touch.png on white. Don't distort or cut the logo.",
    {"logo.png": pictures.logo},
)
def favicon(folder: Path) -> Checks:
    touch = Image.open(folder / "touch.png").convert("RGBA")
    left, top, right, bottom = box(magenta(floats(touch)))
    yield "three icon sizes", {(16, 16), (32, 32), (48, 48)} <= Image.open(folder / "favicon.ico").info["sizes"]
    yield "an opaque 180x180 on white", touch.size == (180, 180) and touch.getpixel((0, 0)) == (255,) * 4
    yield "the whole logo, undistorted", abs((right - left) / (bottom - top) - 1.7) < 0.1


@task(
    "Put logo.png small in the bottom right corner of every picture in photos/, and write them to marked/ under the same names.",
    {"logo.png": pictures.logo}
    | {f"photos/{n}.jpg": lambda n=n: photo(n, [(900, 600), (500, 750), (1800, 1200)][n % 3]) for n in range(9)},
)
def watermark(folder: Path) -> Checks:
    for n in range(9):
        out = read(folder / f"marked/{n}.jpg")
        (height, width), (left, top, right, _) = out.shape[:2], box(magenta(out))
        yield (
            f"a small mark in the corner of {n}.jpg",
            out.shape == read(folder / f"photos/{n}.jpg").shape
            and left > width * 0.55
            and top > height * 0.6
            and right - left > width * 0.04,
        )


def autumn(seed: int) -> Image.Image:
    return picture_of(floats(lit(photo(seed, (1500, 1000)), (1.15, 0.9, 0.55))) * 0.75 + 35)


@task(
    "Give photo.jpg the same warm, faded look as reference.jpg. Save as out.jpg.",
    {"photo.jpg": lambda: photo(1, (1500, 1000)), "reference.jpg": lambda: autumn(5)},
)
def match_look(folder: Path) -> Checks:
    yield (
        "most of the way to the look",
        error(Image.open(folder / "out.jpg"), autumn(1)) < 0.6 * error(Image.open(folder / "photo.jpg"), autumn(1)),
    )


def animation(folder: Path) -> None:
    frames = [Image.new("RGB", (400, 200), "white") for _ in range(6)]
    for index, frame in enumerate(frames):
        ImageDraw.Draw(frame).ellipse((10 + index * 60, 70, 70 + index * 60, 130), "navy")
    frames[0].save(folder / "ball.gif", save_all=True, append_images=frames[1:], duration=120, loop=0)


@task(
    "Make ball.gif half the size and mirror it so the ball moves the other way. It should still be animated. Save as out.gif.",
    animation,
)
def animated(folder: Path) -> Checks:
    frames = [
        (box(luma(floats(frame)) < 100)[0], frame.size, frame.info["duration"])
        for frame in ImageSequence.Iterator(Image.open(folder / "out.gif"))
    ]
    yield "six frames of 200x100 at the same pace", [frame[1:] for frame in frames] == [((200, 100), 120)] * 6
    yield "moving left", frames[0][0] > frames[-1][0] + 100
