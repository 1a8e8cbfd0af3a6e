"""What a job consists of, and where sets of jobs are found."""

import importlib
import io
import pkgutil
import re
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path

from PIL import Image

Files = Mapping[str, Image.Image | bytes]
# Each demand in words, and whether the result meets it.
Checks = Iterator[tuple[str, object]]
SETS = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent / "sets")])]


class Job(ABC):
    """A request, its inputs and its grader. The grader makes its truth afresh, and trusts nothing in the folder."""

    request: str
    needs_photos = True

    @property
    def name(self) -> str:
        return re.sub(r"(?<=.)(?=[A-Z])", "-", type(self).__name__).lower()

    @abstractmethod
    def inputs(self) -> Files:
        """What the agent is given."""

    @abstractmethod
    def checks(self, folder: Path) -> Checks:
        """Measures what the agent left in `folder`."""

    @abstractmethod
    def right(self) -> Files:
        """A result that must pass."""

    @abstractmethod
    def untouched(self) -> Files:
        """The input under the result's name, which must fail."""

    @abstractmethod
    def near_misses(self) -> Iterator[Files]:
        """Plausible results that must fail."""

    def faults(self, folder: Path) -> list[str]:
        """The demands that the result in `folder` does not meet."""
        faults = []
        try:
            for demand, met in self.checks(folder):
                if not met:
                    faults.append(demand)
        except Unmeasurable as error:
            faults.append(str(error))
        return faults


class Unmeasurable(Exception):
    """A demand without which the other checks cannot run, such as a readable file of the right size."""


def load_set(name: str) -> list[Job]:
    return list(importlib.import_module(f"sets.{name}").JOBS)


def encoded(picture: Image.Image, file_format: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, file_format, **options)
    return buffer.getvalue()


def write(files: Files, folder: Path) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            content.save(path, quality=93, compress_level=1)


def output_of(*command: str | Path, given: bytes = b"") -> bytes:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout
