"""Sums, means, integrals and suprema in normal form: constants outside, bound variables numbered, ranges from 1."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from ...kernel.evident.forms import magnitude
from ..notation.nodes import BIG, INFINITY, NOTHING, ONE, Node, bound_by, head_of, node, number, sym
from ..surroundings.usage import letter as plain_letter
from .ring import Ring, is_row
from .word_polynomials import (
    NO_POWERS,
    UNIT,
    Monomial,
    Poly,
    TooLong,
    atom,
    atoms_of,
    common_powers,
    constant,
    has_words,
    inverted,
    letter,
    minus,
    monomial_tree,
    ratio,
    scaled,
    total,
    tree_of,
    value_of,
)

Varies = Callable[[Node], bool]
#: How many terms are split off the ends of a sum.
MOST_PEELED = 3
_UNKNOWN = ("sym", "sub", "label", "apply", "derivative", "join", "fence", "prob", "indicator", "array", "big", "word")
_LINEAR = {"sum": "sums are linear", "mean": "means are linear", "int": "integrals are linear"}


@lru_cache(maxsize=1 << 15)
def unknowns_in(tree: Node) -> frozenset[Node]:
    """The outermost unknowns, under all arithmetic and all operators."""
    if tree.op in _UNKNOWN:
        return frozenset([tree])
    return frozenset().union(
        *map(unknowns_in, tree.args[1:] if tree.op in BIG else tree.args[:1] if tree.op == "norm" else tree.args)
    )


def normalised(ring: Ring, tree: Node) -> Poly:
    binder, body = ring.canonical(tree.args[0]), ring.poly(tree.args[1])
    if tree.op in _LINEAR:
        return _linear(ring, tree.op, binder, body)
    if tree.op == "prod":
        return _closed(ring, "prod", binder, tree_of(body), has_words(body) and "mat")
    return _extremum(ring, tree.op, binder, body)


def _varying(ring: Ring, op: str, binder: Node, body: Poly) -> Varies:
    """Which atoms may change with the bound variables. Where the notation hides that, all may."""
    names, parts = bound_by(binder), atoms_of(body)

    def is_random(part: Node) -> bool:
        is_own_mean = part.op == "mean" and part.args[0] is binder
        return not is_own_mean and (not names.isdisjoint(part.symbols) or not unknowns_in(part) <= ring.constants)

    def has_variable(part: Node) -> bool:
        return not names.isdisjoint(part.symbols)

    test = is_random if op == "mean" else has_variable
    if op == "mean" or any(map(test, parts)):
        return test
    letters = {plain_letter(name) for name in names if name[-1] != "'"}
    is_counted = op == "sum" or binder.op == "range"
    if (
        is_counted
        and names
        and not any(plain_letter(name) in letters and name[-1] != "'" for part in parts for name in part.symbols)
    ):
        return test
    return lambda part: bool(part.symbols)


def _linear(ring: Ring, op: str, binder: Node, body: Poly) -> Poly:
    varies = _varying(ring, op, binder, body)
    if len(body) > 1 or any(weight != 1 for weight in body.values()) or not all(map(varies, atoms_of(body))):
        ring.laws[_LINEAR[op]] = None
    return total([scaled(_term(ring, op, binder, monomial, varies), weight) for monomial, weight in body.items()])


def _term(ring: Ring, op: str, binder: Node, monomial: Monomial, varies: Varies) -> Poly:
    powers, word = monomial
    inside = frozenset([power for power in powers if varies(power[0])])
    outside = powers - inside
    products = [(base, exponent) for base, exponent in inside if base in ring.words]
    if not word and len(products) == 1 and products[0][1] == 1:
        opened = ring.words[products[0][0]]
        if not (varies(opened[0][0]) and varies(opened[-1][0])):
            inside, word = inside - set(products), ring.turned(opened) if varies(opened[0][0]) else opened
    places = [at for at, (part, _) in enumerate(word) if varies(part)]
    start, end = (places[0], places[-1] + 1) if places else (0, 0)
    core = _core(ring, op, binder, (inside, word[start:end]))
    return ring.times(ring.times({(outside, word[:start]): 1}, core), {(NO_POWERS, word[end:]): 1})


def _core(ring: Ring, op: str, binder: Node, monomial: Monomial) -> Poly:
    """The operator on a product of which every factor varies."""
    if monomial == UNIT:
        return _of_one(ring, op, binder)
    if swapped := _swapped(ring, op, binder, monomial):
        return swapped
    body, word = monomial_tree(monomial), monomial[1]
    if op == "mean" and body.op == "indicator" and binder.args[1] is NOTHING:
        ring.laws["the mean of an indicator is a probability"] = None
        return atom(node("prob", body.args[0], NOTHING if binder.args[0] is NOTHING else node("sub", NOTHING, binder.args[0])))
    if word and is_row(word[0][0]) and word[-1][0].op != "vec":
        return ring.transposed(_core(ring, op, binder, (monomial[0], ring.turned(word))))
    shape = word and ("vec" if word[-1][0].op == "vec" else "mat")
    if op == "sum" and binder.op == "range" and binder.args[0].op == "sym":
        with suppress(TooLong):
            if (shifted := _from_one(ring, binder, body)) is not None:
                return shifted
    return _closed(ring, op, binder, body, shape)


def _of_one(ring: Ring, op: str, binder: Node) -> Poly:
    if op == "mean":
        return constant(1)
    if binder.op == "range" and INFINITY not in binder.args:
        length = minus(ring.poly(binder.args[2]), ring.poly(binder.args[1]))
        return total([length, constant(1 if op == "sum" else 0)])
    if op == "sum" and binder.args[0].text == r"\in" and binder.args[1] is NOTHING:
        return ring.poly(node("fn", binder.args[0].args[1], text="abs"))
    return _closed(ring, op, binder, ONE, "")


def _variable(binder: Node) -> Node | None:
    """The one symbol that a binder binds, if its name does not matter."""
    first = binder.args[0]
    if binder.op == "over" and (first.op != "relation" or len(first.args) != 2 or binder.args[2] is not NOTHING):
        return None
    variable = first.args[0] if binder.op == "over" else first
    others = first.args[1:] if binder.op == "over" else binder.args[1:]
    is_own = (
        variable.op == "sym"
        and bound_by(binder) == variable.symbols
        and all(variable.text not in other.symbols for other in others)
    )
    return variable if is_own else None


def _closed(ring: Ring, op: str, binder: Node, body: Node, shape: object) -> Poly:
    variable = _variable(binder) if op != "mean" else None
    if variable:
        used = [int(part.text[1:]) for part in body.walk() if part.op == "sym" and part.text[0] == "#" and part is not variable]
        bound = {f"#{level}" for level in used} - body.symbols
        level = max((int(name[1:]) for name in bound), default=0) + 1
        while level in used or (f"#{level}" in binder.symbols and variable.text != f"#{level}"):
            level += 1
        renaming = {variable: sym(f"#{level}")}
        binder, body = binder.replace(renaming), ring.canonical(body.replace(renaming))
    whole = node(op, binder, body, text=op)
    return letter(node(str(shape), whole)) if shape else atom(whole)


def _precedence(op: str, binder: Node) -> tuple[bool, int]:
    variable = _variable(binder)
    return op != "sum", (binder.replace({variable: ONE}) if variable else binder).order


def _swapped(ring: Ring, op: str, binder: Node, monomial: Monomial) -> Poly | None:
    """Sums go outside means and integrals, and two sums go in a fixed order, unless a range depends on the other variable."""
    powers, word = monomial
    sums = [
        (base, exponent) for base, exponent in (*powers, *word) if head_of(base).op == "sum" and base.op in ("sum", "vec", "mat")
    ]
    if (
        len(sums) != 1
        or sums[0][1] != 1
        or (
            op == "mean"
            and not unknowns_in(head_of(sums[0][0]).args[0]) - {_variable(head_of(sums[0][0]).args[0])}
            <= ring.constants | _counts(sums[0][0])
        )
    ):
        return None
    inner, term = head_of(sums[0][0]).args
    is_free = bound_by(binder).isdisjoint(inner.symbols) and bound_by(inner).isdisjoint(binder.symbols)
    if not is_free or not bound_by(inner) or _precedence("sum", inner) >= _precedence(op, binder):
        return None
    if variable := _variable(inner):
        ring.opened += 1
        renaming = {variable: sym(f"%{ring.opened}")}
        inner, term = inner.replace(renaming), term.replace(renaming)
    whole = monomial_tree(monomial)
    if not bound_by(inner).isdisjoint(whole.symbols):
        return None
    ring.laws["sums may be swapped with sums, means and integrals"] = None
    return _linear(ring, "sum", inner, _linear(ring, op, binder, ring.poly(whole.replace({sums[0][0]: term}))))


def _counts(summed: Node) -> frozenset[Node]:
    """The plain letters in a sum's range. Unlike a stopping time or a set with an index, they are taken not to be random."""
    return frozenset(part for part in head_of(summed).args[0].walk() if part.op == "sym" and part.text != r"\tau")


