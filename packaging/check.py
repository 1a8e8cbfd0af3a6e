"""Installs the packages as a user would, outside the checkout, and fixes the sample photo with each."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path

from project import CRATE, NAME, PLATFORMS, ROOT, VERSION, Platform
from registry import serving

Command = list[str | Path]
# Each installs from the packages in its first folder into its second, and returns the words that run `image`.
Installer = Callable[[Path, Path], Command]

CARGO = os.environ.get("CARGO", "cargo")
WINDOWS = sys.platform == "win32"


def without_rust() -> dict[str, str]:
    """This environment, less each folder on the path that holds Rust."""
    folders = [folder for folder in os.get_exec_path() if not shutil.which("rustc", path=folder)]
    return os.environ | {"PATH": os.pathsep.join(folders)}


def run(command: Command, folder: Path, with_rust: bool = False) -> None:
    subprocess.run(command, cwd=folder, env=None if with_rust else without_rust(), check=True)


def program(name: str, folder: Path | str | None = None) -> str:
    """The full path, with the ending that Windows needs."""
    return shutil.which(name, path=folder) or sys.exit(f"{name} is not in {folder or 'any folder on the path'}")


def this_platform() -> Platform:
    cpu = "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "x64"
    return next(known for known in PLATFORMS.values() if known.os == sys.platform and known.cpu == cpu)


def pip(dist: Path, place: Path) -> Command:
    run([sys.executable, "-m", "venv", "venv"], place)
    scripts = place / "venv" / ("Scripts" if WINDOWS else "bin")
    run([program("pip", scripts), "install", "--quiet", "--no-index", "--find-links", dist, NAME], place)
    return [program("image", scripts)]


def uvx(dist: Path, place: Path) -> Command:
    isolated: Command = ["--offline", "--no-config", "--cache-dir", place / "cache", "--python", sys.executable]
    return [program("uvx", sysconfig.get_path("scripts")), *isolated, "--no-index", "--find-links", dist, NAME]


def npm_options(place: Path) -> Command:
    return ["--cache", place / "cache", "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]


def npm(dist: Path, place: Path) -> Command:
    files = [dist / f"{name}-{VERSION}.tgz" for name in (NAME, this_platform().npm_name)]
    run([program("npm"), "install", "--global", "--prefix", place, "--offline", *npm_options(place), *files], place)
    return [program("image", place if WINDOWS else place / "bin")]


def npx(dist: Path, place: Path) -> Command:
    """Given only the name, so npm has to choose this platform's package itself. Later runs use its cache."""
    with serving(dist) as address:
        command = [program("npx"), "--yes", f"--registry={address}", *npm_options(place)]
        run([*command, NAME, "--version"], place)
    return [*command, "--offline", NAME]


def archive(dist: Path, place: Path) -> Command:
    stem = this_platform().archive_stem
    shutil.unpack_archive(dist / f"{stem}.tgz", place)
    return [program("image", place / stem)]


def binstall(dist: Path, place: Path) -> Command:
    """binstall looks under the crate's `repository` by itself, so a copy of the manifest names the server."""
    (place / "src").mkdir()
    (place / "src/main.rs").touch()
    with serving(dist) as address:
        package = f'name = "{CRATE["name"]}"\nversion = "{VERSION}"\nrepository = "{address}"'
        pattern = "{ repo }/{ name }-{ target }-v{ version }{ archive-suffix }"
        (place / "Cargo.toml").write_text(
            f'[package]\n{package}\n[package.metadata.binstall]\npkg-url = "{pattern}"\n'
            '[[bin]]\nname = "image"\npath = "src/main.rs"\n'
        )
        only_the_server = ["--strategies=crate-meta-data", "--disable-telemetry", "--no-discover-github-token"]
        options = ["--manifest-path=.", "--root=.", "--allow-insecure-http", "--no-confirm", *only_the_server]
        run([program("cargo-binstall"), *options, CRATE["name"]], place)
    return [program("image", place / "bin")]


def cargo_install(source: Command, place: Path) -> Command:
    run([CARGO, "install", "--quiet", "--locked", "--root", place, *source], place, with_rust=True)
    return [program("image", place / "bin")]


def crate(_dist: Path, place: Path) -> Command:
    run([CARGO, "package", "--locked", "--no-verify", "--allow-dirty", "--target-dir", place], ROOT, with_rust=True)
    stem = f"{CRATE['name']}-{VERSION}"
    shutil.unpack_archive(place / f"package/{stem}.crate", place, "gztar")
    return cargo_install(["--path", stem], place)


def git(_dist: Path, place: Path) -> Command:
    return cargo_install(["--git", ROOT.as_uri(), CRATE["name"]], place)


BUILT: list[Installer] = [pip, uvx, npm, npx, archive]
INSTALLERS = {installer.__name__: installer for installer in [*BUILT, binstall, crate, git]}


def fix_the_sample(image: Command, place: Path) -> None:
    """The README's first job, and a refusal, whose exit status has to come through any launcher."""
    shutil.copy(ROOT / "docs/sample.jpg", place)
    environment = without_rust() | {"IMAGE_HOME": str(place / "data")}
    job = ["apply", "sample.jpg", "--straighten", "auto", "--auto", "-o", "fixed.jpg"]
    steps = [(job, 0), (["check", "--file", "fixed.jpg", "brightness=40..60"], 0), (["apply", "--no-such-flag"], 2)]
    for words, status in steps:
        done = subprocess.run([*image, *words], cwd=place, env=environment, capture_output=True, check=False)
        if done.returncode != status:
            said = (done.stdout + done.stderr).decode(errors="replace")
            sys.exit(f"image {' '.join(words)} gave status {done.returncode}, not {status}:\n{said}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="*", metavar="WAY", help=f"any of {', '.join(INSTALLERS)}; else the first five")
    parser.add_argument("--dist", type=Path, default=ROOT / "target/dist", help="where build.py wrote the packages")
    arguments = parser.parse_args()
    if unknown := set(arguments.ways) - set(INSTALLERS):
        parser.error(f"{', '.join(unknown)}: choose from {', '.join(INSTALLERS)}")
    for installer in [INSTALLERS[way] for way in arguments.ways] or BUILT:
        with tempfile.TemporaryDirectory(prefix="image check ") as folder:
            place = Path(folder).resolve()
            fix_the_sample(installer(arguments.dist.resolve(), place), place)
        print(f"{installer.__name__}: installed, and fixed the sample", flush=True)


if __name__ == "__main__":
    main()
