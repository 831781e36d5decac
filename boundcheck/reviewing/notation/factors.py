"""A product: its factors, with their scripts and arguments, and the operators that take the rest of it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from .cursor import END, ROUND, marked, scripted
from .lexemes import Lexeme, Unreadable, flat
from .named_operators import NamedOperators
from .nodes import DOTS, INFINITY, NOTHING, ONE, TWO, Node, head_of, multiplied, node, number, sym
from .vocabulary import BIG_OPERATORS, DECORATIONS, FUNCTIONS, OTHER_PRODUCTS

_KNOWN_FENCES = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_LONGEST_NUMBER = 30


class Factors(NamedOperators):
    def product(self) -> Node:
        factors: list[Node] = []
        while self.peek() is not END:
            if self.peek().is_sign(r"\cdot", r"\times") and factors:
                self.take()
            elif self.peek().is_sign("/") and factors:
                self.take()
                factors = [node("div", multiplied(factors), multiplied(self.run()), text="/")]
            elif self.peek().is_sign("*") and factors and self._is_arithmetic():
                self.take()
            elif self.peek().is_sign(*OTHER_PRODUCTS) and factors:
                sign = self.take().text
                return node("join", multiplied(factors), self.product(), text=sign)
            else:
                factors.append(self.factor())
        return node("join", *factors, text=r"\cdot") if DOTS in factors and len(factors) > 1 else multiplied(factors)

    def _is_arithmetic(self) -> bool:
        """A star is no convolution in a formula where one stands beside a digit."""
        pairs = pairwise(self.lexemes)
        return any(star.is_sign("*") and other.text.isdigit() for pair in pairs for star, other in (pair, pair[::-1]))

    def run(self) -> list[Node]:
        """A factor and the plain ones that are stuck to it, as in 1/2L and \\log 2n."""
        factors = [self.factor()]
        while factors[-1].op != "paren" and self.peek().kind == "sign" and _is_plain(self.peek().text):
            factors.append(self.factor())
        return factors

    def factor(self) -> Node:
        tree = self.primary()
        while True:
            if self.peek().is_sign("_", "^"):
                tree = scripted(tree, *self.scripts())
            elif self.peek().is_sign("'"):
                self.take()
                tree = marked(tree, "'")
            elif self.peek().is_sign("!"):
                self.take()
                tree = node("fn", tree, text="factorial")
            elif self.peek().is_sign(r"\rvert"):
                self.take()
                tree = node("join", tree, *self.scripts(), text=r"\rvert")
            elif head_of(tree).op in ("sym", "paren", "derivative") and self.at_bracket(*ROUND):
                fence = self.take()
                tree = node("call", tree, self.read(fence.inside), text=fence.text + fence.closer)
            else:
                return tree

    def primary(self) -> Node:
        lexeme = self.take()
        if lexeme.text == "1" and lexeme.kind == "digits" and self.at_event():
            return self.event(r"\mathbb{1}")
        if lexeme.kind == "digits" or (lexeme.is_sign(".") and self.peek().kind == "digits"):
            return self.numeral(lexeme.text)
        if lexeme.kind == "group":
            if _is_operator(lexeme.inside):
                self.lexemes[self.at : self.at] = lexeme.inside
                return self.primary()
            return self.read(lexeme.inside)
        if lexeme.kind == "fence":
            return self.fenced(lexeme)
        if lexeme.kind == "environment":
            return self.array(lexeme)
        if lexeme.kind == "integral":
            inner = Factors(lexeme.inside, self.expression)
            ends = inner.scripts()
            return _integral(*ends, self.factor(), self.read(inner.lexemes[inner.at :]) if inner.peek() is not END else ONE)
        if lexeme.kind == "text":
            return self.named(lexeme.text if lexeme.text.startswith("\\") else rf"\mathrm{{{lexeme.text}}}")
        return self.command(lexeme.text)

    def numeral(self, digits: str) -> Node:
        while self.peek().kind == "digits" or (self.peek().is_sign(".") and self.peek(1).kind == "digits" and "." not in digits):
            digits += self.take().text
        if len(digits) > _LONGEST_NUMBER:
            raise Unreadable(f"a number has more than {_LONGEST_NUMBER} digits")
        return number(Fraction(digits))

    def fenced(self, fence: Lexeme) -> Node:
        inside = self.read(fence.inside)
        is_list = inside.op == "join" and inside.text in (",", r"\mid")
        if fence.text == r"\langle" and inside.text == r"\mid" and len(inside.args) == 3:
            inside = node("join", inside.args[0], node("mul", *inside.args[1:]), text=",")
        if fence.text in _KNOWN_FENCES and not self.peek().is_sign("_"):
            return node("fn", inside, text=_KNOWN_FENCES[fence.text])
        if fence.text == r"\lVert" or (fence.text == r"\langle" and is_list and len(inside.args) == 2):
            below, above = self.scripts()
            tree = node("norm", inside, below) if fence.text == r"\lVert" else node("inner", *inside.args, below)
            return tree if above is NOTHING else node("script", tree, above)
        is_plain = inside.op not in ("join", "relation", "nothing") and (fence.text == "(" or inside.op not in ("sym", "num"))
        if inside.op == "matrix" or (fence.text in ROUND and is_plain) or (fence.text == "(" and not is_list):
            return node("paren", inside)
        return node("fence", inside, text=f"{fence.text} {fence.closer}")

    def array(self, environment: Lexeme) -> Node:
        rows: list[list[list[Lexeme]]] = [[[]]]
        for lexeme in environment.inside:
            if lexeme.is_sign("\\\\"):
                rows.append([[]])
            elif lexeme.is_sign("&"):
                rows[-1].append([])
            else:
                rows[-1][-1].append(lexeme)
        cells = [[cell[:-1] if cell and cell[-1].is_sign(",", ".", ";") else cell for cell in row] for row in rows if any(row)]
        trees = [node("row", *map(self.read, row)) for row in cells]
        is_matrix = environment.text in ("pmatrix", "bmatrix", "matrix", "array", "smallmatrix")
        return node("matrix" if is_matrix else "array", *trees, text="" if is_matrix else environment.text)

    def command(self, text: str) -> Node:
        if text in (r"\frac", r"\binom"):
            above, below = self.argument(), self.argument()
            if text == r"\frac" and _is_differential(above) and _is_differential(below) and len(below) > 1:
                return self.derivative(above, below)
            return node(
                "div" if text == r"\frac" else "fn", self.read(above), self.read(below), text="binomial" * (text != r"\frac")
            )
        if text == r"\sqrt":
            degree = self.read(self.take().inside) if self.at_bracket("[") else TWO
            return node("pow", self.read(self.argument()), node("div", ONE, degree))
        if text in (r"\underbrace", r"\overbrace"):
            return node("brace", self.read(self.argument()), max(self.scripts(), key=lambda note: note is not NOTHING))
        if text == r"\gls" and self.peek().kind == "group":
            return sym(rf"\mathrm{{{flat(self.argument())}}}")
        if text == r"\overset":
            return node("label", *reversed([self.script(), self.script()]))
        if text in DECORATIONS:
            return self.decorated(text)
        if text in (r"\nabla", r"\partial") or (text == r"\Delta" and len(self.peek().text) == 1 and self.peek().text.isalpha()):
            return self.prefixed(text)
        if text in ("+", "-"):
            return self.factor() if text == "+" else node("neg", self.factor())
        if text in (r"\dots", r"\infty", r"\cdot", r"\top"):
            return {r"\dots": DOTS, r"\infty": INFINITY}.get(text, node("word", text=text))
        if not re.fullmatch(r"\\[A-Za-z#%]+|[^\W\d_]", text) or text in (r"\langle", r"\rangle", r"\lvert", r"\lVert", r"\rVert"):
            raise Unreadable(f"{text} stands where a term should, or has no partner" if text else "a term is missing")
        return self.named(text)

    def derivative(self, above: Sequence[Lexeme], below: Sequence[Lexeme]) -> Node:
        tree = node("derivative", self.read(above), self.read(below))
        is_operator = len(above) == 1 or above[1].is_sign("^") and len(above) == 3
        return node("apply", tree, self.product()) if is_operator and self.peek() is not END else tree

    def decorated(self, decoration: str) -> Node:
        self.at += self.peek().is_sign("*")
        inside = self.argument()
        if decoration in (r"\mathrm", r"\mathbf") and inside and inside[0].is_sign(r"\mathbb", r"\nabla"):
            self.lexemes[self.at : self.at] = inside
            return self.primary()
        if decoration not in (r"\bar", r"\mathbf") and all(
            x.kind == "text" or (len(x.text) == 1 and x.kind != "fence") for x in inside
        ):
            letters = flat(inside)
            if re.fullmatch(r"[A-Za-z0-9-]+", letters):
                return self.named(f"{decoration}{{{letters}}}")
        if decoration == r"\mathrm" and inside and (inside[0].is_sign(decoration) or [x.kind for x in inside] == ["text"]):
            self.lexemes[self.at : self.at] = inside
            return self.primary()
        tree = self.read(inside)
        head = head_of(tree)
        if head.op in ("sym", "num") and tree.op != "call":
            # Upright type changes no meaning of a letter that has a font already.
            bare = re.sub(r"^\\mathrm\{(.*)\}$", r"\1", head.text) if decoration == r"\mathbf" else head.text
            is_same = bare.startswith((decoration + "{", r"\nabla")) or (decoration == r"\mathrm" and bare.startswith("\\"))
            name = bare if is_same else f"{decoration}{{{bare}}}"
            return self.named(name) if tree is head else tree.replace({head: sym(name)})
        return node("apply", node("word", text=decoration), tree)

    def prefixed(self, sign: str) -> Node:
        """A gradient, a subdifferential or an increment, as one symbol with what it is of."""
        start = self.at
        self.scripts()
        name = sign + flat(self.lexemes[start : self.at]).replace("^{2}", "^2")
        if self.peek() is END or self.at_bracket() or self.peek().is_sign(r"\cdot", "/"):
            return sym(name)
        operand = self.primary()
        head = head_of(operand)
        return operand.replace({head: sym(f"{name} {head.text}")}) if head.op == "sym" else node("apply", sym(name), operand)


def _is_plain(text: str) -> bool:
    is_letter = re.fullmatch(r"\\?[A-Za-z]+", text) is not None
    return is_letter and text[1:] not in (
        *FUNCTIONS,
        *BIG_OPERATORS,
        "cdot",
        "times",
        "frac",
        "mathbb",
        "circ",
        "otimes",
        "rvert",
    )


def _is_operator(lexemes: Sequence[Lexeme]) -> bool:
    """Whether a group holds only a name, which may be that of an operator whose argument follows the group."""
    if len(lexemes) == 1:
        return lexemes[0].kind in ("group", "text") or (lexemes[0].kind == "sign" and lexemes[0].text[-1].isalpha())
    return len(lexemes) == 2 and lexemes[0].is_sign(*DECORATIONS)


def _is_differential(lexemes: Sequence[Lexeme]) -> bool:
    return re.match(r"\{*(d|\\partial|\\mathrm\{d\})", flat(lexemes[:2])) is not None


def _integral(below: Node, above: Node, measure: Node, body: Node) -> Node:
    if above is not NOTHING and below is not NOTHING and measure.op == "sym":
        return node("int", node("range", measure, below, above), body, text="int")
    return node("int", node("over", below, above, measure), body, text="int")