def _from_one(ring: Ring, binder: Node, body: Node) -> Poly | None:
    """The sum with its least index at the bare variable, and whole numbers off its ends, so that sums telescope."""
    variable, first, last = binder.args
    low, high = ring.poly(first), ring.poly(last)
    slots = (part.args[-1] for part in body.walk() if part.op in ("sub", "label", "apply", "fence"))
    offsets = [value_of(minus(ring.poly(slot), atom(variable))) for slot in slots if variable.text in slot.symbols]
    shift = min((offset for offset in offsets if offset is not None), default=0)
    early = 1 - low.get(UNIT, 0) - shift
    late = high.get(UNIT, 0) + shift if last is not INFINITY and value_of(high) is None else 0
    if not (shift or early or late) or any(x.denominator != 1 or magnitude(x) > MOST_PEELED for x in (shift, early, late)):
        return None
    if shift and value_of(high) is not None:
        return None
    body = body.replace({variable: node("add", variable, number(-shift))}) if shift else body
    low = total([low, constant(shift + early)])
    high = high if last is INFINITY else total([high, constant(shift - late)])

    def terms(base: Poly, start: int, stop: int, sign: int) -> list[Poly]:
        places = (tree_of(total([base, constant(offset)])) for offset in range(start, stop))
        return [scaled(ring.poly(body.replace({variable: place})), sign) for place in places]

    ends = (
        terms(low, -int(early), 0, 1)
        + terms(low, 0, -int(early), -1)
        + terms(high, 1, int(late) + 1, 1)
        + terms(high, int(late) + 1, 1, -1)
    )
    ring.laws["a sum's index may be shifted, and terms split off its ends"] = None
    return total([_linear(ring, "sum", node("range", variable, tree_of(low), tree_of(high)), ring.poly(body)), *ends])


