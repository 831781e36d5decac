"""The value of a structured term at a listed instance, by the definitions alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from ...terms import DIM, IDENTITY, MEANS, OO, RELATIONS, Declined, Sort, Term, apply, as_term, var
from ..constants.closed_reals import NOUGHT, UNITY, NoValue, Real, need
from ..constants.quadrature import enclose_integral
from ..records.atoms import ATOMS
from .exact_arrays import Value, entries, identity
from .exact_spectra import Spectra
from .listing import Index, Listing

MOST_STEPS, MOST_SIGNS = 1_500_000, 14
_ON_ARRAYS = frozenset(
    """plus minus opposite scale shrink times power coordinate inner outer norm schatten trace det rank eigmax eigmin transpose
    inv expm logm sqrtm equal symmetric psd pd""".split()
)
_KEEP_EVERY_ENTRY = ("plus", "minus", "opposite", "scale", "shrink", "times", "inner", "outer", "norm")
_PAIRS = {"sum": "add", "prod": "mul", "maxover": "max", "minover": "min"}
Sign = tuple[str, Index]


class Outcome(NamedTuple):
    #: The position in the list of weights.
    listed: int
    signs: tuple[tuple[Sign, int], ...]


class Place(NamedTuple):
    """The values of the bound names; and the outcome, inside a mean or a condition that holds almost surely."""

    bound: Mapping[str, Real]
    outcome: Outcome | None = None

    def binding(self, index: Term, value: Real) -> Place:
        return Place({**self.bound, index.name: value}, self.outcome)


class _UndrawnSign(Exception):
    pass


class Writer:
    """A condition's value is a bool, or a term if it depends on the variable of an integral."""

    def __init__(self, listing: Listing, on: Spectra, tolerance: float) -> None:
        self.listing, self.on, self.tolerance = listing, on, tolerance
        self.has_integrated = False
        #: The functions whose gradients were read.
        self.differentiated: set[tuple[str, Index]] = set()
        self._known: dict[Any, Any] = {}
        self._steps = self._dummies = 0

    def value(self, term: Term, place: Place) -> Value:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise Declined("the instance is too large")
        try:
            return self._value(term, place)
        except NoValue as failure:
            failure.part = failure.part or term
            raise

    def _value(self, term: Term, place: Place) -> Value:
        op, on = term.op, self.on
        if op in ("num", "const"):
            return term.value if op == "num" else term
        if op in ("var", "symbol", "entry"):
            return self._named(term, place)
        if op in _LAZY:
            return _LAZY[op](self, term, place)
        arguments = [self.value(argument, place) for argument in term.args]
        if op in ATOMS:
            return on.apply(op, *arguments)
        if op in _ON_ARRAYS:
            if op not in _KEEP_EVERY_ENTRY and any(map(on.is_open, entries(tuple(arguments)))):
                raise Declined(f"{op} may drop an entry that has no value somewhere under an integral")
            return getattr(on, op)(*arguments)
        if op in RELATIONS:
            left, right = arguments
            return apply(op, left, right) if on.is_open(left) or on.is_open(right) else on.holds(left, op, right)
        if op == "chain":
            return all(map(_decided, arguments))
        if op == "indicator":
            [test] = arguments
            if isinstance(test, Term):
                return apply(op, test)
            return UNITY if test else NOUGHT
        if op == "integer":
            return on.holds(on.apply("floor", *arguments), "==", *arguments)
        if op == "grad":
            self.differentiated.add(self.index_of(term.args[0], place))
        if op in ("value", "grad"):
            return self._read_off(term, arguments[0], arguments[1:])
        raise Declined(f"{op} is not understood here")

    def index_of(self, term: Term, place: Place) -> tuple[str, Index]:
        name, *indices = term.args if term.op == "entry" else (term,)
        return name.name, tuple(self.on.integer(self.value(index, place)) for index in indices)

    def _named(self, term: Term, place: Place) -> Value:
        if term.op == "var" and term.name in place.bound:
            return place.bound[term.name]
        if term in (DIM, IDENTITY):
            return Fraction(self.listing.dim) if term is DIM else identity(self.listing.dim)
        name, index = self.index_of(term, place)
        is_random = (term.args[0] if term.op == "entry" else term).kind.random
        if is_random and place.outcome is None:
            raise Declined("a random name has no outcome")
        if name in self.listing.signs and place.outcome:
            if (sign := dict(place.outcome.signs).get((name, index))) is None:
                raise _UndrawnSign((name, index))
            return Fraction(sign)
        if index not in self.listing.entries[name]:
            raise Declined(f"an entry of {name} is not listed")
        entry = self.listing.entries[name][index]
        return entry[place.outcome.listed] if is_random and place.outcome else entry

    def _read_off(self, term: Term, data: Any, arguments: list[Value]) -> Value:
        x = arguments[0] if term.args[1].sort is Sort.VECTOR else tuple(arguments)
        if any(len(datum.x) != len(x) for datum in data):
            raise Declined("a function's points have the wrong dimension")
        written_alike = (datum for datum in data if datum.x == x)
        equal = (datum for datum in data if self.on.equal(datum.x, x))
        found = next(written_alike, None) or next(equal, None)
        if found is None or (term.op == "grad" and found.gradient is None):
            raise Declined("a function's points lack one that is read")
        if term.op == "value":
            return found.value
        return found.gradient if term.sort is Sort.VECTOR else found.gradient[0]

    def _remembered(self, key: tuple[Any, ...], term: Term, place: Place, compute: Callable[[], Value]) -> Value:
        whole_key = (*key, term, *(place.bound.get(name) for name in term.variables))
        if whole_key not in self._known:
            self._known[whole_key] = compute()
        return self._known[whole_key]

    def range_of(self, binder: Term, place: Place) -> range:
        first, last = (self.on.integer(self.value(end, place)) for end in binder.ends)
        if last - first > MOST_STEPS:
            raise Declined("a range is too long")
        return range(first, last + 1)

    def _fold(self, term: Term, place: Place) -> Value:
        if term.last is OO:
            return self._series(term, place)
        indices, on = self.range_of(term, place), self.on
        if not indices:
            need(term.op not in ("maxover", "minover"))
            zeros = on.scale(NOUGHT, identity(self.listing.dim))
            return {Sort.MATRIX: zeros, Sort.VECTOR: zeros[0]}.get(term.sort, UNITY if term.op == "prod" else NOUGHT)

        def part(start: int, count: int) -> Value:
            """Blocks of 2^k terms are kept, since a sum up to t is often read for each t."""
            if count == 1:
                return self.value(term.body, place.binding(term.index, Fraction(start)))
            half = 2 ** ((count - 1).bit_length() - 1)  # The largest power of 2 below the count.
            key = (term.op, term.index, start, half, place.outcome)
            left = self._remembered(key, term.body, place.binding(term.index, NOUGHT), lambda: part(start, half))
            right = part(start + half, count - half)
            return on.plus(left, right) if term.op == "total" else on.apply(_PAIRS[term.op], left, right)

        return part(indices.start, len(indices))

    def _open_body(self, binder: Term, place: Place) -> tuple[Term, Term]:
        """The body, with a new variable for the bound name."""
        self._dummies += 1
        dummy = var(f"dummy_{self._dummies}")
        return self._maybe_needed(binder.body, place.binding(binder.index, dummy)), dummy

    def _maybe_needed(self, term: Term, place: Place) -> Term:
        """A real that is read at some values of an open variable, or at none. That it has no value shows nothing."""
        try:
            return as_term(self.value(term, place))
        except NoValue:
            raise Declined("a part has no value, but may not be needed") from None

    def _series(self, term: Term, place: Place) -> Real:
        first = self.on.integer(self.value(term.first, place))
        return self.on.checked(apply(term.op, *self._open_body(term, place), first, OO))

    def _integral(self, term: Term, place: Place) -> Real:
        def compute() -> Real:
            first, last = (end if end in (OO, -OO) else as_term(self.value(end, place)) for end in term.ends)
            body, dummy = self._open_body(term, place)
            self.has_integrated = True
            return self.on.enclosed(enclose_integral(body, dummy, first, last, self.tolerance))

        return self._remembered((place.outcome,), term, place, compute)

    def law(self, compute: Callable[[Place], Value], place: Place) -> list[tuple[Real, Value]]:
        """The probability and the result at each outcome of positive weight, and for each choice of the signs that are read."""
        signs: list[Sign] = []
        while len(signs) <= MOST_SIGNS:
            try:
                return [(weight, compute(Place(place.bound, outcome))) for weight, outcome in self._outcomes(signs)]
            except _UndrawnSign as undrawn:
                signs.append(undrawn.args[0])
        raise Declined("too many signs")

    def _outcomes(self, signs: list[Sign]) -> Iterator[tuple[Real, Outcome]]:
        for listed, weight in enumerate(self.listing.weights):
            if self.on.holds(weight, ">"):
                share = self.on.shrink(weight, Fraction(2 ** len(signs)))
                for values in product((1, -1), repeat=len(signs)):
                    yield share, Outcome(listed, tuple(zip(signs, values, strict=True)))

    def _moment(self, term: Term, place: Place) -> Value:
        on, inside = self.on, apply("indicator", *term.args) if term.op == "probability" else term.args[0]

        def mean(law: list[tuple[Real, Value]]) -> Value:
            if len(law) == 1:
                return on.scale(*law[0])
            return on.plus(mean(law[: len(law) // 2]), mean(law[len(law) // 2 :]))

        def compute() -> Value:
            law = self.law(lambda there: self.value(inside, there), place)
            centre = mean(law)
            if term.op != "variance":
                return centre
            return mean([(weight, on.apply("pow", on.minus(x, centre), Fraction(2))) for weight, x in law])

        return self._remembered((), term, place, compute)

    def _piecewise(self, term: Term, place: Place) -> Real:
        *tested, otherwise = term.args
        for position in range(0, len(tested), 2):
            test = self.value(tested[position + 1], place)
            if isinstance(test, Term):
                rest = apply("piecewise", *term.args[position + 2 :]) if tested[position + 2 :] else otherwise
                return apply("piecewise", self._maybe_needed(tested[position], place), test, self._maybe_needed(rest, place))
            if test:
                return self.value(tested[position], place)
        return self.value(otherwise, place)

    def is_met(self, condition: Term, place: Place) -> bool:
        """A condition with no value is not met."""
        try:
            return _decided(self.value(condition, place))
        except NoValue:
            return False

    def _either(self, term: Term, place: Place) -> bool:
        return any(self.is_met(side, place) for side in term.args)

    def _all(self, term: Term, place: Place) -> bool:
        truths = [self.value(term.body, place.binding(term.index, Fraction(i))) for i in self.range_of(term, place)]
        return all(map(_decided, truths))


def _decided(truth: bool | Term) -> bool:
    if isinstance(truth, Term):
        raise Declined("a compound condition depends on the variable of an integral")
    return truth


#: The operations that do not simply take the values of their arguments.
_LAZY: dict[str, Callable[[Writer, Term, Place], Value]] = {
    **dict.fromkeys((*_PAIRS, "total"), Writer._fold),
    **dict.fromkeys(MEANS, Writer._moment),
    "integral": Writer._integral,
    "piecewise": Writer._piecewise,
    "or": Writer._either,
    "all": Writer._all,
}
