"""Terms: immutable, shared, and never simplified, so that x/x keeps its undefined point."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from .errors import InputError

_UNARY = """exp log2 log10 sqrt abs floor ceil sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc
    gamma loggamma digamma zeta lambertw factorial"""
#: The functions of the plain language, with their least and greatest number of arguments.
FUNCTIONS: dict[str, tuple[int, int]] = {
    **dict.fromkeys(_UNARY.split(), (1, 1)),
    **dict.fromkeys(("min", "max"), (2, 64)),
    **dict.fromkeys(("sum", "prod"), (4, 4)),
    "log": (1, 2),
    "binomial": (2, 2),
}
BINDERS = ("sum", "prod")
Like: TypeAlias = "Term | int | Fraction"

_shared: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_sharing = threading.Lock()


class Term:
    """One node. Equal terms are one object, so `==` and `is` both compare structure; `a.eq(b)` is the relation.

    `op` is "num" (with `value`), "var" or "const" (with `name`: pi, e, oo), "add", "sub", "mul", "div", "pow", "neg",
    or a function's name. "sum" and "prod" have the arguments (body, index variable, first, last).
    """

    __slots__ = ("op", "args", "value", "name", "variables", "depth", "size", "text", "__weakref__")
    op: str
    args: tuple[Term, ...]
    value: Fraction
    name: str
    variables: frozenset[str]
    depth: int
    size: int
    text: str | None

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a term is immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return _node, (self.op, self.args, self.value, self.name)

    def __str__(self) -> str:
        from .printing import show

        return show(self)

    __repr__ = __str__

    def __add__(self, other: Like) -> Term:
        return apply("add", self, other)

    def __radd__(self, other: Like) -> Term:
        return apply("add", other, self)

    def __sub__(self, other: Like) -> Term:
        return apply("sub", self, other)

    def __rsub__(self, other: Like) -> Term:
        return apply("sub", other, self)

    def __mul__(self, other: Like) -> Term:
        return apply("mul", self, other)

    def __rmul__(self, other: Like) -> Term:
        return apply("mul", other, self)

    def __truediv__(self, other: Like) -> Term:
        return apply("div", self, other)

    def __rtruediv__(self, other: Like) -> Term:
        return apply("div", other, self)

    def __pow__(self, other: Like) -> Term:
        return apply("pow", self, other)

    def __rpow__(self, other: Like) -> Term:
        return apply("pow", other, self)

    def __neg__(self) -> Term:
        return apply("neg", self)

    def __lt__(self, other: Like) -> Relation:
        return Relation(self, "<", as_term(other))

    def __le__(self, other: Like) -> Relation:
        return Relation(self, "<=", as_term(other))

    def __gt__(self, other: Like) -> Relation:
        return Relation(self, ">", as_term(other))

    def __ge__(self, other: Like) -> Relation:
        return Relation(self, ">=", as_term(other))

    def eq(self, other: Like) -> Relation:
        return Relation(self, "==", as_term(other))

    def ne(self, other: Like) -> Relation:
        return Relation(self, "!=", as_term(other))

    def subs(self, values: Mapping[str, Like]) -> Term:
        """Put terms for free variables, all at once."""
        return self.replace({var(name): as_term(value) for name, value in values.items() if name in self.variables})

    def replace(self, changes: Mapping[Term, Term]) -> Term:
        """Put terms for subterms, outermost first. A sum's index is never touched, and never captures a variable."""
        done = dict(changes)

        def visit(term: Term) -> Term:
            if term in done:
                return done[term]
            if term.op in BINDERS:
                body, index, first, last = term.args
                taken = variables_of([*changes, *changes.values()])
                renamed = var(fresh_name(index.name, taken | body.variables)) if index.name in taken else index
                inner = body if renamed is index else body.replace({index: renamed})
                changed = visit(inner)
                if renamed is not index and index.name not in changed.variables:
                    changed, renamed = changed.replace({renamed: index}), index
                done[term] = apply(term.op, changed, renamed, visit(first), visit(last))
            else:
                done[term] = apply(term.op, *map(visit, term.args)) if term.args else term
            return done[term]

        return visit(self) if changes else self

    def subterms(self, *, bound: bool = False) -> Iterator[Term]:
        """Each distinct subterm, inner ones first. The bodies of sums are entered only if `bound`."""
        seen: set[Term] = set()
        stack = [(self, False)]
        while stack:
            term, ready = stack.pop()
            if ready:
                yield term
            elif term not in seen:
                seen.add(term)
                stack.append((term, True))
                inside = term.args[2:] if term.op in BINDERS and not bound else term.args
                stack.extend((argument, False) for argument in reversed(inside))


