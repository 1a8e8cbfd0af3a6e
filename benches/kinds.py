"""Counts what `open` takes pictures for: python benches/kinds.py BINARY FOLDER...

Give it one folder for each kind of picture.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ENDINGS = {".jpg", ".jpeg", ".png"}


def looks_like(binary: str, picture: Path) -> str:
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "IMAGE_HOME": home}
        answer = subprocess.check_output([binary, "open", str(picture), "--json"], env=environment)
    return str(json.loads(answer)["looks_like"])


def main() -> None:
    binary, *folders = sys.argv[1:]
    for folder in folders:
        pictures = [path for path in Path(folder).iterdir() if path.suffix.lower() in ENDINGS]
        kinds = Counter(looks_like(binary, picture) for picture in pictures)
        print(f"{folder}: {dict(kinds.most_common())}")


if __name__ == "__main__":
    main()
