"""Drafts: formulas as they were written, before it is known which names are vectors, random or defined.

A draft is shaped like a term, but any operation may stand on any arguments. `meaning/` makes terms of them.
A condition is a draft too: a relation, `and`, `or`, a definition `:=`, or a word such as `vector` on its subject.
`forall` has a body, a variable, and the conditions on that variable.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from ..terms import PROPERTIES, SIGNATURES, Scope, Sort, Term, fresh_name
from ..terms.limits import MAX_DEPTH

#: A name and the number of its indices. `x` and `x[t]` are two things until their kinds are known.
Key: TypeAlias = tuple[str, int]
Like: TypeAlias = "Draft | int | Fraction"
#: A flat sum that would pass the limit on depth is cut into brackets of this many terms.
_BLOCK = 40
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}

_shared: WeakValueDictionary[tuple[Any, ...], Draft] = WeakValueDictionary()
_sharing = threading.Lock()


@dataclass(frozen=True, eq=False, repr=False)
class Draft:
    """Equal drafts are one object. `name` is a leaf's, an entry's sequence, or a remark on how an operation was written."""

    op: str
    args: tuple[Draft, ...]
    name: str
    value: Fraction
    #: The free names that have no index.
    variables: frozenset[str]
    depth: int
    size: int

    def __add__(self, other: Like) -> Draft:
        return draft("add", self, other)

    def __sub__(self, other: Like) -> Draft:
        return draft("sub", self, other)

    def __mul__(self, other: Like) -> Draft:
        return draft("mul", self, other)

    def __truediv__(self, other: Like) -> Draft:
        return draft("div", self, other)

    def __pow__(self, other: Like) -> Draft:
        return draft("pow", self, other)

    def __neg__(self) -> Draft:
        return draft("neg", self)

    @property
    def is_binder(self) -> bool:
        return bool(self.args) and _binds(self.op)

    @property
    def bound_parts(self) -> tuple[Draft, Draft, list[Draft]]:
        """A binder's body, its index and its ends."""
        body, index, *ends = self.args
        return body, index, ends

    @property
    def key(self) -> Key | None:
        """What it names, if it is a name or an entry."""
        return (self.name, len(self.args)) if self.op in ("var", "entry") else None

    def parts(self, skipping: Callable[[Draft], bool] | None = None) -> Iterator[Draft]:
        """Each distinct part, outer ones first. A part that is skipped is not entered."""
        seen, stack = set(), [self]
        while stack:
            part = stack.pop()
            if part not in seen and not (skipping and skipping(part)):
                seen.add(part)
                yield part
                stack += reversed(part.args)

    def with_args(self, args: Iterable[Draft]) -> Draft:
        return draft(self.op, *args, name=self.name) if self.args else self

    def rewritten(self, change: Callable[[Draft], Draft]) -> Draft:
        """With `change` applied to each part, inner ones first. It pays no heed to what is bound."""
        done: dict[Draft, Draft] = {}
        for part in sorted(self.parts(), key=lambda part: part.depth):
            done[part] = change(part.with_args(done[argument] for argument in part.args))
        return done[self]

    def subs(self, values: Mapping[str, Draft]) -> Draft:
        """With drafts put for free names, all at once. A bound index captures nothing."""
        values = {name: value for name, value in values.items() if name in self.variables}
        if not values or self.op == "var":
            return values.get(self.name, self)
        if not self.is_binder:
            return self.with_args([argument.subs(values) for argument in self.args])
        body, index, ends = self.bound_parts
        inner = {name: value for name, value in values.items() if name != index.name}
        incoming = free_in(value for name, value in inner.items() if name in body.variables or self.op == "forall")
        renamed = var(fresh_name(index.name, incoming | body.variables)) if index.name in incoming else index
        inner[index.name] = renamed
        return self.with_args([body.subs(inner), renamed, *(end.subs(inner if self.op == "forall" else values) for end in ends)])


def _binds(op: str) -> bool:
    return op == "forall" or (op in SIGNATURES and SIGNATURES[op].binds)


def _node(op: str, args: tuple[Draft, ...] = (), name: str = "", value: Fraction = Fraction(0)) -> Draft:
    key = (op, args, name, value.numerator, value.denominator)
    if (known := _shared.get(key)) is not None:
        return known
    variables = frozenset([name]) if op == "var" else free_in(args)
    if args and _binds(op):
        body, index, *ends = args
        variables = variables - {index.name} if op == "forall" else body.variables - {index.name} | free_in(ends)
    depth, size = 1 + max((part.depth for part in args), default=0), 1 + sum(part.size for part in args)
    with _sharing:
        return _shared.setdefault(key, Draft(op, args, name, value, variables, depth, size))


