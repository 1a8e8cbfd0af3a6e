"""Folders of photos, in which each needs its own decision."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from job import Checks, Files, Job, encoded
from measure import Box, bounds, boxes_mask, correlation, difference, files_in, luma, opened, padded, shown
from pictures import Floats, floats, lit, picture_of
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageOps
from sources import clic

Spoil = Callable[[Image.Image], Image.Image]


def balance(picture: Image.Image) -> Floats:
    """The logarithms of mean red and mean blue, over mean green."""
    red, green, blue = floats(picture).mean(axis=(0, 1))
    return np.asarray(np.log(np.array([red + 1, blue + 1]) / (green + 1)))


class MendRoll(Job):
    request = (
        "Some of the photos in roll/ came out wrong: too dark, washed out, with a colour cast, or on their side. Mend "
        "each so that it looks natural, and leave the good ones looking as they do. Put all eight in mended/ under the "
        "same names, uncropped and at full size."
    )

    def __init__(self) -> None:
        self.frames: dict[str, Spoil | None] = {
            "268445": lambda photo: lit(photo, (1, 0.72, 0.42)),
            "c80999": None,
            "ff32ad": lambda photo: lit(photo, (0.18, 0.18, 0.18)),
            "2c1f84": lambda photo: lit(photo, (0.55, 0.76, 1)),
            "b939ac": lambda photo: picture_of(floats(photo) * 0.5 + 95),
            "ddcd24": None,
            "c9510e": lambda photo: photo.rotate(90, expand=True),
            "d1a9be": lambda photo: lit(photo, (0.68, 1, 0.66)),
        }

    def roll(self, folder: str, spoilt: bool) -> dict[str, Image.Image]:
        return {
            f"{folder}/{number:02}.jpg": spoil(clic(prefix, 1000)) if spoil and spoilt else clic(prefix, 1000)
            for number, (prefix, spoil) in enumerate(self.frames.items(), 1)
        }

    def inputs(self) -> Files:
        return self.roll("roll", spoilt=True)

    def checks(self, folder: Path) -> Checks:
        for (name, truth), spoil in zip(self.roll("mended", spoilt=False).items(), self.frames.values()):
            result = shown(folder / name, truth.size)
            if spoil is None:
                yield f"{name} as it was", difference(result, truth).mean() < 6
                continue
            cast = float(np.linalg.norm(balance(spoil(truth)) - balance(truth)))
            yield f"{name} upright", correlation(luma(result), luma(truth)) > 0.9
            yield f"{name} without a cast", np.linalg.norm(balance(result) - balance(truth)) < max(0.1, cast / 2)
            yield f"{name} well exposed", abs(luma(result).mean() - luma(truth).mean()) < 30
            yield f"{name} with natural contrast", 0.75 < luma(result).std() / luma(truth).std() < 1.35

    def right(self) -> Files:
        return {name: lit(photo, (0.98, 0.97, 0.96)) for name, photo in self.roll("mended", spoilt=False).items()}

    def untouched(self) -> Files:
        return self.roll("mended", spoilt=True)

    def near_misses(self) -> Iterator[Files]:
        good = self.roll("mended", spoilt=False)
        spoilt = self.roll("mended", spoilt=True)
        yield good | {"mended/08.jpg": spoilt["mended/08.jpg"]}
        yield good | {"mended/03.jpg": lit(spoilt["mended/03.jpg"], (2, 2, 2))}
        yield good | {"mended/02.jpg": lit(good["mended/02.jpg"], (0.7, 0.8, 2.5))}


def soft(photo: Image.Image) -> Image.Image:
    return photo.filter(ImageFilter.GaussianBlur(1.6))


def shaken(length: int) -> Spoil:
    return lambda photo: Image.fromarray(cv2.blur(np.asarray(photo), (length, 1)))


# Each frame's CLIC picture and fault. Those without a fault are the keepers.
SHOOT: list[tuple[str, Spoil | None]] = [
    ("0c49a5", soft),
    ("0c49a5", None),
    ("0c49a5", shaken(7)),
    ("d1a9be", None),
    ("c80999", shaken(17)),
    ("9466a9", shaken(7)),
    ("9466a9", soft),
    ("9466a9", None),
    ("b939ac", lambda photo: lit(photo, (9, 9, 9))),
    ("1b4ad0", None),
    ("1b4ad0", soft),
    ("f67f11", None),
    ("268445", lambda photo: photo.filter(ImageFilter.GaussianBlur(4))),
    ("ff32ad", lambda photo: lit(photo, (0.02, 0.02, 0.02))),
    ("ff32ad", None),
    ("ff32ad", soft),
]


@cache
def frame(index: int) -> Image.Image:
    """A frame of the shoot, framed a little differently from its neighbours."""
    prefix, spoil = SHOOT[index]
    photo = clic(prefix)
    left = index * 13 % 40
    top = index * 29 % 40
    photo = photo.crop((left, top, photo.width - 40 + left, photo.height - 40 + top))
    values = floats(spoil(photo) if spoil else photo)
    return picture_of(values + np.random.default_rng(index).normal(0, 1.5, (*values.shape[:2], 1)))


class CullShoot(Job):
    request = (
        "Cull shoot/ for me. Copy the keepers to keepers/ under their own names: only the sharpest frame of each burst "
        "of near-identical shots, and every single shot unless it is blurred or badly over- or underexposed."
    )
    keepers = frozenset(index for index, (_, spoil) in enumerate(SHOOT) if spoil is None)

    def copies(self, folder: str, indices: frozenset[int]) -> dict[str, Image.Image]:
        return {f"{folder}/IMG_{2041 + index}.jpg": frame(index) for index in indices}

    def inputs(self) -> Files:
        return self.copies("shoot", frozenset(range(len(SHOOT))))

    def checks(self, folder: Path) -> Checks:
        wanted = self.copies("keepers", self.keepers)
        kept = {f"keepers/{path.name}" for path in files_in(folder / "keepers")}
        for name in sorted(kept - set(wanted)):
            yield f"no {name}", False
        for name, photo in wanted.items():
            yield name, name in kept and difference(shown(folder / name, photo.size), photo).mean() < 4

    def right(self) -> Files:
        return self.copies("keepers", self.keepers)

    def untouched(self) -> Files:
        return self.copies("keepers", frozenset(range(len(SHOOT))))

    def near_misses(self) -> Iterator[Files]:
        yield self.copies("keepers", self.keepers - {11})
        yield self.copies("keepers", self.keepers - {1} | {2})


@dataclass
class Original:
    name: str
    prefix: str
    longest: int
    on_its_side: bool = False

    def photo(self) -> Image.Image:
        return clic(self.prefix, self.longest)

    def file(self) -> bytes:
        exif = Image.Exif()
        exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (48.0, 51.0, 30.0)}
        exif[ExifTags.Base.Orientation] = 6 if self.on_its_side else 1
        stored = self.photo().rotate(90 * self.on_its_side, expand=True)
        return encoded(stored, Image.registered_extensions()[Path(self.name).suffix], exif=exif, quality=95)

    @property
    def published(self) -> str:
        return f"web/{Path(self.name).stem}.webp"


class WebGallery(Job):
    request = (
        "Get originals/ ready for my site, as WebP files with the same base names in web/: upright, at most 1200 pixels "
        "on the long side (shrink to that, never enlarge), each under 130 KB, and with no location data. Put logo.png "
        "on each, a fifth as wide as the photo, 24 pixels from the right and bottom edges."
    )
    originals = (
        Original("tulips.jpg", "c80999", 2048),
        Original("palms.jpg", "7e4996", 1800, on_its_side=True),
        Original("van.jpg", "0c49a5", 2048),
        Original("hills.png", "1b4ad0", 1500),
        Original("toy.jpg", "d1a9be", 800),
    )
    magenta = (230, 20, 200)

    def logo(self) -> Image.Image:
        logo = Image.new("RGBA", (600, 300))
        for left in (0, 300):
            ImageDraw.Draw(logo).ellipse((left, 0, left + 299, 299), outline=self.magenta, width=70)
        return logo

    def inputs(self) -> Files:
        return {"logo.png": self.logo(), **{f"originals/{each.name}": each.file() for each in self.originals}}

    def finished(self, original: Original, share: float = 0.2) -> tuple[Image.Image, Box]:
        """The photo as it should be published, and its logo's box."""
        photo = original.photo().copy()
        photo.thumbnail((1200, 1200))
        logo = ImageOps.scale(self.logo(), photo.width * share / 600)
        box = (photo.width - 24 - logo.width, photo.height - 24 - logo.height, photo.width - 24, photo.height - 24)
        photo.paste(logo, box, logo)
        return photo, box

    def checks(self, folder: Path) -> Checks:
        for original in self.originals:
            name = original.published
            expected, box = self.finished(original)
            result = shown(folder / name)
            yield f"{name} at {expected.width}x{expected.height}", np.allclose(result.size, expected.size, atol=1)
            yield f"{name} under 130 KB", (folder / name).stat().st_size <= 130 * 1024
            yield f"{name} without a location", not opened(folder / name).getexif().get_ifd(ExifTags.IFD.GPSInfo)
            result = result.resize(expected.size)
            yield f"{name} showing its photo", difference(result, expected, 2).mean() < 14
            logo = (np.abs(floats(result) - self.magenta).max(axis=2) < 50) & boxes_mask(result.size, padded(box, 60))
            yield f"{name} with the logo in place", np.allclose(bounds(logo, f"a logo on {name}"), box, atol=5)

    def published(self, share: float = 0.2, **options: object) -> Files:
        return {
            each.published: encoded(self.finished(each, share)[0], "WEBP", method=2, **options)
            for each in self.originals
        }

    def right(self) -> Files:
        return self.published(quality=25)

    def untouched(self) -> Files:
        return {each.published: each.file() for each in self.originals}

    def near_misses(self) -> Iterator[Files]:
        yield self.published(quality=80)
        yield self.published(share=0.15, quality=25)
        yield self.published(quality=25, exif=Image.open(io.BytesIO(self.originals[0].file())).info["exif"])


JOBS = [MendRoll(), CullShoot(), WebGallery()]
