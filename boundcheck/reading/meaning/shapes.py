"""Which names are vectors, matrices or functions: as declared, then as their use forces, and last as their look suggests."""

from __future__ import annotations

from collections.abc import Iterator

from ...terms import ARRAYS, FUNCTION_CLASSES, MATRIX_CLASSES, SIGNATURES, Sort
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
_USUALLY_NUMBERS = {"eta", "lambda", "alpha", "gamma", "rho", "tau", "epsilon", "eps", "delta", "mu", "sigma", "c", "t", "beta"}
_PRODUCTS = {(ROW, VECTOR): REAL, (VECTOR, VECTOR): REAL, (VECTOR, ROW): MATRIX, (ROW, MATRIX): ROW}
_INEQUALITIES = ("<", "<=", ">", ">=", "<~", ">~", "~~")


def factors(product: Draft) -> list[Draft]:
    return [each for part in product.args for each in factors(part)] if product.op == "mul" else [product]


def _is_capital(formula: Draft) -> bool:
    """Whether it looks like a matrix: its terms end in capitals."""
    if formula.key:
        return formula.name[0].isupper()
    parts = formula.args if formula.op in _ALIKE else formula.args[-1:] if formula.op == "mul" else formula.args[:1]
    return bool(parts) and formula.op in (*_ALIKE, *_PASSING, "mul", "pow", "transpose") and all(map(_is_capital, parts))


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
        self._declare()
        self.declared = set(self.sorts)
        self._propagate()
        self._mark_numbers(conditions)
        self._mark_bold()
        self._mark_numbers(sides)
        for _ in self.parts if self.has_arrays or any(part.op in ("norm", "inner", "transpose") for part in self.parts) else ():
            self._propagate()
            if not self._guess():
                break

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

    def text(self, end: Draft) -> str:
        """A short formula, for a note."""
        if end.op in ("add", "sub"):
            return f"{self.text(end.args[0])} {'+' if end.op == 'add' else '-'} {self.text(end.args[1])}"
        return str(end.value) if end.op == "num" else end.name if end.op == "var" else self.context.quote(end)

    def is_transpose(self, power: Draft) -> bool:
        is_raised = power.op == "pow" and power.args[1] is self.t
        return power.op == "transpose" or (is_raised and self.of(power.args[0]) in (*ARRAYS, ROW))

    def of(self, formula: Draft) -> str | None:
        """Its shape, as far as that is known."""
        op, args = formula.op, formula.args
        if formula.key:
            return self.sorts.get(formula.key)
        if not args:
            return None if formula is ZERO else REAL
        if op in _ALIKE:
            shapes = [self.of(argument) for argument in args]
            return next((shape for shape in shapes if shape not in (None, REAL)), REAL if REAL in shapes else None)
        if op == "mul":
            shapes = [(self.of(factor), factor) for factor in factors(formula)]
            is_open = any(not shape and (self._may_be_a_row(factor) or factor in self.context.dotted) for shape, factor in shapes)
            is_open = is_open or (not shapes[0][0] and not self.context.dotted.isdisjoint(factors(formula)))
            return None if is_open else _of_product([shape for shape, _ in shapes])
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
        if sort != REAL:
            if len(open_ones) == 1:
                self.need(open_ones[0], sort, reason)
        elif not any(self._may_be_a_row(factor) or self.of(factor) for factor in open_ones) and self.context.dotted.isdisjoint(
            listed
        ):
            for factor in open_ones:
                self.need(factor, REAL, reason)

    def _may_be_a_row(self, factor: Draft) -> bool:
        return factor.op == "transpose" or (factor.op == "pow" and factor.args[1] is self.t)

    def _propagate(self) -> None:
        size = -1
        while size < (size := len(self.sorts) + len(self.domains) + len(self.wanted)):
            for part in self.parts:
                for argument, sort in self._forced(part):
                    self.need(argument, sort, part)

    def _forced(self, part: Draft) -> Iterator[tuple[Draft, str]]:
        """The arguments that must be vectors, matrices or functions."""
        op, args = part.op, part.args
        if op in (*_ALIKE, "==", "!=", ":=", "inner"):
            shape = next((shape for shape in map(self.of, args) if shape not in (None, REAL)), MATRIX if op == "gap" else None)
            yield from ((argument, shape) for argument in args if shape)
        elif op in ("value", "grad"):
            yield args[0], FUNCTION
            if shape := VECTOR if part.name == "nabla" and self.of(args[1]) != REAL else self.of(args[1]):
                self.domains |= {args[0].key: self.domains.get(args[0].key, shape)} if shape == VECTOR and len(args) == 2 else {}
            yield from [(args[1], VECTOR)] if self.domains.get(args[0].key) == VECTOR else []
        elif op in ("weight", "vector", "matrix", "coordinate"):
            yield args[0], VECTOR if op == "vector" or (op == "coordinate" and len(args) == 2) else MATRIX
        elif op == "mul" and part in self.wanted:
            yield from [(part, self.wanted[part])] if self.wanted[part] != REAL else []
        elif op in SIGNATURES and op not in ("norm", "transpose", "entry") and not SIGNATURES[op].scalar:
            for position, argument in enumerate(args):
                sorts = {form[position] for form in SIGNATURES[op].forms if len(form) == len(args) + 1}
                yield from [(argument, str(min(sorts)))] if len(sorts) == 1 and min(sorts) in ARRAYS else []

    def _mark_numbers(self, formulas: list[Draft]) -> None:
        """The names that stand where only a number can."""
        for part in parts_of(formulas):
            op, args = part.op, part.args
            if op in _INEQUALITIES:
                numbers = list(args)
            elif op in ("==", "!=", ":=", "add", "sub"):
                numbers = list(args) if REAL in map(self.of, args) else []
            elif (
                op in ("div", "entry", "coordinate")
                or (op == "pow" and args[0] is not E and args[1] is not self.t)
                or part.is_binder
            ):
                numbers = list(args if op == "entry" else args[1:])
            elif op in SIGNATURES and op not in (*OF_MATRICES, "mul", "pow", "neg", "mean", "grad", "value", "norm", "inner"):
                forms = [form for form in SIGNATURES[op].forms if len(form) == len(args) + 1]
                numbers = [
                    argument for position, argument in enumerate(args) if forms and all(form[position] == REAL for form in forms)
                ]
            else:
                numbers = []
            for number in numbers:
                if number.key or self.context.bold.isdisjoint(
                    each.name for each in number.parts() if each.key and not self.of(each)
                ):
                    self.need(number, REAL, part)

    def _mark_bold(self) -> None:
        names = [part for part in self.parts if part.key and part.name in self.context.bold]
        for name in sorted(names, key=lambda name: -len(name.args)):
            if self.of(name) == REAL and self.owner(name) == name.key:
                self.context.notes.append(f"{name.name} is bold, but the conditions make it a number")
            self.need(name, MATRIX if _is_capital(name) else VECTOR, "since it is bold")
        self._propagate()

    def _guess(self) -> bool:
        """Settle one more name by its look. Whether there was one to settle."""
        size = len(self.sorts) + len(self.wanted)
        for formula, sort, reason in self._guesses():
            self.need(formula, sort, reason)
            if len(self.sorts) + len(self.wanted) > size:
                return True
        return False

    def _guesses(self) -> Iterator[tuple[Draft, str, Draft]]:
        if self.has_arrays and var("Id") in self.parts:
            yield var("Id"), MATRIX, var("Id")
        inner_products = {factor for part in self.parts if part.op == "mul" for factor in part.args if factor.op == "mul"}
        for product in (part for part in self.parts if part.op == "mul" and (part not in inner_products or part in self.wanted)):
            yield from ((factor, sort, product) for factor, sort in self._guesses_in(product))
        measured = [
            (part.args[0], part) for part in self.parts if part.op in ("norm", "inner", "transpose") and not self.of(part.args[0])
        ]
        for argument, part in sorted(measured, key=lambda pair: (_is_capital(pair[0]), -pair[0].size)):
            is_composed = any(
                each.op == "pow" or (each.op == "mul" and all(map(_is_capital, each.args))) for each in argument.parts()
            )
            yield argument, MATRIX if _is_capital(argument) and (is_composed or part.op == "transpose") else VECTOR, part
        for part in self.parts:
            if part.op == "norm" and len(part.args) == 2 and part.name and _is_capital(part.args[1]):
                yield part.args[1], MATRIX, part

    def _guesses_in(self, product: Draft) -> Iterator[tuple[Draft, str]]:
        """In x^T A y or eta g, the vector is a small letter that is not usually a number, and a capital before it is a matrix."""
        listed = [factor for factor in factors(product) if self.of(factor) != REAL]
        wanted = self.wanted.get(product)
        for place, factor in enumerate(listed):
            has_company = place + 1 < len(listed) or (place and wanted == MATRIX)
            if (
                self._may_be_a_row(factor)
                and not self.of(factor)
                and (factor.op == "transpose" or (has_company and (self.has_arrays or not self.is_t_counted)))
            ):
                is_matrix = _is_capital(factor) and not (wanted == REAL and place == 0 and len(listed) == 2)
                yield factor.args[0], MATRIX if is_matrix else VECTOR
        shapes = [self.of(factor) for factor in listed]
        for start, end in _stretches(shapes):
            unknown = [listed[place] for place in range(start, end) if not shapes[place]]
            after_a_row, before_a_row = start > 0, end < len(shapes)
            is_outer = after_a_row and wanted == MATRIX
            has_a_vector = VECTOR in shapes[start:end]
            follows_a_matrix = (
                MATRIX in shapes[start:end] and not shapes[end - 1] and not _is_capital(listed[end - 1]) and wanted != MATRIX
            )
            wants_one = (
                (after_a_row and not is_outer) or (wanted == MATRIX and before_a_row) or (wanted == VECTOR and not before_a_row)
            )
            if unknown and not has_a_vector and (wants_one or (follows_a_matrix and self.context.is_typeset)):
                yield (
                    max(unknown[::-1], key=lambda each: (not _is_capital(each), each.name.split("_")[0] not in _USUALLY_NUMBERS)),
                    VECTOR,
                )
            last = max(
                (place for place in range(start, end) if shapes[place] == VECTOR),
                default=end if MATRIX in shapes or wanted == MATRIX else 0,
            )
            if self.context.is_typeset or not self.declared:
                yield from (
                    (listed[place], MATRIX) for place in range(start, last) if not shapes[place] and _is_capital(listed[place])
                )
        if wanted == MATRIX and MATRIX not in shapes and ROW not in shapes and listed:
            yield listed[-1], MATRIX
        dotted = [place for place, factor in enumerate(listed) if factor in self.context.dotted and place]
        if wanted == REAL and shapes.count(VECTOR) == 1 and dotted:
            yield from ((listed[place], VECTOR) for place in (dotted[0] - 1, dotted[0]))


def _stretches(shapes: list[str | None]) -> Iterator[tuple[int, int]]:
    """The runs of factors between transposed vectors."""
    rows = [place for place, shape in enumerate(shapes) if shape == ROW]
    return ((start + 1, end) for start, end in zip([-1, *rows], [*rows, len(shapes)], strict=True) if start + 1 < end)


def _of_product(shapes: list[str | None]) -> str | None:
    """A factor of unknown shape is taken for a number here."""
    result = REAL
    for shape in shapes:
        if shape is not None and shape != REAL:
            result = _PRODUCTS.get((result, shape), shape)
    return None if None in shapes and result != VECTOR else result
