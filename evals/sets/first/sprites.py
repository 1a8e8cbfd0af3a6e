"""Pixel art, which must come through exactly."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from job import Checks, Files, Job, encoded
from measure import files_in, grown, opened, rgba
from PIL import Image, ImageOps, ImageSequence


def creature(seed: int, half_width: int, height: int) -> Image.Image:
    """A symmetrical sprite in one piece, with a dark outline."""
    random = np.random.default_rng(seed)
    half = random.random((height, half_width)) < 0.45
    half[:, -1] = True
    half[::3] = np.arange(half_width) >= random.integers(0, half_width, (len(half[::3]), 1))
    half &= grown(np.logical_and.accumulate(half[:, ::-1], axis=1)[:, ::-1], 1)
    body = np.pad(np.hstack([half, half[:, ::-1]]), 1)
    pixels = np.zeros((*body.shape, 4), np.uint8)
    pixels[grown(body, 1)] = (24, 20, 36, 255)
    palette = np.column_stack([random.integers(70, 240, (3, 3)), [255] * 3])
    pixels[body] = palette[np.nonzero(body)[0] // 2 % 3]
    return trimmed(Image.fromarray(pixels))


def trimmed(sprite: Image.Image) -> Image.Image:
    return sprite.crop(sprite.getbbox())


def enlarged(sprite: Image.Image, times: int) -> Image.Image:
    return ImageOps.scale(sprite, times, Image.Resampling.NEAREST)


def same(one: Image.Image, other: Image.Image) -> bool:
    """Whether both look alike, whatever colour lies under their clear pixels."""
    if one.size != other.size:
        return False
    values = [np.asarray(sprite.convert("RGBA").convert("RGBa"), dtype=int) for sprite in (one, other)]
    return bool(np.abs(values[0] - values[1]).max() <= 8)


class SliceSprites(Job):
    request = (
        "sheet.png has game sprites scattered on magenta. Save each as its own PNG in sprites/, under any name, trimmed "
        "tight, with the magenta transparent and every other pixel as it is. A halo floating just above a sprite "
        "belongs to that sprite."
    )
    needs_photos = False

    def sprites(self, halos: bool = True) -> list[Image.Image]:
        sprites = []
        for seed in range(11):
            sprite = ImageOps.expand(creature(seed, 5 + seed * 3 % 7, 10 + seed * 5 % 13), (0, 3, 0, 0))
            if halos and seed % 4 == 1:
                sprite.paste((255, 220, 60, 255), (sprite.width // 2 - 3, 0, sprite.width // 2 + 3, 2))
            sprites.append(enlarged(trimmed(sprite), 4))
        return sprites

    def sheet(self) -> Image.Image:
        random = np.random.default_rng(0)
        sheet = Image.new("RGB", (720, 540), "magenta")
        for index, sprite in enumerate(self.sprites()):
            row, column = divmod(index, 4)
            x, y = random.integers(0, 40, 2).tolist()
            sheet.paste(sprite, (10 + 165 * column + 25 * row + x, 15 + 170 * row + y), sprite)
        return sheet

    def inputs(self) -> Files:
        return {"sheet.png": self.sheet()}

    def checks(self, folder: Path) -> Checks:
        results = [rgba(path) for path in files_in(folder / "sprites") if path.suffix == ".png"]
        yield f"11 sprites, not {len(results)}", len(results) == 11
        missing = sum(not any(same(sprite, result) for result in results) for sprite in self.sprites())
        yield f"each sprite exact ({missing} are not)", missing == 0

    def named(self, sprites: list[Image.Image]) -> Files:
        return {f"sprites/{index}.png": sprite for index, sprite in enumerate(sprites)}

    def right(self) -> Files:
        return self.named(self.sprites())

    def untouched(self) -> Files:
        return self.named([self.sheet()])

    def near_misses(self) -> Iterator[Files]:
        yield self.named(self.sprites(halos=False))
        yield self.named([sprite.convert("RGB") for sprite in self.sprites()])


class SpriteAnimation(Job):
    request = (
        "hover.png holds an animation in 32x32 cells, left to right and then down; skip any empty cell. Make hover.gif "
        "from it: six times the size with crisp pixels, 120 ms a frame, looping for ever, on a transparent ground and "
        "leaving no trails."
    )
    needs_photos = False
    places = ((6, 2), (9, 4), (11, 8), (9, 12), (5, 13), (2, 9), (3, 5))

    def frames(self, times: int) -> list[Image.Image]:
        frames = [Image.new("RGBA", (32, 32)) for _ in self.places]
        for frame, place in zip(frames, self.places):
            frame.paste(creature(3, 8, 15), place)
        return [enlarged(frame, times) for frame in frames]

    def sheet(self) -> Image.Image:
        sheet = Image.new("RGBA", (128, 64))
        for index, frame in enumerate(self.frames(1)):
            sheet.paste(frame, (index % 4 * 32, index // 4 * 32))
        return sheet

    def inputs(self) -> Files:
        return {"hover.png": self.sheet()}

    def checks(self, folder: Path) -> Checks:
        animation = opened(folder / "hover.gif")
        yield "an endless loop", animation.info.get("loop") == 0
        frames = [frame.copy() for frame in ImageSequence.Iterator(animation)]
        yield f"7 frames, not {len(frames)}", len(frames) == len(self.places)
        yield "120 ms a frame", all(frame.info.get("duration") == 120 for frame in frames)
        yield "each frame exact", all(map(same, frames, self.frames(6)))

    def animated(self, frames: list[Image.Image], disposal: int = 2) -> Files:
        gif = encoded(
            frames[0], "GIF", save_all=True, append_images=frames[1:], duration=120, loop=0, disposal=disposal
        )
        return {"hover.gif": gif}

    def right(self) -> Files:
        return self.animated(self.frames(6))

    def untouched(self) -> Files:
        return self.animated([self.sheet()])

    def near_misses(self) -> Iterator[Files]:
        yield self.animated(self.frames(6), disposal=1)
        yield self.animated([frame.resize((192, 192)) for frame in self.frames(1)])
        yield self.animated([*self.frames(6), Image.new("RGBA", (192, 192))])


JOBS = [SliceSprites(), SpriteAnimation()]