def _extremum(ring: Ring, op: str, binder: Node, body: Poly) -> Poly:
    names, variables = bound_by(binder), binder.args[0]
    if variables.text == "," and all(variable.op == "sym" for variable in variables.args) and not has_words(body):
        ring.laws["a supremum over several variables is taken one at a time"] = None
        for variable in sorted(variables.args, key=lambda variable: variable.text):
            body = _extremum(ring, op, binder.rebuilt([variable, *binder.args[1:]]), body)
        return body
    inside = {monomial: weight for monomial, weight in body.items() if not names.isdisjoint(monomial_tree(monomial).symbols)}
    if unknowns_in(tree_of(body)) <= ring.constants and not inside:
        return body
    if not inside or has_words(body):
        kept = inside or body
        return total([_closed(ring, op, binder, tree_of(kept), has_words(kept) and "mat"), minus(body, kept)])
    common = frozenset([power for power in common_powers(inside) if names.isdisjoint(power[0].symbols)])
    rest = ring.times(inside, {(inverted(common), ()): 1})
    # The lead must not depend on the variable's name, so the least weight serves.
    lead = min(magnitude(weight) for weight in rest.values())
    if common or lead != 1 or len(inside) < len(body):
        ring.laws["constants and positive factors leave a supremum or an infimum"] = None
        ring.positives.update(dict.fromkeys(base for base, _ in common))
    extremum = _closed(ring, op, binder, tree_of(scaled(rest, ratio(1, lead))), "")
    return total([ring.times({(common, ()): lead}, extremum), minus(body, inside)])
