"""Sums, products, maxima and integrals in every notation: their ranges, and how far they reach."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..conditions.name_lists import with_counting_as_sets
from ..conditions.sets import integer_range
from ..drafts import ONE, OO, UNSAID, Draft, draft, var
from ..scanning.tokens import Source, Token
from .names import Context
from .products import unseen_braces
from .written import Item, Piece, arguments_of, end_of, number_of

#: An index and its two ends.
Range = tuple[Draft, Draft, Draft]
_ENDS = r"Give the index and both ends: sum(1/k, k, 1, n), or \sum_{k=1}^{n}."
_OF_EXTREMES = r"For whole numbers write \max_{k \in \{1, \dots, n\}}. For reals, claim the bound at every point."
_EXTREMES = ("maxover", "minover")


@dataclass
class Head:
    """A function's or a big operator's name, with its scripts."""

    token: Token
    below: Piece | None
    above: Piece | None
    end: int

    @property
    def start(self) -> int:
        return self.token.start


def big(head: Head, body: Piece, source: Source, context: Context) -> Piece:
    r"""\sum_{k=1}^n, with the product that follows as its term."""
    whole = Piece(None, "big", head.start, body.end, head.token, loose="range")
    op, term = head.token.value, number_of(body, source)
    ranges = _ranges(head, context.index_letters(term), source, context)
    if not ranges:
        raise source.unreadable(head, "the range is not given in full", _OF_EXTREMES if op in _EXTREMES else _ENDS)
    if body.braced and body.form == "sum":
        raise unseen_braces(body, source)
    indices = {index.name for index, _, _ in ranges}
    after = None
    if body.form == "product" and not body.braced and term.op in ("mul", "div"):
        last = term.args[1]
        is_apart = not indices & context.depends_on(last)
        if last.is_binder and is_apart and context.index_letters(term.args[0]):  # \sum_i a_i \sum_i b_i
            after, term = term, term.args[0]
        elif op == "prod" and (last.is_binder or is_apart):
            readings = (f"{source.quote(head)} ({source.quote(body)})", "the last factor before the product")
            raise source.ambiguous(whole, "the last factor may be inside the product or after it", readings)
    for each in reversed(ranges):
        term = binder(op, term, each, whole, source, context)
    return replace(whole, term=after.with_args([term, after.args[1]]) if after else term)


def _ranges(head: Head, letters: frozenset[str], source: Source, context: Context) -> list[Range]:
    """The ranges, outermost first. `letters` are those that index something in the term."""
    below, above = head.below, end_of(head.above, source) if head.above else None
    if below is None:
        return [(var(min(letters)), UNSAID, UNSAID)] if len(letters) == 1 and above is None else []
    items = with_counting_as_sets(below.items) if below.term is None else [Item([below], [], [], below.start, below.end)]
    if not items or any(item.continues or item.kinds or item.after not in ("", ",") for item in items):
        return []
    *shared, last = items
    if len(shared) == 1 and len(shared[0].relations) == len(last.relations) == 1:  # 1 <= i, j <= n
        low, high = shared[0], last
        ends = [
            Item([low.sides[0], name, high.sides[1]], low.relations + high.relations, [], 0, 0)
            for name in (low.sides[1], high.sides[0])
        ]
        found = [_stated(item, above, letters, source, context) for item in ends]
    elif all(item.alone for item in shared):
        found = [
            _stated(replace(last, sides=[item.sides[0], *last.sides[1:]]), above, letters, source, context) for item in items
        ]
    else:
        return []
    ranges = [each for part in found for each in part] if all(found) else []
    is_counted = all(relation.value in ("==", "in") for item in items for relation in item.relations)
    if head.token.value in _EXTREMES and not is_counted and any(index.name not in letters for index, _, _ in ranges):
        raise source.unreadable(head, "this may run over whole numbers or over reals", _OF_EXTREMES)
    return ranges


def _stated(below: Item, above: Draft | None, letters: frozenset[str], source: Source, context: Context) -> list[Range]:
    ops = [relation.value for relation in below.relations]
    if ops == ["in"] and above is None:
        ends = integer_range(below.sides[1], source, context)
        return [(number_of(below.sides[0], source), *ends)] if ends else []
    sides = [end_of(side, source) for side in below.sides]
    if ops == ["=="] and above:
        return [(sides[0], sides[1], above)]
    if not ops and sides[0].name in letters and above is None:
        return [(sides[0], UNSAID, UNSAID)]
    if ops in ([">="], [">"]) and above is None:
        return [(sides[0], sides[1] if ops == [">="] else sides[1] + 1, OO)]
    if not set(ops) <= {"<", "<="} or (ops and above):
        return []
    if len(ops) < 2:  # \sum_{s \le t} and \sum_i^n
        if sides[0].name not in letters or sides[-1].variables & letters - {sides[0].name}:
            return []
        context.notes.append(f"the index {sides[0].name} starts at 1")
        sides, ops = [ONE, *sides, *([above] if above else [])], ["<=", *(ops or ["<="])]
    last = sides[-1] if ops[-1] == "<=" or sides[-1] is OO else sides[-1] - 1
    return [(index, low if op == "<=" else low + 1, last) for low, op, index in zip(sides, ops, sides[1:-1], strict=False)]


def called_binder(op: str, body: Draft, rest: list[Item], group: Piece, source: Source, context: Context) -> Draft:
    """sum(f, k, 1, n), SymPy's Sum(f, (k, 1, n)), Mathematica's Sum[f, {k, 1, n}], or Python's sum(f for k in range(n))."""
    if rest and all(item.after == "for" for item in rest):
        found = [
            _stated(item, None, frozenset(), source, context) if item.relations and not item.continues else [] for item in rest
        ]
        ranges = [each for part in reversed(found) for each in part] if all(found) else []
    else:
        blank = Item([group], [], [], group.start, group.end)
        pieces = arguments_of(replace(group, items=[blank, *rest]), source)[1:]
        lists = [arguments_of(piece, source) for piece in pieces] if all(piece.form == "list" for piece in pieces) else [pieces]
        is_mathematica = bool(pieces) and pieces[0].brackets == "{}"
        ends = [[end_of(piece, source) for piece in parts] for parts in (reversed(lists) if is_mathematica else lists)]
        ends = [[each[0], ONE, each[1]] if is_mathematica and len(each) == 2 else each for each in ends]
        ranges = [(index, first, last) for index, first, last in ends] if all(len(each) == 3 for each in ends) else []
    if not ranges:
        raise source.unreadable(group, "the range is not given in full", _ENDS)
    for each in ranges:
        body = binder(op, body, each, group, source, context)
    return body


def binder(op: str, body: Draft, over: Range, place: Piece, source: Source, context: Context) -> Draft:
    index, first, last = over
    if index.op != "var" or (op != "integral" and (OO in first.parts() or OO in last.args)):
        raise source.unreadable(place, "the index must be a name, and the first end finite", _ENDS)
    if op == "integral":
        for name in sorted(body.variables):
            if index.name in context.mentions.get(name, ()):
                raise source.unreadable(place, f"{name} changes with {index.name}", f"Write its formula in {index.name}.")
    else:
        context.bind(index.name, body)
    return draft(op, body, index, first, last)
