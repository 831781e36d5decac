"""Terms: immutable, shared, and never simplified, so that x/x keeps its undefined point."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from .errors import InputError, SortError
from .printing import show
from .scope import ARRAYS, NO_SCOPE, SPACE, Kind, Scope, Sort, names_in
from .signatures import SIGNATURES, overloads, spelling

Like: TypeAlias = "Term | int | Fraction"

_shared: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_sharing = threading.Lock()


class Term:
    """One node. Equal terms are one object, so `==` and `is` both compare structure; `a.eq(b)` is the relation.

    A leaf's `op` is "num" (with `value`), "var" (a real variable, with `name`), "const" (pi, e or oo), or "symbol" (any
    other name, with its `kind`). Every other `op` has a signature, against which the node's sort was checked.
    """

    __slots__ = (
        "op", "args", "value", "name", "kind", "sort", "variables", "scope", "is_scalar", "depth", "size", "text", "identity",
        "__weakref__",
    )  # fmt: skip
    op: str
    args: tuple[Term, ...]
    value: Fraction
    name: str
    kind: Kind
    sort: Sort
    #: The free names, of every kind.
    variables: frozenset[str]
    #: Those that are not real variables.
    scope: Scope
    #: Whether it is made of real variables, functions of reals, sums and products alone.
    is_scalar: bool
    depth: int
    size: int
    text: str | None
    identity: str | None

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a term is immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return _node, (self.op, self.args, self.value, self.name, self.kind)

    def __str__(self) -> str:
        return show(self)

    __repr__ = __str__

    @property
    def is_binder(self) -> bool:
        return bool(self.args) and SIGNATURES[self.op].binds

    @property
    def body(self) -> Term:
        return self._bound_parts()[0]

    @property
    def index(self) -> Term:
        return self._bound_parts()[1]

    @property
    def ends(self) -> tuple[Term, ...]:
        return self._bound_parts()[2:]

    @property
    def first(self) -> Term:
        return self.ends[0]

    @property
    def last(self) -> Term:
        return self.ends[1]

    def _bound_parts(self) -> tuple[Term, ...]:
        if not self.is_binder:
            raise TypeError(f"{self} binds no name")
        return self.args

    def at(self, index: Like) -> Term:
        """A binder's body, with this term for its index."""
        return self.body.subs({self.index.name: index})

    def rebound(
        self, body: Term | None = None, index: Term | None = None, first: Like | None = None, last: Like | None = None
    ) -> Term:
        """The same binder, with some parts changed. A new index is not put into the body."""
        changes = (body, index, first, last)
        return apply(self.op, *(old if new is None else new for old, new in zip(self._bound_parts(), changes, strict=False)))

    @property
    def needed(self) -> tuple[Term, ...]:
        """The arguments that have a value wherever this term has one."""
        if not self.args or SIGNATURES[self.op].lazy:
            return ()
        return self.ends if self.is_binder else self.args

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
        """Put terms for free real variables, all at once."""
        return self.replace({var(name): as_term(value) for name, value in values.items() if name in self.variables})

    def replace(self, changes: Mapping[Term, Term]) -> Term:
        """Put terms for subterms, outermost first. A bound index is never touched, and never captures a variable."""
        if any(old.sort is not new.sort for old, new in changes.items()):
            raise SortError("a term can give way only to one of its own sort")
        done = dict(changes)
        names = variables_of(changes) if all(old.variables for old in changes) else None

        def visit(term: Term) -> Term:
            if term in done:
                return done[term]
            if names is not None and names.isdisjoint(term.variables):
                return term
            if term.is_binder:
                body, index = term.body, term.index
                taken = variables_of([*changes, *changes.values()])
                renamed = var(fresh_name(index.name, taken | body.variables)) if index.name in taken else index
                inner = body if renamed is index else body.replace({index: renamed})
                changed = visit(inner)
                if renamed is not index and index.name not in changed.variables:
                    changed, renamed = changed.replace({renamed: index}), index
                done[term] = apply(term.op, changed, renamed, *map(visit, term.ends))
            else:
                done[term] = apply(term.op, *map(visit, term.args)) if term.args else term
            return done[term]

        return visit(self) if changes else self

    def subterms(self, *, bound: bool = False) -> Iterator[Term]:
        """Each distinct subterm, inner ones first. Unless `bound`, only those that have a value wherever this term has."""
        seen: set[Term] = set()
        stack = [(self, False)]
        while stack:
            term, ready = stack.pop()
            if ready:
                yield term
            elif term not in seen:
                seen.add(term)
                stack.append((term, True))
                inside = term.args if bound else term.needed
                stack.extend((argument, False) for argument in reversed(inside))


