"""Drafts as terms, once each name has its kind. What then has no meaning is refused at its place."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise, product
from math import prod

from ... import terms
from ...terms import DIM, IDENTITY, RELATIONS, InputError, Kind, Sort, SortError, Term, apply, fresh_name, symbol
from ..drafts import ZERO, Draft, E, Key
from ..formulas.names import Context
from .chance import Chance
from .shapes import DECLARATIONS, OF_MATRICES, Shapes, factors

_CONSTANTS = {"e": terms.E, "pi": terms.PI, "oo": terms.OO}
_MOST_ALTERNATIVES = 64
_REMEDIES = {
    "mul": r"For two vectors write \langle x, y \rangle or inner(x, y), and put a matrix before its vector.",
    "pow": r"For a squared length write \|x\|^2 or norm(x)^2, and for an iterate x_t.",
    "schatten": "For a vector write \\|x\\|_p with a number p.",
    **dict.fromkeys(("integral", "sum", "prod", "maxover", "minover"), "Use a sum with finite ends, or write the formula out."),
    "norm": "For a number write |x|.",
    "abs": r"For a length write \|x\| or norm(x), and for a determinant \det(A).",
    "div": "Multiply by the inverse, as in inv(A)*x.",
    "value": "Apply a function to numbers, or to one vector.",
    **dict.fromkeys(
        RELATIONS, r"Compare numbers, such as norms, or coordinates as in x_i \ge 0. For matrices write A \preceq B."
    ),
}


@dataclass(frozen=True)
class _Row:
    """number * vector^T * matrix, which has a term only once a vector follows it or stands before it."""

    vector: Term
    matrix: Term | None = None
    number: Term | None = None

    def times(self, vector: Term) -> Term:
        inner = apply("inner", self.vector, self.matrix * vector if self.matrix else vector)
        return self.scaled(inner)

    def scaled(self, term: Term) -> Term:
        return term if self.number is None else -term if self.number is terms.num(-1) else self.number * term

    @property
    def column(self) -> Term:
        vector = apply("transpose", self.matrix) * self.vector if self.matrix else self.vector
        return self.scaled(vector)


class Lowering:
    def __init__(self, parts: list[Draft], shapes: Shapes, chance: Chance, context: Context) -> None:
        self.shapes, self.context = shapes, context
        self.done: dict[Draft, Term | _Row] = {}
        self.names: dict[Key, Term] = {}
        keys = sorted({shapes.owner(part) for part in parts if part.key})
        for name, rank in keys:
            sort = Sort(shapes.sorts.get((name, rank), Sort.REAL))
            is_identity = name == "Id" or (name.split("_")[0] == "I" and not rank and (name, rank) not in shapes.declared)
            if (name, rank) == ("dim", 0) and shapes.has_arrays:
                self.names[name, rank] = DIM
            elif sort is Sort.MATRIX and is_identity:
                self.names[name, rank] = IDENTITY
                context.notes += [f"{name} is the identity matrix"] * (name != "Id")
            else:
                is_taken = any(other == name and lower < rank for other, lower in keys)
                own = (
                    fresh_name(f"{name}_seq", [each.name for each in self.names.values()] + [*context.places])
                    if is_taken
                    else name
                )
                context.notes += [f"the sequence {name} is called {own}, since {name} is also something else"] * is_taken
                dependence = chance.dependences.get((name, rank), "")
                self.names[name, rank] = symbol(own, Kind(sort, rank, (name, rank) in chance.random, dependence=dependence))

    def term(self, formula: Draft) -> Term:
        for part in sorted(formula.parts(lambda part: part in self.done), key=lambda part: part.depth):
            if part.op not in _CONDITIONS:
                self.done[part] = self._checked(part)
        return self._finished(formula)

    def _finished(self, formula: Draft) -> Term:
        if formula.op in _CONDITIONS:
            return self._one_condition(formula)
        value = self.done[formula]
        if isinstance(value, _Row):
            raise self.context.refusal(
                formula, "a transposed vector stands alone here", r"Put a vector after it, as in x^\top y."
            )
        return value

    def _checked(self, part: Draft) -> Term | _Row:
        try:
            return self._built(part)
        except SortError as error:
            raise self.refusal(part, str(error)) from None

    def refusal(self, part: Draft, cause: str) -> InputError:
        """With the inference that led to it, if one did."""
        cause, _, own_remedy = cause.partition(". ")
        inferred = [each for each in part.parts() if each.key in self.shapes.reasons][:2]
        reasons = [
            f"{each.name} is a {self.shapes.of(each)}, {self.shapes.reasons[each.name, len(each.args)]}." for each in inferred
        ]
        remedy = own_remedy or _REMEDIES.get(part.op, "Declare what each name is, as in `x vector`, or rename one of them.")
        return self.context.refusal(part, cause if len(cause) < 200 else f"{cause[:197]}...", " ".join([remedy, *reasons]))

    def _built(self, part: Draft) -> Term | _Row:
        if part.key:
            return self._name(part)
        if not part.args:
            if part.op == "const" and part.name not in _CONSTANTS:
                raise self.context.refusal(part, "this cannot stand here", "Remove it.")
            return terms.num(part.value) if part.op == "num" else _CONSTANTS[part.name]
        if self.shapes.is_transpose(part):
            return self._transposed(part)
        values = [self.done.get(argument) for argument in part.args]
        if part.op in ("mul", "div", "neg", "add", "sub") and any(isinstance(value, _Row) for value in values):
            return self._with_rows(part, values)
        args = [self._finished(argument) for argument in part.args]
        if part.op == "coordinate":
            self._check_indices(part, args[1:])
        if part.op == "pow" and (part.args[0].op, args[0].op) == ("norm", "sqrt") and args[1] is terms.num(2):
            return args[0].args[0]  # the square of a norm that a matrix gives
        if any(argument.sort in terms.ARRAYS for argument in args):
            return self._of_arrays(part, args)
        return apply(part.op, *args)

    def _name(self, part: Draft) -> Term:
        owner = self.shapes.owner(part)
        indices = [self._finished(index) for index in part.args]
        self._check_indices(part, indices)
        term = apply("entry", self.names[owner], *indices[: owner[1]]) if owner[1] else self.names[owner]
        return apply("coordinate", term, *indices[owner[1] :]) if owner != part.key else term

    def _check_indices(self, part: Draft, indices: list[Term]) -> None:
        for index in indices:
            if index.sort is not Sort.REAL or index.value.denominator != 1:
                raise self.context.refusal(
                    part, f"an index is an integer, and {str(index)[:60]} is not", "Index by a whole number."
                )

    def _transposed(self, part: Draft) -> Term | _Row:
        value = self.done[part.args[0]]
        self.context.notes += ["^T is the transpose"] * (part.op == "pow")
        if isinstance(value, _Row):
            return value.column
        return _Row(value) if value.sort is Sort.VECTOR else apply("transpose", value)

    def _with_rows(self, part: Draft, values: list[Term | _Row | None]) -> Term | _Row:
        left, right = values[0], values[-1]
        if isinstance(left, _Row) and part.op == "neg":
            return replace(left, number=-(left.number or terms.ONE))
        if isinstance(left, _Row) and isinstance(right, _Row) and part.op in ("add", "sub"):
            return _Row(apply(part.op, *(value.column for value in values if isinstance(value, _Row))))
        if isinstance(left, _Row) and isinstance(right, Term) and part.op in ("mul", "div"):
            if right.sort is Sort.REAL:
                return replace(
                    left, number=right if part.op == "mul" and not left.number else apply(part.op, left.number or 1, right)
                )
            if part.op == "mul":
                return (
                    left.times(right)
                    if right.sort is Sort.VECTOR
                    else replace(left, matrix=left.matrix * right if left.matrix else right)
                )
        if isinstance(left, Term) and isinstance(right, _Row) and part.op == "mul" and left.sort is not Sort.MATRIX:
            if left.sort is Sort.REAL:
                return replace(right, number=left * right.number if right.number else left)
            return apply("outer", left, right.column)
        raise SortError(r"the shapes do not fit here. Write x^\top y for the inner product, and x y^\top for the outer one.")

    def _of_arrays(self, part: Draft, args: list[Term]) -> Term:
        """What is written as for numbers, and has a name of its own for vectors or matrices."""
        op, first, last = part.op, args[0], args[-1]
        if op == "mul" and first.sort is last.sort is Sort.VECTOR and not self.context.dotted.isdisjoint(factors(part)):
            return apply("inner", first, last)
        if op == "inner" and first.sort is Sort.MATRIX:
            return apply("trace", apply("transpose", first) * last)
        if op == "norm":
            return self._norm(part, args)
        if op == "pow" and first.sort is Sort.MATRIX and last.op == "num":
            root = apply("sqrtm", first) if abs(last.value) == Fraction(1, 2) else None
            if root or (last.value == -1 and self.context.is_typeset):
                return root if root and last.value > 0 else apply("inv", root or first)
            if last.value.denominator != 1:
                raise SortError("a matrix has whole powers and a square root. For others write expm(p*logm(A)).")
        if (op in OF_MATRICES and len(args) == 1 or part.args[0] is E and op == "pow") and last.sort is Sort.MATRIX:
            return apply(OF_MATRICES.get(op, "expm"), last)
        if op in ("weight", "gap"):
            return last if op == "weight" or part.args[0] is ZERO else -first if part.args[1] is ZERO else last - first
        return apply(op, *args)

    def _norm(self, part: Draft, args: list[Term]) -> Term:
        measured, *script = args
        if measured.sort is Sort.VECTOR and script and script[0].sort is Sort.MATRIX:
            return apply("sqrt", apply("inner", measured, script[0] * measured))
        if script and script[0] is terms.ZERO:
            raise SortError("this counts coordinates, and is no norm. Write sum(indicator(x[i] != 0), i, 1, dim).")
        if measured.sort is not Sort.MATRIX:
            return apply("norm", *(args[:1] if part.name and script == [terms.num(2)] else args))
        if not part.name or (script and script[0] is not terms.num(2)):
            raise SortError(r"authors differ on this norm of a matrix. Write \|A\|_F, \|A\|_{op}, \|A\|_{S_p} or schatten(A, p).")
        self.context.notes.append(f"{self.context.quote(part)} is the operator norm")
        return apply("schatten", measured, terms.OO)

    def conditions(self, condition: Draft, *, top: bool = False) -> list[Term]:
        """Terms that hold together just where the condition holds."""
        try:
            return self._conditions(condition, top)
        except SortError as error:
            raise self.refusal(condition, str(error)) from None

    def _conditions(self, condition: Draft, top: bool) -> list[Term]:
        op, args = condition.op, condition.args
        if op == "and":
            return [each for part in args for each in self.conditions(part, top=top)]
        if op == "either":
            is_real = self.term(args[1].args[0].args[0]).is_scalar
            return self.conditions(args[0] if is_real and top else args[1], top=top)
        if op == "or":
            sides = [self.conditions(side) for side in args]
            if prod(map(len, sides)) > _MOST_ALTERNATIVES or sum(map(len, sides)) > _MOST_ALTERNATIVES:
                raise SortError("there are too many alternatives. Check each case on its own.")
            choices = (
                [each for side in choice for each in (side.args if side.op == "or" else [side])] for choice in product(*sides)
            )
            return [apply("or", *choice) if len(choice) > 1 else choice[0] for choice in choices]
        if op in ("all", "every"):
            body, index, ends = condition.bound_parts
            return [apply(op, each, self.term(index), *map(self.term, ends)) for each in self.conditions(body)]
        if op in ("independent", "rademacher"):
            return [apply(op, *dict.fromkeys(self.names[self.shapes.owner(subject)] for subject in args))]
        if op in DECLARATIONS or op == "forall":
            if not top and op != "real":
                raise SortError("this cannot stand inside another condition. State it on its own.")
            if not args[0].key and op not in ("real", "dimension"):
                self.term(args[0])
            return []
        if op == "chain":
            links = [each for link in args for each in self.conditions(link)]
            return [apply(op, *links)] if all(link.op in RELATIONS for link in links) else links
        sides_of_it = [self.term(argument) for argument in args]
        if op == "!=" and sides_of_it[0].sort is Sort.VECTOR:
            return [apply("!=", apply("norm", sides_of_it[0] if args[1] is ZERO else sides_of_it[0] - sides_of_it[1]), 0)]
        return [apply("==" if op == ":=" else op, *sides_of_it)]

    def _one_condition(self, condition: Draft) -> Term:
        """The language has no `and`: several relations are a chain, or else a product of indicators."""
        parts = self.conditions(condition)
        if len(parts) == 1:
            return parts[0]
        if not parts:
            raise self.context.refusal(condition, "this says nothing", "Write a relation, such as x > 0.")
        if all(part.op in RELATIONS for part in parts) and all(one.args[1] is other.args[0] for one, other in pairwise(parts)):
            return apply("chain", *parts)
        return apply("==", reduce(Term.__mul__, (apply("indicator", part) for part in parts)), 1)


_CONDITIONS = {*RELATIONS, *DECLARATIONS, *terms.PROPERTIES, ":=", "and", "or", "either", "chain", "all", "every", "forall"}
