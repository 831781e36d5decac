"""The files of a folder that may hold something to verify."""

from __future__ import annotations

import os
import re
from pathlib import Path

SUFFIXES = (".py", ".tex")
_SIGN_OF_ENTRIES = re.compile(rb"\b(boundcheck|Lemma|Bound)\b")
_TOOLING = ("__pycache__", "node_modules", "site-packages", "conftest.py", "setup.py")


def files_in(folder: Path) -> list[Path]:
    """The .tex files, and the .py files that speak of boundcheck, at any depth; theorem_2 comes before theorem_10.

    To find entries a Python file has to be run, and the script that trains a paper's models should not be.
    """
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if _is_the_authors(name) and not Path(parent, name, "pyvenv.cfg").exists()]
        found += [Path(parent, name) for name in files if _is_the_authors(name) and _may_hold_entries(Path(parent, name))]
    return sorted(
        found, key=lambda path: [(len(part), part) if part.isdigit() else (0, part) for part in re.split(r"(\d+)", str(path))]
    )


def _is_the_authors(name: str) -> bool:
    return not name.startswith(".") and name not in _TOOLING


def _may_hold_entries(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES or not path.is_file():
        return False
    try:
        return suffix == ".tex" or bool(_SIGN_OF_ENTRIES.search(path.read_bytes()))
    except OSError:
        return True  # so that it is reported as unreadable, and not passed over
