"""Which names are vectors, matrices or functions: as declared, and then as their use forces."""

from __future__ import annotations

from functools import cache

from ...terms import ARRAYS, DEPENDENCES, FUNCTION_CLASSES, MATRIX_CLASSES, SIGNATURES, Sort
from ..drafts import ZERO, Draft, E, Key, parts_of, var
from ..formulas.names import Context

REAL, VECTOR, MATRIX, FUNCTION = (str(sort) for sort in (Sort.REAL, Sort.VECTOR, Sort.MATRIX, Sort.FUNCTION))
ROW = "transposed vector"
DIM = var("dim")
#: The words that only say what a name is.
DECLARATIONS = {
    "vector",
    "matrix",
    "function",
    "real",
    "random",
    *DEPENDENCES,
    "rademacher",
    "independent",
    "dimension",
    "of real",
    "of vector",
}
_DECLARED = {"vector": VECTOR, **dict.fromkeys(("matrix", *MATRIX_CLASSES), MATRIX), **dict.fromkeys(("real", "integer"), REAL)}
_DECLARED |= dict.fromkeys(("function", "of real", "of vector", *FUNCTION_CLASSES), FUNCTION)
#: The operations whose result has the shape of their first argument, and those whose arguments all have it.
_PASSING = ("neg", "div", "sum", "mean")
_ALIKE = ("add", "sub", "gap")
OF_MATRICES = {"exp": "expm", "log": "logm", "ln": "logm", "sqrt": "sqrtm"}
_PRODUCTS = {(ROW, VECTOR): REAL, (VECTOR, VECTOR): REAL, (VECTOR, ROW): MATRIX, (ROW, MATRIX): ROW}
_INEQUALITIES = ("<", "<=", ">", ">=", "<~", ">~", "~~")
_OF_NUMBERS = {*_INEQUALITIES, "==", "!=", ":=", "chain", "and", "or", "either", "real", "integer"}


def factors(product: Draft) -> list[Draft]:
    return [each for part in product.args for each in factors(part)] if product.op == "mul" else [product]


def _is_about_numbers(part: Draft) -> bool:
    return not part.args or part.op in _OF_NUMBERS or (part.op in SIGNATURES and SIGNATURES[part.op].scalar)


def is_capital(formula: Draft) -> bool:
    """Whether it looks like a matrix: its terms end in capitals."""
    if formula.key:
        return formula.name[0].isupper()
    parts = formula.args if formula.op in _ALIKE else formula.args[-1:] if formula.op == "mul" else formula.args[:1]
    return bool(parts) and formula.op in (*_ALIKE, *_PASSING, "mul", "pow", "transpose") and all(map(is_capital, parts))


