"""Measures `image ocr` beside Tesseract and RapidOCR, `--redact --in sensitive`, and `image diff` beside odiff.

usage: python benches/ocr/run.py [--image BINARY] [--odiff BINARY] [--seed N] [read | secrets | diff | PAGE]...

It needs the packages of requirements.txt, `tesseract`, fontconfig with the DejaVu, Liberation and URW fonts,
and the text models. The reader's constants were chosen on the pages of seed 100; the default is another.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pages
from PIL import Image, ImageDraw

RAPIDOCR = """
import sys
from rapidocr import RapidOCR
result = RapidOCR(params={"Global.log_level": "error"})(sys.argv[1])
print(result.elapse, *result.txts or [], sep="\\n")
"""


@dataclass
class Run:
    output: str
    seconds: float
    megabytes: int


def run(*command: str | Path) -> Run:
    """GNU time starts the program, since a child of this process would inherit its peak memory."""
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    # odiff exits with 22 when it finds changes.
    if done.returncode not in (0, 22):
        sys.exit(f"{command[0]} failed: {done.stderr}")
    return Run(done.stdout, seconds, int(done.stderr.split()[-1]) // 1024)


@dataclass
class Bench:
    binary: Path
    folder: Path
    seed: int

    def image(self, *words: str | Path) -> Run:
        return run("env", f"IMAGE_HOME={self.folder / 'home'}", self.binary, *words)

    def read(self, names: list[str]) -> None:
        print("| page | words | errors: image | RapidOCR | Tesseract | seconds: image | RapidOCR | after start-up "
              "| Tesseract | MB: image | RapidOCR | second question, ms |")  # fmt: skip
        print("|---|" + "--:|" * 11)
        rows = []
        for name in names:
            page = pages.PAGES[name](random.Random(f"{name} {self.seed}"))
            file = self.folder / f"{name}.png"
            page.picture.save(file, compress_level=1)
            ours = self.image("ocr", file, "--json")
            rapid = run(sys.executable, "-c", RAPIDOCR, file)
            tesseract = run("tesseract", file, "-")
            self.image("open", file)
            again = min(self.image("ocr", "--json").seconds for _ in range(3))
            elapsed, _, rapid_text = rapid.output.partition("\n")
            texts = [json.loads(ours.output)["text"], rapid_text, tesseract.output]
            seconds = [ours.seconds, rapid.seconds, float(elapsed), tesseract.seconds]
            rows.append([len(page.words), *(word_errors(page.words, text) for text in texts), *seconds])
            print_row(name, *rows[-1], ours.megabytes, rapid.megabytes, round(again * 1000))
        totals = [sum(column) for column in zip(*rows, strict=True)]
        print_row("all", *totals, "", "", "")
        print(
            f"\nRapidOCR takes {totals[5] / totals[4]:.2f} times as long, or {totals[6] / totals[4]:.2f} after start-up."
        )

    def secrets(self) -> None:
        counts: Counter[str] = Counter()
        for size in (11, 13, 16):
            page, secret_words = pages.secrets(random.Random(f"secrets {size} {self.seed}"), size)
            page.picture.save(self.folder / "secrets.png")
            hidden = self.folder / "hidden.png"
            self.image(
                "apply",
                self.folder / "secrets.png",
                "--redact",
                "sensitive",
                "--color",
                "f0f",
                "-o",
                hidden,
                "--confirm",
            )
            before = np.asarray(page.picture).astype(int)
            is_ink = np.abs(before - before[0, 0]).max(axis=2) > 40
            is_covered = (np.asarray(Image.open(hidden).convert("RGB")) == (255, 0, 255)).all(axis=2)
            for index, (left, top, right, bottom) in enumerate(page.boxes):
                place = np.s_[int(top) : int(bottom), int(left) : int(right)]
                covered = is_covered[place][is_ink[place]]
                kind = "secret" if index in secret_words else "other"
                is_right = covered.all() if kind == "secret" else not covered.any()
                counts[kind] += 1
                counts[f"{kind} right"] += int(is_right)
                if not is_right:
                    print(f"{size} px, {kind} word, {covered.mean():.0%} covered: {page.words[index]}", file=sys.stderr)
        print(f"Words of secrets covered whole: {counts['secret right']} of {counts['secret']}.")
        print(f"Other words untouched: {counts['other right']} of {counts['other']}.")

    def diff(self, odiff: str) -> None:
        picture = pages.PAGES["4k-large"](random.Random(self.seed)).picture
        before, after, output = (self.folder / f"{name}.png" for name in ("before", "after", "diff"))
        picture.save(before)
        for box in ((300, 200, 500, 240), (3000, 1500, 3100, 1530)):
            ImageDraw.Draw(picture).rectangle(box, (220, 40, 40))
        picture.save(after)
        rounds = [
            (self.image("diff", before, after, "-o", output, "--confirm"), run(odiff, before, after, output))
            for _ in range(5)
        ]
        print("| two 4K screenshots, file to file | ms | MB |\n|---|--:|--:|")
        for name, runs in zip(("image", "odiff"), zip(*rounds, strict=True), strict=True):
            best = min(runs, key=lambda one: one.seconds)
            print_row(name, round(best.seconds * 1000), best.megabytes)


def word_errors(wanted: list[str], text: str) -> int:
    """Words that are missing, extra or wrong, in any order. A wrong word counts once."""
    truth = Counter(wanted)
    found = Counter(text.split())
    return max((truth - found).total(), (found - truth).total())


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--image", type=Path, default=Path("target/release/image"))
    parser.add_argument("--odiff", default=shutil.which("odiff"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("parts", nargs="*", default=["read", "secrets", "diff"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.image.resolve(), Path(folder), arguments.seed)
        if names := [name for name in pages.PAGES if name in arguments.parts or "read" in arguments.parts]:
            bench.read(names)
        if "secrets" in arguments.parts:
            bench.secrets()
        if "diff" in arguments.parts:
            bench.diff(arguments.odiff or sys.exit("odiff is not on the PATH: name it with --odiff"))


if __name__ == "__main__":
    main()
