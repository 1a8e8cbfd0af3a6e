"""Writes the sessions and recipes beside this file with a released binary. They must never be written by a later one.

Usage: python3 make.py RELEASE PATH-OF-THAT-BINARY, where RELEASE is first, second or third.
The second needs IMAGE_MODELS.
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
Sessions = dict[str, tuple[str, list[str]]]
FIRST: Sessions = {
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
SECOND: Sessions = {
    "expressions": (
        "wide.png",
        [
            "edit --exposure 0.5 --in 'polygon:3,3 60,9 20,40' --minus ellipse:20x14+12+10 --feather 3",
            "edit --hue 50 --in 'brush:7 5,38 40,20 62,41' --and not:shadows --then --contrast 30 --in wand:2,2 --grow 2.5",
            "edit --gamma 1.3 --in 9x9+2+30 --or 12x12+40+25 --or ellipse:9x9+50+3 --skip largest --shrink 1 --hard",
            "edit --tint 40 --in 'inside:brush:2 30,5 50,5 40,25 30,5' --or mask:wide.png --and gradient:left",
        ],
    ),
    "found": (
        "wide.png",
        [
            "edit --saturation 30 --in sky",
            "edit --brightness 15 --in object:16x18+4+8",
            "edit --blur 1.5 --in not:object:16x18+4+8",
        ],
    ),
    "lettering": (
        "label.png",
        ["edit --recolor red --in text:Open", "edit --box text:2041", "edit --remove --in 'pattern:\\d+'"],
    ),
    "retouched": (
        "wide.png",
        [
            "edit --recolor 1f5fbf --in wand:10,15 --then --copy 30,12 --scale 130% --rotate 20 --in 8x10+8+12",
            "edit --remove --in 10x12+7+11",
            "edit --move 14,-9 --flip h --in ellipse:12x12+38+24",
            "edit --paint navy..gold,70 --blend overlay --opacity 60 --in ellipse:50%x50%",
            "edit --outline 2 --color white --in 'polygon:4,30 20,28 12,42' --then --heal 58,38,3",
            "edit --erase --in 6x6+60+0 --feather 2 --then --keep --in ellipse:120%x120%",
        ],
    ),
    "art": (
        "art.png",
        [
            "edit --move 3,14 --in shapes --pick 1 --hard",
            "edit --color-key",
            "edit --paint teal --behind --in 20x20+0+0 --then --outline 1 --in opaque",
            "edit --resize 150% --filter nearest --then --shear 8,0 --filter nearest",
        ],
    ),
    "light": (
        "wide.png",
        [
            "edit --fill-light 40 --recovery 30",
            "edit --exposure 0.3 --keep-white --white-balance 4800K",
            "edit --hsl blue:hue=-15,saturation=20 --band auto --lab-levels 3%,97%",
            "edit --denoise 40 --detail 30 --vignette 20 --at 30%,40%",
            "edit --smooth-skin 60 --in ellipse:30x24+30+18 --then --red-eye --in ellipse:9x9+8+12",
            "edit --threshold adaptive --strength 15",
        ],
    ),
    "measured": ("wide.png", ["edit --exposure -1.2 --temperature 30", "edit --auto", "edit --match logo.png --full"]),
    "resampled": (
        "wide.png",
        [
            "edit --resize 170% --then --blur 2.2 --sharpen 1.5",
            "edit --straighten 4 --then --shear 6,-3 --color gray",
            "edit --perspective '3%,2% 96%,5% 98%,95% 2%,97%' --then --resize 43% --clarity 30",
        ],
    ),
    "deep": (
        "deep.png",
        [
            "edit --exposure 0.4 --saturation 20 --curves '25%,20% 75%,80%'",
            "edit --resize 120% --blur 1 --then --sharpen --rotate 7",
            "edit --fill-light 30 --in not:highlights --grow 1 --then --cover 37x29",
        ],
    ),
    "card": (
        "wide.png",
        [
            "edit --overlay logo.png --tile --margin 9 --angle 20 --blend multiply --opacity 50",
            "edit --text Hi --font modern --bold --size 16 --outline 1 --then --arrow 12x9+50+30 --from top-left",
        ],
    ),
    "shrunk": ("large.jpg", ["edit --resize 45 --sharpen"]),
    "styled": ("drawing.svg", ["edit --resize 36"]),
}
THIRD: Sessions = {
    "hues": ("wide.png", ["edit --saturation 30 --in hue:blue", "edit --brightness -20 --in hue:green --or hue:red"]),
    "softened": ("wide.png", ["edit --resize 230 --then --blur 8", "edit --rotate 90 --then --blur 5.5"]),
    "solid": ("solid.png", ["edit --brightness 15 --contrast -10 --saturation 5"]),
    "marked": (
        "wide.png",
        [
            "edit --box 20x14+3+3 --text A1 --size 14 --at 8,20 --overlay logo.png --at 12,22 --arrow '60,5 20,30'",
            "edit --text B2 --size 11 --at 14,18 --overlay logo.png --at 63,40 --blend screen --then --resize 90%",
        ],
    ),
    "reduced": ("larger.jpg", ["edit --resize 30"]),
}
# The others depend on how a file is read or on an estimate, and a recipe records neither.
RECIPES = ["colour", "matched", "detail", "regions", "layout"]
RECIPES += ["expressions", "retouched", "art", "light", "resampled", "deep", "card", "shrunk"]
RECIPES += list(THIRD)


def png(width: int, height: int, rows: list[bytes], alpha: bool = False, extra: bytes = b"", bits: int = 8) -> bytes:
    header = struct.pack(">IIBBBBB", width, height, bits, 6 if alpha else 2, 0, 0, 0)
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


def write_second_sources(folder: Path, binary: str) -> None:
    """Their sides are no multiples of a vector's length, so that both a kernel's body and its tail are used."""
    rows = [b"".join(scene(x, y) for x in range(67)) for y in range(45)]
    (folder / "wide.png").write_bytes(png(67, 45, rows))
    deep = [
        b"".join(
            struct.pack(">4H", *(level * 256 + x * y % 256 for level in scene(x, y)), 65535 - 900 * x)
            for x in range(35)
        )
        for y in range(27)
    ]
    (folder / "deep.png").write_bytes(png(35, 27, deep, alpha=True, bits=16))
    for line in [
        "new 41x33 --color 20c040 --paint red --in 9x7+3+3 --then --paint navy --in ellipse:14x14+22+9 -o art.png",
        "new 150x36 --color ivory --text 'Open 2041' --size 20 --color black -o label.png",
        "apply wide.png --resize 200 --quality 60 -o large.jpg",
    ]:
        subprocess.run([binary, *shlex.split(line)], cwd=folder, check=True)


def write_third_sources(folder: Path, binary: str) -> None:
    solid = [
        b"".join(struct.pack(">3H", *(level * 256 + x * y % 256 for level in scene(x, y))) for x in range(35))
        for y in range(27)
    ]
    (folder / "solid.png").write_bytes(png(35, 27, solid, bits=16))
    line = "apply wide.png --stretch 336x224 --quality 60 -o larger.jpg"
    subprocess.run([binary, *shlex.split(line)], cwd=folder, check=True)


def main(release: str, binary: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        environment = {**os.environ, "IMAGE_HOME": str(folder / "home")}

        def image(line: str) -> None:
            subprocess.run([binary, *shlex.split(line)], cwd=folder, env=environment, check=True)

        write_sources(folder, binary)
        if release != "first":
            write_second_sources(folder, binary)
        if release == "third":
            write_third_sources(folder, binary)
        for name, (source, commands) in {"first": FIRST, "second": SECOND, "third": THIRD}[release].items():
            for line in [f"open {source} --session {name}", *commands]:
                image(line)
            session, kept = folder / "home/sessions" / name, HERE / "data" / name
            shutil.copytree(
                session, kept / "session", ignore=shutil.ignore_patterns("cache", "views", "*.png", "*.jpg", "*.spare")
            )
            record = json.loads((session / "session.json").read_text())
            record["origin"]["source"] = f"/photos/{source}"
            (kept / "session/session.json").write_text(json.dumps(record, separators=(",", ":")) + "\n")
            image(f"save -o {kept}/expected.png --metadata strip")
            if name in RECIPES:
                image(f"recipe -o {kept}/recipe.json")
                image(f"apply {source} --recipe {kept}/recipe.json -o {kept}/expected-of-recipe.png")


main(sys.argv[1], sys.argv[2])
