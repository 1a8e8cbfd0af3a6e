"""Stands in for a tool on the agent's PATH: runs it, and logs the run. `prepare` copies this file."""

import json
import os
import subprocess
import sys
from pathlib import Path


def text_of(output: bytes) -> str:
    """Nothing for a picture on its way down a pipe."""
    try:
        return "" if b"\0" in output else output.decode()
    except UnicodeDecodeError:
        return ""


def main() -> None:
    words = sys.argv[1:]
    is_piped_script = Path(sys.argv[0]).name.startswith("python") and words[:1] in ([], ["-"])
    script = sys.stdin.buffer.read() if is_piped_script else None
    done = subprocess.run([os.environ["TRIAL_PROGRAM"], *words], input=script, capture_output=True, check=False)
    run = {
        "command": os.environ["TRIAL_COMMAND"],
        "words": words,
        "script": text_of(script or b""),
        "status": done.returncode,
        "output": text_of(done.stdout) + text_of(done.stderr),
    }
    with open(os.environ["TRIAL_LOG"], "ab", buffering=0) as log:
        log.write(json.dumps(run).encode() + b"\n")
    sys.stdout.buffer.write(done.stdout)
    sys.stderr.buffer.write(done.stderr)
    sys.exit(done.returncode)


if __name__ == "__main__":
    main()
