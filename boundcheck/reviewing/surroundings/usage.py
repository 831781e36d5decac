"""The table of symbols. A symbol is what its nearest declaration or telling use makes it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ..notation.clauses import Clause
from ..notation.nodes import BIG, ONE, ZERO, Node, head_of, terms_of
from ..notation.vocabulary import ORDERS

#: A family of symbols (x, x' and x^* are one), and whether it has a subscript and arguments.
Key = tuple[str, bool, bool]
#: Each question that the table answers, with its answers. Where two are equally near, the first is the safer.
QUESTIONS = {
    "shape": ("matrix", "vector", "array", "number"),
    "brackets": ("function", "factor"),
    "superscript": ("iterate",),
    "range": ("count", "measure"),
}
_QUESTION_OF = {answer: question for question, answers in QUESTIONS.items() for answer in answers}
_DECLARED = {
    "matrix": r"matri(x|ces)|laplacian|hessian|operators?",
    "vector": r"vectors?|iterates?|gradients?",
    "number": r"constants?|scalars?|numbers?|integers?|step[ -]?sizes?|rate|reals?",
    "function": r"functions?|maps?|mappings?",
    "measure": r"measures?|distributions?|densit(y|ies)|polic(y|ies)",
}
#: How many formulas away a use still counts.
REACH = 400


class Symbol(NamedTuple):
    shape: str = ""
    brackets: str = ""
    superscript: str = ""
    range: str = ""


@cache
def family(name: str) -> str:
    return re.sub(r"('|\^[*+-]|\^\\[a-z]+)+$", "", name)


@cache
def letter(name: str) -> str:
    """The symbol without its fonts and accents."""
    found = re.findall(r"\\?[A-Za-z0-9]+", family(name))
    return found[-1] if found else name


def key_of(tree: Node) -> Key | None:
    ops = []
    while tree.op in ("sub", "script", "call", "label"):
        ops.append(tree.op)
        tree = tree.args[0]
    return (family(tree.text), "sub" in ops, "call" in ops) if tree.op == "sym" else None


def is_capital(tree: Node) -> bool:
    return head_of(tree).op == "sym" and letter(head_of(tree).text).lstrip("\\")[:1].isupper()


def _unsigned_terms(tree: Node) -> list[Node]:
    return [term.args[0] if term.op == "neg" else term for term in terms_of(tree)]


def is_transposition(tree: Node) -> bool:
    return tree.op == "script" and tree.args[1].text in (r"\top", r"\mathrm{T}", r"\mathrm{t}")


class Usage:
    def __init__(self) -> None:
        self.seen: dict[tuple[Key, str], list[tuple[int, str]]] = defaultdict(list)
        self.keys: dict[str, set[Key]] = defaultdict(set)

    def note(self, at: int, clauses: Iterable[Clause], before: str, after: str) -> None:
        """Take in the formula at this place, with the words round it. Places must come in order."""
        found: set[tuple[Key | None, str]] = set()
        for clause in clauses:
            found.update(fact for side in clause.sides for fact in _uses(side))
            found.update(_related(clause))
            found.update(
                (key_of(side), answer) for side in (clause.sides[0], *clause.also) for answer in _declared(before, after)
            )
            found.update((key, "array") for key in self._beside_arrays(at, clause, found))
        for key, answer in found:
            if key:
                self.seen[key, _QUESTION_OF[answer]].append((at, answer))
                self.keys[key[0]].add(key)

    def _beside_arrays(self, at: int, clause: Clause, found: set[tuple[Key | None, str]]) -> list[Key | None]:
        """What is added to a vector, or equal to one, is a vector."""
        if not clause.signs or any(ORDERS.get(sign.text) != "==" for sign in clause.signs):
            return []
        keys = [key_of(term) for side in clause.sides for term in terms_of(side) if term.op in ("sym", "sub")]
        if not any(
            key and ((key, "array") in found or self._nearest(key, "shape", at, 30) not in ("", "number")) for key in keys
        ):
            return []
        return [
            key_of(carrier) for side in clause.sides for carrier in _carriers(side) if (key_of(carrier), "number") not in found
        ]

    def _nearest(self, key: Key, question: str, at: int, reach: int = REACH) -> str:
        uses = self.seen.get((key, question), [])
        middle = bisect_left(uses, (at, ""))
        # What was said before a formula counts for more than what is said after it.
        ranked = [(max(at - place, 3 * (place - at)), answer) for place, answer in uses[max(middle - 8, 0) : middle + 8]]
        # A function that is read as a product is a misreading. A product that is read as a function only loses a proof.
        ranked = [(distance // 8 - 2 if answer == "function" else distance, answer) for distance, answer in ranked]
        near = [(distance, QUESTIONS[question].index(answer), answer) for distance, answer in ranked if distance <= reach]
        return min(near)[2] if near else ""

    def table(self, at: int, names: Iterable[str]) -> dict[Key, Symbol]:
        keys = {key for name in names for key in self.keys.get(family(name), ())}
        return {key: Symbol(*(self._nearest(key, question, at) for question in QUESTIONS)) for key in keys}


def _declared(before: str, after: str) -> Iterator[str]:
    """As in "the matrix $A$", "let $x$ be a vector" and "$L$-Lipschitz"."""
    for answer, words in _DECLARED.items():
        if re.search(rf"\b({words}) ?$", before[-14:]) or re.match(
            rf" ?(be|is|are) ((an?|the|two|three) )?([\w-]+ ){{0,2}}({words})\b", after
        ):
            yield answer
    if after.startswith("-"):
        yield "number"


def _related(clause: Clause) -> Iterator[tuple[Key | None, str]]:
    for at, sign in enumerate(clause.signs):
        left, right = clause.sides[at : at + 2]
        lefts = [left, *clause.also] if at == 0 else [left]
        if sign.text in (r"\preceq", r"\succeq", r"\prec", r"\succ"):
            yield from ((key_of(carrier), "array") for side in (*lefts, right) for carrier in _carriers(side))
        elif sign.text == r"\in" and (shape := _shape_of_members(right)):
            yield from ((key_of(side), shape) for side in lefts)
        elif sign.text in ORDERS:
            for sides, other in ((lefts, right), ([right], left)):
                if other.op == "num" and (other is not ZERO or sign.text in "<>"):
                    yield from ((key_of(side), "number") for side in sides)


def _shape_of_members(members: Node) -> str:
    if members.op == "script" and head_of(members).text in (r"\mathbb{R}", r"\mathbb{C}", r"\mathbf{R}"):
        return "matrix" if members.args[1].op == "mul" else "vector"
    is_interval = members.op == "fence" and members.text[0] in "(["
    return "number" if is_interval or family(head_of(members).text) in (r"\mathbb{R}", r"\mathbb{N}", r"\mathbb{Z}") else ""


def _carriers(tree: Node) -> Iterator[Node]:
    """The factor of each term that makes it a vector, if it is one: the last that is not plainly a number."""
    if tree.op == "add":
        for term in tree.args:
            yield from _carriers(term)
    elif tree.op in ("neg", "paren", "div", "brace"):
        yield from _carriers(tree.args[0])
    elif tree.op in ("sum", "mean", "int"):
        yield from _carriers(tree.args[1])
    elif tree.op == "mul" and not any(is_transposition(factor) or factor.op in ("norm", "inner") for factor in tree.args):
        yield from _carriers(tree.args[-1])
    elif tree.op == "call" and tree.args[1].op == "add" and not head_of(tree).text.startswith(r"\nabla"):
        yield from _carriers(tree.args[1])
    elif tree.op == "script" and (is_transposition(tree) or tree.args[1].op == "neg"):
        yield from _carriers(tree.args[0])
    elif key_of(tree):
        yield tree


def _numbers(tree: Node) -> Iterator[Node]:
    """The symbols that must be numbers if the tree is one, and has no vectors in it."""
    if tree.op in ("add", "neg", "paren", "div", "mul"):
        if not tree.has(lambda part: is_transposition(part) or (part.op == "script" and part.args[1].text == "T")):
            for argument in tree.args:
                yield from _numbers(argument)
    elif tree.op == "script" and tree.args[1].op == "num":
        yield from _numbers(tree.args[0])
    elif key_of(tree):
        yield tree


@cache
def _uses(side: Node) -> frozenset[tuple[Key | None, str]]:
    found: set[tuple[Key | None, str]] = set()
    for part in side.walk():
        op, args = part.op, part.args
        arrays: Iterable[Node] = ()
        numbers: Iterable[Node] = ()
        if op in ("norm", "trace") or is_transposition(part):
            arrays = args[:1]
        elif op == "inner":
            arrays = args[:2]
        elif op == "div":
            numbers = args[1:]
        elif op == "pow" or (op == "fn" and part.text != "abs"):
            numbers = args[:1]
        elif op == "range":
            numbers = args
            found.update([(key_of(args[2]), "count")] if args[2].op in ("sym", "sub") and args[1] is ONE else ())
        elif op == "add":
            numbers = args if any(term.op == "num" and term is not ZERO for term in args) else ()
        elif op == "mul":
            arrays = [x for at, factor in enumerate(args[:-1]) if is_row(factor) for x in (factor.args[0], args[-1])]
            first_row = next((at for at, factor in enumerate(args) if is_row(factor)), len(args))
            found.update((key_of(factor), "array") for factor in args[first_row:] if is_capital(factor))
            found.update((key_of(factor), "factor") for factor in args if factor.op in ("sym", "sub"))
        elif op == "call":
            arrays = [args[0].args[0], args[1]] if is_row(args[0]) and args[1].op == "add" else ()
            is_argument = args[1].op in ("sym", "sub", "num", "join", "relation", "call") and not is_row(args[0])
            found.update([(key_of(args[0]), "function")] if is_argument and args[0].op != "call" else ())
        elif op == "script" and args[0].op in ("sym", "sub"):
            numbers = args[1:] if args[0].text == "e" else ()
            found.update([(key_of(part), "iterate")] if args[1] in (ZERO, ONE) else ())
        products = [term for array in arrays if op != "mul" for term in _unsigned_terms(array) if term.op == "mul"]
        found.update((key_of(term.args[-2]), "array") for term in products if is_capital(term.args[-2]) and key_of(term.args[-1]))
        found.update((key_of(carrier), "array") for array in arrays for carrier in _carriers(array))
        for tree in (tree for whole in numbers for tree in _numbers(whole)):
            found.update(
                [(key_of(tree), "number"), (key_of(tree), "factor")] if tree.op in ("sym", "sub") else [(key_of(tree), "number")]
            )
        if op in BIG and args[0].op == "over" and args[0].args[0].text == r"\in":
            member, members = args[0].args[0].args
            found.update([(key_of(member), shape)] if (shape := _shape_of_members(members)) else ())
    return frozenset(found)


def is_row(factor: Node) -> bool:
    """Whether a factor that others follow is transposed. After a Greek letter or a bracket with a number, T is an exponent."""
    if factor.op != "script" or factor.args[1].text != "T":
        return is_transposition(factor)
    base = factor.args[0]
    if base.op == "paren":
        return not any(term.op == "num" for term in terms_of(base.args[0]))
    return base.op != "num" and head_of(base).text not in ("e", r"\gamma", r"\rho", r"\beta", r"\alpha", r"\delta")
