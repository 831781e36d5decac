"""The range of a term on a box, where the term is defined."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction

from flint import arb, ctx

from ...terms import OO, PI, SIZE, Term, var
from ..caches import remembered
from ..records.atoms import ATOMS
from ..records.folds import FOLDS, Fold
from ..records.interval import HALF_LINE, INFINITY, NIL, UNIT, WHOLE, Interval
from ..records.opaques import OPAQUES
from ..records.signs import ALLOWED, within
from .derivative import NotDifferentiable, slope

#: A longer sum is enclosed in about this many blocks.
MOST_TERMS = 20_000
SMOOTH_BLOCKS = 800


@remembered(4096)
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
            found = self._plain(term)
            self.ranges[term] = found = self.sharpen(term, found) if self.sharpen else found
        return found

    def _plain(self, term: Term) -> Interval:
        op = term.op
        if op == "var":
            return self.box.get(term.name, WHOLE)
        if op == "num":
            return _number(term, ctx.prec)
        if op in ATOMS:
            return ATOMS[op].enclose(*map(self, term.args))
        if op == "const" and term is not OO:
            return Interval.of(arb.pi() if term is PI else arb.const_e())
        if op in FOLDS:
            return self._fold(term, FOLDS[op])
        if op == "symbol" and term.kind == SIZE:
            return Interval(UNIT, INFINITY)
        return OPAQUES[op].values if op in OPAQUES else WHOLE

    def is_total(self, term: Term) -> bool:
        """Whether the term certainly has a value at every point of the box."""
        if term in self.checked or not term.args:
            return True
        if term.op not in ATOMS or not all(map(self.is_total, term.args)):
            return False
        domain = ATOMS[term.op].domain
        if domain and not any(all(within(self(c.gap).signs, ALLOWED[c.op]) for c in case) for case in domain(*term.args)):
            return False
        self.checked.add(term)
        return True

    def _fold(self, term: Term, fold: Fold) -> Interval:
        body, index = term.body, term.index.name
        start, stop = self(term.first), self(term.last)
        outer = {name: self(var(name)) for name in term.variables}
        nested = any(part.is_binder for part in body.subterms())
        most = max(4, round(self.most_terms**0.5) if nested else self.most_terms)

        def block(lo: arb, hi: arb, count: Interval) -> Interval:
            """The value of `count` terms whose indices lie from lo to hi."""
            inner = Enclosure({**outer, index: Interval(lo, hi)})
            inner.most_terms = most
            return fold.block(inner(body), count, not lo < hi)

        total = None if fold.empty is None else Interval.of(fold.empty.value)
        if stop.hi < start.lo:
            return total or WHOLE
        if term.last is OO:
            return block(start.lo, INFINITY, HALF_LINE) if fold.is_linear else WHOLE
        if not all(end.is_point and end.lo.is_integer() and abs(end.lo) < 2**4000 for end in (start, stop)):
            count = stop - start + Interval(UNIT, UNIT)
            return block(start.lo, stop.hi, Interval(max(count.lo, NIL), count.hi))
        begin, end = int(start.lo.unique_fmpz()), int(stop.lo.unique_fmpz())
        smooth = WHOLE
        if fold.is_linear and self.most_terms == most <= end - begin < 2**300:
            smooth = _smooth_sum(body, index, outer, begin, end)
            if smooth.hi - smooth.lo < abs(smooth).lo * 1e-5:
                return smooth
        # Blocks grow with the distance from the start, where slowly falling terms change least.
        growth = 0 if end - begin < most else max(1, most // (end - begin).bit_length())
        join, at = ATOMS[fold.pair].enclose, begin
        while at <= end:
            to = min(end, at + ((at - begin) // growth if growth else 0))
            part = block(arb(at), arb(to), Interval.of(to - at + 1))
            total = part if total is None else join(total, part)
            at = to + 1
        return smooth if total is None else total.meet(smooth)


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
