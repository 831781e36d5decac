"""Enclosures of the functions that are not monotone."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from flint import arb

from .interval import HALF_LINE, INFINITY, NIL, UNIT, WHOLE, Interval

SIGNED_UNIT = Interval(arb(-1), UNIT)
FROM_ONE = Interval(UNIT, INFINITY)
# Gamma falls on (0, 1.4616...) and rises after it; its least value there is 0.8856031944...
_GAMMA_DIP = Interval(arb(1.46163), arb(1.46164))
_GAMMA_LEAST = arb(0.885603194)


def by_ball(function: Callable[[arb], arb], x: Interval) -> Interval:
    return Interval.of(function(x.ball)) if x.is_finite else WHOLE


def _meets(x: Interval, offset: Fraction, period: int) -> bool:
    """Whether x may hold pi*(offset + k*period) for an integer k."""
    turns = (x / Interval.of(arb.pi()) - Interval.of(offset)) / Interval.of(period)
    return turns.may_hold_integer


def wave(function: Callable[[arb], arb], crest: Fraction) -> Callable[[Interval], Interval]:
    """Sine or cosine, which is 1 at pi*crest: between a crest and a trough the ends give the range."""

    def enclose(x: Interval) -> Interval:
        if not x.is_finite:
            return SIGNED_UNIT
        ends = Interval.of(function(x.lo)).hull(Interval.of(function(x.hi)))
        if not x.is_point:
            ends = Interval(arb(-1) if _meets(x, crest + 1, 2) else ends.lo, UNIT if _meets(x, crest, 2) else ends.hi)
        return ends.meet(SIGNED_UNIT)

    return enclose


def tan(x: Interval) -> Interval:
    return WHOLE if _meets(x, Fraction(1, 2), 1) else x.rising(arb.tan, WHOLE)


def falling(x: Interval, function: Callable[[arb], arb], values: Interval, domain: Interval | None = None) -> Interval:
    return -x.rising(lambda end: -function(end), -values, domain)


def gamma(x: Interval) -> Interval:
    if x.lo < NIL:
        return by_ball(arb.gamma, x)
    positive = Interval(_GAMMA_LEAST, INFINITY)
    if x.hi <= _GAMMA_DIP.lo:
        return falling(x, arb.gamma, positive)
    if x.lo >= _GAMMA_DIP.hi:
        return x.rising(arb.gamma, positive)
    ends = by_ball(arb.gamma, Interval(x.lo, x.lo)).hull(by_ball(arb.gamma, Interval(x.hi, x.hi)))
    return Interval(_GAMMA_LEAST, ends.hi).meet(by_ball(arb.gamma, x))


def loggamma(x: Interval) -> Interval:
    return x.rising(arb.lgamma, Interval(arb(-1), INFINITY)) if x.lo >= _GAMMA_DIP.hi else gamma(x.meet(HALF_LINE)).log()


def digamma(x: Interval) -> Interval:
    return x.rising(arb.digamma, WHOLE) if x.lo >= NIL else by_ball(arb.digamma, x)


def zeta(x: Interval) -> Interval:
    return falling(x, arb.zeta, FROM_ONE) if x.lo >= UNIT else by_ball(arb.zeta, x)


def binomial(n: Interval, k: Interval) -> Interval:
    one = Interval(UNIT, UNIT)
    lower = [k + one, n - k + one]
    if n.is_point and k.is_point and n.lo.is_integer() and k.lo.is_integer() and 0 <= k.lo <= n.lo < 5000:
        return Interval.of(arb.bin_uiui(int(n.lo.unique_fmpz()), int(k.lo.unique_fmpz())))
    # 1/gamma is entire: it is 0 at the poles, which makes binomial(n, k) vanish at integers k outside 0..n.
    first, second = (one / gamma(x) if x.lo > NIL else by_ball(arb.rgamma, x) for x in lower)
    return gamma(n + one) * first * second if n.lo > -1 or not n.may_hold_integer else WHOLE
