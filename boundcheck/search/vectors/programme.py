"""The semidefinite programme: a target as a combination of rows with signs, and of squares. It only proposes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...numerics import effort
from ...terms import Relation, Term
from ..proving.plan import Node
from .coefficients import Coefficient, constant
from .linearising import Poly, add_into

#: In scaled units: the slack that counts as none, the weight of the rows' costs, the price of slack, the largest value.
TOLERANCE, THRIFT, PENALTY, LARGEST = 1e-6, 1e-4, 1e4, 300.0
LEAST_STRICT = 1e-2


class Source(NamedTuple):
    """A relation that a row needs, and the way from a node to one that knows it."""

    relation: Relation
    #: None if the relation is known already.
    derive: Callable[[Node], Node] | None
    reason: str


@dataclass(eq=False)
class Row:
    """`term op 0`, as the rule `combine` reads it off the factors once the sources are known."""

    poly: Poly
    term: Term
    op: str = ">="
    sources: tuple[Source, ...] = ()
    cost: float = 1.0
    #: It compares the squares of the sides of another row.
    is_squared: bool = False


@dataclass(eq=False)
class Block:
    """`square(v)` is not negative for any real combination v of the basis. `products[i][j]`, j <= i, is its bilinear form."""

    basis: Sequence[Term]
    products: Sequence[Sequence[Poly]]
    square: Callable[[Term], Row]

    def within(self, kept: Sequence[int]) -> Block:
        return Block([self.basis[i] for i in kept], [[self.products[i][j] for j in kept if j <= i] for i in kept], self.square)


class Choice(NamedTuple):
    """The rows, and the members of each block's basis, that may be used."""

    rows: frozenset[int]
    members: frozenset[tuple[int, int]]