def free_in(drafts: Iterable[Draft]) -> frozenset[str]:
    return frozenset().union(*(each.variables for each in drafts))


def parts_of(drafts: Iterable[Draft]) -> list[Draft]:
    seen: dict[Draft, None] = {}
    for each in drafts:
        seen.update(dict.fromkeys(each.parts(seen.__contains__)))
    return list(seen)


def num(value: int | Fraction) -> Draft:
    return _node("num", value=Fraction(value))


def var(name: str) -> Draft:
    return _node("var", name=name)


def constant(name: str) -> Draft:
    return _node("const", name=name)


def draft(op: str, *arguments: Like, name: str = "") -> Draft:
    """Only -3 and 1/3 are folded, as in terms."""
    args = tuple(each if isinstance(each, Draft) else num(each) for each in arguments)
    if op == "neg" and args[0].op == "num":
        return num(-args[0].value)
    if op == "div" and args[0].op == args[1].op == "num" and args[1].value:
        return num(args[0].value / args[1].value)
    return _node(op, args, name)


def draft_of(term: Term) -> Draft:
    """The draft of a term that is already built. The kinds of its names are stated by `declarations_of`."""
    done: dict[Term, Draft] = {}
    for part in term.subterms(bound=True):
        args = [done[argument] for argument in part.args]
        if not args:
            done[part] = num(part.value) if part.op == "num" else constant(part.name) if part.op == "const" else var(part.name)
        elif part.op == "entry":
            done[part] = draft("entry", *args[1:], name=args[0].name)
        else:
            op = part.op if part.op == "coordinate" else SIGNATURES[part.op].spelt_as or part.op
            done[part] = draft(op, *args, name="alone" if op in PROPERTIES else "")
    return done[term]


def declarations_of(scope: Scope) -> list[Draft]:
    declarations = []
    for name, kind in sorted(each for each in scope if not each[1].fixed):
        subject = draft("entry", *map(num, range(kind.rank)), name=name) if kind.rank else var(name)
        words = ["real" if kind.sort is Sort.REAL else str(kind.sort), *([kind.dependence or "random"] if kind.random else [])]
        declarations += [draft(word, subject) for word in words]
    return declarations


def joined(first: Draft, rest: list[tuple[str, Draft]]) -> Draft:
    """`first`, then each operation of a flat sum or product in turn. A long one is bracketed, to keep it shallow."""
    deepest = max([first.depth, *(operand.depth for _, operand in rest)])
    if len(rest) + deepest <= MAX_DEPTH - 1 or len(rest) < 2 * _BLOCK or any(op == "floordiv" for op, _ in rest):
        for op, operand in rest:
            first = draft("floor", first / operand) if op == "floordiv" else draft(op, first, operand)
        return first
    blocks = []
    for start in range(_BLOCK, len(rest), _BLOCK):
        (op, head), *others = rest[start : start + _BLOCK]
        head = {"sub": -head, "div": ONE / head}.get(op, head)
        blocks.append(("add" if op in ("add", "sub") else "mul", joined(head, others)))
    return joined(joined(first, rest[:_BLOCK]), blocks)


def shifted(end: Draft, step: int) -> Draft:
    """end + step, with the whole numbers gathered."""
    base, offset = with_offset(end)
    offset += step
    if base is ZERO:
        return num(offset)
    return base if not offset else base + offset if offset > 0 else base - -offset


def with_offset(end: Draft) -> tuple[Draft, int]:
    """The draft as something plus a whole number."""
    if end.op == "num" and end.value.denominator == 1:
        return ZERO, int(end.value)
    if end.op in ("add", "sub") and end.args[1].op == "num" and end.args[1].value.denominator == 1:
        base, offset = with_offset(end.args[0])
        return base, offset + int(end.args[1].value if end.op == "add" else -end.args[1].value)
    return end, 0


def negated(relation: Draft) -> Draft:
    return draft(_OPPOSITES[relation.op], *relation.args)


def conjuncts(condition: Draft) -> list[Draft]:
    return [each for part in condition.args for each in conjuncts(part)] if condition.op == "and" else [condition]


def together(conditions: Iterable[Draft]) -> Draft:
    listed = [each for condition in conditions for each in conjuncts(condition)]
    return listed[0] if len(listed) == 1 else draft("and", *listed)


ZERO, ONE = num(0), num(1)
E, PI, OO = map(constant, ("e", "pi", "oo"))
#: Stands for the ends of a range that was not written, as in \sum_i.
UNSAID = constant("unsaid")
