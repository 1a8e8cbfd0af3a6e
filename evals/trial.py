"""Lays out a trial's folders, and runs a command-line agent in them."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from job import Job, load_set, write
from tools import TOOLS

PROMPT = """Your one tool for pictures is
{introduction}

Begin every shell command with `. {env};`, which puts the tool on the PATH and enters {work}, where the files are. \
You may look at pictures, but use no other program to measure or change them, and read nothing else on this machine \
but fonts and what the tool points you to.

{request}
"""
# The settings that the tools need, handed on from `prepare` because an agent's shell may not inherit them.
HANDED_ON = ["IMAGE_MODELS", "MAGICK_CONFIGURE_PATH"]


def environment_script(folder: Path, program: Path) -> str:
    variables = {name: os.environ[name] for name in HANDED_ON if name in os.environ} | {
        "IMAGE_HOME": str(folder / "home"),
        "TRIAL_LOG": str(folder / "log.jsonl"),
        "TRIAL_PROGRAM": str(program),
    }
    lines = [
        f"cd {shlex.quote(str(folder / 'work'))}",
        f'export PATH={shlex.quote(str(folder.parent / "bin"))}:"$PATH"',
        'export TRIAL_COMMAND="$(date +%s).$$.$RANDOM"',
        *(f"export {name}={shlex.quote(value)}" for name, value in variables.items()),
        "unset GOOGLE_API_KEY GEMINI_API_KEY OPENAI_API_KEY",
    ]
    return "\n".join(lines) + "\n"


def prepare(trial: Path, set_name: str, tool_name: str, program: Path) -> None:
    tool = TOOLS[tool_name]
    (trial / "bin").mkdir(parents=True)
    (trial / "trial.json").write_text(json.dumps({"set": set_name, "tool": tool_name}))
    for name in tool.names:
        stand_in = trial / "bin" / name
        stand_in.write_text(f"#!{sys.executable}\n{Path(__file__).with_name('logged.py').read_text()}")
        stand_in.chmod(0o755)
    for job in load_set(set_name):
        folder = trial / job.name
        write(job.inputs(), folder / "work")
        (folder / "env").write_text(environment_script(folder, program))
        prompt = PROMPT.format(
            introduction=tool.introduction,
            env=shlex.quote(str(folder / "env")),
            work=folder / "work",
            request=job.request,
        )
        (folder / "prompt.txt").write_text(prompt)


def setting(trial: Path, name: str) -> str:
    return str(json.loads((trial / "trial.json").read_text())[name])


def run_agent(trial: Path, jobs: list[Job], command: list[str], seconds: int) -> None:
    for job in jobs:
        prompt = (trial / job.name / "prompt.txt").read_text()
        words = [word.replace("{prompt}", prompt) for word in command]
        try:
            subprocess.run(words, cwd=trial / job.name / "work", input=prompt, text=True, timeout=seconds, check=False)
        except subprocess.TimeoutExpired:
            print(f"{job.name}: stopped after {seconds} s", file=sys.stderr)
