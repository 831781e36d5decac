"""By the table of symbols: is a bracket an argument or a factor, a superscript a power or a name, an unknown a number?"""

from __future__ import annotations

from collections.abc import Mapping

from ..notation.nodes import BIG, NOTHING, ONE, TWO, Node, head_of, multiplied, node, sym
from .usage import Key, Symbol, is_capital, is_row, is_transposition, key_of, letter

_ARITHMETIC = ("add", "neg", "mul", "div", "pow", "transpose", "sum", "mean", "int", "brace")


def is_array(tree: Node) -> bool:
    """Whether a vector or a matrix stands in the tree, other than inside a number such as a norm."""
    return tree.op in ("vec", "mat", "matrix") or (tree.op in _ARITHMETIC and any(map(is_array, tree.args)))


class Resolver:
    """`bits` makes log the logarithm to base 2, and `has_e` makes a bare e the constant.

    `ranges` has the binder that is meant where an operator has only a variable under it.
    """

    def __init__(self, table: Mapping[Key, Symbol], bits: bool, has_e: bool, ranges: Mapping[tuple[str, Node], Node]) -> None:
        self.table, self.bits, self.has_e, self.ranges = table, bits, has_e, ranges
        self.done: dict[Node, Node] = {}

    def __call__(self, tree: Node) -> Node:
        if tree not in self.done:
            self.done[tree] = self._resolved(tree)
        return self.done[tree]

    def _resolved(self, tree: Node) -> Node:
        op = tree.op
        if op in ("paren", "brace"):
            return self(tree.args[0])
        if op in ("mul", "script", "call", "sym", "sub", "label", "derivative"):
            return multiplied(
                self._with_matrices([part for factor in (tree.args if op == "mul" else [tree]) for part in self.factors(factor)])
            )
        if op == "fn" and tree.text in ("log", "ln"):
            natural = node("fn", self(tree.args[0]), text="ln")
            return node("div", natural, node("fn", TWO, text="ln")) if self.bits and tree.text == "log" else natural
        if op in BIG and tree.args[0].args[1] is NOTHING and (binder := self.ranges.get((op, tree.args[0].args[0]))):
            return self(tree.rebuilt([binder, tree.args[1]]))
        if op in BIG and tree.args[0].op == "range":
            variable, first, last = tree.args[0].args
            # Under a sum over t, the symbol t_0 is no function of t.
            namesakes = {part: part for part in tree.args[1].walk() if part.op == "sub" and part.args[0] is variable}
            if namesakes and variable.op == "sym" and (other := sym(variable.text + "'")).text not in tree.args[1].symbols:
                return self(
                    tree.rebuilt([node("range", other, first, last), tree.args[1].replace(namesakes | {variable: other})])
                )
            return tree.rebuilt([node("range", self.plain(variable), self.plain(first), self.plain(last)), self(tree.args[1])])
        if op == "add" and any(is_array(self(term)) for term in tree.args):
            return tree.rebuilt(
                self._as_matrix(self(term)) if "I" in term.symbols and term.size <= 4 else self(term) for term in tree.args
            )
        if op == "over":
            return tree.rebuilt(map(self.plain, tree.args))
        return tree.rebuilt(map(self, tree.args))

    def plain(self, tree: Node) -> Node:
        """An index or a name, in which nothing is a vector."""
        return _unmarked(self(tree))

    def factors(self, tree: Node) -> list[Node]:
        """More than one where a bracket turns out to be a factor."""
        if tree.op == "call":
            head, argument = tree.args
            if not self._applies(head, argument):
                return [*self.factors(head), self(argument)]
            *before, last = self.factors(head) if head.op == "call" else [self._name(head)]
            return [*before, self._marked(node("apply", _unmarked(last), self(argument)), tree)]
        if tree.op == "script":
            *before, base = self.factors(tree.args[0])
            return [*before, self._raised(base, tree)]
        if tree.op == "sym" and tree.text == "e" and self.has_e:
            return [node("fn", ONE, text="exp")]
        if tree.op in ("sym", "sub", "label", "derivative"):
            return [self._marked(self._name(tree), tree)]
        return [self(tree)]

    def _name(self, tree: Node) -> Node:
        if tree.op in ("sub", "script", "label"):
            base = (
                self._name(tree.args[0]) if head_of(tree).op == "sym" and tree.args[0].op != "call" else self.plain(tree.args[0])
            )
            return node("sub" if tree.op == "sub" else "label", base, self._script(tree.args[1]))
        if tree.op == "derivative":
            return tree.rebuilt(map(self.plain, tree.args))
        return tree if tree.op == "sym" else self.plain(tree)

    def _script(self, tree: Node) -> Node:
        """The brackets of x^{(t)} are part of the name."""
        return node("fence", self.plain(tree), text="( )") if tree.op == "paren" else self.plain(tree)

    def _symbol(self, tree: Node) -> Symbol:
        key = key_of(tree)
        return self.table.get(key, Symbol()) if key else Symbol()

    def _applies(self, head: Node, argument: Node) -> bool:
        if argument.op in ("join", "relation", "nothing", "word"):
            return True
        if is_row(head) or argument.op == "matrix":
            return False
        is_sum = argument.op in ("add", "neg") or (argument.op == "paren" and argument.args[0].op == "add")
        name = head_of(head)
        if name.op == "derivative" and head.op != "call":
            return not is_sum
        if name.op == "paren":
            return argument.op in ("sym", "sub") and head.op != "script"
        if head.has(lambda part: part.op == "call" and head_of(part) is name):
            return (
                head.op == "call"
                and all(part.op in ("sym", "sub", "mul", "num") for part in argument.walk())
                and not is_array(self(head))
            )
        if name.text.startswith((r"\nabla", r"\partial")) or argument.op in ("sym", "sub", "num"):
            return True
        symbol = self._symbol(head)
        if symbol.brackets == "function" or (name.text in ("f", "g", "h") and symbol.shape != "number"):
            return True
        if head.op == "script" and head.args[1].symbols and not self._is_power(self(head.args[0]), head):
            return name.text != "e"
        is_bold = name.text.startswith(r"\mathbf") and letter(name.text).isupper()
        return not (symbol.shape or is_bold or (is_sum and symbol.brackets == "factor"))

    def _shape(self, written: Node) -> str:
        key = key_of(written)
        if key is None:
            return ""
        name, has_subscript, is_applied = key
        if name.startswith(r"\nabla"):
            return "matrix" if "^2" in name else "vector"
        if r"\mathbf" in name and not is_applied:
            return "array"
        own = self._symbol(written).shape
        if own or is_applied:
            return own
        relatives = [(name, not has_subscript, False), (letter(name), has_subscript, False)]
        shapes = [self.table[other].shape for other in relatives if other in self.table]
        return next((shape for shape in shapes if shape not in ("", "number")), "vector" if name.startswith(r"\vec") else "")

    def _marked(self, unknown: Node, written: Node) -> Node:
        shape = self._shape(written)
        if shape == "array":
            shape = "matrix" if is_capital(written) else "vector"
        return node(shape[:3], unknown) if shape in ("matrix", "vector") else unknown

    def _with_matrices(self, factors: list[Node]) -> list[Node]:
        """Beside a vector or a matrix, a capital is a matrix unless it is known to be a number."""
        if len(factors) < 2 or not any(map(is_array, factors)):
            return factors
        return [self._as_matrix(factor) for factor in factors]

    def _as_matrix(self, factor: Node) -> Node:
        if factor.op in ("pow", "neg"):
            return factor.rebuilt([self._as_matrix(factor.args[0]), *factor.args[1:]])
        if factor.op in ("add", "mul"):
            return factor.rebuilt(map(self._as_matrix, factor.args))
        if factor.op not in ("sym", "sub", "label", "apply") or not is_capital(factor):
            return factor
        ops = {part.op for part in _spine(factor)}
        key = (head_of(factor).text, "sub" in ops, "apply" in ops)
        return factor if self.table.get(key, Symbol()).shape == "number" else node("mat", factor)

    def _raised(self, base: Node, written: Node) -> Node:
        above = written.args[1]
        if is_transposition(written) or (above.text == "T" and is_array(base)):
            return node("transpose", base)
        if written.args[0] is sym("e") and above.op != "paren" and not is_array(base):
            return node("fn", self(above), text="exp")
        if self._is_power(base, written):
            return node("pow", base, self(above))
        label = node("label", _unmarked(base), self._script(above))
        return node(base.op, label) if base.op in ("vec", "mat") else node("mat", label) if is_array(base) else label

    def _is_power(self, base: Node, written: Node) -> bool:
        below, above = written.args
        if above.op == "join" and above.text == " ":
            return below.op == "num"
        if above.op in ("paren", "join", "word", "fence", "relation", "nothing") or above.has(lambda part: part.op == "word"):
            return above.op == "paren" and (below.op == "num" or above.args[0].op == "div")
        if base.op == "vec":
            return False
        if head_of(base).op != "sym":
            return True
        symbol = self._symbol(below)
        if not above.symbols:
            return symbol.superscript != "iterate" or above.op != "num"
        if base.op == "mat" or symbol.superscript == "iterate" or above.text.startswith("\\math"):
            return False
        return base.op == "sym" and symbol.shape == "number" and symbol.brackets != "function"


def _spine(tree: Node) -> list[Node]:
    return [tree, *_spine(tree.args[0])] if tree.op in ("sub", "label", "apply") else [tree]


def _unmarked(tree: Node) -> Node:
    if tree.op in ("vec", "mat"):
        return tree.args[0]
    return tree if tree.op == "apply" or not tree.args else tree.rebuilt(map(_unmarked, tree.args))
