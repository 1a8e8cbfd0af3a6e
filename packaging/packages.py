"""Packs one binary as a wheel, as npm packages and as an archive."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from pathlib import Path

import licences
from project import CRATE, MODULE, NAME, PACKAGING, PLATFORMS, ROOT, VERSION, Platform

Files = dict[str, bytes]


def write_all(platform: Platform, bare_wheel: Path, notices: Files, out: Path) -> None:
    """Every package of `platform`, from the binary in the wheel that maturin made."""
    with zipfile.ZipFile(bare_wheel) as wheel:
        binary = wheel.read(f"{MODULE}-{VERSION}.data/scripts/{platform.binary}")
    readme = {"README.md": (ROOT / "README.md").read_bytes()}
    write_wheel(bare_wheel, notices, out)
    write_npm_binary(platform, binary, notices, out)
    write_npm_launcher(readme | licences.own(), out)
    stem = platform.archive_stem
    write_tarball(out / f"{stem}.tgz", stem, {platform.binary: binary}, readme | notices)


def write_wheel(bare_wheel: Path, notices: Files, out: Path) -> None:
    """Adds the licences, and the command of the package's own name that `uvx` and `pipx run` look for.

    maturin allows no entry point beside a binary.
    """
    tool = [sys.executable, "-m", "wheel"]
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([*tool, "unpack", bare_wheel, "--dest", scratch], check=True, stdout=subprocess.DEVNULL)
        folder = Path(scratch, f"{MODULE}-{VERSION}")
        info = folder / f"{MODULE}-{VERSION}.dist-info"
        (folder / f"{MODULE}.py").write_bytes((PACKAGING / "launcher.py").read_bytes())
        (info / "entry_points.txt").write_text(f"[console_scripts]\n{NAME} = {MODULE}:main\n")
        (info / "licenses").mkdir(exist_ok=True)
        for name, text in notices.items():
            (info / "licenses" / name).write_bytes(text)
        subprocess.run([*tool, "pack", folder, "--dest-dir", out], check=True, stdout=subprocess.DEVNULL)


def write_npm_binary(platform: Platform, binary: bytes, notices: Files, out: Path) -> None:
    fields: dict[str, object] = {
        "description": f"The binary of {NAME} for {platform.os} on {platform.cpu}",
        "os": [platform.os],
        "cpu": [platform.cpu],
        # Yarn cannot run a program from inside its zip files.
        "preferUnplugged": True,
    }
    if platform.os == "linux":
        fields["libc"] = ["glibc"]
    write_npm(platform.npm_name, fields, {platform.binary: binary}, notices, out)


def write_npm_launcher(documents: Files, out: Path) -> None:
    """npm installs only the optional dependency that suits the machine, so no script has to run."""
    fields = {
        "description": CRATE["description"],
        "keywords": CRATE["keywords"],
        "bin": {"image": "launcher.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {platform.npm_name: VERSION for platform in PLATFORMS.values()},
    }
    write_npm(NAME, fields, {"launcher.js": (PACKAGING / "launcher.js").read_bytes()}, documents, out)


def write_npm(name: str, fields: dict[str, object], programs: Files, documents: Files, out: Path) -> None:
    manifest = {"name": name, "version": VERSION, "license": CRATE["license"], **fields}
    documents = {"package.json": json.dumps(manifest, indent=2).encode(), **documents}
    write_tarball(out / f"{name}-{VERSION}.tgz", "package", programs, documents)


def write_tarball(path: Path, folder: str, programs: Files, documents: Files) -> None:
    with tarfile.open(path, "w:gz", compresslevel=6) as tarball:
        for name, content in (documents | programs).items():
            entry = tarfile.TarInfo(f"{folder}/{name}")
            entry.size = len(content)
            entry.mode = 0o755 if name in programs else 0o644
            entry.mtime = int(os.environ.get("SOURCE_DATE_EPOCH", time.time()))
            tarball.addfile(entry, io.BytesIO(content))
