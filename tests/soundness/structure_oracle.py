"""What a structured term, claim or goal means in one small world, by fractions and mpmath. It shares no code with the product.

A world maps names to values. A vector is a list, and a matrix a list of rows. A sequence maps index tuples to values. A random
name has a list with a value for each outcome, whose weights are world["P"]; in a goal it is a sequence like any other, and so
is P. A function is a `Quadratic`. Signs are listed like any random name, and `rademacher` checks their law.
"""

import itertools
import math
import random
from collections import Counter
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from boundcheck.terms import IDENTITY, OO, SIZE, Relation, Sort, Term

from . import oracle
from .oracle import ONE, ZERO, Undefined, Unsure, compare, mp, need, real

SMALL = [Fraction(n, d) for n, d in ((0, 1), (1, 1), (1, 1), (-1, 1), (2, 1), (1, 2), (-2, 1), (3, 1), (1, 3), (-1, 2))]


class Quadratic(NamedTuple):
    """The sum over coordinates of bend*x^2/2 + slope*x + kink*abs(x), plus a level. Each tuple repeats as needed."""

    bends: tuple
    slopes: tuple
    kink: Fraction = ZERO
    level: Fraction = ZERO

    def parts(self, x):
        return zip(x, itertools.cycle(self.bends), itertools.cycle(self.slopes))

    def at(self, x):
        terms = (total([times(b / 2, times(t, t)), times(s, t), times(self.kink, abs(t))]) for t, b, s in self.parts(x))
        return total([self.level, *terms])

    def gradient(self, x):
        return [total([times(b, t), s, self.kink * (1 if compare(t) >= 0 else -1)]) for t, b, s in self.parts(x)]

    def has(self, name, constant, width):
        bends, slopes = (list(itertools.islice(itertools.cycle(part), width)) for part in (self.bends, self.slopes))
        if name in ("convex", "strongly_convex"):
            return self.kink >= 0 and compare(min(bends), constant) >= 0
        if name == "concave":
            return self.kink <= 0 and max(bends) <= 0
        if name == "smooth":
            return not self.kink and compare(max(map(abs, bends)), constant) <= 0
        if name == "increasing":
            return not any(bends) and slopes[0] >= abs(self.kink)
        steepest = sum((abs(slope) + abs(self.kink)) ** 2 for slope in slopes)
        return not any(bends) and compare(constant) >= 0 and compare(steepest, times(constant, constant)) <= 0


def plus(a, b):
    return list(map(plus, a, b)) if isinstance(a, list) else oracle.add(a, b)


def total(items):
    return reduce(plus, items)


def transposed(matrix):
    return [list(column) for column in zip(*matrix, strict=True)]


def inner(x, y):
    return total(map(times, x, y))


def times(a, b):
    if not isinstance(a, list):
        return [times(a, item) for item in b] if isinstance(b, list) else oracle.multiply(a, b)
    return [[inner(row, column) for column in transposed(b)] if isinstance(b[0], list) else inner(row, b) for row in a]


def minus(a, b):
    return plus(a, times(-ONE, b))


def flat(array):
    return [x for item in array for x in flat(item)] if isinstance(array, list) else [array]


def identity(n):
    return [[Fraction(i == j) for j in range(n)] for i in range(n)]


def minor(matrix, rows, columns):
    return [[matrix[i][j] for j in columns] for i in rows]


def cofactor(matrix, i, j):
    rest = [[k for k in range(len(matrix)) if k != skipped] for skipped in (i, j)]
    return times(Fraction((-1) ** (i + j)), det(minor(matrix, *rest)))


def det(matrix):
    return total(times(x, cofactor(matrix, 0, j)) for j, x in enumerate(matrix[0])) if matrix else ONE


def rank(matrix):
    subsets = [list(itertools.combinations(range(len(matrix)), size)) for size in range(len(matrix) + 1)]
    return max(k for k, sets in enumerate(subsets) if any(compare(det(minor(matrix, a, b))) for a in sets for b in sets))


def inverse(matrix):
    size = range(len(matrix))
    return times(oracle.divide(ONE, det(matrix)), [[cofactor(matrix, j, i) for j in size] for i in size])


