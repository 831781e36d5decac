"""The polynomial of a tree. What has no law here is an atom, with its own parts in normal form."""

from __future__ import annotations

from fractions import Fraction

from ...kernel.evident.forms import magnitude
from ..notation.nodes import BIG, NOTHING, ONE, TWO, Node, head_of, multiplied, node
from ..surroundings.resolving import is_array
from ..surroundings.usage import is_capital
from . import operators_on_terms as operators
from .blocks import multiplied_out
from .information import by_joint_entropies
from .ring import Ring, is_row
from .word_polynomials import (
    NO_POWERS,
    Poly,
    Powers,
    Rational,
    atom,
    constant,
    has_words,
    inverted,
    letter,
    merged,
    monomial_tree,
    rank,
    ratio,
    scaled,
    total,
    tree_of,
    value_of,
)

_HALF = node("div", ONE, TWO)
_IDENTITIES = ("I", r"\mathbf{I}", r"\mathrm{I}", r"\mathrm{Id}", r"\mathbf{\mathrm{I}}", r"\mathbb{I}")
_ZEROS = (r"\mathbf{0}", r"\vec{0}", r"\mathbf{\mathrm{0}}")
#: These hold the parts of a name, and are no terms themselves.
_FRAMES = ("join", "relation", "fence", "row", "array", "over", "range", "nothing", "word", "derivative")


def _root_of_square(radicand: Node) -> Node | None:
    """The root of a product in which a sum is squared. Multiplied out, the square would be lost to sight."""
    factors, waiting = list[Node](), [radicand]
    while waiting:
        factor = waiting.pop()
        waiting, factors = ([*waiting, *factor.args], factors) if factor.op == "mul" else (waiting, [*factors, factor])
    square = next((x for x in factors if x.op == "pow" and x.args[1] is TWO and x.args[0].op == "add" and not is_array(x)), None)
    if square is None:
        return None
    factors.remove(square)
    return node("mul", node("fn", square.args[0], text="abs"), node("pow", multiplied(factors), _HALF))


