r"""Ranges that were left unsaid: of \sum_i, of `for all t`, and of a condition such as a_i > 0 that is meant for each i."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ...terms import PROPERTIES, RELATIONS, fresh_name
from ..conditions.quantifiers import FIRM, JUST_FOR
from ..drafts import (
    ONE,
    OO,
    UNSAID,
    ZERO,
    Draft,
    Key,
    conjuncts,
    draft,
    free_in,
    negated,
    parts_of,
    shifted,
    together,
    var,
    with_offset,
)
from ..formulas.names import Context
from .definitions import Definitions
from .shapes import DECLARATIONS, DIM, Shapes

Ends = tuple[Draft, Draft]
#: Letters that a reader would take for the length of a sum that has none.
_COUNTS = set("nmkdNMKT")


@dataclass(frozen=True)
class _Read:
    """Some entries that are spoken of: a sequence, which of its indices, and from where to where that runs."""

    key: Key | None
    position: int
    ends: Ends
    letter: str


def _reads(formula: Draft, ranges: dict[str, Ends]) -> Iterator[_Read]:
    def at_end(term: Draft, end: int) -> Draft:
        base, offset = with_offset(term)
        return shifted(base.subs({name: ends[end] for name, ends in ranges.items()}), offset)

    if formula.op == "entry":
        for position, index in enumerate(formula.args):
            yield _Read(formula.key, position, (at_end(index, 0), at_end(index, 1)), "")
    if formula.is_binder and len(formula.bound_parts[2]) == 2:
        body, index, (first, last) = formula.bound_parts
        ends = at_end(first, 0), at_end(last, 1)
        if formula.op not in ("all", "integral") and last is not OO:
            yield _Read(None, 0, ends, index.name)
        yield from _reads(body, ranges | {index.name: ends})
    elif not formula.is_binder:
        for argument in formula.args:
            yield from _reads(argument, ranges)


def _hull(ranges: list[Ends]) -> list[Ends]:
    """As few ranges as cover these, where ends can be compared only if they differ by a number."""
    lows, highs = ([with_offset(ends[side]) for ends in ranges] for side in (0, 1))
    least = min((offset for base, offset in lows if base is ZERO), default=None)
    widest: dict[Ends, tuple[int, int]] = {}
    for (low, below), (high, above) in zip(lows, highs, strict=True):
        low, below = (low, below) if least is None else (ZERO, least)
        before = widest.get((low, high), (below, above))
        widest[low, high] = min(before[0], below), max(before[1], above)
    if len(widest) > 1 and (ZERO, ZERO) in widest and widest[ZERO, ZERO][1] <= max(1, least or 0):
        del widest[ZERO, ZERO]
    return [(shifted(low, below), shifted(high, above)) for (low, high), (below, above) in widest.items()]


def _indexed_by(letter: str, formula: Draft) -> list[tuple[Draft, int]]:
    entries = (part for part in formula.parts(lambda part: letter not in part.variables) if part.op == "entry")
    return [(entry, position) for entry in entries for position, index in enumerate(entry.args) if letter in index.variables]


def _links(condition: Draft) -> list[Draft]:
    parts = condition.args[:1] if condition.op == "either" else condition.args
    return [link for part in parts for link in _links(part)] if condition.op in ("and", "chain", "either") else [condition]


class Ranges:
    def __init__(self, everything: list[Draft], definitions: Definitions, shapes: Shapes, context: Context) -> None:
        self.definitions, self.shapes, self.context = definitions, shapes, context
        self.everything = everything
        #: Conditions on a length that had to be invented.
        self.invented: list[Draft] = []

    def is_coordinate(self, letter: str, formula: Draft) -> bool:
        is_direct = any(part.op == "coordinate" and letter in free_in(part.args[1:]) for part in formula.parts())
        return is_direct or any(self.shapes.owner(entry) != entry.key for entry, _ in _indexed_by(letter, formula))

    def count_of_coordinates(self) -> Draft | None:
        """The d of a sum of x_i up to d, where x is a vector and nothing else names the dimension."""
        parts = parts_of(self.everything)
        binders = [part.bound_parts for part in parts if part.is_binder and part.op != "forall"]
        ends = {ends[-1] for body, index, ends in binders if ends[:1] == [ONE] and self.is_coordinate(index.name, body)}
        sizes = [end for end in ends if end.op == "var" and end.name in free_in(self.everything)]
        is_open = DIM not in parts and self.context.known.subscripted and len(sizes) == 1
        return sizes[0] if is_open else None

    def filled(self, formula: Draft) -> Draft:
        """With ends for each sum or maximum that had none."""
        return formula.rewritten(self._with_ends) if UNSAID in formula.parts() else formula

    def _with_ends(self, binder: Draft) -> Draft:
        if UNSAID not in binder.args:
            return binder
        body, index, _ = binder.bound_parts
        stated = [part.bound_parts for part in parts_of(self.everything) if part.is_binder and UNSAID not in part.args]
        listed = [(other.name, self._bounds(other.name, ends[0])[:2] if len(ends) == 1 else ends) for _, other, ends in stated]
        listed += [
            (
                index.name,
                self._bounds(index.name, together(each for each in self.everything if each.op in ("chain", "either")))[:2],
            )
        ]
        known = [(name, (ends[0], ends[1])) for name, ends in listed if len(ends) == 2 and ends[0] and ends[1]]
        options = {ends for name, ends in known if name == index.name} or {ends for _, ends in known}
        if self.is_coordinate(index.name, body):
            options = {(ONE, DIM)}
        names = free_in(self.everything)
        if not options and not names & (_COUNTS | {part.args[0].name for part in self.everything if part.op == "integer"}):
            length = var(fresh_name("n", self.context.places))
            options, self.invented = {(ONE, length)}, [draft("integer", length), draft(">=", length, ONE)]
        if len(options) != 1:
            raise self.context.refusal(binder, "the range is not given in full", r"Give both ends, as in \sum_{i=1}^{n}.")
        first, last = options.pop()
        self.context.notes.append(f"{index.name} runs from {self.shapes.text(first)} to {self.shapes.text(last)}")
        return binder.with_args([body, index, first, last])

    def closed(self, sides: list[Draft], conditions: list[Draft]) -> list[Draft]:
        """The conditions, with each quantifier and each index that is meant for all as `all` or `every`."""
        expanded = [self.definitions.expanded(side) for side in sides]
        claimed = self.definitions.reach(free_in(expanded))
        conditions = [each for condition in conditions for each in self._hoisted(condition, claimed, conditions)]
        conditions = self._implicit([self._every(each, claimed) for each in conditions], claimed)
        if not any(part.op == "forall" for part in parts_of(conditions)):
            return conditions
        spoken = [
            *sides,
            *expanded,
            *(self.definitions.expanded(each) for each in conditions if each.op not in ("forall", *DECLARATIONS)),
        ]
        reads = [read for formula in spoken for read in _reads(formula, {})]
        # A quantified condition may read entries that the claim does not, and the others must cover those too.
        notes, self.context.notes = self.context.notes, []
        further = [list(_reads(self._closed(each, reads), {})) if each.op == "forall" else [] for each in conditions]
        self.context.notes = notes
        others = ([read for other in further if other is not own for read in other] for own in further)
        return [
            each
            for condition, more in zip(conditions, others, strict=True)
            for each in conjuncts(self._closed(condition, reads + more))
        ]

    def _hoisted(self, condition: Draft, claimed: frozenset[str], conditions: list[Draft]) -> list[Draft]:
        """A declaration covers every index, so it leaves its quantifier. A quantifier that may be the claim's own is undone."""
        if condition.op != "forall" and (condition.op, condition.name) != ("all", "run"):
            return conjuncts(condition)
        body, index, ends = condition.bound_parts
        parts = [each for part in conjuncts(body) for each in self._hoisted(part, claimed, conditions)]
        stated = [part for part in parts if part.op not in DECLARATIONS]
        if condition.op == "all":
            return [part for part in parts if part not in stated] + [
                condition.with_args([together(stated), index, *ends])
            ] * bool(stated)
        own = conjuncts(ends[0])
        first, last, _ = self._bounds(index.name, ends[0])
        stated = [part for part in stated if part.op not in PROPERTIES or first or last or not part.args[0].key]
        is_idle = index.name in claimed and not any(index.name in each.variables for each in conditions if each.op != "forall")
        outside = [part for part in parts if part not in stated] + own * is_idle
        if not stated:
            return outside
        if not _indexed_by(index.name, self.definitions.expanded(body, [index.name])) and not _indexed_by(index.name, body):
            only_defines = condition.name == JUST_FOR and all(part.op in ("==", ":=") for part in stated)
            if only_defines or (condition.name != FIRM and index.name in claimed):
                self.context.notes.append(f"{index.name} is a variable of the whole claim, not of one condition")
                return parts + own
            if not (first and last and any(link.op == "integer" for link in _links(ends[0]))) and not self.is_coordinate(
                index.name, body
            ):
                remedy = f"If {index.name} is a variable of the whole claim, write a comma here. Otherwise state the cases that you need."
                raise self.context.refusal(condition, "a condition can hold for all of finitely many integers only", remedy)
        return [*outside, condition.with_args([together(stated), index, ends[0]])]

    def _every(self, condition: Draft, claimed: frozenset[str]) -> Draft:
        """`A[t] psd` is said of every entry, and `A_T psd` of the last."""
        subject = condition.args[0] if condition.op in PROPERTIES and condition.op != "rademacher" else ZERO
        names = [index.name for index in subject.args if index.op == "var"]
        if subject.op != "entry" or condition.name == "alone" or len(set(names)) < len(subject.args):
            return condition
        if subject.name in self.context.known.subscripted and any(name.isupper() and name in claimed for name in names):
            return condition
        for index in reversed(subject.args):
            condition = draft("every", condition, index)
        return condition

    def _implicit(self, conditions: list[Draft], claimed: frozenset[str]) -> list[Draft]:
        """An index that only conditions have is meant for all, unless it is given a range and no sum has it."""

        def governs(letter: str, each: Draft) -> bool:
            return each.op not in DECLARATIONS and bool(_indexed_by(letter, each)) and (each.op, each.args[0].op) != (":=", "var")

        in_ends = free_in(
            end for part in parts_of(conditions) if part.is_binder and part.op != "forall" for end in part.bound_parts[2]
        )
        for letter in sorted(free_in(conditions) - claimed - {DIM.name}):
            written_out = [self.definitions.expanded(each, [letter]) if each.op != ":=" else each for each in conditions]
            written_out = [
                each if governs(letter, each) or not governs(letter, other) else other
                for each, other in zip(conditions, written_out, strict=True)
            ]
            governed = [each for each in written_out if governs(letter, each)]
            if not governed or (letter in in_ends and letter.isupper()):
                continue
            own = [
                each
                for each in written_out
                if letter in each.variables and each not in governed and each.op not in DECLARATIONS | {":="}
            ]
            is_typeset = any(
                entry.name in self.context.known.subscripted for each in governed for entry, _ in _indexed_by(letter, each)
            )
            if own and not (is_typeset and letter in self.context.bound):
                self.context.notes += [f"{letter} is one index; to say something of each, write `for all {letter}`"] * is_typeset
                continue
            conditions = [each for each in written_out if each not in own]
            conditions = [draft("forall", each, var(letter), together(own)) if each in governed else each for each in conditions]
        return conditions

    def _bounds(self, letter: str, conditions: Draft) -> tuple[Draft | None, Draft | None, list[Draft]]:
        """The least and the greatest value of the index, and what else is asked of it."""
        ends: dict[str, Draft] = {}
        guards = []
        for link in _links(conditions):
            if link.op in ("integer", "real") or letter not in link.variables:
                continue
            small, large = link.args[::-1] if link.op in (">", ">=") else link.args if link.op in ("<", "<=") else (ZERO, ZERO)
            side, end = ("last", large) if small is var(letter) else ("first", small) if large is var(letter) else ("", ZERO)
            if not side or letter in end.variables or side in ends:
                guards.append(link)
                continue
            step = 0 if link.op in ("<=", ">=") else 1 if side == "first" else -1
            is_whole = all(part.op in ("var", "num", "add", "sub", "mul") and part.value.denominator == 1 for part in end.parts())
            ends[side] = shifted(end if is_whole else draft("floor" if (side == "last") == (step == 0) else "ceil", end), step)
        return ends.get("first"), ends.get("last"), guards

    def _closed(self, condition: Draft, reads: list[_Read]) -> Draft:
        if condition.op != "forall":
            return (
                condition.with_args(self._closed(part, reads) for part in condition.args) if condition.op == "and" else condition
            )
        body, index, (own,) = condition.bound_parts
        first, last, guards = self._bounds(index.name, own)
        if any(guard.op not in RELATIONS for guard in guards):
            raise self.context.refusal(
                condition, f"the range of {index.name} is not read", "Give it two ends, as in 1 <= i <= n."
            )
        results = []
        for part in conjuncts(body):
            ranges = [(first, last)] if first and last else self._needed(index.name, part, reads, first, last)
            inner = self._closed(part, reads)
            inner = draft("or", *map(negated, guards), inner) if guards else inner
            results += [draft("all", inner, index, *ends) for ends in ranges]
        return together(results)

    def _needed(self, letter: str, condition: Draft, reads: list[_Read], first: Draft | None, last: Draft | None) -> list[Ends]:
        """Where a condition that is said of every index bears on the entries that are spoken of."""
        uses = [(entry.key, position, with_offset(entry.args[position])) for entry, position in _indexed_by(letter, condition)]
        found = [read.ends for read in reads if read.letter == letter]
        for read in reads:
            if offsets := [
                offset
                for key, position, (base, offset) in uses
                if (key, position, base) == (read.key, read.position, var(letter))
            ]:
                found.append((shifted(read.ends[0], -min(offsets)), shifted(read.ends[1], -max(offsets))))
        found = [(ONE, DIM)] if self.is_coordinate(letter, condition) else found or [read.ends for read in reads]
        if not found or any(base is not var(letter) for _, _, (base, _) in uses):
            remedy = rf"Write `for all {letter} in [n]`, or all(..., {letter}, 1, n)."
            raise self.context.refusal(condition, f"it is not said which {letter} this is for", remedy)
        ranges = _hull([(first or low, last or high) for low, high in found])
        spans = " and ".join(f"from {self.shapes.text(low)} to {self.shapes.text(high)}" for low, high in ranges)
        self.context.notes.append(f"{self.context.quote(condition)} is taken for each {letter} {spans}")
        return ranges
