"""A recipe says which cells give way to each condition. It turns drawn values into instances that mostly meet the conditions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from ...terms import MATRIX_CLASSES, RELATIONS, ZERO, Term
from . import cell_changes
from .instance_batch import AXES, Batch
from .layouts import Demand, Layout
from .outcome_spaces import Key
from .tracked import Array

#: A way ("left", "right", "last", "shift", "scale", "anchor" or "none"), and the name whose cells it changes.
Handle: TypeAlias = tuple[str, str]
_MIRRORED = str.maketrans("<>", "><")
_PASSES = 3


class Mend(NamedTuple):
    writes: tuple[Key, ...]
    reads: tuple[Key, ...]
    run: Callable[[Batch, Array], None]
    #: It sets its cell from others, whatever the cell held.
    defines: bool = False


def handles(layout: Layout, demand: Demand) -> list[Handle]:
    """The ways that may meet a condition, the likeliest first."""
    condition, probe = demand.condition, Batch(layout, 1, {})
    latest = sorted(demand.reads, key=lambda key: (key[1], key[0] in layout.survey.random, key[0] != "P"), reverse=True)
    names = [name for name in dict.fromkeys(key[0] for key in latest) if "." not in name or name.endswith(".level")]
    if condition.op in ("==", "equal") and condition.args[0].op == "grad" and condition.args[1] is ZERO:
        return [("anchor", "")]
    if condition.op in ("integer", "or"):
        return [("last", name) for name in names] + [("none", "")]
    if condition.op not in (*RELATIONS, "equal", *MATRIX_CLASSES) or condition.op == "!=":
        return [("none", "")]
    bare = [
        (key, way) for way, side in zip(("left", "right"), condition.args, strict=False) if (key := probe.key_of(side, demand.at))
    ]
    if len(bare) == 2 and latest.index(bare[1][0]) < latest.index(bare[0][0]) and bare[0][0][1] != bare[1][0][1]:
        bare.reverse()
    direct = [(way, key[0]) for key, way in bare if condition.op not in MATRIX_CLASSES]
    if condition.op not in RELATIONS:
        sort = condition.args[0].sort
        return direct + [("last", name) for name in names if layout.survey.kind(name).sort is sort] + [("none", "")]
    if direct and len(demand.reads) == 1:
        return direct
    moved = [(way, name) for name in names for way in _ways(layout, name, demand)]
    return [*direct, *moved, ("none", "")]


def _ways(layout: Layout, name: str, demand: Demand) -> tuple[str, ...]:
    if layout.is_weights((name, ())):
        return ("shift",)
    is_about_size = any(side.op in ("norm", "schatten", "trace") for side in demand.condition.args)
    is_many = sum(key[0] == name for key in demand.reads) > 1
    if ZERO in demand.condition.args:
        return ("shift", "last") if is_many and not AXES[layout.survey.kind(name).sort] else ("last",)
    return ("scale", "shift", "last") if is_many else ("scale", "last") if is_about_size else ("last", "scale")


class Recipe:
    def __init__(self, layout: Layout, chosen: Mapping[Term, Handle]) -> None:
        self.layout, self._probe = layout, Batch(layout, 1, {})
        self._bounds: dict[Key, list[tuple[str, Term, Demand]]] = {}
        mends = [Mend((key,), (), _plainly(cell_changes.normalise, key)) for key in layout.keys if layout.is_weights(key)]
        for demand in layout.demands:
            handle = chosen.get(demand.condition) or handles(layout, demand)[0]
            if mend := self._mend(demand, *handle):
                mends.append(mend)
        self.defined = {key for mend in mends if mend.defines for key in mend.writes}
        confining = [
            Mend(
                (key,),
                tuple(read for *_, demand in bounds for read in demand.reads),
                _inwardly(cell_changes.confine, key, bounds),
            )
            for key, bounds in self._bounds.items()
        ]
        mends = [mend for mend in confining + mends if mend.defines or not self.defined.issuperset(mend.writes)]
        self.mends = _in_order(mends)

    def _mend(self, demand: Demand, way: str, name: str) -> Mend | None:
        condition, reads = demand.condition, demand.reads
        keys = sorted(key for key in reads if key[0] == name)
        if way == "anchor":
            centres = tuple(key for key in reads if key[0].endswith((".centre", ".slope")))
            return Mend(centres, reads, _plainly(cell_changes.anchor, condition.args[0], demand), True)
        if not keys:
            return None
        if way in ("left", "right"):
            own, other = condition.args if way == "left" else condition.args[::-1]
            key = self._probe.key_of(own, demand.at)
            if key is None:
                return None
            if condition.op in ("==", "equal"):
                return Mend((key,), reads, _plainly(cell_changes.define, key, other, demand), True)
            op = condition.op if way == "left" else condition.op.translate(_MIRRORED)
            self._bounds.setdefault(key, []).append((op, other, demand))
            return None
        last = keys[-1]
        if condition.op == "integer":
            return Mend((last,), reads, _plainly(cell_changes.round_off, last))
        if condition.op == "or":
            targets = [s.args[1] for s in condition.args if s.op == "==" and self._probe.key_of(s.args[0], demand.at) == last]
            return Mend((last,), reads, _plainly(cell_changes.snap, last, targets, demand)) if targets else None
        if condition.op not in RELATIONS:
            return Mend((last,), reads, _inwardly(cell_changes.solve_array, last, demand))
        moved = (last,) if way == "last" else tuple(keys)
        return Mend(moved, reads, _inwardly(cell_changes.slide, moved, way, demand))

    def apply(self, batch: Batch, inward: Array) -> Array:
        """Mend the batch. The result is 0 for each instance that meets every condition, and positive for the others."""
        missed = np.ones(batch.size)
        for _ in range(_PASSES):
            for mend in self.mends:
                mend.run(batch, inward)
            batch.doubtful[:] = False
            before, missed = missed, self.shortfall(batch)
            if (missed > 0).mean() <= 0.2 or (missed > 0).sum() >= (before > 0).sum() < batch.size:
                break
        return missed

    def shortfall(self, batch: Batch) -> Array:
        layout = self.layout
        missed = sum((cell_changes.shortfall(batch, demand) for demand in layout.demands), np.zeros(batch.size))
        for name, index in layout.keys:
            if name.endswith(".level"):
                missed = missed + batch.function((name.partition(".")[0], index)).is_empty[:, 0]
            elif layout.is_weights((name, index)):
                missed = missed + ~(batch.cells[name, index].astype(float) > 0).all(1)
        return missed


def _plainly(move: Callable[..., None], *arguments: object) -> Callable[[Batch, Array], None]:
    return lambda batch, inward: move(batch, *arguments)


def _inwardly(move: Callable[..., None], *arguments: object) -> Callable[[Batch, Array], None]:
    return lambda batch, inward: move(batch, *arguments, inward)


def _in_order(mends: list[Mend]) -> list[Mend]:
    """Each after those that write what it only reads, so that recurrences run forward. Circles are cut anywhere."""
    writers: dict[Key, list[int]] = {}
    for position, mend in enumerate(mends):
        for key in mend.writes:
            writers.setdefault(key, []).append(position)
    seen, order = set(), []
    stack = [(position, False) for position in reversed(range(len(mends)))]
    while stack:
        position, is_ready = stack.pop()
        mend = mends[position]
        if is_ready:
            order.append(mend)
        elif position not in seen:
            seen.add(position)
            earlier = [w for key in mend.reads for w in writers.get(key, ()) if key not in mend.writes or w < position]
            stack += [(position, True), *((writer, False) for writer in reversed(earlier))]
    return order
