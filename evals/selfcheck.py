"""Shows that each grader passes a right result and fails wrong ones."""

from pathlib import Path

from job import Job, write


def check_graders(jobs: list[Job], folder: Path) -> bool:
    sound = True
    for job in jobs:
        results = {"right": job.right(), "nothing": {}, "untouched": job.untouched()}
        results |= {f"near-miss-{number}": files for number, files in enumerate(job.near_misses(), 1)}
        for label, files in results.items():
            write(files, folder / job.name / label)
            faults = job.faults(folder / job.name / label)
            as_expected = not faults if label == "right" else bool(faults)
            sound &= as_expected
            verdict = "wanted " + "; ".join(faults) if faults else "passed"
            print(f"{'ok' if as_expected else 'WRONG':5} {job.name:16} {label:12} {verdict}")
    return sound
