"""Functions of one symmetric matrix, in an orthonormal basis of its eigenvectors. There each of them is diagonal."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ...terms import DIM, IDENTITY, ONE, OO, CertificateError, Sort, Term, apply
from .theorem_form import ranging

#: What each operation does to the diagonal entries of matrices, and to the coordinates of vectors.
_ENTRYWISE = {
    "plus": "add", "minus": "sub", "opposite": "neg", "scale": "mul", "shrink": "div", "times": "mul", "power": "pow",
    "expm": "exp", "logm": "log", "sqrtm": "sqrt",
}  # fmt: skip


class Eigenbasis:
    """Wherever a term is defined, so is its value in the basis, and the two are equal."""

    def __init__(self, sequences: Mapping[Term, Term]) -> None:
        #: For the matrix, its eigenvalues; for some vectors, their coordinates.
        self.sequences = sequences

    def entry(self, array: Term, index: Term) -> Term:
        """A matrix's diagonal entry, or a vector's coordinate."""
        if array in self.sequences:
            return apply("entry", self.sequences[array], index)
        if array is IDENTITY:
            return ONE
        if array.op not in (*_ENTRYWISE, "transpose", "inv"):
            raise CertificateError(f"{array} is not known in the eigenbasis")
        parts = [part if part.sort is Sort.REAL else self.entry(part, index) for part in array.args]
        return parts[0] if array.op == "transpose" else 1 / parts[0] if array.op == "inv" else apply(_ENTRYWISE[array.op], *parts)

    def value(self, real: Term) -> Term:
        op, args = real.op, real.args

        def fold(name: str, body: Callable[..., Term], *arrays: Term) -> Term:
            return ranging(
                name, lambda i: body(*(self.entry(each, i) for each in arrays)), 1, DIM, real, *self.sequences.values()
            )

        if op in ("trace", "det", "eigmax", "eigmin"):
            return fold({"trace": "sum", "det": "prod", "eigmax": "maxover", "eigmin": "minover"}[op], lambda m: m, args[0])
        if op == "rank":
            return fold("sum", lambda m: apply("indicator", m.ne(0).term), args[0])
        if op == "schatten" and args[1] is OO:
            return fold("maxover", lambda m: apply("abs", m), args[0])
        if op == "schatten":
            return fold("sum", lambda m: apply("abs", m) ** args[1], args[0]) ** (1 / args[1])
        if op == "inner":
            return fold("sum", Term.__mul__, *args)
        if op == "norm" and len(args) == 1:
            return apply("sqrt", fold("sum", lambda x: x**2, args[0]))
        raise CertificateError(f"{real} has no formula in an eigenbasis")
