"""Norms that are not squared: instances of the Cauchy-Schwarz and triangle inequalities, each with its proof."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ...kernel.goal import Goal
from ...terms import ONE, Domain, Relation, Term, apply, num, var
from ..proving.plan import Node
from ..structures.scalar_closing import by_scalars
from .coefficients import NIL, UNIT, Coefficient
from .linearising import Vector, has_plain_coefficients, has_structure
from .programme import Row, Source
from .setting import Setting

MOST_SIZES = 10
_A, _B, _K = var("A"), var("B"), var("K")
#: With K for inner(p, q), and A and B for their norms, this is the squared norm of (K + B^2)*p - (K + A^2)*q.
_SQUARE = (_A**2 * _B**2 - _K**2) * (_A**2 + _B**2 + 2 * _K)
_CAUCHY_SCHWARZ = Goal.on(Domain((_A >= 0, _B >= 0, _SQUARE >= 0)), _K <= _A * _B)


def cauchy_schwarz(node: Node, p: Term, q: Term, sizes: tuple[Term, Term], product: Term | None = None) -> Node:
    """Go on with product <= A*B, where the product expands as inner(p, q), and the sizes A and B as the norms of p and q."""
    at = {"A": sizes[0], "B": sizes[1], "K": product or apply("inner", p, q)}
    rest = node.instance_of(_CAUCHY_SCHWARZ, at).rest
    general, *signs, square, _ = node.children
    gap = _CAUCHY_SCHWARZ.conclusion.gap
    summands = [_SQUARE, 2 * _A * _B * (_A + _B) ** 2 * -gap, (4 * _A * _B + (_A + _B) ** 2) * gap**2]
    general.close("combine", summands=summands, multiplier=2 * gap**2)
    vector = (_K + _B**2).subs(at) * p - (_K + _A**2).subs(at) * q
    expanding, nonnegative = square.apply("via", bound=apply("norm", vector) ** 2)
    expanding.apply("expand")
    for child in (*signs, nonnegative):
        child.apply("evident")
    return rest


def by_squares(node: Node, small: Term, large: Term, is_strict: bool = False) -> Node:
    """Close the goal small <= large, but for the same relation between the squares, which is returned."""
    node = node.knowing(large >= 0)
    *signs, squares, rest = node.apply("fact", name="pow.reflects" + "_strictly" * is_strict, at=[small, large, num(2)])
    for child in (*signs, rest):
        child.apply("evident")
    return squares


def _triangle(node: Node, setting: Setting, relation: Relation, p: Term, q: Term) -> Node:
    """Go on with norm(p + q) <= A + B."""
    sizes = relation.right.args[0], relation.right.args[1]
    showing, rest = node.apply("cut", lemma=relation)
    squares = cauchy_schwarz(by_squares(showing, *relation.sides), p, q, sizes)
    expanding, by_product = squares.apply("via", bound=2 * (apply("inner", p, q) <= sizes[0] * sizes[1]).gap)
    setting.identity(expanding)
    by_product.apply("evident")
    return rest


def _derived(setting: Setting, relation: Relation, derive: Callable[[Node], Node], reason: str, cost: float) -> Row:
    return setting.row(relation, (Source(relation, derive, reason),), cost)


def _norms(setting: Setting, sizes: Sequence[int]) -> list[tuple[Term, Vector]]:
    atoms = (setting.linear.atoms[number] for number in sizes)
    return [(atom.term, atom.vector) for atom in atoms if atom.vector][:MOST_SIZES]


def cauchy_schwarz_rows(setting: Setting, sizes: Sequence[int]) -> Iterator[Row]:
    for (a, _), (b, _) in itertools.combinations(_norms(setting, sizes), 2):
        p, q = a.args[0], b.args[0]
        for other, product in ((q, apply("inner", p, q)), (-q, -apply("inner", p, q))):
            derive = partial(cauchy_schwarz, p=p, q=other, sizes=(a, b), product=product)
            yield _derived(setting, product <= a * b, derive, "By Cauchy-Schwarz", 1.5)


def _as_combination(vector: Vector, first: Vector, second: Vector) -> tuple[Coefficient, Coefficient] | None:
    """The parameters, neither 0, with which the vector is a combination of the two."""
    words = list(dict.fromkeys((*first, *second)))
    if not set(vector) <= set(words) or not all(map(has_plain_coefficients, (vector, first, second))):
        return None
    c, a, b = ({word: each[word][()] if word in each else NIL for word in words} for each in (vector, first, second))
    if np.linalg.matrix_rank([[each[word].values[0] for word in words] for each in (a, b, c)], tol=1e-9) != 2:
        return None
    for u, v in itertools.combinations(words, 2):
        determinant = a[u] * b[v] - a[v] * b[u]
        if determinant.values.all():
            weights = (c[u] * b[v] - c[v] * b[u]) / determinant, (a[u] * c[v] - a[v] * c[u]) / determinant
            return weights if all(weights) else None
    return None


def scaled_parts(setting: Setting, vectors: Sequence[Vector], norms: tuple[Term, Term]) -> list[tuple[Term, Term]]:
    """If the first vector is a combination of those in the two norms: each of the two multiples, and its norm."""
    context, weights = setting.goal.context, _as_combination(*vectors)
    if not weights or any(context.obstacle(weight.term) for weight in weights):
        return []
    parts = []
    for weight, norm in zip(weights, norms, strict=True):
        size = context.form(apply("abs", weight.term)).term
        parts.append((norm.args[0] if weight is UNIT else weight.term * norm.args[0], norm if size is ONE else size * norm))
    return parts


def triangle_rows(setting: Setting, sizes: Sequence[int]) -> Iterator[Row]:
    norms = _norms(setting, sizes)
    for (whole, vector), ((a, first), (b, second)) in itertools.product(norms, itertools.combinations(norms, 2)):
        if whole not in (a, b) and (parts := scaled_parts(setting, (vector, first, second), (a, b))):
            relation = whole <= parts[0][1] + parts[1][1]
            derive = partial(_triangle, setting=setting, relation=relation, p=parts[0][0], q=parts[1][0])
            yield _derived(setting, relation, derive, "By the triangle inequality", 1)


def _by_reals(node: Node, relation: Relation, premises: Sequence[Relation]) -> Node:
    showing, rest = node.apply("cut", lemma=relation)
    by_scalars(showing, premises)
    return rest


def scalar_rows(setting: Setting) -> Iterator[Row]:
    """An absolute value or a maximum is at least each of its choices, and a bound on a square is one on the norm."""
    found: list[tuple[Relation, list[Relation]]] = []
    for term in [atom.term for atom in setting.linear.atoms]:
        choices = (term.args[0], -term.args[0]) if term.op == "abs" else term.args if term.op in ("max", "min") else ()
        found += [(term <= choice if term.op == "min" else choice <= term, []) for choice in choices]
    for premise in setting.hypotheses:
        small, large = premise.sides if premise.op[0] == "<" else premise.sides[::-1]
        if premise.op[0] in "<>" and small.op == "pow" and small.args[0].op == "norm" and not has_structure(large):
            root = setting.goal.context.form(large ** (1 / small.args[1])).term
            found += [(small.args[0] <= root, [premise])] if setting.goal.context.obstacle(root) is None else []
    for relation, premises in found:
        yield _derived(setting, relation, partial(_by_reals, relation=relation, premises=premises), "Plainly", 1)
