"""The catalogues: the bounds of each paper, as printed, and the classics, by name. Each is loaded on first use."""

from __future__ import annotations

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from ..entries.bound import Bound
from ..entries.bound_formulas import nearest
from ..terms import InputError

if TYPE_CHECKING:
    from ..entries.theorem import Theorem

__all__ = ["CATALOGUES", "PAPERS", "bound", "catalogue"]

PAPERS = ("operators", "margins")
CATALOGUES = (*PAPERS, "classics")


def __getattr__(name: str) -> ModuleType:
    if name not in CATALOGUES:
        raise AttributeError(f"there is no catalogue {name!r}; the catalogues are {', '.join(CATALOGUES)}")
    return importlib.import_module(f"{__name__}.{name}")


def catalogue(*names: str) -> dict[str, Bound]:
    """Every bound of these catalogues, or else of both papers, by its full name."""
    if strangers := [name for name in names if name not in CATALOGUES]:
        raise InputError(f"there is no catalogue {strangers[0]!r:.60}. The catalogues are {', '.join(CATALOGUES)}.")
    return {entry.name: entry for paper in names or PAPERS for entry in __getattr__(paper).BOUNDS}


def bound(name: str) -> Bound:
    """The bound of that name. The paper may be left out, and "/repaired" or "/explicit" added.

    >>> bound("operators.regret_upper").at(c=1, T=1000, p=3)
    600
    """
    if not isinstance(name, str):
        raise InputError(f'a bound is looked up by its name, such as "operators.regret_upper", not by {name!r:.60}.')
    paper = name.partition(".")[0]
    if paper in CATALOGUES and (found := _with_variants(__getattr__(paper).BOUNDS).get(name)):
        return found
    known = _with_variants(tuple(catalogue(*CATALOGUES).values()))
    short = {full: full.partition(".")[2] for full in known}
    matches = [full for full in known if short[full] == name]
    if len(matches) == 1:
        return known[matches[0]]
    close = nearest(name.partition(".")[2] or name, short.values())
    guesses = matches or [full for full in known if short[full] == close] or list(filter(None, [nearest(name, known)]))
    hint = f"Did you mean {' or '.join(guesses)}? " if guesses else ""
    raise InputError(f"there is no bound named {name!r:.80}. {hint}`boundcheck list` shows them all.")


def theorem_named(name: str) -> Theorem:
    """The theorem of a bound, of its repair, or of a part. "/theorem" may be left out."""
    head = name.removesuffix("/theorem")
    try:
        return bound(head).own_theorem()
    except InputError:
        whole, _, part = head.rpartition("/")
        if not whole or part in ("repaired", "explicit"):
            raise
    return bound(whole).own_theorem(part)


def _with_variants(bounds: tuple[Bound, ...]) -> dict[str, Bound]:
    found = {}
    for entry in bounds:
        found[entry.name] = entry
        found |= _with_variants(tuple(variant for variant in (entry.explicit, entry.repaired) if variant is not None))
    return found
