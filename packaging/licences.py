"""Gathers the licences of everything that is linked into the binary."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from project import ROOT, Platform, output_of

NOTICE_NAME = re.compile(r"(?i)(^|[-_])(licen[sc]e|copying|copyright|notice|patents|ofl)")
NOT_NOTICES = {".rs", ".c", ".h", ".py", ".sh"}
# Where Debian and Ubuntu keep the notices of the C runtime that their cross compiler links in.
MINGW_NOTICES = Path("/usr/share/doc/mingw-w64-common/copyright")
PREFACE = """\
The image binary holds the crates below, with the C code, fonts and data that they bundle, and the Geist fonts.
Their notices follow, each text once. A crate that ships no notice is under the standard text of the licence
named beside it, and its copyright is its authors'. Each crate's source is on crates.io under its name.

This software is based in part on the work of the Independent JPEG Group.
"""


def gather(platform: Platform) -> dict[str, bytes]:
    """The licence files that every package of `platform` carries, by name."""
    rust = Path(output_of("rustc", "--print", "sysroot")) / "share/doc/rust/COPYRIGHT-library.html"
    others = {"Geist": ROOT / "assets/fonts/OFL.txt"}
    if platform.os == "win32":
        others["mingw-w64"] = MINGW_NOTICES
    return own() | {
        "THIRD-PARTY-LICENSES.txt": third_party(linked_crates(platform), others).encode(),
        "THIRD-PARTY-LICENSES-RUST.html": rust.read_bytes(),
    }


def own() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(ROOT.glob("LICENSE-*"))}


def linked_crates(platform: Platform) -> list[dict[str, Any]]:
    """Cargo's record of each. Only `cargo tree` leaves out what tests, macros and unused features need."""
    edges = ["--edges", "normal,no-proc-macro"]
    tree = output_of("cargo", "tree", "--locked", "--target", platform.target, *edges, "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = output_of("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", platform.target)
    crates = json.loads(metadata)["packages"]
    return [crate for crate in crates if crate["source"] and (crate["name"], f"v{crate['version']}") in linked]


def third_party(crates: list[dict[str, Any]], others: dict[str, Path]) -> str:
    """A list of `crates`, then every notice in their folders and in `others`, under the names of its owners."""
    notices = dict(others)
    listing = []
    for crate in crates:
        title = f"{crate['name']} {crate['version']}"
        authors = ", ".join(author.split(" <")[0] for author in crate["authors"]) or "its contributors"
        listing.append(f"{title}: {crate['license'] or 'see its notice'}; by {authors}")
        folder = Path(crate["manifest_path"]).parent
        for path in sorted(folder.rglob("*")):
            if NOTICE_NAME.search(path.name) and path.suffix not in NOT_NOTICES and path.is_file():
                notices[f"{title}, {path.relative_to(folder).as_posix()}"] = path
    owners = defaultdict(list)
    for owner, path in notices.items():
        owners[path.read_text("utf-8", errors="replace").strip()].append(owner)
    sections = ["\n".join(["=" * 80, *names, "-" * 80, text]) for text, names in owners.items()]
    return "\n\n".join([PREFACE, "\n".join(listing), *sections]) + "\n"
