"""Measures --remove beside --heal and OpenCV's inpaint on holes cut from photos, and times small edits.

Usage: python benches/edits.py PHOTOS [--sheet FILE] [--count N]

It needs numpy and opencv-python, and runs target/release/image, or the binary in IMAGE_TEST_BINARY.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from picture_files import read

BINARY = Path(os.environ.get("IMAGE_TEST_BINARY", "target/release/image")).resolve()
SIDE = 512
HOLE_WIDTH, HOLE_HEIGHT = 64, 128


def image(folder: Path, *words: str) -> None:
    environment = {**os.environ, "IMAGE_HOME": str(folder / "home")}
    subprocess.run([BINARY, *words, "--confirm"], cwd=folder, env=environment, check=True, capture_output=True)


def detail(picture: np.ndarray) -> float:
    """The mean difference in luma between neighbouring pixels."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return float(np.abs(np.diff(grey, axis=0)).mean() + np.abs(np.diff(grey, axis=1)).mean())


def quality(photos: list[Path], folder: Path, sheet: Path | None) -> None:
    random = np.random.default_rng(1)
    errors: dict[str, list[float]] = {"--remove": [], "--heal": [], "OpenCV (Telea)": []}
    details: dict[str, list[float]] = {name: [] for name in errors}
    columns = []
    for photo in photos:
        whole = read(photo)
        scale = min(1.0, SIDE / min(whole.shape[:2]))
        truth = cv2.resize(whole, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        x = int(random.integers(40, truth.shape[1] - HOLE_WIDTH - 40))
        y = int(random.integers(40, truth.shape[0] - HOLE_HEIGHT - 40))
        hole = np.s_[y : y + HOLE_HEIGHT, x : x + HOLE_WIDTH]
        mask = np.zeros(truth.shape[:2], np.uint8)
        mask[hole] = 255
        spoilt = truth.copy()
        spoilt[hole] = (255, 0, 255)
        cv2.imwrite(str(folder / "in.png"), spoilt)
        results = {"OpenCV (Telea)": cv2.inpaint(spoilt, mask, 5, cv2.INPAINT_TELEA)}
        for flag in ("--heal", "--remove"):
            image(folder, "apply", "in.png", flag, "--in", f"{HOLE_WIDTH}x{HOLE_HEIGHT}+{x}+{y}", "-o", "out.png")
            results[flag] = read(folder / "out.png")
        for name, result in results.items():
            errors[name].append(float(np.sqrt(((result[hole].astype(np.float32) - truth[hole]) ** 2).mean())))
            details[name].append((detail(result[hole]) + 0.01) / (detail(truth[hole]) + 0.01))
        around = np.s_[y - 40 : y + HOLE_HEIGHT + 40, x - 40 : x + HOLE_WIDTH + 40]
        columns.append(np.vstack([truth[around], results["--heal"][around], results["--remove"][around]]))

    print(
        f"{len(photos)} holes of {HOLE_WIDTH}x{HOLE_HEIGHT}, placed at random in photos whose shorter side is at most {SIDE}\n"
    )
    print(
        "| | mean RMS error, levels | less error than `--heal` | median detail ÷ the truth's | detail within 0.75 to 1.3 |"
    )
    print("|---|--:|--:|--:|--:|")
    for name, own in errors.items():
        wins = sum(error < healed for error, healed in zip(own, errors["--heal"]))
        within = sum(0.75 <= ratio <= 1.3 for ratio in details[name])
        print(f"| {name} | {np.mean(own):.1f} | {wins} | {np.median(details[name]):.2f} | {within} |")
    if sheet:
        cv2.imwrite(str(sheet), np.hstack(columns))


def seconds(job: Callable[[], object]) -> float:
    """The quicker of two runs."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def speed(photo: Path, folder: Path) -> None:
    cv2.imwrite(str(folder / "large.jpg"), cv2.resize(read(photo), (4000, 3000), interpolation=cv2.INTER_CUBIC))
    cv2.imwrite(str(folder / "logo.png"), cv2.resize(read(photo), (2000, 1500)))
    places = [(200 + 70 * index, 200 + 50 * index) for index in range(50)]

    def ours(*words: str) -> float:
        return seconds(lambda: image(folder, "apply", "large.jpg", *words, "-o", "out.jpg"))

    def opencv(change: Callable[[np.ndarray], np.ndarray]) -> float:
        return seconds(lambda: cv2.imwrite(str(folder / "peer.jpg"), change(read(folder / "large.jpg"))))

    def inpainted(picture: np.ndarray, spots: bool) -> np.ndarray:
        mask = np.zeros(picture.shape[:2], np.uint8)
        if spots:
            for place in places:
                cv2.circle(mask, place, 10, 255, -1)
        else:
            mask[900:2100, 1700:2300] = 255
        return cv2.inpaint(picture, mask, 5, cv2.INPAINT_TELEA)

    def stamped(picture: np.ndarray) -> np.ndarray:
        logo = cv2.resize(read(folder / "logo.png"), (120, 90), interpolation=cv2.INTER_AREA)
        for x, y in places:
            picture[y : y + 90, x : x + 120] = logo
        return picture

    heals = [word for x, y in places for word in ("--heal", f"{x},{y},10")]
    overlays = [word for x, y in places for word in ("--overlay", "logo.png", "--size", "120", "--at", f"{x},{y}")]
    rows = {
        "`--remove`, 600x1200": (
            ours("--remove", "--in", "600x1200+1700+900"),
            opencv(lambda it: inpainted(it, False)),
        ),
        "50 times `--heal`": (ours(*heals), opencv(lambda it: inpainted(it, True))),
        "50 times `--overlay`": (ours(*overlays), opencv(stamped)),
    }
    print("\n| 12 megapixels, JPEG to JPEG | seconds | ÷ OpenCV's |\n|---|--:|--:|")
    for name, (own, peer) in rows.items():
        print(f"| {name} | {own:.2f} | {own / peer:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of JPEG or PNG photos, at least 300 pixels a side")
    parser.add_argument("--count", type=int, default=24, help="how many of them to use, in the order of their names")
    parser.add_argument("--sheet", type=Path, help="write the truth, --heal and --remove, one above another")
    parser.add_argument("--no-times", action="store_true")
    arguments = parser.parse_args()
    photos = sorted(path for path in arguments.photos.iterdir() if path.suffix.lower() in {".jpg", ".png"})
    with tempfile.TemporaryDirectory() as folder:
        quality(photos[: arguments.count], Path(folder), arguments.sheet)
        if not arguments.no_times:
            speed(photos[0], Path(folder))


main()
