"""Each trusted theorem about matrices, and the values in an eigenbasis, against NumPy and SciPy on random instances."""

import math
import operator
from pathlib import Path

import numpy as np
import pytest
import scipy.linalg

from boundcheck.kernel.arrays.eigenbasis import Eigenbasis
from boundcheck.kernel.rules.array_rules import MATRIX_THEOREMS
from boundcheck.terms import OO, Kind, Relation, Sort, read_domain, read_term, symbol

from ..soundness import drawing

NOISE = 1e-6
SCOPE = read_domain("A matrix, B matrix, R matrix, M[k] matrix, x vector, y vector, u vector").scope


class Undefined(Exception):
    pass


def need(condition):
    if not condition:
        raise Undefined


def spectrum(matrix):
    need(abs(matrix - matrix.T).max() <= NOISE * (1 + abs(matrix).max()))
    values, vectors = np.linalg.eigh(matrix)
    return np.where(abs(values) < 1e-11 * (1 + abs(values).max()), 0, values), vectors


def spectral(function):
    def apply(matrix):
        values, vectors = spectrum(matrix)
        return vectors @ np.diag(list(map(function, values))) @ vectors.T

    return apply


def rank(matrix):
    return np.linalg.matrix_rank(matrix, tol=1e-10 * (1 + abs(matrix).max()))


def inverse(matrix):
    need(rank(matrix) == len(matrix))
    return np.linalg.inv(matrix)


def schatten(matrix, p):
    need(p >= 1)
    return np.linalg.norm(scipy.linalg.svdvals(matrix), p)


def matrix_power(matrix, k):
    need(k == int(k))
    return np.linalg.matrix_power(matrix if k >= 0 else inverse(matrix), abs(int(k)))


def coordinate(array, *indices):
    need(all(index in range(1, len(array) + 1) for index in indices))
    return array[tuple(int(index) - 1 for index in indices)]


def divide(a, b):
    need(b != 0)
    return a / b


def sign(a, b):
    return 0 if abs(a - b) <= NOISE * (1 + abs(a) + abs(b)) else np.sign(a - b)


def root(x):
    return math.sqrt(x if sign(x, 0) else 0)


# fmt: off
OPERATIONS = {
    **dict.fromkeys(("add", "plus"), operator.add), **dict.fromkeys(("sub", "minus"), operator.sub),
    **dict.fromkeys(("neg", "opposite"), operator.neg), **dict.fromkeys(("mul", "scale"), operator.mul),
    **dict.fromkeys(("div", "shrink"), divide), **dict.fromkeys(("times", "inner"), operator.matmul),
    "pow": math.pow, "exp": math.exp, "log": math.log, "sqrt": root, "abs": abs, "min": min, "max": max, "floor": math.floor,
    "outer": np.outer, "norm": np.linalg.norm, "schatten": schatten, "trace": np.trace, "rank": rank, "transpose": np.transpose,
    "det": lambda a: np.linalg.det(a) * (rank(a) == len(a)), "inv": inverse, "power": matrix_power, "coordinate": coordinate,
    "eigmin": lambda a: spectrum(a)[0][0], "eigmax": lambda a: spectrum(a)[0][-1], "indicator": float,
    "expm": spectral(math.exp), "logm": spectral(math.log), "sqrtm": spectral(math.sqrt),
    "<": lambda a, b: a < b, ">": lambda a, b: a > b, "!=": lambda a, b: a != b,
    "<=": lambda a, b: sign(a, b) <= 0, ">=": lambda a, b: sign(a, b) >= 0, "==": lambda a, b: sign(a, b) == 0,
}
FOLDS = {"sum": sum, "prod": math.prod, "maxover": max, "minover": min, "all": all}
# fmt: on


def value(term, world):
    if term.op == "num" or term is OO:
        return math.inf if term is OO else float(term.value)
    if not term.args:
        return world[term.name]
    if term.op == "entry":
        return coordinate(world[term.args[0].name], value(term.args[1], world))
    if term.is_binder:
        first, last = (int(value(end, world)) for end in term.ends)
        items = [value(term.body, {**world, term.index.name: index}) for index in range(first, last + 1)]
        return sum(items, 0 * world["Id"]) if term.op == "total" else FOLDS[term.op](items)
    return OPERATIONS[term.op](*(value(argument, world) for argument in term.args))


def holds(condition, world):
    try:
        return value(condition.term if isinstance(condition, Relation) else condition, world)
    except (Undefined, ValueError):
        return False


