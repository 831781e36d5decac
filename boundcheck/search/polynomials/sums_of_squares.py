"""Which squares to try. A semidefinite programme finds a sum of squares in floats, and rational squares near it are proposed."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq

from ...numerics.effort import spend

#: A polynomial, and those whose combinations may be squared and multiply it.
Block = tuple[Any, list[Any]]
#: Relative to the largest eigenvalue, a smaller one counts as 0.
NEGLIGIBLE = 1e-6
MOST_RESTRICTIONS, FEW = 4, 6


def proposed_roots(target: Any, blocks: Sequence[Block], reduced: Callable[[Any], Any]) -> list[list[Any]] | None:
    """For each block, polynomials whose squares times the block's own are likely to have the target as a positive combination.

    A tight inequality leaves no room in some directions, so its Gram matrices are singular, and rounding would break them.
    Those directions are taken out of the bases until what is left has room.
    """
    import numpy as np

    for _ in range(MOST_RESTRICTIONS):
        grams = _gram_matrices(target, blocks, reduced)
        if grams is None:
            return None
        floor = NEGLIGIBLE * max((np.abs(gram).max() for gram in grams if gram.size), default=0)
        bases = [_range_of(gram, basis, floor) for gram, (_, basis) in zip(grams, blocks, strict=True)]
        if all(len(new) == len(old) for new, (_, old) in zip(bases, blocks, strict=True)):
            return [list(_around(gram, basis)) for gram, (_, basis) in zip(grams, blocks, strict=True)]
        blocks = [(polynomial, basis) for (polynomial, _), basis in zip(blocks, bases, strict=True)]
    return None


def _gram_matrices(target: Any, blocks: Sequence[Block], reduced: Callable[[Any], Any]) -> list[Any] | None:
    import clarabel
    import numpy as np
    from scipy import sparse

    sizes = [len(basis) for _, basis in blocks]
    spend(3 + sum((size * (size + 1) / 2) ** 2 for size in sizes) / 900)
    wanted = reduced(target).to_dict()
    rows = {monomial: row for row, monomial in enumerate(wanted)}
    values, places, starts = [], [], [0]
    for polynomial, basis in blocks:
        for column, row in ((j, i) for j in range(len(basis)) for i in range(j + 1)):
            entries = reduced(polynomial * basis[row] * basis[column]).to_dict()
            values += [float(c) * (1 if row == column else math.sqrt(2)) for c in entries.values()]
            places += [rows.setdefault(monomial, len(rows)) for monomial in entries]
            starts.append(len(values))
    count = len(starts) - 1
    if not count or not wanted:
        return None
    spend(len(values) / 300)
    largest = max(map(abs, wanted.values()))
    right = np.zeros(len(rows) + count)
    right[: len(wanted)] = [float(c / largest) for c in wanted.values()]
    matching = sparse.csc_matrix((values, places, starts), shape=(len(rows), count))
    cones = [clarabel.ZeroConeT(len(rows)), *(clarabel.PSDTriangleConeT(size) for size in sizes if size)]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, 60
    settings.tol_feas = settings.tol_gap_abs = 1e-11
    constraints = sparse.vstack([matching, -sparse.identity(count)], format="csc")
    solved = clarabel.DefaultSolver(
        sparse.csc_matrix((count, count)), np.zeros(count), constraints, right, cones, settings
    ).solve()
    entries = np.array(solved.x)
    if "Infeasible" in str(solved.status) or not np.abs(matching @ entries - right[: len(rows)]).max() < 1e-6:
        return None
    grams = []
    for size in sizes:
        lower = np.zeros((size, size))
        lower[np.tril_indices(size)], entries = np.split(entries, [size * (size + 1) // 2])
        grams.append((lower + lower.T) / np.where(np.eye(size), 2, math.sqrt(2)))
    return grams


def _range_of(gram: Any, basis: list[Any], floor: float) -> list[Any]:
    """A rational basis of the directions in which the Gram matrix is not 0."""
    import numpy as np
    from scipy.linalg import qr

    if not basis:
        return []
    values, vectors = np.linalg.eigh(gram)
    kept = vectors[:, values > floor].T
    if len(kept) in (0, len(basis)):
        return basis[: len(kept)]
    leading = sorted(qr(kept, pivoting=True, mode="r")[1][: len(kept)])
    error = 3 * math.sqrt(max(values[values <= floor].max(), 1e-13) / values[values > floor].min())
    return [_combination([_near(x, min(error, 0.02)) for x in row], basis) for row in np.linalg.solve(kept[:, leading], kept)]


def _around(gram: Any, basis: list[Any]) -> Iterator[Any]:
    """The plainest squares; then rounded Cholesky factors with their sums and differences, which surround the Gram matrix."""
    import numpy as np

    if not basis:
        return
    yield from basis
    if len(basis) <= FEW:
        yield from (a + b * sign for a, b in itertools.combinations(basis, 2) for sign in (-1, 1))
    factors = np.linalg.cholesky(gram).T
    step = math.sqrt(np.linalg.eigvalsh(gram)[0]) / (4 * len(basis))
    roots = [_combination([_near(x / row[k], step / row[k]) for x in row], basis) for k, row in enumerate(factors)]
    sizes = [_near(row[k] / factors[0, 0], row[k] / factors[0, 0] / 5) for k, row in enumerate(factors)]
    yield from roots
    for (a, size_of_a), (b, size_of_b) in itertools.combinations(zip(roots, sizes, strict=True), 2):
        yield from (a + b * (size_of_b / size_of_a), a - b * (size_of_b / size_of_a))


def _near(value: float, error: float) -> fmpq:
    """A fraction with a small denominator, within the error."""
    exact = Fraction(value)
    simple = next((near for bits in range(40) if abs((near := exact.limit_denominator(2**bits)) - exact) <= error), exact)
    return fmpq(simple.numerator, simple.denominator)


def _combination(weights: Sequence[fmpq], basis: Sequence[Any]) -> Any:
    return sum((element * weight for weight, element in zip(weights, basis, strict=True)), basis[0] * 0)
