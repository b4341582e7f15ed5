"""Prints each dependency that has a lowest declared version, pinned to that version."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
for group in (project["dependencies"], *project["optional-dependencies"].values()):
    for requirement in group:
        name, is_bounded, versions = requirement.partition(">=")
        if is_bounded:
            print(f"{name}=={versions}")
