"""Packs a shell script in the binary's place, installs it with the real clients, and runs the launchers."""

import json
import os
import pty
import shutil
import signal
import subprocess
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path
from typing import ClassVar

import check
import licences
import packages
from project import MODULE, NAME, PLATFORMS, VERSION
from wheel.wheelfile import WheelFile  # type: ignore[import-untyped]

STAND_IN = b"""#!/bin/sh
case $1 in
    echo) shift; printf '[%s]' "$@"; cat; echo complaint >&2; exit 4 ;;
    die) kill -TERM $$ ;;
    wait) trap 'echo INT' INT; trap 'echo TERM; exit 130' TERM; echo ready; while :; do sleep 0.05; done ;;
esac
"""
NOTICES = {"THIRD-PARTY-LICENSES.txt": b"notices"}
HERE = check.this_platform()


def bare_wheel(folder: Path, binary: str) -> Path:
    """What maturin would make of the stand-in."""
    stem = f"{MODULE}-{VERSION}"
    path = folder / f"{stem}-py3-none-any.whl"
    script = zipfile.ZipInfo(f"{stem}.data/scripts/{binary}")
    script.external_attr = 0o100755 << 16
    with WheelFile(path, "w") as wheel:
        wheel.writestr(script, STAND_IN)
        wheel.writestr(f"{stem}.dist-info/METADATA", f"Metadata-Version: 2.4\nName: {NAME}\nVersion: {VERSION}\n")
        wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n")
    return path


class Packages(unittest.TestCase):
    scratch: ClassVar[Path]
    dist: ClassVar[Path]
    node_launcher: ClassVar[check.Command]
    launchers: ClassVar[list[check.Command]]

    @classmethod
    def folder(cls) -> Path:
        return Path(tempfile.mkdtemp(prefix="a b ", dir=cls.scratch))

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.dist = cls.folder()
        # They share one wheel's name here, so this machine's comes last.
        for platform in [PLATFORMS["x86_64-pc-windows-gnu"], HERE]:
            packages.write_all(platform, bare_wheel(cls.folder(), platform.binary), NOTICES, cls.dist)
        cls.node_launcher = check.npm(cls.dist, cls.folder())
        cls.launchers = [cls.node_launcher, check.uvx(cls.dist, cls.folder())]

    def test_words_streams_and_status_pass_through(self) -> None:
        others = [check.npx(self.dist, self.folder()), check.archive(self.dist, self.folder())]
        for image in self.launchers + others:
            words = ["echo", "a b", "", "$HOME*", "--help"]
            done = subprocess.run([*image, *words], input=b"\xff\0", capture_output=True, check=False)
            self.assertEqual(done.stdout, b"[a b][][$HOME*][--help]\xff\0", image)
            self.assertTrue(done.stderr.endswith(b"complaint\n"), image)
            self.assertEqual(done.returncode, 4, image)

    def test_a_signal_reaches_the_binary_which_decides_the_status(self) -> None:
        for image in self.launchers:
            self.assertEqual(self.signals_heard(image, subprocess.DEVNULL, expect_interrupt=True), b"INT\nTERM\n")

    def test_the_interrupt_that_a_terminal_sends_to_both_is_not_repeated(self) -> None:
        terminal = pty.openpty()
        for end in terminal:
            self.addCleanup(os.close, end)
        self.assertEqual(self.signals_heard(self.node_launcher, terminal[1], expect_interrupt=False), b"TERM\n")

    def signals_heard(self, image: check.Command, stdin: int, expect_interrupt: bool) -> bytes:
        """What the stand-in says when its launcher alone is interrupted and then terminated."""
        with subprocess.Popen(
            [*image, "wait"], stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
        ) as process:
            assert process.stdout
            self.assertEqual(process.stdout.readline(), b"ready\n")
            process.send_signal(signal.SIGINT)
            heard = process.stdout.readline() if expect_interrupt else b""
            process.terminate()
            heard += process.stdout.read()
        self.assertEqual(process.returncode, 130)
        return heard

    def test_a_binary_that_is_killed_takes_the_launcher_with_it(self) -> None:
        self.assertEqual(subprocess.run([*self.node_launcher, "die"], check=False).returncode, -signal.SIGTERM)

    def test_a_missing_binary_is_named_with_a_next_step(self) -> None:
        place = self.folder()
        image = check.npm(self.dist, place)
        shutil.rmtree(place / "lib/node_modules" / HERE.npm_name)
        done = subprocess.run(image, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, f"{HERE.npm_name}.*\n.*--include=optional")

    def test_npm_takes_only_this_platforms_binary_and_runs_no_script(self) -> None:
        place = self.folder()
        check.npx(self.dist, place)
        manifests = [json.loads(path.read_text()) for path in place.glob("cache/_npx/*/node_modules/*/package.json")]
        self.assertEqual({manifest["name"] for manifest in manifests}, {NAME, HERE.npm_name})
        self.assertFalse(any("scripts" in manifest for manifest in manifests))

    def test_the_notices_travel_with_every_binary(self) -> None:
        for name in [f"{HERE.archive_stem}.tgz", f"{HERE.npm_name}-{VERSION}.tgz"]:
            with tarfile.open(self.dist / name) as tarball:
                self.assertLessEqual(set(NOTICES), {Path(member).name for member in tarball.getnames()})
        [wheel] = self.dist.glob("*.whl")
        with zipfile.ZipFile(wheel) as files:
            self.assertEqual(files.read(f"{MODULE}-{VERSION}.dist-info/licenses/THIRD-PARTY-LICENSES.txt"), b"notices")


class Licences(unittest.TestCase):
    def test_fonts_and_bundled_c_code_are_covered_and_what_only_tests_use_is_not(self) -> None:
        text = licences.gather(HERE)["THIRD-PARTY-LICENSES.txt"].decode()
        for part in [
            "SIL OPEN FONT LICENSE",
            "Bitstream Vera",
            "LICENSE_FOXIT",
            "vendor/COPYING",
            "libdeflate/COPYING",
        ]:
            self.assertTrue(part in text, f"{part} is missing")
        self.assertFalse("\ninsta " in text or "\0" in text)
