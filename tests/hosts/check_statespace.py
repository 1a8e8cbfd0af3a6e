"""Serves a package with the real Statespace library: check_statespace.py SERVER DIR, with work/photo.jpg in DIR."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

folder, opener = Path(sys.argv[2]), build_opener(ProxyHandler({}))


def post(*words, **variables):
    """The tool's exit status, or the HTTP status if the server refused to run it."""
    body = json.dumps({"command": words, "env": variables}).encode()
    try:
        with opener.open(
            Request(f"{address}/README.md", body, {"Content-Type": "application/json"}), timeout=60
        ) as reply:
            return json.load(reply)["data"]["returncode"]
    except HTTPError as refusal:
        return refusal.code


def tool(*words, **variables):
    return post("image", "--root", "work", *words, **variables)


with subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, text=True) as server:
    try:
        address = server.stdout.readline().strip()
        assert b"portrait" in opener.open(f"{address}/guides/portrait-editing.md", timeout=60).read()
        assert tool("open", "photo.jpg", IMAGE_HOME=str(folder / "elsewhere")) == 0
        assert tool("edit", "--resize", "100") == 0
        assert tool("save", "-o", "small.png") == 0
        assert (folder / "work/small.png").is_file() and not (folder / "elsewhere").exists()

        assert post("image", "open", "work/photo.jpg") == 400
        assert tool("package", "inner") == 400
        assert tool("show", "--root", ".") == 2
        assert tool("save", "-o", "../README.md", "--format", "png", "--confirm") == 2
        assert tool("save", "-o", "page.md", "--format", "png") == 2
        assert tool("edit", "--raw", "-negate") == 2
    finally:
        server.kill()