@dataclass
class Programme:
    """Its unknowns are the rows' multipliers, and then the entries (block, i, j) of each block's matrix, for j <= i."""

    target: Poly
    rows: Sequence[Row]
    blocks: Sequence[Block]
    is_strict: bool
    _scaled: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.members = [(b, i) for b, block in enumerate(self.blocks) for i in range(len(block.basis))]
        self.entries = [(b, i, j) for b, i in self.members for j in range(i + 1)]
        halves = (add_into({}, self.blocks[b].products[i][j], constant(1 if i == j else 2)) for b, i, j in self.entries)
        self.columns = [*(row.poly for row in self.rows), *halves]
        self.monomials = {m: k for k, m in enumerate(dict.fromkeys(m for poly in (self.target, *self.columns) for m in poly))}
        cells = [(self.monomials[m], k, c.values) for k, poly in enumerate((*self.columns, self.target)) for m, c in poly.items()]
        self._at = tuple(np.array([cell[axis] for cell in cells], dtype=int) for axis in (0, 1))
        self._values = np.array([cell[2] for cell in cells])
        self.diagonal = {(b, i): k for k, (b, i, j) in enumerate(self.entries, len(self.rows)) if i == j}
        self.everything = Choice(frozenset(range(len(self.rows))), frozenset(self.members))

    def coefficients(self) -> list[Coefficient]:
        """Those of the target and of the rows."""
        return [c for poly in (self.target, *(row.poly for row in self.rows)) for c in poly.values()]

    def within(self, choice: Choice) -> Programme:
        kept = ([i for b, i in sorted(choice.members) if b == number] for number in range(len(self.blocks)))
        blocks = [block.within(members) for block, members in zip(self.blocks, kept, strict=True) if members]
        return Programme(self.target, [self.rows[k] for k in sorted(choice.rows)], blocks, self.is_strict)

    def scaled(self, sample: int) -> tuple[np.ndarray, np.ndarray]:
        """The equations, with the target last, and each unknown's unit. The logarithms of the entries are least in squares."""
        if sample not in self._scaled:
            values = self._values[:, sample]
            equation, column = (axis[values != 0] for axis in self._at)
            count, size = len(self.monomials), len(self.columns) + 1
            sizes, used = np.zeros((count, size)), np.zeros((count, size))
            sizes[equation, column], used[equation, column] = np.log(np.abs(values[values != 0])), 1
            spread = np.zeros((size, len(self.rows) + len(self.members)))
            spread[range(len(self.rows)), range(len(self.rows))] = 1
            for k, (b, i, j) in enumerate(self.entries, len(self.rows)):
                for member in (i, j):
                    spread[k, len(self.rows) + self.members.index((b, member))] += 1
            shares = used / np.maximum(used.sum(axis=1, keepdims=True), 1)
            normal = spread.T @ (np.diag(used.sum(axis=0)) - used.T @ shares) @ spread
            pull = spread.T @ (shares.T @ sizes.sum(axis=1) - sizes.sum(axis=0))
            units = np.exp(spread @ np.linalg.solve(normal + 1e-6 * np.eye(len(normal)), pull))
            matrix = np.zeros((count, size))
            matrix[self._at] = values
            matrix *= units
            self._scaled[sample] = matrix / np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-300), units[:-1]
        return self._scaled[sample]

    def solve(
        self, sample: int, choice: Choice, fixed: Mapping[int, Coefficient] | None = None, pushed: tuple[int, int] | None = None
    ) -> np.ndarray | None:
        """The unknowns in their units, at the least cost; or with one unknown pushed as far as it goes, down (-1) or up (1)."""
        matrix, units = self.scaled(sample)
        rows = sorted(choice.rows)
        entries = [(k, e) for k, e in enumerate(self.entries, len(self.rows)) if {e[:2], e[::2]} <= choice.members]
        active = [*rows, *(k for k, _ in entries)]
        # Each line of a constraint ends in the coefficient of the slack, and then in its right side.
        lines = np.eye(len(active) + 2)
        slack, one = lines[-2], lines[-1]
        equations = np.column_stack([matrix[:, active], np.zeros(len(matrix)), matrix[:, -1]])
        is_empty = ~equations[:, :-1].any(axis=1)
        if equations[is_empty, -1].any():
            return None
        given = [lines[active.index(k)] + c.values[sample] / units[k] * one for k, c in (fixed or {}).items()]
        signed = [-slack, *(-lines[n] - slack for n, k in enumerate(rows) if self.rows[k].op != "==")]
        if self.is_strict:
            signed.append(-sum((lines[n] for n, k in enumerate(rows) if self.rows[k].op == ">"), 0 * one) - LEAST_STRICT * one)
        costs = np.array(
            [*(self.rows[k].cost * (self.rows[k].op != "==") for k in rows), *(0.01 * (i == j) for _, (_, i, j) in entries)]
        )
        objective = np.append(THRIFT * costs, 1)
        if pushed:
            line = pushed[1] * lines[active.index(pushed[0])]
            signed.append(line + LARGEST * one)
            objective = np.append(1e-6 * costs, PENALTY) - line[:-1]
        squares = [-lines[n] - slack if i == j else -(2**0.5) * lines[n] for n, (_, (_, i, j)) in enumerate(entries, len(rows))]
        sizes = [size for b in range(len(self.blocks)) if (size := sum(member[0] == b for member in choice.members))]
        constraints = np.vstack([equations[~is_empty], *given, *signed, *squares])
        shape = int((~is_empty).sum()) + len(given), len(signed), sizes
        found = _minimum(objective, constraints, *shape)
        if found is not None and TOLERANCE < found[-1] < 100 * THRIFT and not pushed:
            # The slack may only have been cheaper than the rows.
            found = _minimum(np.append(THRIFT**2 * costs, 1), constraints, *shape)
        if found is None or (found[-1] > TOLERANCE and not pushed):
            return None
        unknowns = np.zeros(len(self.columns))
        unknowns[active] = found[:-1]
        return unknowns


@cache
def _solver() -> tuple[Any, Any, Any]:
    import clarabel
    from scipy.sparse import csc_matrix

    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-9
    settings.chordal_decomposition_enable = False
    return clarabel, csc_matrix, settings


def _minimum(objective: np.ndarray, constraints: np.ndarray, equal: int, signed: int, sizes: list[int]) -> np.ndarray | None:
    clarabel, sparse, settings = _solver()
    work = effort.current.get()
    work.check_clock()
    # The work is counted, and does not stop: a search that was cut short here would only have to start again.
    work.spent += 1 + len(objective) / 25
    if not np.isfinite(constraints).all():
        return None
    cones = [clarabel.ZeroConeT(equal), clarabel.NonnegativeConeT(signed), *map(clarabel.PSDTriangleConeT, sizes)]
    quadratic = sparse((len(objective), len(objective)))
    solution = clarabel.DefaultSolver(
        quadratic, objective, sparse(constraints[:, :-1]), constraints[:, -1], cones, settings
    ).solve()
    found = np.array(solution.x)
    is_met = np.isfinite(found).all() and np.abs(constraints[:equal] @ np.append(found, -1)).max(initial=0) < TOLERANCE
    return found if is_met and "Infeasible" not in str(solution.status) and solution.r_prim < TOLERANCE else None
