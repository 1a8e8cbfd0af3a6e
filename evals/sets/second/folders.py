"""Sorting out a folder of photos."""

from collections.abc import Iterator
from pathlib import Path

from job import Checks, Files, Job, encoded
from measure import difference, files_in, shown
from PIL import ExifTags, Image, ImageOps
from sources import kodak


class SortBackup(Job):
    request = (
        "backup/ is a mess: many photos are in it more than once, as shrunken, cropped or black-and-white copies. Put "
        "just the largest colour version of each photo in library/, at full size, as a JPEG named for when it was "
        "taken, like 2019-07-04_1530.jpg. The date taken must still be in each file."
    )
    # Kodak number, and when it was taken.
    photos = (
        (3, "2018:03:09 10:41:07"),
        (6, "2018:03:11 16:05:22"),
        (7, "2020:06:21 08:30:15"),
        (8, "2017:09:02 13:12:03"),
        (9, "2019:08:17 11:20:19"),
        (10, "2019:08:17 11:48:10"),
        (13, "2021:05:30 09:57:26"),
        (16, "2018:03:11 17:26:01"),
    )

    def file(self, photo: Image.Image, taken: str) -> bytes:
        exif = Image.Exif()
        exif[ExifTags.Base.DateTime] = "2023:01:15 20:00:00"
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: taken}
        return encoded(photo, "JPEG", exif=exif, quality=90)

    def inputs(self) -> Files:
        files = []
        for index, (number, taken) in enumerate(self.photos):
            photo = kodak(number)
            copies = [ImageOps.scale(photo, 0.6), photo.convert("L"), ImageOps.crop(photo, 40)]
            kept = [copy for kind, copy in enumerate(copies) if index >> kind & 1]
            files += [self.file(version, taken) for version in (photo, *kept)]
        return {f"backup/file{index * 37 % 101:03}.jpg": file for index, file in enumerate(files)}

    def path(self, taken: str) -> str:
        day, time = taken.split()
        return f"library/{day.replace(':', '-')}_{time.replace(':', '')[:4]}.jpg"

    def checks(self, folder: Path) -> Checks:
        yield "eight files in library/", len(files_in(folder / "library")) == len(self.photos)
        for number, taken in self.photos:
            name = self.path(taken)
            result = shown(folder / name, kodak(number).size)
            yield f"{name} the colour original", difference(result, kodak(number)).mean() < 3
            with Image.open(folder / name) as stored:
                date = stored.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
            yield f"{name} with its date", date == taken

    def right(self) -> Files:
        return {self.path(taken): self.file(kodak(number), taken) for number, taken in self.photos}

    def untouched(self) -> Files:
        return {name.replace("backup", "library"): file for name, file in self.inputs().items()}

    def near_misses(self) -> Iterator[Files]:
        number, taken = self.photos[-1]
        photo = kodak(number)
        for wrong in (self.file(photo.convert("L"), taken), self.file(ImageOps.crop(photo, 40), taken), photo):
            yield {**self.right(), self.path(taken): wrong}


JOBS = [SortBackup()]
