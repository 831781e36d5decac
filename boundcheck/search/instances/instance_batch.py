"""Many instances of one shape, and the value of a term at all of them at once. Untrusted."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any, Generic, TypeVar

import numpy as np

from ...kernel.opening import WEIGHTS, is_random_family
from ...terms import IDENTITY, OO, PI, RELATIONS, SIZE, ZERO, Declined, Relation, Sort, Term
from . import float_operations as on
from .float_integrals import integrate
from .interfaces import Indices, Shaped
from .outcome_spaces import Key
from .sample_functions import SampleFunction
from .tracked import Array, Tracked, floats, tracked

AnyLayout = TypeVar("AnyLayout", bound=Shaped)
AXES = {Sort.REAL: 0, Sort.TRUTH: 0, Sort.VECTOR: 1, Sort.MATRIX: 2}
LONGEST_RANGE, _SERIES_TERMS, _MOST_CASES, _MOST_STEPS = 5000, 200, 24, 100_000
_JOIN: dict[str, Callable[[Array, Array], Array]] = {
    "sum": on.add,
    "total": on.add,
    "prod": np.multiply,
    "maxover": np.maximum,
    "minover": np.minimum,
    "all": np.minimum,
}
_EMPTY = {"sum": 0, "total": 0, "prod": 1, "all": 1}
_COMPARE = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal, "==": np.equal, "!=": np.not_equal}
_MAY_OVERFLOW = ("exp", "pow", "cosh", "sinh", "gamma", "factorial", "expm", "binomial", "erfc")


def widened(array: Array, axes: int) -> Array:
    return array[(..., *[None] * axes)] if axes else array


def _is_of_the_space(name: Term) -> bool:
    return name.kind.fixed and not is_random_family(name)


class Batch(Generic[AnyLayout]):
    """`cells` has an array for each number, vector or matrix that was read. Others are drawn when they are first read."""

    def __init__(self, layout: AnyLayout, size: int, cells: dict[Key, Array], is_exact: bool = False) -> None:
        self.layout, self.size, self.cells, self.is_exact = layout, size, cells, is_exact
        #: The instances at which a float left its range, and the estimated error of integrals and series at each.
        self.doubtful, self.error = np.zeros(size, bool), np.zeros(size)
        #: While it is not None, the cells that are read are noted here.
        self.reads: dict[Key, None] | None = None
        #: While it is not None, each function's (argument, value, gradient) is noted here.
        self.calls: dict[Key, list[tuple[Array, Array, Array]]] | None = None
        self.nesting = 0
        self._steps = 0
        self._known: dict[Any, Any] = {}

    def __call__(self, term: Term) -> Array:
        """The value of a real term at each instance: nan where it has none."""
        with np.errstate(all="ignore"):
            return np.broadcast_to(floats(self.value(term, self.layout.sizes))[:, 0], self.size)

    def holds(self, condition: Relation | Term) -> Array:
        """Whether a relation, or a condition such as `all(...)`, is defined and true at each instance."""
        with np.errstate(all="ignore"):
            truth = self.value(condition.term if isinstance(condition, Relation) else condition, self.layout.sizes)
            return np.broadcast_to((truth == 1).all(-1), self.size)

    def fails(self, relation: Relation) -> Array:
        """Where the relation has no value, or is false by more than rounding explains."""
        left, right = self(relation.left), self(relation.right)
        with np.errstate(all="ignore"):
            gap = left - right if relation.op[0] == ">" else right - left
            noise = 1e-7 * (abs(left) + abs(right)) + 1e-10 + self.error
            is_false = abs(gap) > noise if relation.op == "==" else gap == 0 if relation.op == "!=" else gap < -noise
        return (is_false | np.isnan(gap)) & ~self.doubtful

    def rows(self, chosen: Array) -> Batch:
        cells = {key: array[chosen] for key, array in self.cells.items()}
        return Batch(self.layout, len(np.arange(self.size)[chosen]), cells, self.is_exact)

    def put(self, key: Key, array: Array) -> None:
        self.cells[key] = array
        self.forget()

    def forget(self) -> None:
        self._known.clear()

    def number(self, value: Any) -> Array:
        return np.array([[Tracked.of(value) if self.is_exact else float(value)]])

    def stored(self, key: Key) -> Array:
        if self.reads is not None:
            self.reads[key] = None
        if key not in self.cells:
            drawn = self.layout.draw([key], self.size)[key]
            self.cells[key] = tracked(drawn) if self.is_exact else drawn
        return self.cells[key]

    def cell(self, key: Key) -> Array:
        """With an entry for each outcome, if it is random."""
        space = self.layout.space
        if key in space.signs:
            return space.signs[key][None] * self.number(1)
        array = self.stored(key)
        return array if array.shape[1] == 1 else array[:, space.levels.get(key, space.coarse)]

    def weights(self) -> Array:
        space = self.layout.space
        factors = [self.stored(("P", (position,)))[:, levels] for position, levels in enumerate(space.factors)]
        return reduce(np.multiply, factors, self.number(1).repeat(space.count, 1) / 2 ** len(space.signs))

    def value(self, term: Term, at: Indices) -> Array:
        """A condition's value is 1, 0 or nan."""
        self._steps += 1
        op = term.op
        if not term.args:
            return self._leaf(term, at)
        if op == "entry":
            return self.by_cases(term.args[1:], at, term, lambda *index: self._entry(term.args[0], index))
        if op in on.OPERATIONS:
            if op == "pow" and term.args[1].op == "num" and term.args[1].value == 2:
                base = self.value(term.args[0], at)
                return base * base
            value = on.OPERATIONS[op](*[self.value(argument, at) for argument in term.args])
            if op in _MAY_OVERFLOW and not self.nesting:
                self._watch(value, op)
            return value
        if op in RELATIONS:
            gap = floats(on.subtract(self.value(term.args[0], at), self.value(term.args[1], at)))
            return _COMPARE[op](gap, 0) + 0 * gap
        if op in _JOIN:
            return self._fold(term, at)
        if op not in _FORMS:
            raise Declined(f"{op} has no value in floats")
        return _FORMS[op](self, term, at)

    def take_steps(self) -> int:
        """The operations since the last call, each weighed by the size of its arrays."""
        layout, steps, self._steps = self.layout, self._steps, 0
        return steps + steps * self.size * layout.space.count * layout.width // 1500

    def _watch(self, value: Array, op: str) -> None:
        size = abs(floats(value))
        is_wild = (size > 1e290) | (size < 1e-290) if op in ("exp", "erfc") else size > 1e290
        if is_wild.any():
            self.doubtful |= is_wild.reshape(len(is_wild), -1).any(1)

    def _leaf(self, term: Term, at: Indices) -> Array:
        if term.op == "num":
            return self.number(term.value)
        if term.op == "const":
            near = np.inf if term is OO else np.pi if term is PI else np.e
            return np.array([[Tracked(term, near) if self.is_exact and term is not OO else near]])
        if term.name in at:
            return self.number(at[term.name]) if isinstance(at[term.name], int) else at[term.name]
        if term is IDENTITY:
            return np.eye(self.layout.dim) * widened(self.number(1), 2)
        if term.kind == SIZE:
            return self.number(self.layout.size_of(term.name))
        return self.cell((term.name, ()))

    def _entry(self, family: Term, index: tuple[int, ...]) -> Array:
        if family is not WEIGHTS and family.name not in self.layout.survey.by_outcome:
            return self.cell((family.name, index))
        whole = self._once("weights", self.weights) if family is WEIGHTS else self.cell((family.name, index[:-1]))
        return whole[:, (index[-1] - 1) % whole.shape[1], None]

    def whole(self, term: Term, at: Indices) -> int | None:
        """The value, if it is plainly an integer that all instances share."""
        op = term.op
        if op == "num":
            return term.value.numerator if term.value.denominator == 1 else None
        if op == "var":
            return at[term.name] if isinstance(at.get(term.name), int) else None
        if op == "symbol" and term.kind == SIZE:
            return self.layout.size_of(term.name)
        if op not in ("add", "sub", "mul"):
            return None
        a, b = self.whole(term.args[0], at), self.whole(term.args[1], at)
        return None if a is None or b is None else a + b if op == "add" else a - b if op == "sub" else a * b

    def nothing(self, sort: Sort, value: float = np.nan) -> Array:
        return widened(self.number(value), AXES[sort]) * np.ones([self.layout.dim] * AXES[sort])

    def by_cases(self, indices: tuple[Term, ...], at: Indices, term: Term, compute: Callable[..., Array]) -> Array:
        """The term's value, given a way to compute it for integer values of these indices."""
        plain = [self.whole(index, at) for index in indices]
        if None not in plain:
            return compute(*plain)
        values = np.stack(np.broadcast_arrays(*(floats(self.value(index, at)) for index in indices)), -1)
        cases = np.unique(values[(values == np.round(values)).all(-1)], axis=0)
        result = floats(self.nothing(term.sort))
        for rank, case in enumerate(sorted(cases.tolist(), key=lambda case: max(map(abs, case)))):
            is_case = (values == case).all(-1)
            if rank < _MOST_CASES and max(map(abs, case)) <= 10 * _MOST_CASES:
                result = np.where(widened(is_case, AXES[term.sort]), compute(*map(int, case)), result)
            else:
                self.doubtful |= is_case.any(-1).reshape(-1, is_case.shape[-2]).any(0)
        return result

    def _once(self, key: Any, compute: Callable[[], Any]) -> Any:
        if self.nesting:
            return compute()
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]

    def _fold(self, term: Term, at: Indices) -> Array:
        body, name, join = term.body, term.index.name, _JOIN[term.op]

        def between(first: int, last: int) -> Array:
            if last - first > LONGEST_RANGE or self._steps > _MOST_STEPS:
                raise Declined("too long a range")
            if last < first:
                return (
                    floats(self.nothing(term.sort, 1))
                    if term.op == "all"
                    else self.nothing(term.sort, _EMPTY.get(term.op, np.nan))
                )
            # Partial results are kept, since a sum up to t is read for each t.
            partial = self._once((term.op, body, name, first, *[at.get(v) for v in body.variables if v != name]), list)
            for index in range(first + len(partial), last + 1):
                value = self.value(body, {**at, name: index})
                partial.append(join(partial[-1], value) if partial else value)
            return partial[last - first]

        def series(first: int) -> Array:
            total = between(first, first + _SERIES_TERMS)
            self.note_error(4 * abs(floats(total - between(first, first + _SERIES_TERMS // 2))))
            return total

        return self.by_cases((term.first,), at, term, series) if term.last is OO else self.by_cases(term.ends, at, term, between)

    def note_error(self, error: Array) -> None:
        self.error = self.error + np.nan_to_num(error).max(-1).reshape(-1, error.shape[-2]).max(0)

    def mean(self, values: Array, axes: int = 0) -> Array:
        return np.expand_dims(on.added(values * widened(self._once("weights", self.weights), axes), -1 - axes), -1 - axes)

    def _moment(self, term: Term, at: Indices) -> Array:
        def compute() -> Array:
            values = self.value(term.args[0], at)
            if term.op == "variance":
                deviations = on.subtract(values, self.mean(values))
                values = deviations * deviations
            return self.mean(values, AXES[term.sort])

        return self._once((term, *map(at.get, term.variables)), compute)

    def key_of(self, term: Term, at: Indices) -> Key | None:
        """The cell or the function that a name or an entry stands for; None for any other term."""
        name, *indices = term.args if term.op == "entry" else (term,)
        index = [self.whole(index, at) for index in indices]
        if name.op not in ("var", "symbol") or name.name in at or _is_of_the_space(name) or None in index:
            return None
        return None if name.name in self.layout.survey.by_outcome else (name.name, tuple(i for i in index if i is not None))

    def function(self, key: Key) -> SampleFunction:
        return self._once(key, lambda: SampleFunction(self, key))

    def _call(self, term: Term, at: Indices) -> Array:
        subject, *arguments = term.args
        family, *indices = subject.args if subject.op == "entry" else (subject,)
        values = [self.value(argument, at) for argument in arguments]
        x = values[0] if arguments[0].sort is Sort.VECTOR else np.stack(np.broadcast_arrays(*values), -1)

        def compute(*index: int) -> Array:
            value, gradient = self.function((family.name, index)).at(x)
            if self.calls is not None:
                self.calls.setdefault((family.name, index), []).append((x, value, gradient))
            return value if term.op == "value" else gradient if term.sort is Sort.VECTOR else gradient[..., 0]

        return self.by_cases(tuple(indices), at, term, compute)

    def _coordinate(self, term: Term, at: Indices) -> Array:
        array = self.value(term.args[0], at)

        def pick(*index: int) -> Array:
            is_inside = all(1 <= i <= self.layout.dim for i in index)
            return array[(..., *[i - 1 for i in index])] if is_inside else self.nothing(Sort.REAL)

        return self.by_cases(term.args[1:], at, term, pick)

    def _matrix_power(self, term: Term, at: Indices) -> Array:
        matrix = self.value(term.args[0], at)

        def raised(count: int) -> Array:
            return reduce(
                on.times, [matrix if count >= 0 else on.inverse(matrix)] * abs(count), self._leaf(IDENTITY, at) + 0 * matrix
            )

        return self.by_cases(term.args[1:], at, term, raised)

    def _piecewise(self, term: Term, at: Indices) -> Array:
        *tested, otherwise = (self.value(argument, at) for argument in term.args)
        for branch, test in reversed(list(zip(tested[::2], tested[1::2], strict=True))):
            otherwise = np.where(test == 1, branch, np.where(test == 0, otherwise, np.nan))
        return otherwise

    def _scaled(self, term: Term, at: Indices) -> Array:
        a, b = (self.value(argument, at) for argument in term.args)
        if term.op == "times":
            return on.times(a, b) if term.sort is Sort.MATRIX else on.added(a * b[..., None, :], -1)
        return widened(a, AXES[term.sort]) * b if term.op == "scale" else on.divide(a, widened(b, AXES[term.sort]))

    def _equal(self, term: Term, at: Indices) -> Array:
        left, right = term.args
        gap = self.value(left, at) if right is ZERO else on.subtract(self.value(left, at), self.value(right, at))
        size = abs(floats(gap)).max(tuple(range(-AXES[left.sort], 0)))
        return (size == 0) + 0 * size


_FORMS: dict[str, Callable[[Batch, Term, Indices], Array]] = {
    **dict.fromkeys(("mean", "variance", "probability"), Batch._moment),
    **dict.fromkeys(("value", "grad"), Batch._call),
    **dict.fromkeys(("scale", "shrink", "times"), Batch._scaled),
    "coordinate": Batch._coordinate,
    "power": Batch._matrix_power,
    "piecewise": Batch._piecewise,
    "equal": Batch._equal,
    "integral": integrate,
    "indicator": lambda batch, term, at: batch.value(term.args[0], at) * batch.number(1),
    "chain": lambda batch, term, at: reduce(np.minimum, (batch.value(link, at) for link in term.args)),
    "or": lambda batch, term, at: reduce(np.fmax, (batch.value(side, at) for side in term.args), np.zeros((1, 1))),
}
