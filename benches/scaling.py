"""Runs each command at a usual size and at ten times that, under a cap on memory and time. Linux only.

Usage: python3 benches/scaling.py PATH-OF-THE-BINARY [WORD…], where the words choose jobs. Reading text needs IMAGE_MODELS.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

# 2 GB of address space, and two minutes of CPU time.
CAPS = "ulimit -v 2000000 -t 120"

# Shell functions for the jobs' inputs. `tiles COUNT WxH FORMAT` fills in/ with pictures that all differ.
PRELUDE = """
set -e
tiles() {
    image new $((${2%x*} * 10))x$((${2#*x} * $1 / 10)) --color navy..gold..teal,80 --grain 100 --size 9 -o all.bmp
    image split all.bmp --cell $2 --format $3 -o in
}
copies() { mkdir in; for n in $(seq $1); do ln $2 in/$n-$2; done; }
"""


@dataclass
class Job:
    """In `setup` and `command`, $N is the size."""

    name: str
    usual: int
    setup: str
    command: str
    status: int = 0


PHOTO = "image new 4000x$((N * 250)) --color navy..gold,70 --paint red --in ellipse:40%x40% -o a.jpg"
DOTS = "image new 9x9 -o dot.png --color red; image new 400x$N --overlay dot.png --tile --margin 11 -o a.png"
JOBS = [
    Job("`new` with text, megapixels", 12, "", "new 4000x$((N * 250)) --color navy..teal --text Hi -o out.jpg"),
    Job(
        "`join` at full size, PNGs of 3 megapixels",
        12,
        "image new 2000x1500 -o a.png; copies $N a.png",
        "join in --columns 6 -o out.jpg",
    ),
    Job("`join` with labels, sprites", 1000, "tiles $N 24x24 jpg", "join in --columns 50 --label '{n}' -o out.png"),
    Job("`split --cell`, tiles", 1000, "image new 1600x$((N * 16 / 100)) -o a.png", "split a.png --cell 16x16 -o out"),
    Job("`split --in shapes`, parts", 200, DOTS, "split a.png --in shapes -o out"),
    Job("`split --frames`, PDF pages", 200, "tiles $N 32x32 jpg; image pdf in -o a.pdf", "split a.pdf --frames -o out"),
    Job("`animate`, frames of 160x90", 100, "tiles $N 160x90 bmp", "animate in -o out.gif"),
    Job("`pdf`, JPEGs", 1000, "tiles $N 32x32 jpg", "pdf in -o out.pdf"),
    Job("`pdf --max-bytes`, pages", 30, "tiles $N 200x150 bmp", "pdf in --max-bytes $((N * 5))KB -o out.pdf"),
    Job("`icons`, megapixels", 4, PHOTO, "icons a.jpg -o out"),
    Job("`metadata`, files", 1000, "tiles $N 16x16 jpg", "metadata in"),
    Job("`analyze`, files of 96x64", 300, "tiles $N 96x64 jpg", "analyze in"),
    Job(
        "`analyze`, missing files among as many others",
        200,
        "tiles $N 16x16 jpg; seq -f in/%g.jpg $N > list",
        "analyze --files-from list",
        status=1,
    ),
    Job("`locate --in wand: --grow 50`, megapixels", 12, PHOTO, "locate a.jpg --in wand:50%,50% --grow 50"),
    Job(
        "`diff --align`, megapixels",
        2,
        f"{PHOTO}; image apply a.jpg --crop 100%x99%+0+1% -o b.jpg",
        "diff a.jpg b.jpg --align",
    ),
    Job(
        "`ocr`, lines",
        12,
        "image new 400x$((N * 24)) --text \"$(seq -f 'Invoice %g is due on Friday' $N)\" --size 16 -o a.png",
        "ocr a.png",
    ),
    Job("`batch --optimize` in place, files", 100, "tiles $N 96x64 jpg", "batch in --optimize -o in --confirm"),
    Job("`sessions`", 50, "for n in $(seq $N); do image new 8x8 --session $n; done", "sessions"),
]


def measure(job: Job, size: int, programs: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = f"{programs}:{os.environ['PATH']}"
        environment = {**os.environ, "N": str(size), "IMAGE_HOME": f"{folder}/home", "PATH": path}
        subprocess.run(
            ["bash", "-c", PRELUDE + job.setup], cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True
        )
        command = ["bash", "-c", f"{CAPS}; exec image --json {job.command}"]
        child = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    status = os.waitstatus_to_exitcode(status)
    failure = "" if status == job.status else f", FAILED with {status}"
    return f"{usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss * 1024 / 1e6:.0f} MB{failure}"


def main(binary: str, words: list[str]) -> None:
    print("| job | usual size | at that size | at ten times it |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as programs:
        shutil.copy(binary, Path(programs) / "image")
        for job in JOBS:
            if not words or any(word in job.name for word in words):
                usual, tenfold = (measure(job, size, Path(programs)) for size in (job.usual, 10 * job.usual))
                print(f"| {job.name} | {job.usual:,} | {usual} | {tenfold} |", flush=True)


main(sys.argv[1], sys.argv[2:])
