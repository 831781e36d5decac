"""The numbers that a plot draws. They are Decimals, since bounds leave the range of floats."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from itertools import product
from typing import Any

from ...entries.bound import Bound
from ...entries.bound_formulas import nearest, read_exact
from ...entries.substitution import OutsideDomain
from ...kernel.queries import enclose_value, undefined_part
from ...kernel.witness import examine
from ...numerics.digits import rounded
from ...terms import Claim, InputError, Term, num
from ..grids import range_ends, split_values

POINTS = 160
MAX_CURVES = 24
#: Floats reach a little further, but an axis needs room around its data.
LARGEST = 1e250
NAN = Decimal("NaN")


@dataclass(frozen=True)
class Axis:
    name: str
    low: float
    high: float

    @property
    def is_logarithmic(self) -> bool:
        return self.low > 0 and self.high >= 50 * self.low

    def points(self, integers: bool) -> list[float]:
        shares = [step / POINTS for step in range(1, POINTS)]
        if self.is_logarithmic:
            inner = [self.low ** (1 - share) * self.high**share for share in shares]
        else:
            inner = [self.low + (self.high - self.low) * share for share in shares]
        points = {round(point) if integers else float(f"{point:.12g}") for point in (self.low, *inner, self.high)}
        return sorted(point for point in points if self.low <= point <= self.high)


@dataclass(frozen=True)
class Curve:
    """One bound along the axis, with the other parameters at `fixed`. Outside its domain the values are NaN."""

    bound: Bound
    fixed: dict[str, Any]
    xs: list[float]
    values: list[Decimal]
    trivial: list[Decimal]


def axis_and_choices(parameters: Mapping[str, Any]) -> tuple[Axis, dict[str, list[Any]]]:
    """A pair or `low..high` is the axis; a list, or text with commas, gives a curve for each of its values."""
    axes, choices = [], {}
    for name, value in parameters.items():
        ends = (
            range_ends(name, value)
            if isinstance(value, str)
            else (value.start, value.stop - 1)
            if isinstance(value, range)
            else value
        )
        if isinstance(ends, tuple) and len(ends) == 2:
            axes.append(_axis(name, *ends))
        elif isinstance(value, str):
            choices[name] = split_values(name, value)
        else:
            choices[name] = list(value) if isinstance(value, Iterable) else [value]
    if len(axes) != 1:
        found = f"{' and '.join(axis.name for axis in axes)} both have one" if axes else "none has one"
        raise InputError(
            f"a plot needs a range for exactly one parameter, but {found}. Write T=1..1000, or in Python T=(1, 1000)."
        )
    return axes[0], choices


def _axis(name: str, low: Any, high: Any) -> Axis:
    ends = [as_float(name, end) for end in (low, high)]
    if not -LARGEST <= ends[0] < ends[1] <= LARGEST:
        raise InputError(
            f"the range of {name} must rise from one number to another, both under {LARGEST:g} in size; not {low}..{high}."
        )
    return Axis(name, *ends)


def as_float(name: str, value: Any) -> float:
    return float(rounded(read_exact(name, value), 17).replace("oo", "inf"))


def bound_curves(bounds: Sequence[Bound], axis: Axis, choices: Mapping[str, list[Any]]) -> list[Curve]:
    """Each bound takes the parameters that it has."""
    known = sorted({name for bound in bounds for name in bound.parameters})
    if unknown := [name for name in (axis.name, *choices) if name not in known]:
        guess = nearest(unknown[0], known)
        raise InputError(
            f"{unknown[0]} is not among the parameters ({', '.join(known)}).{f' Did you mean {guess}?' if guess else ''}"
        )
    settings = []
    for bound in bounds:
        if missing := sorted(bound.term.variables - {axis.name, *choices}):
            raise InputError(f"{bound.name} needs a value for {', '.join(missing)}, as in {missing[0]}=1.")
        own = [name for name in choices if name in bound.parameters]
        settings += [(bound, dict(zip(own, values, strict=True))) for values in product(*(choices[name] for name in own))]
    if not 1 <= len(settings) <= MAX_CURVES:
        raise InputError(f"these values make {len(settings)} curves, and a plot holds from 1 to {MAX_CURVES}.")
    return [_curve(bound, fixed, axis) for bound, fixed in settings]


def _curve(bound: Bound, fixed: dict[str, Any], axis: Axis) -> Curve:
    xs = axis.points(axis.name in bound.domain.integers)
    values, trivial = [], []
    refusal = InputError(f"{bound.name} has no finite value for {axis.name} between {axis.low:g} and {axis.high:g}.")
    for x in xs:
        try:
            evaluation = bound.evaluate(fixed | ({axis.name: x} if axis.name in bound.parameters else {}))
        except OutsideDomain as error:
            refusal = error
            values.append(NAN)
            trivial.append(NAN)
        else:
            values.append(_value(evaluation.term))
            trivial.append(_value(evaluation.trivial))
    if not any(value.is_finite() for value in values):
        raise refusal
    return Curve(bound, fixed, xs, values, trivial)


def _value(term: Term | None) -> Decimal:
    if term is None or term.variables or str(term) in ("oo", "-oo"):
        return NAN
    span = enclose_value(term, 30)
    try:
        return Decimal(((span.lo + span.hi) / 2).mid().str(15, radius=False)) if span.is_finite else NAN
    except InvalidOperation:  # an exponent of more than 18 digits
        return NAN


@dataclass(frozen=True)
class Slice:
    """Both sides of the failing relation as one variable moves through the witness. NaN is no value."""

    label: str
    at: float
    xs: list[float]
    left: list[Decimal]
    right: list[Decimal]
    #: Positive where the relation holds with room.
    slack: list[Decimal]
    fails: list[bool]


def slices(claim: Claim, point: dict[str, Term], most: int) -> tuple[tuple[str, str], list[Slice]]:
    """The failing relation's sides as text, and slices along the variables that can move without leaving the domain."""
    finding = examine(claim, point)
    holders = (link for link in claim.links if any(part is finding.subterm for part in link.gap.subterms()))
    link = next(holders, claim.links[0]) if finding.link is None else finding.link
    one = Claim.of(link, claim.domain)
    found = []
    for name in sorted(point, key=lambda name: (name not in link.variables, name)):
        centre = _value(point[name])
        relative = not (centre == 0 or 1 / Decimal(LARGEST) < abs(centre) < Decimal(LARGEST))
        values = _around(point[name], centre, name in claim.domain.integers)
        xs = [float(_value(value / point[name] if relative else value)) for value in values]
        label, at = (f"{name} / ({point[name]})", 1.0) if relative else (name, float(centre))
        found.append(_slice(one, label, at, xs, [point | {name: value} for value in values]))
        if len(free := [each for each in found if sum(side.is_finite() for side in each.left) > 1]) == most:
            break
    return (str(link.left), str(link.right)), free or found[:1]


