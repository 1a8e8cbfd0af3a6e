"""Writes the sessions and recipes beside this file with release 0.1.0. They must never be written by a later one.

Usage: python3 make.py PATH-OF-THAT-BINARY
"""

import json
import os
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

HERE = Path(__file__).resolve().parent

# For each session: its source, and the commands that follow `open`.
SESSIONS: dict[str, tuple[str, list[str]]] = {
    "colour": (
        "plain.png",
        [
            "edit --exposure 2",
            "edit --exposure -1.8 --contrast 10 --saturation -15",
            "edit --temperature 20 --tint -5",
            "edit --shadows 30 --highlights -30 --whites 5 --blacks -5 --vibrance 20",
            "edit --curves '25%,20% 75%,80%' --hue 10 --hsl blue:hue=-20 --gamma 1.1 --levels 4%,96% --sigmoidal 2,50%",
            "edit --target brightness=45",
            "edit --lut look.cube",
            "edit --sepia",
            "revise 3 --temperature -15",
            "edit --invert",
            "undo",
        ],
    ),
    "estimated": ("plain.png", ["edit --exposure -1.5", "edit --auto", "edit --white-balance auto"]),
    "matched": ("plain.png", ["edit --match logo.png --strength 40"]),
    "detail": (
        "plain.png",
        [
            "edit --sharpen --clarity 30 --dehaze 20",
            "edit --grain 30",
            "edit --denoise 50",
            "edit --vignette 30",
            "edit --heal 20,14,3",
            "edit --redact 6x5+2+2",
            "edit --pixelate 3 --in 10x8+24+18",
            "edit --blur 0.7",
            "edit --even-light",
            "edit --threshold auto --strength 30",
        ],
    ),
    "regions": (
        "plain.png",
        [
            "edit --exposure 0.6 --in ellipse:60%x60% --feather 4",
            "edit --brightness -30 --in gradient:top",
            "edit --hue 60 --in color:b43c32,20",
            "edit --gamma 1.4 --in shadows",
            "edit --grayscale --in not:highlights --strength 50",
            "edit --invert --in mask:plain.png",
        ],
    ),
    "layout": (
        "plain.png",
        [
            "edit --overlay logo.png --at bottom-right --size 30% --opacity 70",
            "edit --text Hi --size 12 --color yellow",
            "edit --box 10x8+3+3 --arrow '30,4 18,12'",
            "edit --straighten 3 --flip h",
            "edit --perspective '2,1 33,3 34,24 1,22'",
            "edit --cover 30x24 --rotate 10 --trim",
            "edit --round 5 --drop-shadow",
            "edit --pad 60x50 --border 1 --flatten",
            "edit --stretch 40x30 --resize 90% --crop 4:3",
        ],
    ),
    "adobe": ("adobe.jpg", ["edit --saturation 10"]),
    "gamma": ("gamma.png", ["edit --contrast 10"]),
    "cicp": ("cicp.png", ["edit --flip v"]),
    "drawing": ("drawing.svg", ["edit --resize 36"]),
}
# The others depend on how a file is read or on an estimate, and a recipe records neither.
RECIPES = ["colour", "matched", "detail", "regions", "layout"]


def png(width: int, height: int, rows: list[bytes], alpha: bool = False, extra: bytes = b"") -> bytes:
    header = struct.pack(">IIBBBBB", width, height, 8, 6 if alpha else 2, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row for row in rows), 9)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + extra + chunk(b"IDAT", data) + chunk(b"IEND", b"")


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def scene(x: int, y: int) -> bytes:
    if 8 <= x < 16 and 12 <= y < 22:
        return bytes([180, 60, 50])
    texture = (x * 7 + y * 13) % 11
    return bytes([70 + 5 * y, 120 + 3 * y, 215] if y < 14 else [30 + x + texture, 130 - 2 * y + texture, 40])


def write_sources(folder: Path, binary: str) -> None:
    rows = [b"".join(scene(x, y) for x in range(40)) for y in range(30)]
    (folder / "plain.png").write_bytes(png(40, 30, rows))
    (folder / "gamma.png").write_bytes(png(40, 30, rows, extra=chunk(b"gAMA", struct.pack(">I", 100_000))))
    (folder / "cicp.png").write_bytes(png(40, 30, rows, extra=chunk(b"cICP", bytes([12, 13, 0, 0]))))
    logo = [b"".join(bytes([200, 20 * x, 25 * y, 255 if (x + y) % 5 else 90]) for x in range(8)) for y in range(8)]
    (folder / "logo.png").write_bytes(png(8, 8, logo, alpha=True))
    (folder / "look.cube").write_text("LUT_3D_SIZE 2\n0 0 .1\n1 0 .1\n0 1 .1\n1 1 .1\n0 0 .8\n1 0 .8\n0 1 .8\n1 1 .8\n")
    (folder / "drawing.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="12" height="12"><style>:root{--ink:#2060c0}</style>'
        '<rect width="12" height="12" fill="white"/><circle cx="6" cy="6" r="4" style="fill:var(--ink)"/></svg>'
    )
    subprocess.run([binary, "apply", "plain.png", "-o", "adobe.jpg"], cwd=folder, check=True)
    tags = ["-ExifIFD:ColorSpace#=65535", "-InteropIndex#=R03"]
    subprocess.run(["exiftool", "-overwrite_original", *tags, "adobe.jpg"], cwd=folder, check=True)


def main(binary: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        environment = {**os.environ, "IMAGE_HOME": str(folder / "home")}

        def image(line: str) -> None:
            subprocess.run([binary, *shlex.split(line)], cwd=folder, env=environment, check=True)

        write_sources(folder, binary)
        for name, (source, commands) in SESSIONS.items():
            for line in [f"open {source} --session {name}", *commands]:
                image(line)
            session, kept = folder / "home/sessions" / name, HERE / "data" / name
            shutil.copytree(
                session, kept / "session", ignore=shutil.ignore_patterns("cache", "*.png", "*.jpg", "*.spare")
            )
            record = json.loads((session / "session.json").read_text())
            record["origin"]["source"] = f"/photos/{source}"
            (kept / "session/session.json").write_text(json.dumps(record, separators=(",", ":")) + "\n")
            image(f"save -o {kept}/expected.png --metadata strip")
            if name in RECIPES:
                image(f"recipe -o {kept}/recipe.json")
                image(f"apply {source} --recipe {kept}/recipe.json -o {kept}/expected-of-recipe.png")


main(sys.argv[1])
