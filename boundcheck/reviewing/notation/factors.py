"""A product: its factors, with their scripts and arguments, and the operators that take the rest of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from .lexemes import Lexeme, Unreadable, flat
from .nodes import DOTS, INFINITY, NOTHING, ONE, TWO, Node, head_of, multiplied, node, number, sym
from .vocabulary import BIG_OPERATORS, DECORATIONS, FUNCTIONS, INDICATORS, MEANS, OTHER_PRODUCTS, PROBABILITIES, TRACES

_END = Lexeme("end", "", 0)
_ROUND = ("(", "[", r"\{")
_KNOWN_FENCES = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_MARKS = {"*": "^*", "+": "^+", "-": "^-", r"\prime": "'", r"\dagger": r"^\dagger", r"\perp": r"^\perp"}
_LONGEST_NUMBER = 30


class Factors:
    def __init__(self, lexemes: Sequence[Lexeme], expression: Callable[[Sequence[Lexeme]], Node]) -> None:
        self.lexemes, self.at, self.expression = list(lexemes), 0, expression

    def peek(self, ahead: int = 0) -> Lexeme:
        return self.lexemes[self.at + ahead] if self.at + ahead < len(self.lexemes) else _END

    def take(self) -> Lexeme:
        self.at += 1
        return self.peek(-1)

    def at_bracket(self, *openers: str) -> bool:
        """Braces round a bracket, as macros leave them, do not hide it."""
        while self.peek().kind == "group" and len(self.peek().inside) == 1 and self.peek().inside[0].kind in ("fence", "group"):
            self.lexemes[self.at] = self.peek().inside[0]
        return self.peek().kind == "fence" and self.peek().text in (openers or _ROUND)

    def product(self) -> Node:
        factors: list[Node] = []
        while self.peek() is not _END:
            if self.peek().is_sign(r"\cdot", r"\times") and factors:
                self.take()
            elif self.peek().is_sign("/") and factors:
                self.take()
                factors = [node("div", multiplied(factors), multiplied(self.run()), text="/")]
            elif self.peek().is_sign(*OTHER_PRODUCTS) and factors:
                sign = self.take().text
                return node("join", multiplied(factors), self.product(), text=sign)
            else:
                factors.append(self.factor())
        return node("join", *factors, text=r"\cdot") if DOTS in factors and len(factors) > 1 else multiplied(factors)

    def run(self) -> list[Node]:
        """A factor and the plain ones that are stuck to it, as in 1/2L and \\log 2n."""
        factors = [self.factor()]
        while factors[-1].op != "paren" and self.peek().kind == "sign" and _is_plain(self.peek().text):
            factors.append(self.factor())
        return factors

    def argument(self) -> tuple[Lexeme, ...]:
        lexeme = self.take()
        if lexeme is _END:
            raise Unreadable("a command or a script lacks its argument")
        if lexeme.is_sign(*DECORATIONS):
            return lexeme, Lexeme("group", "{", lexeme.place, self.argument())
        inside = lexeme.inside if lexeme.kind == "group" else (lexeme,)
        while len(inside) == 1 and inside[0].kind == "group":
            inside = inside[0].inside
        return inside

    def script(self) -> Node:
        inside = self.argument()
        if len(inside) == 1 and inside[0].kind == "text":
            return node("word", text=rf"\mathrm{{{inside[0].text.strip()}}}")
        return self.read(inside)

    def read(self, lexemes: Sequence[Lexeme]) -> Node:
        """What cannot be read within brackets is one unknown, so that the rest of the side can."""
        try:
            return self.expression(lexemes)
        except Unreadable:
            signs = re.findall(r"\\[A-Za-z]+|\\.|\S", flat(lexemes))
            return node("join", *(sym(sign) if sign[-1].isalpha() else node("word", text=sign) for sign in signs), text=" ")

    def scripts(self) -> tuple[Node, Node]:
        found = {"_": NOTHING, "^": NOTHING}
        while self.peek().is_sign("_", "^") and found[self.peek().text] is NOTHING:
            sign = self.take().text
            found[sign] = self.script()
        return found["_"], found["^"]

    def factor(self) -> Node:
        tree = self.primary()
        while True:
            if self.peek().is_sign("_", "^"):
                tree = _scripted(tree, *self.scripts())
            elif self.peek().is_sign("'"):
                self.take()
                tree = _marked(tree, "'")
            elif self.peek().is_sign("!"):
                self.take()
                tree = node("fn", tree, text="factorial")
            elif self.peek().is_sign(r"\rvert"):
                self.take()
                tree = node("join", tree, *self.scripts(), text=r"\rvert")
            elif head_of(tree).op in ("sym", "paren", "derivative") and self.at_bracket(*_ROUND):
                fence = self.take()
                tree = node("call", tree, self.read(fence.inside), text=fence.text + fence.closer)
            else:
                return tree

    def primary(self) -> Node:
        lexeme = self.take()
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
            return _integral(*ends, self.factor(), self.read(inner.lexemes[inner.at :]) if inner.peek() is not _END else ONE)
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
        if fence.text in _KNOWN_FENCES and not self.peek().is_sign("_"):
            return node("fn", inside, text=_KNOWN_FENCES[fence.text])
        if fence.text == r"\lVert" or (fence.text == r"\langle" and is_list and len(inside.args) == 2):
            below, above = self.scripts()
            tree = node("norm", inside, below) if fence.text == r"\lVert" else node("inner", *inside.args, below)
            return tree if above is NOTHING else node("script", tree, above)
        is_plain = inside.op not in ("join", "relation", "nothing") and (fence.text == "(" or inside.op not in ("sym", "num"))
        if inside.op == "matrix" or (fence.text in _ROUND and is_plain) or (fence.text == "(" and not is_list):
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
        return node("apply", tree, self.product()) if is_operator and self.peek() is not _END else tree

    def decorated(self, decoration: str) -> Node:
        self.at += self.peek().is_sign("*")
        inside = self.argument()
        if decoration in (r"\mathrm", r"\mathbf") and inside and inside[0].is_sign(r"\mathbb", r"\nabla"):
            self.lexemes[self.at : self.at] = inside
            return self.primary()
        if decoration not in (r"\bar", r"\mathbf") and all(len(x.text) == 1 and x.kind != "fence" for x in inside):
            letters = flat(inside)
            if re.fullmatch(r"[A-Za-z0-9-]+", letters):
                return self.named(f"{decoration}{{{letters}}}")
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
        if self.peek() is _END or self.at_bracket() or self.peek().is_sign(r"\cdot", "/"):
            return sym(name)
        operand = self.primary()
        head = head_of(operand)
        return operand.replace({head: sym(f"{name} {head.text}")}) if head.op == "sym" else node("apply", sym(name), operand)

    def named(self, name: str) -> Node:
        word = re.sub(r"^\\mathrm\{(.*)\}$|^\\(.*)$", lambda found: found[1] or found[2], name)
        if word in FUNCTIONS:
            return self.function(word)
        if word in BIG_OPERATORS and self.peek() is not _END:
            return self.big(word)
        is_mean = name in MEANS or (name == "E" and self.at_bracket("["))
        if is_mean and self.peek() is not _END:
            return self.mean()
        if name in TRACES and self.peek() is not _END:
            return node("trace", self.read(self.take().inside) if self.at_bracket() else self.product())
        if name in PROBABILITIES or name in INDICATORS or (name == "P" and self.at_bracket("[")):
            return self.event(name)
        return sym("e" if name == r"\mathrm{e}" else name)

    def function(self, name: str) -> Node:
        below, above = self.scripts()
        if self.at_bracket():
            argument = self.read(self.take().inside)
        else:
            argument = multiplied(self.run())
            if argument is ONE and self.peek().is_sign("/"):
                self.take()
                argument = node("div", ONE, multiplied(self.run()))
        tree = node("fn", argument, text="log" if name == "lg" else name)
        if below is not NOTHING:
            tree = (
                node("div", node("fn", argument, text="ln"), node("fn", below, text="ln"))
                if name == "log"
                else node("sub", tree, below)
            )
        return tree if above is NOTHING else node("pow" if above.op == "num" else "label", tree, above)

    def big(self, name: str) -> Node:
        if name == "arg" and self.peek().is_sign(r"\min", r"\max"):
            name += self.take().text[1:]
        below, above = self.scripts()
        if self.peek() is _END:
            return _scripted(node("word", text="\\" + name), below, above)
        if name in ("max", "min") and below is NOTHING and self.at_bracket():
            inside = self.read(self.take().inside)
            is_list = inside.op == "join" and inside.text == "," and DOTS not in inside.args
            return node("fn", *inside.args, text=name) if is_list else node("apply", node("word", text="\\" + name), inside)
        return node(BIG_OPERATORS[name], _binder(below, above), self.product(), text=name)

    def mean(self) -> Node:
        below, above = self.scripts()
        if not self.at_bracket() or (self.peek().text == "(" and self.peek(1).is_sign("^")):
            return node("mean", node("over", below, above, NOTHING), self.product(), text="mean")
        body = self.read(self.take().inside)
        if body.op == "join" and body.text == r"\mid":
            body, above = body.args[0], node("join", above, *body.args[1:], text=r"\mid")
        return node("mean", node("over", below, above, NOTHING), body, text="mean")

    def event(self, name: str) -> Node:
        below, above = self.scripts()
        op = "indicator" if name in INDICATORS else "prob"
        if self.at_bracket():
            return node(op, self.read(self.take().inside), _scripted(NOTHING, below, above))
        if op == "indicator" and below.has(lambda part: part.op == "relation"):
            return node(op, below.args[0] if below.op == "fence" else below, NOTHING)
        if op == "indicator" and self.peek().kind == "group":
            return node(op, self.read(self.take().inside), below)
        return _scripted(sym(name), below, above)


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


def _marked(tree: Node, mark: str) -> Node:
    """A prime or a star makes a new symbol, whether it stands before a subscript or after it."""
    if tree.op == "sym":
        return sym(tree.text + mark)
    if tree.op == "sub" and tree.args[0].op == "sym":
        return node("sub", sym(tree.args[0].text + mark), tree.args[1])
    return node("label", tree, node("word", text=mark.lstrip("^")))


def _scripted(tree: Node, below: Node, above: Node) -> Node:
    if tree.op == "script" and below is not NOTHING and tree.args[0].op == "sym":
        return _scripted(_scripted(tree.args[0], below, tree.args[1]), NOTHING, above)
    tree = tree if below is NOTHING else node("sub", tree, below)
    if above.op in ("word", "sym") and above.text in _MARKS:
        return _marked(tree, _MARKS[above.text])
    return tree if above is NOTHING else node("script", tree, above)


def _binder(below: Node, above: Node) -> Node:
    if below.op == "relation" and head_of(below.args[0]).op == "sym" and below.text == "=" and above is not NOTHING:
        return node("range", *below.args, above)
    if below.op == "relation" and below.text == "<= <=" and below.args[1].op == "sym":
        return node("range", below.args[1], below.args[0], below.args[2])
    if below.op == "relation" and below.text == r"\in" and below.args[1].op == "fence" and below.args[1].text == "[ ]":
        last = below.args[1].args[0]
        return node("range", below.args[0], ONE, last) if last.op == "sym" else node("over", below, above, NOTHING)
    return node("over", below, above, NOTHING)


def _integral(below: Node, above: Node, measure: Node, body: Node) -> Node:
    if above is not NOTHING and below is not NOTHING and measure.op == "sym":
        return node("int", node("range", measure, below, above), body, text="int")
    return node("int", node("over", below, above, measure), body, text="int")