def spectrum(matrix):
    """Pairs of an eigenvalue and its projection. Those of a diagonal matrix, and zeros, are exact."""
    n = len(matrix)
    need(not any(compare(matrix[i][j], matrix[j][i]) for i in range(n) for j in range(i)))
    if not any(matrix[i][j] for i in range(n) for j in range(i)):
        return [(matrix[i][i], [times(x, unit) for x in unit]) for i, unit in enumerate(identity(n))]
    values, vectors = mp.eigsy(mp.matrix([list(map(real, row)) for row in matrix]))
    pairs, nullity = sorted(zip(values, vectors.T.tolist(), strict=True), key=lambda pair: abs(pair[0])), n - rank(matrix)
    return [(ZERO if k < nullity else value, [times(x, v) for x in v]) for k, (value, v) in enumerate(pairs)]


def eigenvalues(matrix):
    return sorted((value for value, _ in spectrum(matrix)), key=real)


def norm(x, p=Fraction(2)):
    if p is OO:
        return max(map(abs, x), key=real)
    need(compare(p, ONE) >= 0)
    return oracle.power(total(oracle.power(abs(t), p) for t in x), 1 / p)


def schatten(matrix, p):
    if p is not OO and p == 2:
        return norm(flat(matrix))
    return norm([oracle.FUNCTIONS["sqrt"](value) for value in eigenvalues(times(transposed(matrix), matrix))], p)


def spectral(name):
    return lambda matrix: total(times(oracle.FUNCTIONS[name](value), part) for value, part in spectrum(matrix))


def whole(x):
    need(oracle.is_whole(x))
    return int(x)


def coordinate(array, *indices):
    need(all(1 <= whole(index) <= len(array) for index in indices))
    return reduce(lambda part, index: part[int(index) - 1], indices, array)


def matrix_power(matrix, exponent):
    return reduce(times, [matrix if whole(exponent) >= 0 else inverse(matrix)] * abs(whole(exponent)), identity(len(matrix)))


# fmt: off
STRICT = {
    **oracle.FUNCTIONS,
    **{op: lambda a, b, test=test: test(compare(a, b), 0) for op, test in oracle.RELATIONS.items()},
    "plus": plus, "minus": minus, "opposite": lambda a: times(-ONE, a), "scale": times, "times": times, "power": matrix_power,
    "shrink": lambda a, b: times(oracle.divide(ONE, b), a), "coordinate": coordinate, "inner": inner, "norm": norm,
    "outer": lambda x, y: [times(t, y) for t in x], "schatten": schatten, "transpose": transposed, "inv": inverse, "det": det,
    "trace": lambda a: total(row[i] for i, row in enumerate(a)), "rank": lambda a: Fraction(rank(a)),
    "eigmin": lambda a: eigenvalues(a)[0], "eigmax": lambda a: eigenvalues(a)[-1],
    "expm": spectral("exp"), "logm": spectral("log"), "sqrtm": spectral("sqrt"),
    "indicator": Fraction, "chain": lambda *links: all(links), "integer": oracle.is_whole,
    "equal": lambda a, b: not any(map(compare, flat(minus(a, b) if isinstance(b, list) else a))),
    "symmetric": lambda a: bool(spectrum(a)), "psd": lambda a: compare(eigenvalues(a)[0]) >= 0,
    "pd": lambda a: compare(eigenvalues(a)[0]) > 0,
    "value": lambda f, *x: f.at(flat(list(x))),
    "grad": lambda f, x: f.gradient(x) if isinstance(x, list) else f.gradient([x])[0],
}
FOLDS = {"sum": plus, "total": plus, "prod": times, "maxover": STRICT["max"], "minover": STRICT["min"]}
# fmt: on
#: `every` is checked at these integers, and a world has entries for them.
INDICES = range(-2, 8)


