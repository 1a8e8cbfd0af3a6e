"""Reads pictures for the Python benchmarks."""

from pathlib import Path

import cv2
import numpy as np


def read(path: Path, mode: int = cv2.IMREAD_COLOR) -> np.ndarray:
    picture = cv2.imread(str(path), mode)
    if picture is None:
        raise SystemExit(f"OpenCV cannot read {path}")
    return picture
