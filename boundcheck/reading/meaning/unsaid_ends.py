r"""The ends of \sum_i and \max_i, which are taken from the rest of the text."""

from __future__ import annotations

from ...terms import fresh_name
from ..drafts import ONE, UNSAID, Draft, draft, free_in, parts_of, together, var
from ..formulas.names import Context
from .extents import Ends, bounds, indexed_by, short_text
from .shapes import DIM, MATRIX, Shapes

#: Letters that a reader would take for the length of a sum that has none.
_COUNTS = set("nmkdNMKT")


def is_coordinate(letter: str, formula: Draft, shapes: Shapes) -> bool:
    """Whether the letter picks coordinates of a vector or a matrix."""
    is_direct = any(part.op == "coordinate" and letter in free_in(part.args[1:]) for part in formula.parts())
    return is_direct or any(shapes.owner(entry) != entry.key for entry, _ in indexed_by(letter, formula))


def count_of_coordinates(everything: list[Draft], shapes: Shapes, context: Context) -> Draft | None:
    """The d of I_d, or of a sum of x_i up to d where x is a vector, if nothing else names the dimension."""
    if not shapes.has_arrays or DIM in parts_of(everything):
        return None
    binders = [part.bound_parts for part in parts_of(everything) if part.is_binder and part.op != "forall"]
    lasts = {ends[-1] for body, index, ends in binders if ends[:1] == [ONE] and is_coordinate(index.name, body, shapes)}
    lasts = lasts if context.known.subscripted else set()
    lasts |= {var(name[2:]) for (name, _), sort in shapes.sorts.items() if name.startswith("I_") and sort == MATRIX}
    sizes = [end for end in lasts if end.op == "var" and end.name in free_in(everything)]
    return sizes[0] if len(sizes) == 1 else None


class UnsaidEnds:
    def __init__(self, everything: list[Draft], shapes: Shapes, context: Context) -> None:
        self.everything, self.shapes, self.context = everything, shapes, context
        #: The conditions on a length that had to be given a name.
        self.invented: list[Draft] = []

    def filled(self, formula: Draft) -> Draft:
        return formula.rewritten(self._with_ends) if UNSAID in formula.parts() else formula

    def _with_ends(self, binder: Draft) -> Draft:
        if UNSAID not in binder.args:
            return binder
        body, index, _ = binder.bound_parts
        options = {(ONE, DIM)} if is_coordinate(index.name, body, self.shapes) else self._stated(index.name)
        integers = {each.args[0].name for each in self.everything if each.op == "integer"}
        if not options and not free_in(self.everything) & (_COUNTS | integers):
            length = var(fresh_name("n", self.context.places))
            options, self.invented = {(ONE, length)}, [draft("integer", length), draft(">=", length, ONE)]
        if len(options) != 1:
            raise self.context.refusal(binder, "the range is not given in full", r"Give both ends, as in \sum_{i=1}^{n}.")
        first, last = options.pop()
        self.context.notes.append(f"{index.name} runs from {short_text(first)} to {short_text(last)}")
        return binder.with_args([body, index, first, last])

    def _stated(self, letter: str) -> set[Ends]:
        """The ranges that this letter has elsewhere, or else those of any letter."""
        chains = together(each for each in self.everything if each.op in ("chain", "either"))
        found: list[tuple[str, Draft | None, Draft | None]] = [(letter, *bounds(letter, chains)[:2])]
        for part in parts_of(self.everything):
            if part.is_binder and UNSAID not in part.args and part.op not in ("integral", "every"):
                _, index, ends = part.bound_parts
                first, last = bounds(index.name, ends[0])[:2] if part.op == "forall" else ends
                found.append((index.name, first, last))
        ranges = [(name, (first, last)) for name, first, last in found if first and last]
        return {ends for name, ends in ranges if name == letter} or {ends for _, ends in ranges}
