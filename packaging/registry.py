"""Serves a folder of packages on loopback: as plain files, and as an npm registry."""

import json
import tarfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from project import VERSION


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        tarball = Path(self.translate_path(f"{self.path}-{VERSION}.tgz"))
        if not tarball.is_file():
            return super().do_GET()
        with tarfile.open(tarball) as package:
            file = package.extractfile("package/package.json")
            assert file, f"{tarball} has no manifest"
            manifest = json.load(file)
        manifest["dist"] = {"tarball": f"http://{self.headers['Host']}/{tarball.name}"}
        listing = {"name": manifest["name"], "dist-tags": {"latest": VERSION}, "versions": {VERSION: manifest}}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(listing).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """The server's address, for as long as it runs."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
