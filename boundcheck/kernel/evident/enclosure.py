"""The range of a term on a box, where the term is defined."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache

from flint import arb, ctx

from ...terms import BINDERS, OO, PI, Term, var
from ..records.atoms import ATOMS
from ..records.interval import HALF_LINE, INFINITY, NIL, UNIT, WHOLE, Interval
from ..records.signs import ALLOWED, within
from .derivative import NotDifferentiable, slope

#: A longer sum is enclosed in about this many blocks.
MOST_TERMS = 20_000
SMOOTH_BLOCKS = 800


@lru_cache(maxsize=4096)
def _number(term: Term, bits: int) -> Interval:
    return Interval.of(term.value)


class Enclosure:
    """Call it on terms. `box` bounds variables; `sharpen` may add what else is known of a subterm."""

    def __init__(self, box: Mapping[str, Interval], sharpen: Callable[[Term, Interval], Interval] | None = None) -> None:
        self.box, self.sharpen = box, sharpen
        self.most_terms = MOST_TERMS
        self.ranges: dict[Term, Interval] = {}
        self.checked: set[Term] = set()

    def __call__(self, term: Term) -> Interval:
        found = self.ranges.get(term)
        if found is None:
            op = term.op
            if op == "var":
                found = self.box.get(term.name, WHOLE)
            elif op == "num":
                found = _number(term, ctx.prec)
            elif op == "const":
                found = WHOLE if term is OO else Interval.of(arb.pi() if term is PI else arb.const_e())
            elif op in BINDERS:
                found = self._fold(term)
            else:
                found = ATOMS[op].enclose(*map(self, term.args))
            self.ranges[term] = found = self.sharpen(term, found) if self.sharpen else found
        return found

    def is_total(self, term: Term) -> bool:
        """Whether the term certainly has a value at every point of the box."""
        if term in self.checked or not term.args:
            return True
        if term.op in BINDERS or not all(map(self.is_total, term.args)):
            return False
        domain = ATOMS[term.op].domain
        if domain and not any(all(within(self(c.gap).signs, ALLOWED[c.op]) for c in case) for case in domain(*term.args)):
            return False
        self.checked.add(term)
        return True

    def _fold(self, term: Term) -> Interval:
        body, index, first, last = term.args
        start, stop = self(first), self(last)
        outer = {name: self(var(name)) for name in term.variables}
        nested = any(part.op in BINDERS for part in body.subterms())
        most = max(4, round(self.most_terms**0.5) if nested else self.most_terms)

        def block(lo: arb, hi: arb, count: Interval) -> Interval:
            """The sum or product of `count` terms whose indices lie from lo to hi."""
            inner = Enclosure({**outer, index.name: Interval(lo, hi)})
            inner.most_terms = most
            each = inner(body)
            if term.op == "sum":
                return count * each
            # Factors of either sign do not multiply as the powers of one number do.
            size = abs(each) ** count
            return size.hull(-size) if each.lo < NIL < each.hi and lo < hi else each**count

        neutral = Interval.of(int(term.op == "prod"))
        if stop.hi < start.lo:
            return neutral
        if last is OO:
            return block(start.lo, INFINITY, HALF_LINE) if term.op == "sum" else WHOLE
        if not all(end.is_point and end.lo.is_integer() and abs(end.lo) < 2**4000 for end in (start, stop)):
            count = stop - start + Interval(UNIT, UNIT)
            return block(start.lo, stop.hi, Interval(max(count.lo, NIL), count.hi))
        begin, end = int(start.lo.unique_fmpz()), int(stop.lo.unique_fmpz())
        smooth = WHOLE
        if term.op == "sum" and self.most_terms == most <= end - begin < 2**300:
            smooth = _smooth_sum(body, index.name, outer, begin, end)
            if smooth.hi - smooth.lo < abs(smooth).lo * 1e-5:
                return smooth
        # Blocks grow with the distance from the start, where slowly falling terms change least.
        growth = 0 if end - begin < most else max(1, most // (end - begin).bit_length())
        total, at = neutral, begin
        while at <= end:
            to = min(end, at + ((at - begin) // growth if growth else 0))
            part = block(arb(at), arb(to), Interval.of(to - at + 1))
            total, at = total + part if term.op == "sum" else total * part, to + 1
        return total.meet(smooth)


def _smooth_sum(body: Term, index: str, outer: Mapping[str, Interval], begin: int, end: int) -> Interval:
    """A long sum in blocks, which are short near both ends. Each term is expanded to order 4 about its block's middle.

    Over n consecutive integers the odd powers of the distance from the middle add up to 0, the squares to n(n^2 - 1)/12,
    and the fourth powers to that times (3n^2 - 7)/20.
    """
    derivatives = [body]
    try:
        for _ in range(4):
            derivatives.append(slope(derivatives[-1], index))
    except NotDifferentiable:
        return WHOLE
    total, at, growth = Interval(NIL, NIL), begin, max(2, SMOOTH_BLOCKS // (end - begin).bit_length())
    while at <= end and total.is_finite:
        n = 1 + min(at - begin, end - at) // growth
        middle = Enclosure({**outer, index: Interval.of(at + Fraction(n - 1, 2))})
        total += Interval.of(n) * middle(body)
        if n > 1:
            whole, squares = Enclosure({**outer, index: Interval(arb(at), arb(at + n - 1))}), Fraction(n * (n * n - 1), 12)
            if not all(map(whole.is_total, derivatives)):
                return WHOLE
            total += Interval.of(squares / 2) * middle(derivatives[2])
            total += Interval.of(squares * (3 * n * n - 7) / 20 / 24) * whole(derivatives[4])
        at += n
    return total if at > end else WHOLE
