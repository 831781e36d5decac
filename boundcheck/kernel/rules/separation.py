"""The `separate` rule: whether labeled points can be separated with a margin in l_p.

The margin of a labeling y of points x_i is the largest m such that some hyperplane has every x_i on the side y_i, at a
distance of at least m in l_p. A labeling is realised at Delta if its margin is positive and at least Delta.

    for each labeling y with y_1 = +1:  a functional w with  gap > 0,  gap >= Delta * norm_q(w)
    ------------------------------------------------------------------------------------------- separate
                            every labeling is realised at Delta

Here 1/p + 1/q = 1, and gap is (min of w.x over the + class - max of w.x over the - class)/2; through 0 it is the least
y_i * w.x_i. The distance from x to the hyperplane w.x + b = 0 is |w.x + b|/norm_q(w), so the hyperplane halfway
between the classes has the margin gap/norm_q(w). The functional -w serves -y. An affine hyperplane far from all the
points serves the two labelings with one class.

    weights a_i >= 0,  sum of a_i = 1,  sum of a_i*y_i = 0 (if affine),  z = sum of a_i*y_i*x_i
    ------------------------------------------------------------------------------------------- too close
                            the margin of y is at most norm_p(z)

If y_i*(w.x_i + b) >= m*norm_q(w) for all i, averaging gives w.z >= m*norm_q(w), and w.z <= norm_q(w)*norm_p(z) by Hoelder.

In l_2 a functional is given as a combination of the points, so that only their inner products are needed. These may be
given instead of the points: a symmetric matrix with no negative eigenvalue is the Gram matrix of some points.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import product
from typing import Any

from flint import fmpq, fmpq_mat

from ...terms import ONE, OO, ZERO, CertificateError, InputError, Term, apply, num, read_term
from ..queries import sign_of, simplify

#: A certificate for n points holds 2^(n-1) functionals.
MAX_POINTS = 16
TWO = num(2)
Vector = Sequence[Term]


class Points:
    """Rows of defined closed terms: points of l_p, or with `gram` the inner products of points of l_2."""

    def __init__(self, rows: Sequence[Vector], p: Term, *, affine: bool, gram: bool) -> None:
        if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
            raise CertificateError("separate: the points are not a table with rows of one length")
        if p is not OO and _sign(p - 1) not in (0, 1):
            raise CertificateError(f"separate: p = {p} is not at least 1")
        if gram and (p is not TWO or not is_gram_matrix(rows)):
            raise CertificateError("separate: inner products need p = 2 and a rational, symmetric, positive semidefinite matrix")
        self.rows, self.p, self.affine, self.gram = rows, p, affine, gram
        self.q = ONE if p is OO else OO if _sign(p - 1) == 0 else simplify(p / (p - 1))

    @cached_property
    def table(self) -> Sequence[Vector]:
        """Row i times a functional is its value at point i."""
        return inner_products(self.rows, self.rows) if self.p is TWO and not self.gram else self.rows

    def realises(self, labelings: Sequence[Sequence[int]], functionals: Sequence[Vector], delta: Term) -> Iterator[bool]:
        """For each labeling, whether its functional certainly meets the premise of `separate`."""
        if len(functionals) != len(labelings) or any(len(functional) != len(self.table[0]) for functional in functionals):
            raise CertificateError(f"separate: {len(labelings)} functionals are needed, of {len(self.table[0])} numbers each")
        for labels, functional, values in zip(labelings, functionals, inner_products(functionals, self.table), strict=True):
            signed = [(label, value if label > 0 else -value) for label, value in zip(labels, values, strict=True)]
            if self.affine:
                least = [_least([value for label, value in signed if label == side]) for side in (1, -1)]
                gap = total(least) / 2
            else:
                gap = _least([value for _, value in signed])
            if self.p is TWO:
                needed = delta * apply("sqrt", inner_products([functional], [values])[0][0])
            else:
                needed = delta * norm(functional, self.q)
            yield _sign(gap) == 1 and compare(gap, needed, self.p) in (0, 1)

    def margin_at_most(self, labels: Sequence[int], weights: Vector) -> Term:
        """The conclusion of `too close`."""
        signed = [weight if label > 0 else -weight for label, weight in zip(labels, weights, strict=True)]
        if any(_sign(weight) not in (0, 1) for weight in weights) or _sign(total(weights) - 1) != 0:
            raise CertificateError("too close: the weights are not nonnegative with the sum 1")
        if self.affine and _sign(total(signed)) != 0:
            raise CertificateError("too close: the two classes do not have the same weight")
        combination = inner_products([signed], list(zip(*self.table, strict=True)))[0]
        return apply("sqrt", inner_products([signed], [combination])[0][0]) if self.p is TWO else norm(combination, self.p)

    def labelings(self) -> list[tuple[int, ...]]:
        """Those that `separate` asks a functional for, in the order of a certificate."""
        every = [(1, *rest) for rest in product((1, -1), repeat=len(self.rows) - 1)]
        return every[1:] if self.affine else every

    def statement(self, delta: Term) -> dict[str, str]:
        """The conclusion of `separate`, in words."""
        kind = "a hyperplane" if self.affine else "a hyperplane through 0"
        margin = "margin > 0" if delta is ZERO else f"margin >= {delta}"
        rows = ", ".join(f"({', '.join(map(str, row))})" for row in self.rows)
        count = f"{len(self.rows)} point{'s' * (len(self.rows) > 1)}"
        return {
            "claim": f"every labeling of {count} has {kind} with {margin} in l_{self.p}",
            "where": f"the {'inner products' if self.gram else 'points'} are {rows}",
        }


def replay_separation(certificate: Mapping[str, Any]) -> str:
    """The claim that the certificate states and proves. Raises CertificateError if it does not."""
    try:
        return _replay(certificate)
    except (ArithmeticError, RecursionError):
        raise CertificateError("separate: its numbers are too large to check") from None


def _replay(certificate: Mapping[str, Any]) -> str:
    if not isinstance(certificate, Mapping) or certificate.get("format") != 1 or certificate.get("kind") != "separation":
        raise CertificateError("separate: this is not a separation certificate of format 1")
    if not all(isinstance(certificate.get(flag), bool) for flag in ("affine", "gram")):
        raise CertificateError("separate: `affine` and `gram` must be true or false")
    rows, delta = _read_table(certificate, "points"), _read_number(certificate.get("Delta"))
    if len(rows) > MAX_POINTS:
        raise CertificateError(f"separate: more than {MAX_POINTS} points")
    if _sign(delta) not in (0, 1):
        raise CertificateError(f"separate: Delta = {delta} is negative")
    p = OO if certificate.get("p") == "oo" else _read_number(certificate.get("p"))
    points = Points(rows, p, affine=certificate["affine"], gram=certificate["gram"])
    stated = points.statement(delta)
    for key, text in stated.items():
        if certificate.get(key) != text:
            raise CertificateError(f"separate: the stated `{key}` is not the one shown, which is: {text[:200]}")
    labelings = points.labelings()
    for labels, realised in zip(
        labelings, points.realises(labelings, _read_table(certificate, "functionals"), delta), strict=True
    ):
        if not realised:
            raise CertificateError(f"separate: the functional for the labeling {labels} does not have the margin {delta}")
    return stated["claim"]


def _read_table(certificate: Mapping[str, Any], key: str) -> list[list[Term]]:
    table = certificate.get(key)
    if not isinstance(table, list) or not all(isinstance(row, list) and all(isinstance(x, str) for x in row) for row in table):
        raise CertificateError(f"separate: `{key}` must be a list of lists of numbers, each written as text")
    numbers = {text: _read_number(text) for text in dict.fromkeys(text for row in table for text in row)}
    return [[numbers[text] for text in row] for row in table]


def _read_number(text: Any) -> Term:
    """Only a closed term with a value has a sign."""
    try:
        term = read_term(text) if isinstance(text, str) else None
    except InputError:
        term = None
    if term is None or _sign(term) is None:
        raise CertificateError(f"separate: {text!r:.60} is not a real number in the plain language")
    return term


def compare(a: Term, b: Term, p: Term) -> int | None:
    """The sign of a - b, for lengths a, b >= 0 in l_p. Their powers are in the same order, and can be free of nested roots."""
    sign = sign_of(a * a - b * b if p is TWO else a - b)
    if sign is None and p.op == "num" and p.value.numerator <= 16:
        return sign_of(a**p.value.numerator - b**p.value.numerator)
    return sign


def is_gram_matrix(rows: Sequence[Vector]) -> bool:
    """A symmetric K has real eigenvalues, and none is negative just when det(t + K) has no negative coefficient."""
    matrix = _rational(rows)
    return matrix is not None and matrix == matrix.transpose() and all(c >= 0 for c in (-matrix).charpoly().coeffs())


def inner_products(lefts: Sequence[Vector], rights: Sequence[Vector]) -> list[list[Term]]:
    left, right = _rational(lefts), _rational(rights)
    if lefts and left is not None and right is not None:
        return [[num(Fraction(int(x.p), int(x.q))) for x in row] for row in (left * right.transpose()).tolist()]
    return [[total([a * b for a, b in zip(u, v, strict=True) if a is not ZERO and b is not ZERO]) for v in rights] for u in lefts]


def norm(vector: Vector, p: Term) -> Term:
    sizes = [num(abs(x.value)) if x.op == "num" else apply("abs", x) for x in vector]
    if p is OO:
        return -_least([-size for size in sizes])
    return total(sizes) if p is ONE else total([size**p for size in sizes if size is not ZERO]) ** (1 / p)


def total(terms: Vector) -> Term:
    if all(term.op == "num" for term in terms):
        return num(sum((term.value for term in terms), Fraction(0)))
    # Added in pairs, so that a long sum is not a deep term.
    while len(terms) > 1:
        terms = [reduce(Term.__add__, terms[start : start + 2]) for start in range(0, len(terms), 2)]
    return simplify(terms[0])


def _least(terms: Vector) -> Term:
    def smaller(a: Term, b: Term) -> Term:
        sign = (a.value > b.value) - (a.value < b.value) if a.op == b.op == "num" else sign_of(a - b)
        return apply("min", a, b) if sign is None else b if sign > 0 else a

    return reduce(smaller, dict.fromkeys(terms))


def _sign(term: Term) -> int | None:
    return (term.value > 0) - (term.value < 0) if term.op == "num" else sign_of(term)


def _rational(rows: Sequence[Vector]) -> fmpq_mat | None:
    if any(x.op != "num" for row in rows for x in row):
        return None
    return fmpq_mat([[fmpq(x.value.numerator, x.value.denominator) for x in row] for row in rows])
