"""Gives the tasks to an agent, and reports its success, commands, errors and characters read.

    run.py prepare DIR [--tool image|magick]    makes each task's folder, prompt and logging stand-in
    run.py agent DIR -- COMMAND… {prompt} …     runs an agent once in each folder
    run.py grade DIR [--traces]                 measures the results

An agent that cannot be started from a command line can be given DIR/TASK/prompt.txt by other means,
with DIR/bin first on its PATH.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from tasks import TASKS

INTRODUCTIONS = {
    "image": "image: Image processing (open, edit, generate, analyze). Start with `image open <path>`",
    "magick": "magick: ImageMagick 7",
}
STAND_IN = """#!{python}
import json, os, subprocess, sys
from pathlib import Path
task = next(folder for folder in [Path.cwd(), *Path.cwd().parents] if (folder / "prompt.txt").exists())
done = subprocess.run([{program!r}, *sys.argv[1:]], capture_output=True, env=os.environ | {{"IMAGE_HOME": str(task / "home")}})
said = (done.stdout + done.stderr).decode(errors="replace")
with open(task / "log.jsonl", "a") as log:
    print(json.dumps({{"words": sys.argv[1:], "status": done.returncode, "said": said}}), file=log)
sys.stdout.buffer.write(done.stdout)
sys.stderr.buffer.write(done.stderr)
sys.exit(done.returncode)
"""


def prepare(folder: Path, tool: str) -> None:
    program = shutil.which(tool) or sys.exit(f"{tool} is not on the PATH")
    (folder / "bin").mkdir(parents=True)
    (folder / "bin" / tool).write_text(STAND_IN.format(python=sys.executable, program=program))
    (folder / "bin" / tool).chmod(0o755)
    for task in TASKS:
        (folder / task.name / "work").mkdir(parents=True)
        task.make(folder / task.name / "work")
        (folder / task.name / "prompt.txt").write_text(
            f"Your one tool for pictures is: {INTRODUCTIONS[tool]}\n\n{task.request}\n"
        )


def run_agent(folder: Path, command: list[str], seconds: int) -> None:
    environment = os.environ | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    for task in TASKS:
        prompt = (folder / task.name / "prompt.txt").read_text()
        words = [word.replace("{prompt}", prompt) for word in command]
        try:
            subprocess.run(
                words,
                cwd=folder / task.name / "work",
                env=environment,
                input=prompt,
                text=True,
                timeout=seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            print(f"{task.name}: stopped after {seconds} s", file=sys.stderr)


def grade(folder: Path, traces: bool) -> None:
    passed, counts, characters, errors, misuses = 0, [], [], 0, 0
    for task in TASKS:
        log = folder / task.name / "log.jsonl"
        calls = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
        faults = task.faults(folder / task.name / "work")
        passed += not faults
        counts.append(len(calls))
        characters.append(sum(len(call["said"]) for call in calls))
        errors += sum(call["status"] != 0 for call in calls)
        misuses += sum(call["status"] == 2 for call in calls)
        verdict = "wanted " + "; ".join(faults) if faults else "passed"
        print(f"{task.name:18} {counts[-1]:3} commands {characters[-1]:6} characters  {verdict}")
        for call in calls if traces else []:
            print(
                f"    {shlex.join(call['words'])}"
                + (f"  → {call['status']}: {call['said'][-300:].strip()}" if call["status"] else "")
            )
    print(
        f"{passed} of {len(TASKS)} passed; a median of {statistics.median(counts)} commands and {statistics.median(characters):.0f} characters read"
    )
    print(f"of {sum(counts)} commands, {errors} ended in an error, {misuses} of them with the status of a usage error")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["prepare", "agent", "grade"])
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("command", nargs="*")
    parser.add_argument("--tool", choices=INTRODUCTIONS, default="image")
    parser.add_argument("--seconds", type=int, default=600, help="the time that an agent has for one task")
    parser.add_argument("--traces", action="store_true", help="list every command")
    options = parser.parse_intermixed_args()
    if options.action == "prepare":
        prepare(options.folder, options.tool)
    elif options.action == "agent":
        run_agent(options.folder, options.command or parser.error("agent needs a command after --"), options.seconds)
    else:
        grade(options.folder, options.traces)


if __name__ == "__main__":
    main()
