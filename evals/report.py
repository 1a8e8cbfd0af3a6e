"""Grades a trial, and counts what its agents ran and read."""

import json
import shlex
import textwrap
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from job import Job
from tools import Run, Tool


@dataclass
class Outcome:
    faults: list[str]
    runs: list[Run]

    @property
    def commands(self) -> list[str]:
        """The shell commands that ran the tool, in order."""
        return list(dict.fromkeys(run.command for run in self.runs))

    @property
    def characters(self) -> int:
        return sum(len(run.output) for run in self.runs)


def outcome_of(job: Job, folder: Path) -> Outcome:
    log = folder / "log.jsonl"
    runs = [Run(**json.loads(line)) for line in log.read_text().splitlines()] if log.exists() else []
    return Outcome(job.faults(folder / "work") + ([] if runs else ["a run of the tool"]), runs)


def print_trace(outcome: Outcome, tool: Tool, whole: bool) -> None:
    for run in outcome.runs:
        number = outcome.commands.index(run.command) + 1
        status = f"status {run.status}" + (", usage error" if tool.is_usage_error(run) else "")
        print(f"  {number:2}. {shlex.join([tool.names[0], *run.words])}  [{status}, {len(run.output)} characters]")
        shown = run.script + run.output if whole else run.output[-600:] if run.status else ""
        if shown:
            print(textwrap.indent(shown.rstrip(), "        "))


def print_totals(outcomes: list[Outcome], tool: Tool) -> None:
    runs = [run for outcome in outcomes for run in outcome.runs]
    print(f"\n{sum(not outcome.faults for outcome in outcomes)} of {len(outcomes)} passed")
    tried = [outcome for outcome in outcomes if outcome.runs]
    if not tried:
        return
    print(
        f"medians of the {len(tried)} jobs tried: {median(len(outcome.commands) for outcome in tried):g} commands, "
        f"{median(len(outcome.runs) for outcome in tried):g} runs, "
        f"{median(outcome.characters for outcome in tried):.0f} characters read"
    )
    commands = sum(len(outcome.commands) for outcome in tried)
    failed = [run for run in runs if run.status]
    misused = [run for run in runs if tool.is_usage_error(run)]
    for label, chosen in [("a non-zero status", failed), ("a usage error", misused)]:
        count = len({run.command for run in chosen})
        print(f"{label}: {count} of {commands} commands ({count / commands:.1%}), {len(chosen)} of {len(runs)} runs")


def grade(trial: Path, jobs: list[Job], tool: Tool, traces: bool, answers: bool) -> None:
    outcomes = []
    for job in jobs:
        outcome = outcome_of(job, trial / job.name)
        outcomes.append(outcome)
        verdict = "wanted " + "; ".join(outcome.faults) if outcome.faults else "passed"
        counts = f"{len(outcome.commands):3} commands {len(outcome.runs):3} runs {outcome.characters:6} characters"
        print(f"{job.name:16} {counts}  {verdict}")
        if traces or answers:
            print_trace(outcome, tool, whole=answers)
    print_totals(outcomes, tool)
