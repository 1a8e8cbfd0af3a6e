"""The names, the version and the platforms that every package shares."""

import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["package"]
VERSION: str = CRATE["version"]
# On PyPI and npm, where the crate's own name is not free on both.
NAME: str = tomllib.loads((PACKAGING / "pyproject.toml").read_text("utf-8"))["project"]["name"]
MODULE = NAME.replace("-", "_")


@dataclass(frozen=True)
class Platform:
    """A Rust target, with Node's words for its system and processor."""

    target: str
    os: str
    cpu: str

    @property
    def binary(self) -> str:
        return "image.exe" if self.os == "win32" else "image"

    @property
    def npm_name(self) -> str:
        return f"{NAME}-{self.os}-{self.cpu}"

    @property
    def archive_stem(self) -> str:
        """One of the names that cargo binstall tries by default, for the file and the folder in it."""
        return f"{CRATE['name']}-{self.target}-v{VERSION}"


PLATFORMS = {
    platform.target: platform
    for platform in [
        Platform("x86_64-unknown-linux-gnu", "linux", "x64"),
        Platform("aarch64-unknown-linux-gnu", "linux", "arm64"),
        Platform("x86_64-apple-darwin", "darwin", "x64"),
        Platform("aarch64-apple-darwin", "darwin", "arm64"),
        Platform("x86_64-pc-windows-gnu", "win32", "x64"),
    ]
}


def output_of(*command: str) -> str:
    """What a command that has to succeed prints, run in the checkout."""
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.strip()