_NO_VALUE = Fraction(0)


def _node(op: str, args: tuple[Term, ...] = (), value: Fraction = _NO_VALUE, name: str = "") -> Term:
    key = (op, args) if args else (op, name, value.numerator, value.denominator)
    term = _shared.get(key)
    if term is not None:
        return term
    if op in BINDERS:
        variables = args[0].variables - {args[1].name} | args[2].variables | args[3].variables
    else:
        variables = frozenset([name]) if op == "var" else variables_of(args)
    depth, size = 0, 1
    for argument in args:
        depth, size = max(depth, argument.depth), size + argument.size
    term = object.__new__(Term)
    for field, content in zip(Term.__slots__, (op, args, value, name, variables, depth + 1, size, None), strict=False):
        object.__setattr__(term, field, content)
    with _sharing:
        return _shared.setdefault(key, term)


def num(value: int | Fraction) -> Term:
    return _node("num", value=value if isinstance(value, Fraction) else Fraction(value))


def var(name: str) -> Term:
    # Certificates and normal forms know a term by its text, so a name must not read as anything else.
    if not name.isidentifier() or name == "oo":
        raise InputError(f"{name[:40]!r} cannot name a variable. Use a letter, then letters, digits or _.")
    return _node("var", name=name)


def as_term(value: Like) -> Term:
    if isinstance(value, Term):
        return value
    if not isinstance(value, int | Fraction):
        raise TypeError(f"a term is built from terms, integers and Fractions, not from {value!r}")
    return num(value)


def apply(op: str, *arguments: Like) -> Term:
    """The node `op` on these arguments. Only -3 and 1/3 are folded: they are how numbers are written."""
    args = tuple(map(as_term, arguments))
    if op == "neg" and args[0].op == "num":
        return num(-args[0].value)
    if op == "div" and args[0].op == args[1].op == "num" and args[1].value:
        return num(args[0].value / args[1].value)
    return _node(op, args)


def function(name: str) -> Callable[..., Term]:
    """`function("log")(x)` is the term log(x)."""
    return lambda *arguments: apply(name, *arguments)


def variables_of(items: Iterable[Term | Relation]) -> frozenset[str]:
    found: frozenset[str] = frozenset()
    for item in items:
        if not item.variables <= found:
            found = found | item.variables if found else item.variables
    return found


def fresh_name(stem: str, taken: Iterable[str]) -> str:
    """`stem`, or `stem` with the least number after it that makes the name new."""
    used, name, count = set(taken), stem, 0
    while name in used:
        count += 1
        name = f"{stem}{count}"
    return name


PI, E, OO = (_node("const", name=name) for name in ("pi", "e", "oo"))
ZERO, ONE = num(0), num(1)

RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
#: Up to a constant: at most, at least, and both.
RATES = ("<~", ">~", "~~")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "<~": ">~", ">~": "<~"}
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


@dataclass(frozen=True, slots=True)
class Relation:
    """`left op right`. It is true at a point only if both sides have a value there."""

    left: Term
    op: str
    right: Term

    def __bool__(self) -> bool:
        raise TypeError(f"the relation {self} has no truth value until it is checked")

    def __str__(self) -> str:
        return f"{self.left} {self.op} {self.right}"

    __repr__ = __str__

    @property
    def variables(self) -> frozenset[str]:
        return self.left.variables | self.right.variables

    @property
    def sides(self) -> tuple[Term, Term]:
        return self.left, self.right

    @property
    def gap(self) -> Term:
        """The side that is said to be larger, minus the other; left minus right for == and !=."""
        small, large = (self.left, self.right) if self.op in ("<", "<=") else (self.right, self.left)
        return large if small is ZERO else large - small

    @property
    def rate_pairs(self) -> list[tuple[Term, Term]]:
        """Each (f, g) for which the relation says f <~ g."""
        return [self.sides] * (self.op in ("<~", "~~")) + [(self.right, self.left)] * (self.op in (">~", "~~"))

    def mirrored(self) -> Relation:
        return Relation(self.right, _MIRRORED.get(self.op, self.op), self.left)

    def negated(self) -> Relation:
        return Relation(self.left, _NEGATED[self.op], self.right)

    def subs(self, values: Mapping[str, Like]) -> Relation:
        return Relation(self.left.subs(values), self.op, self.right.subs(values))

    def replace(self, changes: Mapping[Term, Term]) -> Relation:
        return Relation(self.left.replace(changes), self.op, self.right.replace(changes))