_NO_VALUE, _REAL = Fraction(0), Kind(Sort.REAL)


def _node(op: str, args: tuple[Term, ...] = (), value: Fraction = _NO_VALUE, name: str = "", kind: Kind = _REAL) -> Term:
    key = (op, args) if args else (op, name, value.numerator, value.denominator, kind)
    term = _shared.get(key)
    if term is not None:
        return term
    facts = _compound_facts(op, args) if args else _leaf_facts(op, name, kind)
    term = object.__new__(Term)
    for field, content in zip(Term.__slots__, (op, args, value, name, kind, *facts, None, None), strict=False):
        object.__setattr__(term, field, content)
    with _sharing:
        return _shared.setdefault(key, term)


_Facts: TypeAlias = tuple[Sort, frozenset[str], Scope, bool, int, int]


def _leaf_facts(op: str, name: str, kind: Kind) -> _Facts:
    """The sort, the free names, the scope, whether it is scalar, the depth and the size."""
    if op == "symbol":
        return Sort.FAMILY if kind.rank else kind.sort, frozenset([name]), frozenset([(name, kind)]), False, 1, 1
    return Sort.REAL, frozenset([name]) if op == "var" else frozenset(), NO_SCOPE, True, 1, 1


def _compound_facts(op: str, args: tuple[Term, ...]) -> _Facts:
    signature = SIGNATURES[op]
    scope, is_scalar, depth, size = NO_SCOPE, signature.scalar, 0, 1
    for argument in args:
        depth, size = max(depth, argument.depth), size + argument.size
        if not argument.is_scalar:
            scope, is_scalar = scope | argument.scope, False
    sort = Sort.REAL if is_scalar else _sort_of(op, args)
    if sort is None:
        raise SortError(_mismatch(op, args))
    if is_scalar and signature.result([Sort.REAL] * len(args)) is None:
        raise SortError(_mismatch(op, args))
    _check_shape(op, args)
    if signature.binds:
        body, index, *ends = args
        return sort, body.variables - {index.name} | variables_of(ends), scope, is_scalar, depth + 1, size
    return sort, variables_of(args), scope, is_scalar, depth + 1, size


def _sort_of(op: str, args: tuple[Term, ...]) -> Sort | None:
    """The sort of the result, if the operation takes these arguments."""
    if op in ("independent", "rademacher"):
        return SIGNATURES[op].result([Sort.FAMILY if argument.op == "symbol" else argument.sort for argument in args])
    sort = SIGNATURES[op].result([argument.sort for argument in args])
    if op == "entry" and sort:
        family, *indices = args
        return family.kind.sort if len(indices) == family.kind.rank else None
    if op == "equal" and sort and args[1].sort is Sort.REAL:
        return sort if args[1] is ZERO else None
    return sort


def _mismatch(op: str, args: tuple[Term, ...]) -> str:
    if spelling(op) == "entry" and args[0].sort is Sort.FAMILY and len(args) - 1 != args[0].kind.rank:
        return f"{args[0]} takes {args[0].kind.rank} index(es), and has {len(args) - 1} here"
    action = {
        "add": "+", "sub": "-", "mul": "a product", "div": "a quotient", "pow": "a power", "neg": "-", "entry": "an index",
        "value": "a function's value",
    }.get(spelling(op), spelling(op))  # fmt: skip
    return f"{action} has no meaning for " + " and ".join(f"the {argument.sort} {argument}" for argument in args)


