"""Compiles the binary once for a target, and writes its wheel, npm packages and archive. Publishes nothing."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import licences
import packages
from project import PACKAGING, PLATFORMS, ROOT, Platform, output_of


def compile_wheel(platform: Platform, folder: Path) -> Path:
    command = [sys.executable, "-m", "maturin", "build", "--release", "--locked", "--target", platform.target]
    if platform.os == "linux":
        # Zig links against glibc 2.17 whatever this machine has, and maturin checks the result.
        command += ["--zig", "--compatibility", "manylinux2014"]
    subprocess.run([*command, "--out", folder], cwd=PACKAGING, check=True)
    [wheel] = folder.glob("*.whl")
    return wheel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", choices=PLATFORMS, help="this machine's if left out")
    parser.add_argument("--out", type=Path, default=ROOT / "target/dist", help="target/dist if left out")
    arguments = parser.parse_args()
    target = arguments.target or output_of("rustc", "--print", "host-tuple")
    if target not in PLATFORMS:
        parser.error(f"{target} has no packages; choose a --target")
    platform = PLATFORMS[target]
    notices = licences.gather(platform)
    arguments.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        packages.write_all(platform, compile_wheel(platform, Path(scratch)), notices, arguments.out)
    print(f"The packages for {target} are in {arguments.out}")


if __name__ == "__main__":
    main()
