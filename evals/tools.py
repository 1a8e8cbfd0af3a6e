"""The tools that are compared: what an agent is told of each, and how each reports wrong usage."""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Run:
    """One run of a tool, as logged.py records it."""

    command: str
    words: list[str]
    script: str
    status: int
    output: str


@dataclass
class Tool:
    names: list[str]
    introduction: str
    is_usage_error: Callable[[Run], bool]


def fails_with(pattern: str) -> Callable[[Run], bool]:
    return lambda run: run.status != 0 and re.search(pattern, run.output, re.IGNORECASE) is not None


TOOLS = {
    "image": Tool(["image"], "image: Image processing (open, edit, generate, analyze)", lambda run: run.status == 2),
    "magick": Tool(
        ["magick"],
        "magick: ImageMagick 7",
        fails_with(r"unrecognized|invalid ?(argument|geometry)|missing ?(an|arg|out|req)|unbalanced|no ?images|usage:"),
    ),
    "python": Tool(
        ["python", "python3"],
        "python: Python 3 with Pillow, OpenCV and NumPy",
        fails_with(r"\b(Syntax|Indentation|Name|Type|Attribute|Import|ModuleNotFound)Error|cv2\.error"),
    ),
}
