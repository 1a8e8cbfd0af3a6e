"""Runs `image` under the package's own name, which is the command that `uvx` and `pipx run` look for."""

import os
import signal
import subprocess
import sys
from importlib.metadata import files


def main() -> None:
    # The installer's record says where the binary went, in a virtual environment or anywhere else.
    binary = next(str(file.locate()) for file in files(__name__) or [] if file.name in ("image", "image.exe"))
    command = [binary, *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows cannot replace a process. The console sends Ctrl-C to the binary too, which decides.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(binary, command)
