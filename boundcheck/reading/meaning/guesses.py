"""Shapes that no use forces, settled by how names look. Each guess is noted, and a declaration overrules it."""

from __future__ import annotations

from collections.abc import Iterator

from ..drafts import Draft, var
from ..formulas.names import Context
from .shapes import MATRIX, REAL, ROW, VECTOR, Shapes, factors, is_capital

_USUALLY_NUMBERS = {"eta", "lambda", "alpha", "gamma", "rho", "tau", "epsilon", "eps", "delta", "mu", "sigma", "c", "t", "beta"}
_MEASURING = ("norm", "inner", "transpose")


def inferred_shapes(sides: list[Draft], conditions: list[Draft], context: Context) -> Shapes:
    shapes = Shapes(sides, conditions, context)
    wants_arrays = any(sort != REAL for sort in shapes.wanted.values())
    is_guessing = shapes.has_arrays or wants_arrays or any(part.op in _MEASURING for part in shapes.parts)
    while is_guessing:
        shapes.propagate()
        is_guessing = _guess_one(shapes)
    return shapes


def _guess_one(shapes: Shapes) -> bool:
    before = shapes.progress
    for formula, sort, reason in _guesses(shapes):
        shapes.need(formula, sort, reason)
        if shapes.progress > before:
            return True
    return False


def _guesses(shapes: Shapes) -> Iterator[tuple[Draft, str, Draft]]:
    """The likeliest first: a formula, its shape, and the part that suggests it."""
    if shapes.has_arrays and var("Id") in shapes.parts:
        yield var("Id"), MATRIX, var("Id")
    products = [part for part in shapes.parts if part.op == "mul"]
    nested = {factor for product in products for factor in product.args}
    for product in products:
        if product not in nested or product in shapes.wanted:
            yield from ((factor, sort, product) for factor, sort in _in_product(product, shapes))
    measuring = [part for part in shapes.parts if part.op in _MEASURING and not shapes.of(part.args[0])]
    for part in sorted(measuring, key=lambda part: (is_capital(part.args[0]), -part.args[0].size)):
        measured = part.args[0]
        is_matrix = is_capital(measured) and (part.op == "transpose" or any(map(_multiplies_capitals, measured.parts())))
        yield measured, MATRIX if is_matrix else VECTOR, part
    for part in shapes.parts:
        if part.op == "norm" and part.name and len(part.args) == 2 and is_capital(part.args[1]):
            yield part.args[1], MATRIX, part


def _multiplies_capitals(part: Draft) -> bool:
    return part.op == "pow" or (part.op == "mul" and all(map(is_capital, part.args)))


def _in_product(product: Draft, shapes: Shapes) -> Iterator[tuple[Draft, str]]:
    listed = [factor for factor in factors(product) if shapes.of(factor) != REAL]
    wanted, found = shapes.wanted.get(product), list(map(shapes.of, listed))
    t_transposes = shapes.has_arrays or not shapes.is_t_counted
    for place, factor in enumerate(listed):
        has_company = place + 1 < len(listed) or (place > 0 and wanted == MATRIX)
        if shapes.may_be_a_row(factor) and not found[place] and (factor.op == "transpose" or (has_company and t_transposes)):
            is_inner_product = wanted == REAL and place == 0 and len(listed) == 2
            yield factor.args[0], MATRIX if is_capital(factor) and not is_inner_product else VECTOR
    rows = [place for place, shape in enumerate(found) if shape == ROW]
    for start, end in zip([0, *(row + 1 for row in rows)], [*rows, len(listed)], strict=True):
        yield from _between_rows(listed, found, range(start, end), wanted, shapes)
    if wanted == MATRIX and listed and MATRIX not in found and ROW not in found:
        yield listed[-1], MATRIX
    dotted = [place for place, factor in enumerate(listed) if place and factor in shapes.context.dotted]
    if wanted == REAL and found.count(VECTOR) == 1 and dotted:
        yield from ((listed[place], VECTOR) for place in (dotted[0] - 1, dotted[0]))


def _between_rows(
    listed: list[Draft], found: list[str | None], places: range, wanted: str | None, shapes: Shapes
) -> Iterator[tuple[Draft, str]]:
    """In x^T A y or eta g, the vector is a small letter that is not usually a number, and a capital before it is a matrix."""
    unknown = [place for place in places if not found[place]]
    if not unknown:
        return
    own, is_typeset = [found[place] for place in places], shapes.context.is_typeset
    follows_a_row, ends_the_product = places.start > 0, places.stop == len(listed)
    ends_in_a_small_letter = unknown[-1] == places[-1] and not is_capital(listed[unknown[-1]])
    if wanted == MATRIX:
        needs_a_vector = not ends_the_product
    else:
        is_applied = is_typeset and MATRIX in own and ends_in_a_small_letter
        needs_a_vector = follows_a_row or (wanted == VECTOR and ends_the_product) or is_applied
    if needs_a_vector and VECTOR not in own:
        yield max((listed[place] for place in reversed(unknown)), key=_likeness_to_a_vector), VECTOR
    if is_typeset or not shapes.declared:
        among_matrices = places.stop if MATRIX in found or wanted == MATRIX else 0
        end = max((place for place in places if found[place] == VECTOR), default=among_matrices)
        capitals = (listed[place] for place in unknown if place < end and is_capital(listed[place]))
        yield from ((each, MATRIX) for each in capitals if shapes.random.isdisjoint(part.name for part in each.parts()))


def _likeness_to_a_vector(factor: Draft) -> tuple[bool, bool]:
    return not is_capital(factor), factor.name.split("_")[0] not in _USUALLY_NUMBERS