class Normaliser(Ring):
    def __init__(self, constants: frozenset[Node] = frozenset(), symmetric: bool = False) -> None:
        super().__init__(constants, symmetric)
        self._polys: dict[Node, Poly] = {}

    def poly(self, tree: Node) -> Poly:
        found = self._polys.get(tree)
        if found is None:
            found = self._polys[tree] = self._poly(tree)
        return found

    def canonical(self, tree: Node) -> Node:
        if tree.op == "sym":
            return tree
        return tree.rebuilt(map(self.canonical, tree.args)) if tree.op in _FRAMES else tree_of(self.poly(tree))

    def _named(self, tree: Node) -> Node:
        """An unknown, with its indices and arguments in normal form."""
        if tree.op in ("sub", "label", "apply"):
            slot = tree.args[1]
            # As a script, a function is the same with its arrow or without.
            slot = slot.args[1] if tree.op == "sub" and slot.text == r"\mapsto" else slot
            return tree.rebuilt([self._named(tree.args[0]), self.canonical(slot)])
        if tree.op in ("sym", "prob", "indicator", "fn", "inner", "big", *_FRAMES):
            return tree.rebuilt(map(self.canonical, tree.args))
        return self.canonical(tree)

    def _poly(self, tree: Node) -> Poly:
        op, args = tree.op, tree.args
        match op:
            case "num":
                return constant(int(tree.text) if tree.text.isdigit() else Fraction(tree.text))
            case "add":
                return total(map(self.poly, args))
            case "neg":
                return scaled(self.poly(args[0]), -1)
            case "mul" if any(factor.op == "matrix" for factor in args) and (product := multiplied_out(tree)):
                self.laws["block matrices multiply by blocks"] = None
                return self.poly(product)
            case "mul":
                return self._product([self.poly(factor) for factor in args])
            case "div":
                return self._product([self.poly(args[0]), self.power(self._number(self.poly(args[1])), -1)])
            case "pow" if args[1] is TWO and args[0].op == "norm" and self._is_euclidean(args[0]):
                return self.inner(self.poly(args[0].args[0]), self.poly(args[0].args[0]))
            case "pow" if args[1] is _HALF and (root := _root_of_square(args[0])):
                return self.poly(root)
            case "pow":
                return self._power(self.poly(args[0]), self.poly(args[1]))
            case "number":
                return self._number(self.poly(args[0]))
            case "vec" | "mat":
                return self._array(tree)
            case "transpose":
                inside = self.poly(args[0])
                return self.transposed(inside if has_words(inside) else self.as_vector(inside))
            case "inner" if args[2] is NOTHING:
                return self.inner(self.poly(args[0]), self.poly(args[1]))
            case "norm":
                return self._norm(self.poly(args[0]), args[1])
            case "trace":
                return self._trace(self.poly(args[0]))
            case "matrix":
                return self._blocks(tree)
            case "fn":
                return self._function(tree)
            case "apply" if joint := by_joint_entropies(tree):
                self.laws["entropies and mutual informations obey the chain rule"] = None
                return self.poly(joint)
            case _ if op in BIG and op != "big":
                return operators.normalised(self, tree)
        return atom(self._named(tree))

    def _number(self, poly: Poly) -> Poly:
        return atom(node("number", tree_of(poly))) if has_words(poly) else poly

    def _product(self, factors: list[Poly]) -> Poly:
        """A sum that also stands in a denominator is cancelled, not multiplied out."""
        below = {
            base for factor in factors for powers, _ in factor for base, exponent in powers if exponent < 0 and base.op == "add"
        }
        found, held = constant(1), constant(1)
        for factor in factors:
            if below and len(factor) > 1 and not has_words(factor):
                weight, powers = self.factored(factor, False)
                if any(base in below and exponent > 0 for base, exponent in powers):
                    [((others, _), other)] = held.items()
                    held = {(merged(powers, others), ()): weight * other}
                    continue
            found = self.times(found, factor)
        return self.times(found, held) if below else found

    def _power(self, base: Poly, exponent: Poly) -> Poly:
        if (value := value_of(exponent)) is not None:
            return self.power(base, value)
        if has_words(base):
            return letter(node("mat", node("label", tree_of(base), tree_of(exponent))))
        if not base or (len(base) == 1 and next(iter(base.values())) < 0):
            return atom(node("label", tree_of(base), tree_of(exponent)))
        return self.exponential(self.times(self._number(exponent), self.logarithm(base)))

    def _array(self, tree: Node) -> Poly:
        inside = tree.args[0]
        if inside.text in _ZEROS:
            return {}
        if tree.op == "mat" and (
            inside.text in _IDENTITIES
            or (inside.op == "sub" and inside.args[0].text in _IDENTITIES and inside.args[1].text in "ndm")
        ):
            return constant(1)
        if head_of(inside).op in ("sym", "derivative") or inside.op == "label":
            return letter(node(tree.op, self._named(inside)))
        poly = self.poly(inside)
        return self.as_vector(poly) if tree.op == "vec" else poly if has_words(poly) else letter(node("mat", tree_of(poly)))

    def _scale(self, poly: Poly) -> tuple[Rational, Powers, Poly]:
        """A weight and powers that all terms share, and what is left."""
        common = frozenset.intersection(*[powers for powers, _ in poly])
        rest = total(
            [self.term(merged(powers, inverted(common)), word, weight, False) for (powers, word), weight in poly.items()]
        )
        lead = rest[min(rest, key=rank)] if rest else 1
        return lead, common, scaled(rest, ratio(1, lead))

    def _is_euclidean(self, norm: Node) -> bool:
        return norm.args[1] in (NOTHING, TWO) and all(not word or word[-1][0].op == "vec" for _, word in self.poly(norm.args[0]))

    def _norm(self, poly: Poly, tag: Node) -> Poly:
        if not poly:
            return {}
        is_vector = all(not word or word[-1][0].op == "vec" for _, word in poly)
        poly = self.as_vector(poly) if is_vector else poly
        lead, common, rest = self._scale(poly)
        norm = node("norm", tree_of(rest), NOTHING if tag is TWO and is_vector else self.canonical(tag))
        if is_vector and norm.args[1] is NOTHING and len(rest) > 1:
            self.contents[norm] = rest
        if tag.text == "0":
            return atom(node("norm", tree_of(poly), tag))
        # What multiplies a vector in a norm is all but always a step size or a weight. It is named as a condition if it matters.
        self.positives.update(dict.fromkeys(base for base, exponent in common if exponent.numerator % 2))
        return self.term(merged(common, frozenset([(norm, 1)])), (), magnitude(lead))

    def _trace(self, poly: Poly) -> Poly:
        self.laws["the trace is linear and cyclic"] = None
        parts = []
        for (powers, word), weight in poly.items():
            turns = [self.term(NO_POWERS, word[at:] + word[:at], 1) for at in range(len(word))]
            if not word:
                powers, traced = NO_POWERS, atom(node("trace", monomial_tree((powers, ()))))
            elif any(is_row(part) for part, _ in word) and (numbers := [turn for turn in turns if not has_words(turn)]):
                traced = numbers[0]
            else:
                traced = atom(node("trace", monomial_tree(min((next(iter(turn)) for turn in turns), key=rank))))
            parts.append(self.times({(powers, ()): weight}, traced))
        return total(parts)

    def _blocks(self, tree: Node) -> Poly:
        """A matrix is the sum of its blocks, each behind a letter for its place."""
        self.laws["matrices are compared block by block"] = None
        shape = f"{len(tree.args)}x{max((len(row.args) for row in tree.args), default=0)}"
        parts = []
        for down, row in enumerate(tree.args, 1):
            for across, cell in enumerate(row.args, 1):
                for monomial, weight in self.poly(cell).items():
                    block = node("fence", monomial_tree(monomial), text=rf"[ ]_{{{down},{across}\,\mathrm{{of}}\,{shape}}}")
                    parts.append(scaled(letter(node("mat", node("label", block, NOTHING))), weight))
        return total(parts)

    def _function(self, tree: Node) -> Poly:
        name, inside = tree.text, self.poly(tree.args[0])
        if name == "exp":
            return self.exponential(inside)
        if name == "ln":
            return letter(node("mat", self._named(tree))) if has_words(inside) else self.logarithm(inside)
        if name == "abs" and inside:
            lead = inside[min(inside, key=rank)]
            content = scaled(inside, ratio(1, lead))
            size = node("fn", tree_of(content), text="abs")
            # Bars round a capital or a set count its members.
            is_set = is_capital(size.args[0]) or size.args[0].op in ("join", "fence")
            if not has_words(content) and not is_set:
                self.contents[size] = content
            return constant(magnitude(lead)) if value_of(inside) else scaled(atom(size), magnitude(lead))
        if name in ("max", "min"):
            return atom(tree.rebuilt(sorted(map(self.canonical, tree.args), key=lambda argument: argument.order)))
        return {} if name == "abs" else atom(self._named(tree))