def drawn_matrix(rng, dim):
    square = np.array([[rng.randint(-3, 3) / 2 for _ in range(dim)] for _ in range(dim)])
    thin = square[:, : rng.randint(0, dim)]
    definite = square @ square.T / 2 + np.eye(dim) / 4
    return rng.choice([square, square, square + square.T, thin @ thin.T, thin @ thin.T, definite, definite, np.eye(dim) / 2])


def drawn_world(rng):
    dim = rng.choice([1, 2, 2, 3, 3, 4])
    world = {"dim": dim, "Id": np.eye(dim), "n": rng.randint(0, 3), "M": np.array([drawn_matrix(rng, dim) for _ in range(3)])}
    world |= {name: drawn_matrix(rng, dim) for name in "AB"}
    world["B"] = world["B"] + rng.choice([0, 0, 1]) * world["A"]
    world |= {name: np.array([rng.randint(-2, 2) / 1 for _ in range(dim)]) for name in "xy"}
    world |= {name: rng.choice([-1, 0, 0.25, 0.5, 0.5, 1, 1, 1.5, 2, 2, 3, 4]) for name in "pqr"}
    if rng.random() < 0.25:
        world["r"] = 1 / (1 / world["p"] + 1 / world["q"]) if min(world["p"], world["q"]) > 0 else 1
    if rng.random() < 0.1:
        world["A"] = world["p"] * world["Id"]
    return world


WORLDS = [drawn_world(rng) for rng in drawing.cases("matrices", 200)]
#: What each theorem that says that something exists has in mind.
EXISTING = {
    "sqrtm.root": ("R", lambda a: spectral(math.sqrt)(a)),
    "eigmin.attained": ("u", lambda a: spectrum(a)[1][:, 0]),
    "eigmax.attained": ("u", lambda a: spectrum(a)[1][:, -1]),
    "schatten.attained": ("u", lambda a: np.linalg.svd(a)[2][0]),
}


def statements(name):
    theorem = MATRIX_THEOREMS[name]
    for sorts in theorem.sorts:
        matrices = ["sum(M[k], k, 1, n)"] if name.endswith(".total") else ["A", "B"]
        names = {Sort.MATRIX: iter(matrices), Sort.VECTOR: iter("xy"), Sort.REAL: iter("pqr")}
        texts = [*(next(names[sort]) for sort in sorts), *(EXISTING[name][0] for _ in theorem.new)]
        yield theorem.statement(*(read_term(text, (), SCOPE) for text in texts))


def verdicts(name, premises, conclusions):
    for world in WORLDS:
        if all(holds(premise, world) for premise in premises):
            more = {EXISTING[name][0]: EXISTING[name][1](world["A"])} if name in EXISTING else {}
            yield all(holds(conclusion, world | more) for conclusion in conclusions)


@pytest.mark.parametrize("name", MATRIX_THEOREMS)
def test_the_theorem_holds(name):
    for premises, conclusions in statements(name):
        found = list(verdicts(name, premises, conclusions))
        assert all(found) and len(found) >= 4


@pytest.mark.parametrize("name", [name for name in MATRIX_THEOREMS if name not in EXISTING])
def test_the_instances_would_show_that_premises_were_missing(name):
    for premises, conclusions in statements(name):
        assert not premises or not all(verdicts(name, [], conclusions))


def test_the_manual_names_every_theorem():
    manual = (Path(__file__).parents[2] / "docs" / "internals" / "arrays.md").read_text(encoding="utf-8")
    assert [name for name in MATRIX_THEOREMS if f"`{name}`" not in manual] == []


FUNCTIONS_OF_A = [
    "trace(A^3 - p*transpose(A)/2)", "det(Id + A*A)", "eigmax(expm(-A))", "eigmin(inv(A) - logm(A))", "rank(A - Id/2)",
    "schatten(sqrtm(A) - Id, oo)", "schatten(A^r, p)", "inner(x - A*y, inv(A)*y/q)", "norm(eigmax(A)*x + expm(A)*y)",
]  # fmt: skip


@pytest.mark.parametrize("text", FUNCTIONS_OF_A)
def test_a_real_has_its_value_in_an_eigenbasis(text):
    real, compared = read_term(text, (), SCOPE), 0
    sequences = {read_term(name, (), SCOPE): symbol(f"{name}_", Kind(Sort.REAL, rank=1)) for name in "Axy"}
    for world in WORLDS:
        if (world["A"] == world["A"].T).all() and holds(real.eq(real), world):
            values, vectors = spectrum(world["A"])
            in_basis = world | {"A_": values.round(12), "x_": world["x"] @ vectors, "y_": world["y"] @ vectors}
            assert holds(real.eq(Eigenbasis(sequences).value(real)), in_basis), world
            compared += 1
    assert compared >= 20
