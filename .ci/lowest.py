"""Prints pip constraints that pin each dependency to the lowest version that is declared."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
for group in (project["dependencies"], *project["optional-dependencies"].values()):
    for requirement in group:
        name, is_bounded, versions = requirement.partition(">=")
        if is_bounded:
            print(f"{name.partition('[')[0]}=={versions}")
