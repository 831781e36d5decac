"""Conditions that are meant for each index, with `for all` or without it, as `all` and `every`."""

from __future__ import annotations

from collections import Counter

from ...terms import PROPERTIES, RELATIONS
from ..conditions.for_all import FIRM, JUST_FOR
from ..drafts import ONE, ZERO, Draft, conjuncts, draft, free_in, negated, parts_of, shifted, together, var, with_offset
from ..formulas.names import Context
from .defined_names import Definitions
from .extents import Bounds, Ends, Extent, bounds, extents, hull, indexed_by, links, short_text
from .shapes import DECLARATIONS, DIM, Shapes
from .unsaid_ends import is_coordinate


class Quantified:
    def __init__(self, sides: list[Draft], definitions: Definitions, shapes: Shapes, context: Context) -> None:
        self.definitions, self.shapes, self.context = definitions, shapes, context
        self.sides = [*sides, *map(definitions.expanded, sides)]
        #: The names that the claim itself has free.
        self.claimed = definitions.reach(free_in(map(definitions.expanded, sides)))
        #: The names that are at least 1.
        self.positive: frozenset[str] = frozenset()

    def closed(self, stated: list[Draft]) -> list[Draft]:
        bounded = free_in(each for each in stated if each.op != "forall")
        conditions = [self._every(each) for condition in map(self._general, stated) for each in self._hoisted(condition, bounded)]
        conditions = self._implicit(conditions)
        quantified = [each for each in conditions if each.op == "forall"]
        if not quantified:
            return conditions
        others = [self.definitions.expanded(each) for each in conditions if each.op not in ("forall", *DECLARATIONS)]
        self.positive = _positive([each for each in others if all(part.op != "entry" for part in each.parts())], self.claimed)
        spoken = list(dict.fromkeys(extent for formula in (*self.sides, *others) for extent in extents(formula)))
        # A quantified condition may speak of entries that the claim does not, and the others must cover those too.
        notes = list(self.context.notes)
        further = {each: dict.fromkeys(extents(self._closed(each, spoken))) for each in quantified}
        self.context.notes[:] = notes
        counts = Counter(extent for own in further.values() for extent in own)

        def beyond(condition: Draft) -> list[Extent]:
            return [extent for extent, count in counts.items() if count > 1 or extent not in further.get(condition, ())]

        return [each for condition in conditions for each in conjuncts(self._closed(condition, spoken + beyond(condition)))]

    def _general(self, condition: Draft) -> Draft:
        """A recurrence that is given as a definition holds at each index, also where the claim has its letter."""
        subject = condition.args[0] if condition.op == ":=" else ZERO
        letters = subject.variables & self.claimed if subject.op == "entry" else frozenset()
        if len(letters) == 1 and any(part.key == subject.key for part in condition.args[1].parts()):
            return draft("forall", condition, var(min(letters)), together([]), name=FIRM)
        return condition

    def _hoisted(self, condition: Draft, bounded: frozenset[str]) -> list[Draft]:
        """A declaration covers every index, so it leaves its quantifier. So does a property with no range."""
        if condition.op != "forall" and (condition.op, condition.name) != ("all", "run"):
            return conjuncts(condition)
        body, index, ends = condition.bound_parts
        parts = [each for part in conjuncts(body) for each in self._hoisted(part, bounded)]
        has_a_range = condition.op == "all" or any(bounds(index.name, ends[0]))

        def leaves(part: Draft) -> bool:
            if condition.op == "forall" and index.name not in self.definitions.reach(part.variables):
                return True
            return part.op in DECLARATIONS or (part.op in PROPERTIES and part.args[0].op == "entry" and not has_a_range)

        outside, inside = [part for part in parts if leaves(part)], [part for part in parts if not leaves(part)]
        if condition.op == "forall" and inside and self._is_the_claims(condition, inside):
            self.context.notes.append(f"{index.name} is a variable of the whole claim, not of one condition")
            return parts + conjuncts(ends[0])
        if condition.op == "forall" and index.name in self.claimed - bounded and has_a_range:
            self.context.notes.append(f"the claim's {index.name} has the range that `for all {index.name}` gives")
            outside += conjuncts(ends[0])
        return [*outside, condition.with_args([together(inside), index, *ends])] if inside else outside

    def _is_the_claims(self, condition: Draft, inside: list[Draft]) -> bool:
        """Whether a quantifier over no index may be the claim's own. If not, it must run over finitely many integers."""
        body, index, (own,) = condition.bound_parts
        letter = index.name
        if indexed_by(letter, body) or indexed_by(letter, self.definitions.expanded(body, [letter])):
            return False
        are_equalities = all(part.op in ("==", ":=") for part in inside)
        only_defines = are_equalities and (condition.name == JUST_FOR or all(part.args[0].op == "var" for part in inside))
        if only_defines or (condition.name != FIRM and letter in self.claimed):
            return True
        is_finite = all(bounds(letter, own)[:2]) and any(link.op == "integer" for link in links(own))
        if not is_finite and not is_coordinate(letter, body, self.shapes):
            remedy = f"If {letter} is a variable of the whole claim, write a comma here. Otherwise state the cases that you need."
            raise self.context.refusal(condition, "a condition can hold for all of finitely many integers only", remedy)
        return False

    def _every(self, condition: Draft) -> Draft:
        """`A[t] psd` is said of every entry, and `A_T psd` of the last."""
        subject = condition.args[0] if condition.op in PROPERTIES and condition.op != "rademacher" else ZERO
        names = {index.name for index in subject.args if index.op == "var"}
        if subject.op != "entry" or condition.name == "alone" or len(names) < len(subject.args):
            return condition
        if subject.name in self.context.known.subscripted and any(map(str.isupper, names & self.claimed)):
            return condition
        for index in reversed(subject.args):
            condition = draft("every", condition, index)
        return condition

    def _implicit(self, conditions: list[Draft]) -> list[Draft]:
        """An index that only conditions have is meant for all, unless it is given a range and no sum has it."""
        binders = [part for part in parts_of(conditions) if part.is_binder and part.op != "forall"]
        lengths = {name for name in free_in(end for part in binders for end in part.bound_parts[2]) if name.isupper()}
        letters = free_in(part for part in parts_of(conditions) if part.op == "entry") & free_in(conditions)
        for letter in sorted(letters - self.claimed - lengths - {DIM.name}):
            governed = {each: found for each in conditions if (found := self._governed(letter, each))}
            own = [each for each in conditions if letter in each.variables and each not in governed]
            own = [each for each in own if each.op not in (":=", *DECLARATIONS)]
            sequences = {entry.name for each in governed.values() for entry, _ in indexed_by(letter, each)}
            is_typeset = not sequences.isdisjoint(self.context.known.subscripted)
            if governed and (not own or (is_typeset and letter in self.context.bound)):
                quantified = {each: draft("forall", found, var(letter), together(own)) for each, found in governed.items()}
                conditions = [quantified.get(each, each) for each in conditions if each not in own]
            elif is_typeset:
                self.context.notes.append(f"{letter} is one index; to say something of each, write `for all {letter}`")
        return conditions

    def _governed(self, letter: str, condition: Draft) -> Draft | None:
        """The condition, if it speaks of entries at this letter, be that only through a defined name."""
        if condition.op in DECLARATIONS or (condition.op == ":=" and condition.args[0].op == "var"):
            return None
        if indexed_by(letter, condition):
            return condition
        written_out = self.definitions.expanded(condition, [letter])
        return written_out if indexed_by(letter, written_out) else None

    def _closed(self, condition: Draft, spoken: list[Extent]) -> Draft:
        if condition.op != "forall":
            return condition
        body, index, (own,) = condition.bound_parts
        stated = bounds(index.name, own)
        if any(guard.op not in RELATIONS for guard in stated.guards):
            cause = f"the range of {index.name} is not read"
            raise self.context.refusal(condition, cause, "Give it two ends, as in 1 <= i <= n.")
        results = []
        for part in conjuncts(body):
            inner = self._closed(part, spoken)
            inner = draft("or", *map(negated, stated.guards), inner) if stated.guards else inner
            results += [draft("all", inner, index, *ends) for ends in self._ranges(index.name, part, stated, spoken)]
        return together(results)

    def _ranges(self, letter: str, condition: Draft, stated: Bounds, spoken: list[Extent]) -> list[Ends]:
        """Where a condition that is said of every index bears on the entries that are spoken of."""
        if stated.first and stated.last:
            return [(stated.first, stated.last)]
        uses = [(entry.key, position, *with_offset(entry.args[position])) for entry, position in indexed_by(letter, condition)]
        found = [extent.ends for extent in spoken if extent.letter == letter]
        for extent in spoken:
            if offsets := [offset for key, position, _, offset in uses if (key, position) == (extent.key, extent.position)]:
                found.append((shifted(extent.ends[0], -min(offsets)), shifted(extent.ends[1], -max(offsets))))
        found = [(ONE, DIM)] if is_coordinate(letter, condition, self.shapes) else found or [extent.ends for extent in spoken]
        if not found or any(base is not var(letter) for _, _, base, _ in uses):
            remedy = f"Write `for all {letter} in [n]` after it."
            raise self.context.refusal(condition, f"it is not said which {letter} this is for", remedy)
        ranges = hull([(stated.first or low, stated.last or high) for low, high in found], self.positive)
        spans = " and ".join(f"from {short_text(low)} to {short_text(high)}" for low, high in ranges)
        self.context.notes.append(f"{self.context.quote(condition)} is taken for each {letter} {spans}")
        return ranges


def _positive(conditions: list[Draft], claimed: frozenset[str]) -> frozenset[str]:
    """The names that are said to be 1 or more, and those of which nothing is said, which then count from 1."""
    least = {name: bounds(name, together(conditions)).first for name in free_in(conditions)}
    return claimed - least.keys() | {name for name, first in least.items() if first and first.op == "num" and first.value >= 1}
