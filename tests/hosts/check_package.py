"""Checks a folder that `image package` wrote against Agent Applications v1, which has no validator."""

import re
import sys
from pathlib import Path

import yaml

folder = Path(sys.argv[1])


def page(name):
    _, front, body = (folder / name).read_text().split("---\n", 2)
    assert "{{" not in body
    for link in re.findall(r"\]\(([^)]+)\)", body):
        assert ((folder / name).parent / link).is_file(), link
    return yaml.safe_load(front), body


app, body = page("APP.md")
assert all(isinstance(app[field], str) and app[field] for field in ("name", "description", "version"))
program, *flags = app["entry"]["command"].split()
assert (folder / program).is_file() and flags == ["--json"]
assert {"save", "close"} <= set(app["confirmationRequired"]) <= set(app["commands"])
assert all((folder / "schemas" / f"{command}.json").is_file() for command in app["commands"])
for section in ("Purpose", "CLI", "Commands", "Output", "State", "Scheduling", "Confirmations", "Skills"):
    assert f"\n## {section}\n" in body, section
for skill in app["skills"]:
    assert page(f"skills/{skill}/SKILL.md")[0]["name"] == skill

tools = page("README.md")[0]["tools"]
assert tools and all(tool[:3] == ["image", "--root", "work"] for tool in tools)