def value(term, world, outcome=None):
    """A condition's value is a bool. Raises Undefined or Unsure."""

    def of(part, **bound):
        return value(part, {**world, **bound} if bound else world, outcome)

    op, args = term.op, term.args
    if op in ("num", "const"):
        return OO if term is OO else oracle.value(term, {})
    if term is IDENTITY:
        return identity(int(world["dim"]))
    if op in ("var", "symbol", "entry"):
        name, *indices = args or (term,)
        found = world[name.name]
        if indices and (key := tuple(whole(of(index)) for index in indices)) not in found:
            raise Unsure
        found = found[key] if indices else found
        return found[outcome] if name.kind.random else found
    if op in STRICT:
        return STRICT[op](*map(of, args))
    if op in FOLDS or op in ("all", "every"):
        if OO in term.ends:
            raise Unsure
        span = range(whole(of(term.first)), whole(of(term.last)) + 1) if term.ends else INDICES
        if len(span) > 300:
            raise Unsure
        items = [of(term.body, **{term.index.name: Fraction(i)}) for i in span]
        return all(items) if op in ("all", "every") else reduce(FOLDS[op], items) if items else _empty(term, world)
    if op in ("mean", "variance", "probability"):
        weights = world.get("P", [ONE])
        items = [value(args[0], world, k) for k in range(len(weights))]
        mean = total(map(times, weights, map(Fraction, items) if op == "probability" else items))
        return (
            total(times(p, times(minus(x, mean), minus(x, mean))) for p, x in zip(weights, items, strict=True))
            if op == "variance"
            else mean
        )
    if op == "piecewise":
        return of(next((branch for branch, test in zip(args[::2], args[1::2], strict=False) if of(test)), args[-1]))
    if op == "or":
        return any(_is_met(side, world, outcome) for side in args)
    if op in ("independent", "rademacher"):
        return _obeys_law(term, world)
    if op == "integral":
        raise Unsure
    return of(args[0]).has(op, of(args[1]) if args[1:] else ZERO, int(world.get("dim", 1)))


def _empty(fold, world):
    need(fold.op not in ("maxover", "minover"))
    zeros = times(ZERO, identity(int(world.get("dim", 1))))
    return {Sort.REAL: Fraction(fold.op == "prod"), Sort.VECTOR: zeros[0], Sort.MATRIX: zeros}[fold.sort]


def _is_met(condition, world, outcome):
    try:
        return value(condition, world, outcome)
    except Undefined:
        return False


def _columns(name, world):
    """For each member of a random name, its values at the outcomes."""
    found = world[name.name]
    if name.kind.random:
        return list(found.values()) if name.kind.rank else [found]
    outcomes = range(1, len(world["P"]) + 1)
    return [[found[(*key, k)] for k in outcomes] for key in dict.fromkeys(key[:-1] for key in found if (*key[:-1], 1) in found)]


def _obeys_law(law, world):
    """For signs this checks that they are fair and independent of each other. `worlds` draws all else apart from them."""
    weights = list(world["P"].values()) if isinstance(world["P"], dict) else world["P"]
    columns = [list(map(str, column)) for name in law.args for column in _columns(name, world)]
    joint, margins = Counter(), [Counter() for _ in columns]
    for weight, *row in zip(weights, *columns, strict=True):
        joint[tuple(row)] += weight
        for margin, x in zip(margins, row, strict=True):
            margin[x] += weight
    if law.op == "rademacher" and not all(m == {str(ONE): ONE / 2, str(-ONE): ONE / 2} for m in margins):
        return False
    return all(p == math.prod(m[x] for m, x in zip(margins, row, strict=True)) for row, p in joint.items())


def state(condition, world):
    """Of a relation or any condition: "true", "false", "undefined" or "unsure". A random one must hold at each outcome."""
    term = condition.term if isinstance(condition, Relation) else condition
    is_listed = isinstance(world.get("P"), list)
    try:
        return "true" if all(value(term, world, k) for k in range(len(world["P"]) if is_listed else 1)) else "false"
    except Undefined:
        return "undefined"
    except Unsure:
        return "unsure"


def inside(domain, world):
    """Whether the world is certainly in the domain of a claim or a goal."""
    conditions = [*domain.conditions, *domain.assumptions]
    return all(world[name].denominator == 1 for name in domain.integers) and all(state(c, world) == "true" for c in conditions)


def worlds(domain, terms=(), seed=0, tries=300):
    """Small worlds for the names of a domain and of some terms or relations. They lie in the domain.

    Each name is drawn again, up to a point, until the conditions that speak of it and of earlier names hold.
    """
    rng = random.Random(seed)
    terms = [term if isinstance(term, Term) else term.term for term in terms]
    conditions = [*(relation.term for relation in domain.conditions), *domain.assumptions]
    kinds = dict(domain.scope.union(*(term.scope for term in terms)))
    names = sorted(domain.variables.union(*(term.variables for term in terms)), key=lambda n: (n not in domain.integers, n))
    for _ in range(tries):
        maker = _Maker(rng, kinds, conditions, domain.integers)
        world = maker.space()
        for name in (name for name in names if name not in world and name != "Id"):
            own = [c for c in conditions if name in c.variables and c.variables <= {*world, name, "Id"}]
            if not any(world.update({name: maker.draw(name)}) or all(state(c, world) == "true" for c in own) for _ in range(12)):
                break
        else:
            if inside(domain, world):
                yield world