def _check_shape(op: str, args: tuple[Term, ...]) -> None:
    """What the sorts alone do not say."""
    if op == "chain":
        are_links = all(link.op in _NEGATED for link in args)
        if not are_links or any(before.args[1] is not after.args[0] for before, after in pairwise(args)):
            raise SortError("each link of a chain is a relation between numbers, and starts where the last one ended")
    if op == "or" and any(side.op == "or" for side in args):
        raise SortError("the sides of `or` are listed in one node")
    if not SIGNATURES[op].binds:
        return
    body, index, *ends = args
    if index.op != "var" or index.name in names_in(body.scope):
        raise SortError(f"{index} cannot be the index of {spelling(op)}: that must be a name with no other meaning")
    is_endless = op == "integral" or OO in ends
    if is_endless and not SIGNATURES[op].scalar and not SIGNATURES[op].unbounded:
        raise SortError(f"the ends of this {spelling(op)} must be finite")
    if is_endless and body.scope:
        unknowns = (part for part in body.subterms(bound=True) if part.op in ("entry", "coordinate", "value", "grad"))
        if any(index.name in part.variables for part in unknowns):
            raise SortError("an unknown sequence or function cannot be integrated, or added up without end")


def num(value: int | Fraction) -> Term:
    return _node("num", value=value if isinstance(value, Fraction) else Fraction(value))


def var(name: str) -> Term:
    return symbol(name, _REAL)


def symbol(name: str, kind: Kind) -> Term:
    """A name of any kind: a vector, a sequence, a random variable, a function."""
    # Certificates know a term by its text, so a name must not read as anything else.
    if not name.isidentifier() or name == "oo":
        raise InputError(f"{name[:40]!r} cannot name a variable. Use a letter, then letters, digits or _.")
    return _node("var", name=name) if kind == _REAL else _node("symbol", name=name, kind=kind)


def as_term(value: Like) -> Term:
    if isinstance(value, Term):
        return value
    if not isinstance(value, int | Fraction):
        raise TypeError(f"a term is built from terms, integers and Fractions, not from {value!r}")
    return num(value)


def apply(op: str, *arguments: Like) -> Term:
    """The node `op` on these arguments. Only -3 and 1/3 are folded: they are how numbers are written.

    Among the operations that are written alike, the sorts decide: "add" on two vectors gives a node "plus".
    """
    args = tuple(map(as_term, arguments))
    if (existing := _shared.get((op, args))) is not None:
        return existing
    if op not in SIGNATURES or not args:
        raise SortError(f"there is no operation {op!r} on {len(args)} arguments")
    if not all(argument.is_scalar for argument in args):
        return _overloaded(op, args)
    if op == "neg" and args[0].op == "num":
        return num(-args[0].value)
    if op == "div" and args[0].op == args[1].op == "num" and args[1].value:
        return num(args[0].value / args[1].value)
    return _node(op, args)


def _overloaded(op: str, args: tuple[Term, ...]) -> Term:
    if spelling(op) == "mul" and args[0].sort in ARRAYS and args[-1].sort is Sort.REAL:
        args = args[::-1]
    if spelling(op) == "==" and args[0] is ZERO and args[-1].sort in ARRAYS:
        args = args[::-1]
    if _sort_of(op, args) is None:
        op = next((other for other in overloads(op) if _sort_of(other, args)), op)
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
DIM, IDENTITY = (symbol(name, dict(SPACE)[name]) for name in ("dim", "Id"))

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
        forward, backward = self.sides, (self.right, self.left)
        return {"<~": [forward], ">~": [backward], "~~": [forward, backward]}.get(self.op, [])

    @property
    def term(self) -> Term:
        """The relation as a term of the sort TRUTH, which can stand in `all`, `indicator` or `P[...]`."""
        return apply(self.op, self.left, self.right)

    def mirrored(self) -> Relation:
        return Relation(self.right, _MIRRORED.get(self.op, self.op), self.left)

    def negated(self) -> Relation:
        return Relation(self.left, _NEGATED[self.op], self.right)

    def subs(self, values: Mapping[str, Like]) -> Relation:
        return Relation(self.left.subs(values), self.op, self.right.subs(values))

    def replace(self, changes: Mapping[Term, Term]) -> Relation:
        return Relation(self.left.replace(changes), self.op, self.right.replace(changes))
