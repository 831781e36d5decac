"""Finding the bounds and lemmas of a Python file."""

from __future__ import annotations

import hashlib
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from ..entries.bound import Bound
from ..entries.lemma import Lemma
from ..terms import InputError

#: How deep lists, tuples and dicts are searched for entries.
MAX_NESTING = 3
_loading = threading.RLock()


@dataclass(frozen=True)
class Script:
    """A file with its text, so that a worker on another machine can run it too."""

    path: Path
    text: bytes

    @classmethod
    def at(cls, path: Path) -> Script:
        try:
            return cls(path.resolve(), path.read_bytes())
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None

    def module(self) -> ModuleType:
        with _loading:
            return _run(self)

    def bound(self, name: str) -> Bound:
        for entry in entries_in(vars(self.module()).values()):
            if isinstance(entry, Bound) and entry.name == name:
                return entry
        raise InputError(f"{self.path} has no bound named {name!r}")

    def entry(self, name: str) -> Bound | Lemma:
        entries = entries_in(vars(self.module()).values())
        if found := [entry for entry in entries if entry.name == name]:
            return found[0]
        raise InputError(
            f"{self.path} has nothing named {name!r}. It has {', '.join(each.name for each in entries) or 'nothing'}."
        )


def entries_in(values: Iterable[Any]) -> list[Bound | Lemma]:
    """The bounds and lemmas among the values or inside them, each once. A repair is reached through what it repairs."""
    found = {id(entry): entry for entry in _search(values, MAX_NESTING)}
    repairs = {id(entry.repair) for entry in found.values() if isinstance(entry, Lemma)}
    return [entry for key, entry in found.items() if key not in repairs]


def _search(values: Iterable[Any], depth: int) -> Iterator[Bound | Lemma]:
    for value in list(values):
        kind = type(value)  # isinstance would wake the lazy proxies that some frameworks keep in modules
        if issubclass(kind, Lemma):
            yield value
        elif issubclass(kind, Bound):
            yield value.as_printed()
        elif depth and issubclass(kind, list | tuple | dict):
            yield from _search(value.values() if isinstance(value, Mapping) else value, depth - 1)


@lru_cache(maxsize=256)
def _run(script: Script) -> ModuleType:
    """Run the file as an import would: its siblings can be imported, and `if __name__ == "__main__"` is skipped."""
    root, package = script.path.parent, list[str]()
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        package.insert(0, root.name)
        root = root.parent
    # Last on the path, so that a user's random.py cannot stand in for a module that we import later.
    if str(root) not in sys.path:
        sys.path.append(str(root))
    name = f"boundcheck_file_{hashlib.sha256(bytes(script.path)).hexdigest()[:12]}"
    module = ModuleType(".".join([*package, name]))
    sys.modules[module.__name__] = module
    module.__file__, module.__package__ = str(script.path), ".".join(package)
    try:
        exec(compile(script.text, script.path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(_failure(script, error)) from error
    return module


def _failure(script: Script, error: BaseException) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(script.path)]
    if isinstance(error, SyntaxError) and not lines:
        return f"line {error.lineno or 1} is not Python: {error.msg}"
    place = f"line {lines[-1]}: " if lines else ""
    if isinstance(error, SystemExit):
        return f'{place}the file exits when it is imported. Put that under `if __name__ == "__main__":`.'
    return f"{place}{error}" if isinstance(error, InputError) else f"{place}{type(error).__name__}: {error}"