class _Maker:
    """Outcomes are rows of bits: two for the first two members of independent families, then two for signs."""

    def __init__(self, rng, kinds, conditions, integers):
        self.rng, self.kinds, self.integers = rng, kinds, integers
        self.signs = {c.args[0].name for c in conditions if c.op == "rademacher"}
        self.members = [name.name for c in conditions if c.op == "independent" for name in c.args]
        self.count_name = next((name for name, kind in kinds.items() if kind == SIZE and name != "dim"), None)
        self.dim, self.bits = rng.choice([1, 2, 2, 3]), 2 if self.members else rng.choice([0, 1, 1, 2])
        self.rows = list(itertools.product((0, 1), repeat=self.bits + 2 * bool(self.signs)))

    def space(self):
        odds = [self.rng.choice([ONE / 2, ONE / 3, ONE / 4]) for _ in range(self.bits)] + [ONE / 2] * 2
        weights = [math.prod((p if bit else 1 - p for p, bit in zip(odds, row, strict=False)), start=ONE) for row in self.rows]
        world = {"dim": Fraction(self.dim)} if "dim" in self.kinds else {}
        if self.count_name:
            return world | {self.count_name: Fraction(len(weights)), "P": {(k,): p for k, p in enumerate(weights, 1)}}
        return world | ({"P": weights} if any(kind.random for kind in self.kinds.values()) else {})

    def draw(self, name):
        rng, kind = self.rng, self.kinds.get(name)
        if kind is None:
            return Fraction(rng.choice([0, 1, 2, 2, 3])) if name in self.integers else rng.choice(SMALL)
        # Values come from one pool for the whole name, so that conditions on all of its entries often hold.
        self.pool = rng.choice([SMALL, [x for x in SMALL if x > 0], [x for x in SMALL if 0 <= x <= 1], [rng.choice(SMALL)]])
        self.matrices = rng.choice(["any", "symmetric", "psd", "psd"])
        # In a goal, a name that was random is fixed, and its last index is the outcome.
        by_outcome = self.count_name and (name in self.signs or name in self.members or (self.signs and kind.fixed))
        if not (kind.random or by_outcome):
            keys = itertools.product(range(-2, max(8, len(self.rows) + 1)), repeat=kind.rank)
            return {key: self.item(kind.sort) for key in keys} if kind.rank else self.item(kind.sort)
        rank = kind.rank - bool(by_outcome)
        keys = itertools.product((1, 2) if name in self.signs else INDICES, repeat=rank)
        columns = {key: self.column(name, key, kind.sort) for key in keys if name not in self.signs or set(key[1:]) <= {1}}
        if by_outcome:
            return {(*key, k): x for key, column in columns.items() for k, x in enumerate(column, 1)}
        return columns if rank else columns[()]

    def column(self, name, key, sort):
        if name in self.signs:
            bit = self.bits + (key[0] - 1 if key else sorted(self.signs).index(name) % 2)
            return [Fraction(2 * row[bit] - 1) for row in self.rows]
        position = key[0] - 1 if key else self.members.index(name) if name in self.members else None
        bits = range(self.bits) if name not in self.members else [position] if position in (0, 1) else []
        table = {levels: self.item(sort) for levels in itertools.product((0, 1), repeat=len(bits))}
        return [table[tuple(row[bit] for bit in bits)] for row in self.rows]

    def item(self, sort):
        rng = self.rng
        if sort is Sort.FUNCTION:
            bends = rng.choice([(ZERO,), tuple(rng.choices(self.pool, k=3))])
            return Quadratic(bends, tuple(rng.choices(SMALL, k=3)), rng.choice([ZERO, ZERO, ONE, -ONE]), rng.choice(SMALL))
        if sort is not Sort.MATRIX:
            return rng.choices(self.pool, k=self.dim) if sort is Sort.VECTOR else rng.choice(self.pool)
        a = [rng.choices(SMALL, k=self.dim) for _ in range(self.dim)]
        return (
            a if self.matrices == "any" else plus(a, transposed(a)) if self.matrices == "symmetric" else times(a, transposed(a))
        )