def _around(value: Term, centre: Decimal, integers: bool) -> list[Term]:
    if integers and value.op == "num":
        step = max(1, abs(value.value) // 10)
        return [num(value.value + count * step) for count in range(-12, 13)]
    # One and a half times its size to either side takes in 0, where many claims begin to fail.
    shares = [Fraction(count, 40) for count in range(-60, 61)]
    return [num(share) if centre == 0 else value * (1 + (share if centre > 0 else -share)) for share in shares]


def escape_slice(claim: Claim, path: dict[str, Term]) -> tuple[tuple[str, str], list[Slice]]:
    """Both sides of a rate along the path on which their ratio is unbounded."""
    times = [2**power for power in range(1, 25)]
    points = [{name: term.subs({"t": time}) for name, term in path.items()} for time in times]
    one = Claim((claim.sides[0], claim.sides[-1]), claim.ops[:1], claim.domain)
    return (str(one.sides[0]), str(one.sides[1])), [_slice(one, "t", 0.0, list(map(float, times)), points)]


def _slice(claim: Claim, label: str, at: float, xs: list[float], points: list[dict[str, Term]]) -> Slice:
    link = claim.links[0]
    states = [examine(claim, point).state for point in points]
    slack = link.left / link.right if claim.is_rate else link.gap
    left, right, gaps = (
        [
            _defined_value(term.subs(point)) if state in ("true", "false") else NAN
            for point, state in zip(points, states, strict=True)
        ]
        for term in (link.left, link.right, slack)
    )
    return Slice(label, at, xs, left, right, gaps, [state in ("false", "undefined") for state in states])


def _defined_value(term: Term) -> Decimal:
    return NAN if undefined_part(term) is not None else _value(term)
