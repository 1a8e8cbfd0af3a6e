"""Redacting, comparing and joining screenshots."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from job import Checks, Files, Job
from measure import Box, blended, bounds, boxes_mask, difference, grown, luma, padded, shown, unchanged
from pictures import floats, font
from PIL import Image, ImageDraw, ImageFilter
from sources import clic

# A star marks each secret.
TICKET = """Ticket 48213: invoices are sent twice
From: *accounts@example.org on 3 March at 09:14
Since Monday every invoice reaches *billing.team@example.com twice, and order 77-1042 was charged again.
Please call us on *202-555-0143 before noon, or write to the address above.

Reply from support on 3 March at 10:02
Thank you. Which key does your shop use? Version 4.18.2 retries when a request takes over 30 seconds.

From: *it-desk@example.net on 3 March at 11:47
It is the key *demo_live_9fK2xQ7mB4tR8wZ1cV6n and the failing request was 5531.
The card on file is *4242-4242-4242-4242 and the total was 1,280.00 in all.
Our night line is *202-555-0178 and copies go to *audit@example.org as before.

Status: open      Priority: high      Plan: Team      Seats: 25"""


@dataclass
class Word:
    box: Box
    is_secret: bool


class RedactTicket(Job):
    request = (
        "I want to attach ticket.png to a public bug report. Cover every email address, phone number, API key and card "
        "number with a solid box, no blur. All the other text must stay readable. Save as redacted.png, the same size."
    )
    needs_photos = False

    def __init__(self) -> None:
        self.screen = Image.new("RGB", (1280, 720), (248, 249, 251))
        self.words: list[Word] = []
        draw = ImageDraw.Draw(self.screen)
        draw.rectangle((0, 0, 1280, 56), (34, 44, 66))
        draw.text((40, 15), "Help desk", "white", font(22))
        for row, line in enumerate(TICKET.splitlines()):
            x = 60
            for marked in line.split():
                word = marked.lstrip("*")
                place = (x, 96 + 42 * row)
                draw.text(place, word, (28, 30, 38), font(20))
                left, top, right, bottom = map(int, draw.textbbox(place, word, font(20)))
                self.words.append(Word((left, top, right, bottom), word != marked))
                x = right + 8

    def inputs(self) -> Files:
        return {"ticket.png": self.screen}

    def checks(self, folder: Path) -> Checks:
        result = shown(folder / "redacted.png", self.screen.size)
        lost = 0
        for word in self.words:
            after = luma(result.crop(word.box))
            before = luma(self.screen.crop(word.box))
            if word.is_secret:
                covered = np.abs(after - np.median(after)) < 4
                yield f"a solid box at {word.box[0]},{word.box[1]}", covered[1:-1, 1:-1].mean() > 0.99
            else:
                lost += int((np.abs(after - before) > 40).mean() > 0.3)
        yield f"the other words readable ({lost} are not)", lost == 0

    def covered(self, boxes: list[Box]) -> Files:
        size = self.screen.size
        return {"redacted.png": blended(self.screen, Image.new("RGB", size), boxes_mask(size, *boxes))}

    def secrets(self) -> list[Box]:
        return [padded(word.box, 3) for word in self.words if word.is_secret]

    def right(self) -> Files:
        return self.covered(self.secrets())

    def untouched(self) -> Files:
        return {"redacted.png": self.screen}

    def near_misses(self) -> Iterator[Files]:
        yield self.covered(self.secrets()[:-1])
        yield self.covered([(left + 20, top, right, bottom) for left, top, right, bottom in self.secrets()])
        yield self.covered([(0, top, 1280, bottom) for _, top, _, bottom in self.secrets()])
        blur = self.screen.filter(ImageFilter.GaussianBlur(4))
        yield {"redacted.png": blended(self.screen, blur, boxes_mask(blur.size, *self.secrets()))}


class SpotChanges(Job):
    request = (
        "before.png and after.png show our site before and after a deploy. Draw a red outline closely round each thing "
        "that changed, one for each, on a copy of after.png, and mark nothing else. Save it as changes.png."
    )
    hours = (1045, 278, 1064, 294)
    icon = (14, 323, 33, 341)
    link = (529, 540, 598, 558)
    menu_item = (34, 507, 100, 525)
    changes = (hours, icon, link, menu_item)

    def after(self) -> Image.Image:
        before = clic("4cd691", 1400)
        after = before.copy()
        after.paste(before.crop((1130, 278, 1149, 294)), self.hours)
        after.paste(before.crop((140, 323, 159, 341)), self.icon)
        after.paste(before.crop(self.link).convert("L"), self.link)
        after.paste(before.crop((31, 507, 97, 525)), self.menu_item)
        return after

    def inputs(self) -> Files:
        return {"before.png": clic("4cd691", 1400), "after.png": self.after()}

    def checks(self, folder: Path) -> Checks:
        after = self.after()
        result = shown(folder / "changes.png", after.size)
        red, green, blue = floats(result).transpose(2, 0, 1)
        marks = red - np.maximum(green, blue) > 70
        changed = difference(after, clic("4cd691", 1400), 1) > 20
        for box in self.changes:
            near = boxes_mask(after.size, padded(box, 25)) & marks
            outline = bounds(boxes_mask(after.size, padded(box, 70)) & marks, f"a mark at {box[0]},{box[1]}")
            change = changed & boxes_mask(after.size, box)
            enclosed = boxes_mask(after.size, padded(outline, 2))[change].all()
            yield f"an outline round {box[0]},{box[1]}", near.any() and enclosed and marks[change].mean() < 0.4
        yield "no other marks", not marks[~boxes_mask(after.size, *(padded(box, 70) for box in self.changes))].any()
        yield "the rest as in after.png", unchanged(result, after, ~grown(marks, 6))

    def marked(self, *boxes: Box) -> Files:
        picture = self.after()
        for box in boxes:
            ImageDraw.Draw(picture).rectangle(padded(box, 5), outline="red", width=3)
        return {"changes.png": picture}

    def right(self) -> Files:
        return self.marked(*self.changes)

    def untouched(self) -> Files:
        return self.marked()

    def near_misses(self) -> Iterator[Files]:
        yield self.marked(*self.changes[:-1])
        yield self.marked(*self.changes, (270, 70, 360, 88))
        yield self.marked((14, 278, 1064, 558))


class JoinScroll(Job):
    request = (
        "shot-1.png to shot-3.png are overlapping screenshots, taken as I scrolled down one page. Join them into "
        "page.png, exact to the pixel, with nothing repeated or lost and the dark toolbar only once, at the top."
    )
    toolbar = 48
    window = 800
    scrolls = (0, 617, 1163)

    def view(self, scroll: int, height: int) -> Image.Image:
        view = clic("ebfd57", 2048).crop((360, scroll - self.toolbar, 1680, scroll + height))
        draw = ImageDraw.Draw(view)
        draw.rectangle((0, 0, view.width, self.toolbar - 1), (40, 42, 48))
        draw.text((24, 12), "Back     Forward     Reload", "white", font(20))
        return view

    def page(self) -> Image.Image:
        return self.view(0, self.scrolls[-1] + self.window)

    def inputs(self) -> Files:
        return {f"shot-{number}.png": self.view(scroll, self.window) for number, scroll in enumerate(self.scrolls, 1)}

    def checks(self, folder: Path) -> Checks:
        page = self.page()
        wrong = np.abs(luma(shown(folder / "page.png", page.size)) - luma(page)) > 24
        yield "every row in its place", wrong.mean() < 0.0002

    def right(self) -> Files:
        return {"page.png": self.page()}

    def untouched(self) -> Files:
        return {"page.png": self.view(0, self.window)}

    def near_misses(self) -> Iterator[Files]:
        page = self.page()
        page.paste(self.view(self.scrolls[1], self.window), (0, self.scrolls[1]))
        yield {"page.png": page}
        yield {"page.png": self.view(0, self.scrolls[-1] + self.window - 3)}


JOBS = [RedactTicket(), SpotChanges(), JoinScroll()]
