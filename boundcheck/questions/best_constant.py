"""`best`: the best constant in a claim, between an end that is proved and an end that is refuted."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from ..reading import read_value
from ..results import Status, Verdict
from ..results.rendering import jsonable, point_text
from ..results.verdict import as_sympy
from ..terms import Claim, Domain, InputError, Relation, Term, num, var
from ..terms.scope import names_in
from .answer import Answer
from .budget import (
    ABSURD,
    Allowance,
    has_failed,
    is_established,
    known_name,
    own_conditions,
    posed,
    seems_to_hold,
    with_constant,
)
from .failing_constants import fails_throughout, nothing_better

if TYPE_CHECKING:
    from .extremum import Estimate

MOST_ESTIMATES = 4


@dataclass(frozen=True, repr=False, kw_only=True)
class BestConstant(Answer):
    """`low <= the best constant <= high`. `direction` says whether it is the "largest" or the "smallest" that works.

    `holding` and `failing` are the verdicts at the two ends. If no constant works, the ends are None.
    """

    variable: str
    direction: str | None = None
    ends: tuple[Term, Term] | None = None
    #: The constant itself, if it was proved that the claim holds there and at nothing better.
    exact: Term | None = None
    extremal: dict[str, Term] | None = None
    holding: Verdict | None = None
    failing: Verdict | None = None
    reason: str = ""

    @property
    def low(self) -> Any:
        return self.ends and as_sympy(self.ends[0])

    @property
    def high(self) -> Any:
        return self.ends and as_sympy(self.ends[1])

    @property
    def closed_form(self) -> Any:
        """The best constant in SymPy, or None unless that very value was proved best."""
        return as_sympy(self.exact)

    @property
    def point(self) -> dict[str, Any] | None:
        """Where the claim is tight, or towards where it becomes so: exact beside a closed form, and otherwise an estimate."""
        return None if self.extremal is None else {name: as_sympy(value) for name, value in self.extremal.items()}

    def _lines(self) -> list[str]:
        if self.ends is None or self.holding is None:
            return [self.reason, "" if self.failing is None else self.failing.witness_text()]
        name = self.variable
        good, bad = self.ends if self.direction == "largest" else self.ends[::-1]
        place = f"is {self.exact}" if self.exact is not None else f"lies between {self.ends[0]} and {self.ends[1]}"
        lines = [
            f"{'The' if self.status == Status.PROVED else 'Not a proof. It seems that the'} {self.direction} {name} {place}."
        ]
        outcome = {Status.PROVED: "proved", Status.TESTED: "only tested"}.get(self.holding.status, "not proved")
        lines.append(f"With {name} = {good} the claim is {outcome}.")
        if self.failing is not None:
            lines.append(f"With {name} = {bad} it is {self.failing.status}. {self.failing.witness_text()}")
        if self.extremal:
            lines.append(f"It is tight {'at or towards' if self.exact is not None else 'near'} {point_text(self.extremal)}.")
        return [*lines, self.reason]

    def _fields(self) -> dict[str, Any]:
        low, high = self.ends or (None, None)
        data = {"variable": self.variable, "direction": self.direction, "low": low, "high": high}
        verdicts = {
            name: None if v is None else v.to_dict() for name, v in (("holding", self.holding), ("failing", self.failing))
        }
        return jsonable(data | {"closed_form": self.exact, "point": self.extremal}) | verdicts


def best(
    constant: Any,
    claim: Any,
    where: Any = "",
    *,
    at: Mapping[Any, Any] | None = None,
    tolerance: Any = 1e-9,
    budget: float = 10,
    seed: int = 0,
) -> BestConstant:
    """The best value of `constant` for which the claim holds on its whole domain, to within `tolerance`.

    The claim must hold on one side of that value and fail on the other. The extremum need not be attained: here it is
    approached as x tends to 0.

    >>> answer = best("c", "log(1+x) >= x - c*x^2", "x >= 0")
    >>> answer.direction, answer.closed_form, answer.status
    ('smallest', 1/2, 'proved')
    """
    allowance = Allowance(budget, seed)
    stated = posed(allowance, "best", claim, where, at)
    name, width = known_name(constant, stated.variables), read_value(tolerance)
    if name in names_in(stated.domain.scope):
        raise InputError(f"best needs a real constant, and {name} is not a number. Name the constant first.")
    if name in stated.domain.integers:
        raise InputError(f"best needs a real constant, and {name} is an integer. Drop that condition, or use smallest.")
    if width.op != "num" or not Fraction(1, 10**60) <= width.value:
        raise InputError(f"tolerance={tolerance!r:.40} is not a number from 1e-60 up. Write tolerance=1e-9, or leave it out.")
    return (best_within if stated.is_scalar else best_by_checks)(allowance, stated, name, width.value)


def best_by_checks(allowance: Allowance, claim: Claim, name: str, tolerance: Fraction) -> BestConstant:
    """Every constant beyond one that is refuted fails too, if the claim is proved monotone in it."""
    from .constant_by_checks import ConstantSearch

    search = ConstantSearch(allowance, claim, name)
    answer = BestConstant(status=Status.UNKNOWN, claim=claim, variable=name, support=(search.monotone,))
    if (ends := search.bracket(tolerance)) is None:
        reason = f"No two values of {name} were found at which the claim holds and fails."
        return replace(answer, reason=reason, out_of_time=allowance.out_of_time)
    holding, failing = (search.verdicts[end] for end in ends)
    is_monotone, is_narrow = is_established(search.monotone), abs(ends[0] - ends[1]) <= tolerance
    is_proved = holding.status == Status.PROVED and is_monotone and is_narrow
    reason = "" if is_narrow else "The ends could not be brought as close as the tolerance."
    return replace(
        answer,
        status=Status.PROVED if is_proved else Status.TESTED if holding.survived or seems_to_hold(holding) else Status.UNKNOWN,
        direction="largest" if search.sign > 0 else "smallest",
        ends=(num(min(ends)), num(max(ends))),
        holding=holding,
        failing=failing,
        reason=reason if is_monotone else f"That the claim is monotone in {name} was not proved. {reason}".strip(),
        out_of_time=allowance.out_of_time and not is_proved,
    )


def best_within(allowance: Allowance, claim: Claim, name: str, tolerance: Fraction, *, explains: bool = True) -> BestConstant:
    """Without `explains`, no time goes on saying why there is no best constant."""
    answer = BestConstant(status=Status.UNKNOWN, claim=claim, variable=name, reason="No estimate of the constant was reached.")
    hint = None
    for _ in range(MOST_ESTIMATES):
        accuracy = min(tolerance, Fraction(1, 10**9)) / 10**11
        found: Estimate | None = allowance.work("extremum:estimate", claim, name, accuracy, hint, allowance.seed, share=0.7)
        if found is None:
            break
        if found.value is None:
            answer = _without_a_best(allowance, answer, found) if explains else answer
            break
        bracketed = _bracket(allowance, answer, found, tolerance)
        if bracketed is None:
            if explains:
                raise InputError(
                    f"the claim starts to fail near {name} = {num(round(found.value, 6))}, "
                    f"but its conditions rule out the values of {name} next to that. "
                    f"Keep {name} to one interval, inside which the claim changes, or drop the conditions on {name}."
                )
            break
        if bracketed.holding is None or bracketed.ends is None or not has_failed(bracketed.holding):
            answer = bracketed
            break
        hint = bracketed.ends[found.sign < 0], bracketed.holding
        answer = replace(answer, failing=hint[1], reason=f"No estimate held: the claim still fails with {name} = {hint[0]}.")
    return replace(answer, out_of_time=allowance.out_of_time and answer.status in (Status.TESTED, Status.UNKNOWN))


def _bracket(allowance: Allowance, answer: BestConstant, found: Estimate, tolerance: Fraction) -> BestConstant | None:
    """Check the ends. None if the conditions do not allow the constant at which the claim would hold."""
    assert found.value is not None
    claim, name, sign, form = answer.claim, answer.variable, found.sign, found.closed_form
    scale = tolerance * (min(Fraction(1), abs(found.value)) if form is not num(0) and found.value else 1)
    unit = Fraction(10) ** (math.floor(math.log10(scale.numerator) - math.log10(scale.denominator) + 1e-9) - 1)
    nearest = round(found.value / unit) * unit
    bad, decimal = num(nearest + sign * unit), num(nearest - 4 * sign * unit)
    failing = allowance.work("extremum:refute_at", claim, name, bad, found.sample, allowance.seed, share=0.3)
    past = Relation(var(name), ">=" if sign > 0 else "<=", bad)
    beyond = None if failing is None else fails_throughout(allowance, claim, name, failing.point or {}, past)
    end = _holding_end(allowance, claim, name, form, decimal)
    if end is None:
        return None
    good, holding, allowed = end
    is_proved = holding.status == Status.PROVED and all(map(is_established, allowed)) and beyond is not None
    answer = replace(
        answer,
        status=Status.UNKNOWN if failing is None else Status.PROVED if is_proved else Status.TESTED,
        direction="largest" if sign > 0 else "smallest",
        ends=(good, bad) if sign > 0 else (bad, good),
        extremal=found.point,
        holding=holding,
        failing=failing,
        support=(*allowed, *(beyond or ())),
        reason="" if beyond else f"That every {name} beyond {bad} fails too was not proved.",
    )
    return _sharpened(allowance, answer, good, found) if is_proved and good is form else answer


class _HoldingEnd(NamedTuple):
    value: Term
    verdict: Verdict
    #: The verdicts on the constant's own conditions, at this value.
    allowed: list[Verdict]


def _holding_end(allowance: Allowance, claim: Claim, name: str, form: Term | None, decimal: Term) -> _HoldingEnd | None:
    """The closed form if there is one and it can be proved, and otherwise the decimal."""

    def tried(value: Term, share: float) -> _HoldingEnd | None:
        allowed = [allowance.check(Claim.of(each.subs({name: value})), 0.15) for each in own_conditions(claim, name)]
        if any(map(has_failed, allowed)):
            return None
        verdict = allowance.check(with_constant(claim, name, value), share)
        return None if verdict.status == Status.VACUOUS else _HoldingEnd(value, verdict, allowed)

    at_form = None if form is None else tried(form, 0.7)
    if at_form is not None and at_form.verdict.status == Status.PROVED:
        return at_form
    at_decimal = tried(decimal, 1.0)
    is_decided = at_decimal is not None and (at_decimal.verdict.status == Status.PROVED or has_failed(at_decimal.verdict))
    return at_form if not is_decided and at_form is not None and seems_to_hold(at_form.verdict) else at_decimal


def _sharpened(allowance: Allowance, answer: BestConstant, form: Term, found: Estimate) -> BestConstant:
    """The claim is proved at `form`. That is the best constant if nothing better works."""
    claim, name = answer.claim, answer.variable
    point = allowance.work("sharpness:sharp_point", claim, name, form, found.sign, found.point, share=0.3)
    if point is None:
        return answer
    answer = replace(answer, exact=form, extremal=point)
    if proofs := nothing_better(allowance, claim, name, form, found.sign, point):
        return replace(answer, support=(*answer.support, *proofs))
    return replace(answer, uncertified=(f"that no {name} between the two ends is better than {form}",))


def _without_a_best(allowance: Allowance, answer: BestConstant, found: Estimate) -> BestConstant:
    """The claim did not change from holding to failing exactly once."""
    from .sharpness import gap_slope

    claim, name = answer.claim, answer.variable
    runs = [(fails, [value for value, _ in run]) for fails, run in groupby(found.tried, key=lambda pair: pair[1])]
    remedy = f"Add a condition that keeps {name} to one side, such as {name} > 0."
    if not runs:
        raise InputError(f"no value of {name} was found that meets its conditions, {Domain(own_conditions(claim, name))}.")
    if len(runs) > 2:
        story = ", ".join(
            f"{'fails' if fails else 'seems to hold'} at {name} = {num(min(values, key=abs))}" for fails, values in runs
        )
        raise InputError(f"the claim is not monotone in {name}, so there is no one best value: it {story}. {remedy}")
    if not runs[0][0]:
        if allowance.proves(ABSURD, claim.domain, 0.3):
            return replace(answer, status=Status.VACUOUS, reason="No point meets the conditions.")
        span = f"from {num(found.tried[0][0])} to {num(found.tried[-1][0])}"
        raise InputError(
            f"the claim held for every {name} that was tried, {span}, so none is best. Check where {name} stands in it."
        )
    slope = gap_slope(claim, name)
    signs = (
        [] if slope is None else [allowance.check(Claim.of(relation, claim.domain), 0.2) for relation in (slope >= 0, slope <= 0)]
    )
    if signs and all(verdict.status == Status.REFUTED for verdict in signs):
        helps, hurts = (point_text(verdict.point or {}) for verdict in reversed(signs))
        raise InputError(
            f"the claim is not monotone in {name}, so there is no one best value: a larger {name} helps at {helps} "
            f"and hurts at {hurts}. Split the domain, or restrict {name}."
        )
    return _none_works(allowance, answer, found, [verdict.status == Status.PROVED for verdict in signs])


def _none_works(allowance: Allowance, answer: BestConstant, found: Estimate, is_monotone: list[bool]) -> BestConstant:
    from .sharpness import linear_parts

    claim, name = answer.claim, answer.variable
    failing = allowance.work("extremum:refute_at", claim, name, num(found.tried[-1][0]), found.sample, allowance.seed, share=0.3)
    if failing is not None and (proofs := fails_throughout(allowance, claim, name, failing.point or {})):
        reason = f"No constant works: one point fails for every {name}."
        return replace(answer, status=Status.REFUTED, failing=failing, support=proofs, reason=reason)
    if any(is_monotone) and (parts := linear_parts(claim, name)):
        # A + c*B >= 0 with B of one sign has a solution exactly if -A is at most a constant times |B|.
        others = replace(claim.domain, conditions=tuple(c for c in claim.domain.conditions if name not in c.variables))
        rate = allowance.check(Claim((-parts[0], parts[1] if is_monotone[0] else -parts[1]), ("<~",), others))
        if rate.status == Status.REFUTED:
            return replace(answer, status=Status.REFUTED, failing=rate, reason="No constant works.")
    span = f"from {num(found.tried[0][0])} to {num(found.tried[-1][0])}"
    return replace(answer, reason=f"No constant seems to work: the claim is refuted for every {name} that was tried, {span}.")
