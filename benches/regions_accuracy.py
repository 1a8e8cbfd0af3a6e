"""Measures `object:` against true masks, beside OpenCV's grabCut.

    python benches/regions_accuracy.py target/release/image PICTURES MASKS

PICTURES and MASKS are folders whose files pair up by name. A mask is white on the object, black elsewhere, and
grey where it is undecided, as in the GrabCut set. Each box is the object's own, loosened on every side by
--margin of its size. The point is the one deepest inside the object.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np
from picture_files import read

Box = tuple[int, int, int, int]


def loose_box(truth: np.ndarray, margin: float) -> Box:
    """Left, top, width and height. It stays off the border, since grabCut needs some background."""
    x, y, width, height = cv2.boundingRect((truth > 0).astype("u1"))
    across, down = round(width * margin), round(height * margin)
    left, top = max(x - across, 1), max(y - down, 1)
    right = min(x + width + across, truth.shape[1] - 1)
    bottom = min(y + height + down, truth.shape[0] - 1)
    return left, top, right - left, bottom - top


def deepest_point(truth: np.ndarray) -> tuple[int, int]:
    depth = cv2.distanceTransform(np.pad(truth == 255, 1).astype("u1"), cv2.DIST_L2, 5)
    x, y = cv2.minMaxLoc(depth[1:-1, 1:-1])[3]
    return x, y


def select(binary: str, picture: Path, region: str) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        mask = Path(folder, "mask.png")
        command = [binary, "locate", str(picture), "--in", region, "--mask", str(mask)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={**os.environ, "IMAGE_HOME": folder})
        return read(mask, cv2.IMREAD_GRAYSCALE) >= 128


def grab_cut(picture: Path, box: Box) -> np.ndarray:
    cv2.setRNGSeed(1)
    photo = read(picture)
    labels = np.zeros(photo.shape[:2], np.uint8)
    background, foreground = np.zeros((2, 1, 65))
    cv2.grabCut(photo, labels, box, background, foreground, 5, cv2.GC_INIT_WITH_RECT)
    return np.isin(labels, [cv2.GC_FGD, cv2.GC_PR_FGD])


def iou(found: np.ndarray, truth: np.ndarray) -> float:
    inside, outside = truth == 255, truth == 0
    return float((found & inside).sum() / (inside.sum() + (found & outside).sum()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("pictures", type=Path)
    parser.add_argument("masks", type=Path)
    parser.add_argument("--margin", type=float, default=0.1)
    parser.add_argument("--methods", default="box,point,grabcut")
    options = parser.parse_args()
    masks = {path.stem: path for path in options.masks.iterdir()}
    scores: dict[str, list[float]] = {method: [] for method in options.methods.split(",")}
    for picture in sorted(options.pictures.iterdir()):
        truth = read(masks[picture.stem], cv2.IMREAD_GRAYSCALE)
        box = left, top, width, height = loose_box(truth, options.margin)
        x, y = deepest_point(truth)
        regions = {"box": f"object:{width}x{height}+{left}+{top}", "point": f"object:{x},{y}"}
        for method, values in scores.items():
            found = grab_cut(picture, box) if method == "grabcut" else select(options.binary, picture, regions[method])
            values.append(iou(found, truth))
        print(picture.stem, *(f"{values[-1]:.3f}" for values in scores.values()), flush=True)
    for method, values in scores.items():
        poor = sum(value < 0.7 for value in values)
        print(
            f"{method}: mean IoU {np.mean(values):.3f}, median {np.median(values):.3f}, {poor} of {len(values)} under 0.7"
        )


if __name__ == "__main__":
    main()
