"""Goals in two vectors, whose Gram matrix is psd just if Cauchy-Schwarz holds: the rest is a scalar claim.

With more vectors the same is tried, though Cauchy-Schwarz for each pair then says less than the truth.
"""

from __future__ import annotations

import itertools
from fractions import Fraction
from functools import reduce

import numpy as np

from ...kernel.arrays.expansion import is_euclidean
from ...terms import ZERO, Declined, Relation, Term, apply
from ..proving.plan import Node
from ..structures.scalar_closing import atoms_of, by_scalars
from .coefficients import constant
from .linearising import Linearisation, Poly, add_into
from .setting import Setting
from .sizes import cauchy_schwarz
from .square_blocks import vector_basis

MOST_VECTORS = 4


def _coordinates(linear: Linearisation, basis: list[Term], term: Term) -> list[Poly]:
    words = list(dict.fromkeys(word for member in basis for word in linear.vector(member)))
    table = [[linear.vector(b)[word][()].values[0] if word in linear.vector(b) else 0 for b in basis] for word in words]
    found: list[Poly] = [{} for _ in basis]
    for coordinate, line in zip(found, np.linalg.pinv(table), strict=True):
        for word, share in zip(words, line, strict=True):
            add_into(coordinate, linear.vector(term).get(word, {}), constant(Fraction(share).limit_denominator(100)))
    return found


def _in_basis(linear: Linearisation, basis: list[Term], left: Term, right: Term) -> Term:
    first, second = (_coordinates(linear, basis, term) for term in (left, right))
    parts = []
    for i, j in itertools.combinations_with_replacement(range(len(basis)), 2):
        weight = linear.product(first[i], second[j])
        weight = weight if i == j else add_into(weight, linear.product(first[j], second[i]))
        entry = apply("norm", basis[i]) ** 2 if i == j else apply("inner", basis[i], basis[j])
        parts += [linear.written(weight) * entry] if weight else []
    return reduce(Term.__add__, parts) if parts else ZERO


def by_entries(node: Node) -> None:
    goal, setting = node.goal, Setting(node.goal)
    linear = setting.linear
    atoms = [a for a in atoms_of(goal.conclusion, *setting.hypotheses) if a.op == "inner" or (a.op == "norm" and is_euclidean(a))]
    for atom in atoms:
        linear(atom)
    basis = vector_basis(linear)
    if not 0 < len(basis) <= MOST_VECTORS:
        raise Declined("no vectors, or too many")
    known: list[Relation] = []
    node.saying(f"Write all inner products and norms by those of {', '.join(map(str, basis))}, which obey Cauchy-Schwarz.")
    for atom in atoms:
        vectors = [setting.eliminations(vector) for vector in (atom.args[0], atom.args[-1])]
        link = (atom if atom.op == "inner" else atom**2).eq(_in_basis(linear, basis, *vectors))
        if not goal.context.shows(link):
            showing, node = node.apply("cut", lemma=link)
            setting.identity(showing)
            known.append(link)
    for p, q in itertools.combinations(basis, 2):
        sizes = apply("norm", p), apply("norm", q)
        for other, product in ((q, apply("inner", p, q)), (-q, -apply("inner", p, q))):
            node = cauchy_schwarz(node, p, other, sizes, product)
            known.append(product <= sizes[0] * sizes[1])
    plain = [premise for premise in goal.premises if premise.gap.is_scalar]
    by_scalars(node, dict.fromkeys([*plain, *(p for p in setting.eliminations.others if p.left is not p.right), *known]))
