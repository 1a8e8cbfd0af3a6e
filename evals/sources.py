"""Reads public photos from clones of their repositories, at pinned commits."""

import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from job import output_of
from PIL import Image, ImageOps

CLONES = Path.home() / ".cache" / "image-trials"


@dataclass(frozen=True)
class Repository:
    name: str
    commit: str

    def git(self, *words: str) -> bytes:
        clone = CLONES / self.name.split("/")[1]
        if not clone.exists():
            raise SystemExit(f"The photos are missing. Run: git clone https://github.com/{self.name} {clone}")
        return output_of("git", "-C", clone, *words)


CODEC_CORPUS = Repository("imazen/codec-corpus", "55decfe826d350815e3af3b5ac69b882fb2943d3")
DOCUMENTS = Repository("andrewdcampbell/OpenCV-Document-Scanner", "d3683eba1baf7f0dc7bbe6299352777440b91dbf")


@cache
def photo(repository: Repository, path: str, longest: int) -> Image.Image:
    """Upright, without metadata, and shrunk to `longest`. The result is shared: copy it before drawing on it."""
    stored = Image.open(io.BytesIO(repository.git("show", f"{repository.commit}:{path}")))
    picture = ImageOps.exif_transpose(stored).convert("RGB")
    picture.thumbnail((longest, longest))
    picture.info.clear()
    return picture


@cache
def clic(prefix: str, longest: int = 1200) -> Image.Image:
    """The CLIC 2025 picture whose name, a hash, starts with `prefix`."""
    paths = CODEC_CORPUS.git("ls-tree", "-r", "--name-only", CODEC_CORPUS.commit, "clic2025").decode().split()
    (path,) = (path for path in paths if Path(path).name.startswith(prefix))
    return photo(CODEC_CORPUS, path, longest)


def kodak(number: int) -> Image.Image:
    return photo(CODEC_CORPUS, f"kodak/{number}.png", 768)
