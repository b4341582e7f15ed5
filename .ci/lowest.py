"""Prints each dependency that has a lowest declared version, pinned to that version."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
extras = [group for name, group in project["optional-dependencies"].items() if name != "dev"]
for group in (project["dependencies"], *extras):
    for requirement in group:
        name, is_bounded, versions = requirement.partition(">=")
        if is_bounded:
            print(f"{name}=={versions}")
