"""Gives picture jobs to agents, and reports their passes, commands, errors and characters read."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from job import SETS, Job, load_set
from report import grade
from selfcheck import check_graders
from tools import TOOLS
from trial import prepare, run_agent, setting


def parser() -> argparse.ArgumentParser:
    def absolute(text: str) -> Path:
        return Path(text).absolute()

    top = argparse.ArgumentParser(description=__doc__)
    actions = top.add_subparsers(dest="action", required=True)
    preparing = actions.add_parser("prepare", help="make each job's folder and prompt")
    running = actions.add_parser("agent", help="run a command-line agent once in each folder")
    grading = actions.add_parser("grade", help="measure the results")
    checking = actions.add_parser("check", help="try each grader on right and wrong results")
    for action in (preparing, running, grading):
        action.add_argument("trial", type=absolute, help="the trial's folder")
    for action in (preparing, checking):
        action.add_argument("--set", choices=SETS, default="first")
    for action in (running, grading, checking):
        action.add_argument("--job", action="append", help="only this job; may be repeated")
    preparing.add_argument("--tool", choices=TOOLS, default="image")
    preparing.add_argument("--program", help="the tool's path; by default it is found on the PATH")
    running.add_argument("command", nargs="+", help="after --, with {prompt} where the prompt goes")
    running.add_argument("--seconds", type=int, default=600, help="the time that an agent has for one job")
    grading.add_argument("--traces", action="store_true", help="list every run, and what the failed ones printed")
    grading.add_argument("--answers", action="store_true", help="list every run with all that it printed")
    checking.add_argument("--offline", action="store_true", help="only the jobs that need no photos")
    checking.add_argument("--keep", type=absolute, help="a new folder to leave the results in")
    return top


def chosen(set_name: str, names: list[str] | None) -> list[Job]:
    jobs = {job.name: job for job in load_set(set_name)}
    if unknown := set(names or []) - set(jobs):
        sys.exit(f"No job is called {', '.join(unknown)}. The jobs are: {', '.join(jobs)}")
    return [jobs[name] for name in names or jobs]


def main() -> None:
    options = parser().parse_args()
    if options.action == "prepare":
        name = options.program or options.tool
        program = shutil.which(name) or sys.exit(f"{name} is not a program. Give its path with --program.")
        if options.trial.exists():
            sys.exit(f"{options.trial} exists. Choose a new folder.")
        prepare(options.trial, options.set, options.tool, Path(program).absolute())
    elif options.action == "check":
        jobs = [job for job in chosen(options.set, options.job) if not (options.offline and job.needs_photos)]
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(0 if check_graders(jobs, options.keep or Path(scratch)) else 1)
    else:
        jobs = chosen(setting(options.trial, "set"), options.job)
        if options.action == "agent":
            run_agent(options.trial, jobs, options.command, options.seconds)
        else:
            grade(options.trial, jobs, TOOLS[setting(options.trial, "tool")], options.traces, options.answers)


if __name__ == "__main__":
    main()