class Shapes:
    def __init__(self, sides: list[Draft], conditions: list[Draft], context: Context) -> None:
        """`sides` holds each relation of the claim, as a draft."""
        self.context = context
        self.sorts: dict[Key, str] = {}
        #: For a function, the shape of its argument.
        self.domains: dict[Key | None, str] = {}
        #: For each name that was not declared, why it is what it is.
        self.reasons: dict[Key, str] = {}
        #: The shape that a product must have.
        self.wanted: dict[Draft, str] = {}
        self.parts = parts_of([*sides, *conditions])
        others = (
            each for part in self.parts if not part.is_binder for each in (part.args[:1] if part.op == "pow" else part.args)
        )
        self.is_t_counted = var("T") in others
        #: The exponent that transposes. In the plain language, a T that is a variable is a power.
        self.t = var("T") if context.is_typeset or not self.is_t_counted else None
        #: The names that are declared random. Such a capital does not look like a matrix.
        self.random = {part.args[0].name for part in self.parts if part.op in ("random", *DEPENDENCES)}
        self._declare()
        self.declared = set(self.sorts)
        self._known: dict[Draft, str | None] = {}
        if not context.bold and all(map(_is_about_numbers, self.parts)):
            return
        self.propagate()
        self._mark_numbers(conditions)
        self._mark_bold()
        self._mark_numbers(sides)

    @property
    def has_arrays(self) -> bool:
        return any(sort in ARRAYS for sort in self.sorts.values())

    def owner(self, name: Draft) -> Key:
        """Its key, or for a coordinate that of its vector or matrix."""
        key = (name.name, len(name.args))
        is_own = self.sorts.get(key, REAL) != REAL
        holders = [
            (name.name, key[1] - depth)
            for depth, sort in ((1, VECTOR), (2, MATRIX))
            if self.sorts.get((name.name, key[1] - depth)) == sort
        ]
        return key if is_own or not holders else holders[0]

    def is_transpose(self, power: Draft) -> bool:
        is_raised = power.op == "pow" and power.args[1] is self.t
        return power.op == "transpose" or (is_raised and self.of(power.args[0]) in (*ARRAYS, ROW))

    def of(self, formula: Draft) -> str | None:
        """Its shape, as far as that is known."""
        if formula not in self._known:
            self._known[formula] = self._shape(formula)
        return self._known[formula]

    def _shape(self, formula: Draft) -> str | None:
        op, args = formula.op, formula.args
        if formula.key:
            return self.sorts.get(formula.key)
        if not args:
            return None if formula is ZERO else REAL
        if op in _ALIKE:
            shapes = [self.of(argument) for argument in args]
            return next((shape for shape in shapes if shape not in (None, REAL)), REAL if REAL in shapes else None)
        if op == "mul":
            unknown = [factor for factor in factors(formula) if not self.of(factor)]
            is_open = any(map(self.may_be_a_row, unknown)) or (unknown and self.is_dotted(formula))
            return None if is_open else _of_product(list(map(self.of, factors(formula))))
        if op in ("pow", "transpose"):
            base = self.of(args[0])
            if op == "transpose" or (args[1] is self.t and base != REAL):
                return {VECTOR: ROW, ROW: VECTOR}.get(base or "", base)
            return self.of(args[1]) or REAL if args[0] is E else base
        if op in _PASSING or op in OF_MATRICES or op == "grad":
            return self.of(args[-1] if op == "grad" else args[0])
        return MATRIX if op == "weight" else str(SIGNATURES[op].forms[0][-1]) if op in SIGNATURES else REAL

    def _declare(self) -> None:
        for part in self.parts:
            sort = _DECLARED.get(part.op)
            subject = part.args[0] if part.args else ZERO
            if sort and subject.key:
                if self.sorts.setdefault(subject.key, sort) != sort:
                    cause = f"{subject.name} is said to be a {self.sorts[subject.key]} and a {sort}"
                    raise self.context.refusal(part, cause, "Give one of them another name.")
                self.domains |= {subject.key: VECTOR if part.op == "of vector" else REAL} if part.op.startswith("of ") else {}

    def need(self, formula: Draft, sort: str, reason: Draft | str) -> None:
        """Give that shape to the names in the formula that must then have it. A clash shows when the term is built."""
        op, args = formula.op, formula.args
        if formula.key and formula.key not in self.sorts and sort != ROW:
            self.sorts[formula.key] = sort
            self._known.clear()
            if sort != REAL:
                self.reasons[formula.key] = reason if isinstance(reason, str) else f"as in {self.context.quote(reason)}"
        elif op in _ALIKE:
            for argument in args:
                self.need(argument, sort, reason)
        elif op == "mul":
            self._need_of_product(formula, sort, reason)
        elif op == "transpose" or (op == "pow" and args[1] is self.t and (sort != REAL or self.is_transpose(formula))):
            self.need(args[0], {VECTOR: ROW, ROW: VECTOR}.get(sort, sort), reason)
        elif op == "pow" and args[1] is not self.t:
            self.need(args[1] if args[0] is E else args[0], sort, reason)
        elif op in _PASSING or op in OF_MATRICES or op == "grad":
            self.need(args[-1] if op == "grad" else args[0], sort, reason)

    def _need_of_product(self, product: Draft, sort: str, reason: Draft | str) -> None:
        self.wanted.setdefault(product, sort)
        listed = factors(product)
        open_ones = [factor for factor in listed if self.of(factor) != REAL]
        if sort == REAL:
            may_pair_vectors = any(self.may_be_a_row(each) or self.of(each) for each in open_ones) or self.is_dotted(product)
            for factor in [] if may_pair_vectors else open_ones:
                self.need(factor, REAL, reason)
        elif len(open_ones) == 1:
            self.need(open_ones[0], sort, reason)

    def may_be_a_row(self, factor: Draft) -> bool:
        return factor.op == "transpose" or (factor.op == "pow" and factor.args[1] is self.t)

    def is_dotted(self, product: Draft) -> bool:
        return not self.context.dotted.isdisjoint(factors(product))

    @property
    def progress(self) -> int:
        return len(self.sorts) + len(self.domains) + len(self.wanted)

    def propagate(self) -> None:
        before = -1
        while before < self.progress:
            before = self.progress
            for part in self.parts:
                for argument, sort in self._forced(part):
                    self.need(argument, sort, part)

    def _forced(self, part: Draft) -> list[tuple[Draft, str]]:
        """The arguments that must be vectors, matrices or functions."""
        op, args = part.op, part.args
        if op in (*_ALIKE, "==", "!=", ":=", "inner"):
            shape = next((shape for shape in map(self.of, args) if shape not in (None, REAL)), MATRIX if op == "gap" else None)
            return [(argument, shape) for argument in args if shape]
        if op in ("value", "grad"):
            function, argument = args[:2]
            is_a_vector = self.of(argument) == VECTOR or (part.name == "nabla" and self.of(argument) != REAL)
            if is_a_vector and len(args) == 2:
                self.domains.setdefault(function.key, VECTOR)
            return [(function, FUNCTION), *([(argument, VECTOR)] if self.domains.get(function.key) == VECTOR else [])]
        if op in ("weight", "vector", "matrix", "coordinate"):
            return [(args[0], VECTOR if op == "vector" or (op == "coordinate" and len(args) == 2) else MATRIX)]
        if self.wanted.get(part, REAL) != REAL:
            return [(part, self.wanted[part])]
        sorts = () if op in ("norm", "transpose") else _sorts_of_arguments(op, len(args))
        return [(argument, sort) for argument, sort in zip(args, sorts, strict=False) if sort in ARRAYS]

    def _numbers_in(self, part: Draft) -> tuple[Draft, ...]:
        """The arguments that can only be numbers."""
        op, args = part.op, part.args
        if op in (*_INEQUALITIES, "entry"):
            return args
        if op in ("==", "!=", ":=", "add", "sub"):
            return args if REAL in map(self.of, args) else ()
        if op in ("div", "coordinate") or part.is_binder or (op == "pow" and args[0] is not E and args[1] is not self.t):
            return args[1:]
        sorts = () if op in (*OF_MATRICES, "mul", "pow", "neg", "value", "norm") else _sorts_of_arguments(op, len(args))
        return tuple(argument for argument, sort in zip(args, sorts, strict=False) if sort == REAL)

    def _mark_numbers(self, formulas: list[Draft]) -> None:
        """A bold name is a number only if it stands alone where a number must."""
        bold = self.context.bold
        for part in parts_of(formulas):
            for number in self._numbers_in(part):
                unknown = (each.name for each in number.parts() if each.key and not self.of(each))
                if number.key or not bold or bold.isdisjoint(unknown):
                    self.need(number, REAL, part)

    def _mark_bold(self) -> None:
        names = [part for part in self.parts if part.key and part.name in self.context.bold]
        for name in sorted(names, key=lambda name: -len(name.args)):
            if self.of(name) == REAL and self.owner(name) == name.key:
                self.context.notes.append(f"{name.name} is bold, but the conditions make it a number")
            self.need(name, MATRIX if is_capital(name) else VECTOR, "since it is bold")
        self.propagate()


@cache
def _sorts_of_arguments(op: str, count: int) -> tuple[str, ...]:
    """For each argument, the sort that it has in every form of the signature, or else nothing."""
    forms = [form[:-1] for form in SIGNATURES[op].forms if len(form) == count + 1] if op in SIGNATURES else []
    return tuple(str(sorts[0]) if len(set(sorts)) == 1 else "" for sorts in zip(*forms, strict=True))


def _of_product(shapes: list[str | None]) -> str | None:
    """A factor of unknown shape is taken for a number here."""
    result = REAL
    for shape in shapes:
        if shape is not None and shape != REAL:
            result = _PRODUCTS.get((result, shape), shape)
    return None if None in shapes and result != VECTOR else result
