"""A strict reader of the plain language. It is all that replay reads; what people type goes through `reading`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction

from .claim import Claim, Domain
from .errors import InputError, SortError, error_at
from .limits import MAX_DEPTH, MAX_DIGITS
from .scope import DEPENDENCES, NO_SCOPE, Kind, Scope, Sort, with_space
from .signatures import FUNCTION_CLASSES, MATRIX_CLASSES, MEANS, PROPERTIES, RELATIONS, SIGNATURES
from .term import OO, PI, RATES, E, Relation, Term, apply, num, symbol, var
from .truths import chain_of, relations_of

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE]([-+]?[0-9]+))?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{NAME.pattern}|\*\*|[<>=!]=|[<>~]~|\S")
_SORTS = {
    "vector": Sort.VECTOR,
    **dict.fromkeys(("matrix", *MATRIX_CLASSES), Sort.MATRIX),
    **dict.fromkeys(("function", *FUNCTION_CLASSES), Sort.FUNCTION),
    **dict.fromkeys(("real", "integer", "rademacher"), Sort.REAL),
}
_OF_CHANCE = ("random", *DEPENDENCES)
_DECLARING = (*_SORTS, *_OF_CHANCE)
_MEAN_NAMED = {name: op for op, name in MEANS.items()}
_OPERATORS = {"+": ("add", 1), "-": ("sub", 1), "*": ("mul", 2), "/": ("div", 2), "^": ("pow", 4), "**": ("pow", 4)}
_SIGN_LEVEL = 3


def read_number(text: str) -> Fraction:
    """The exact value of an unsigned decimal such as 0.1 or 1e-9."""
    match = _NUMBER.fullmatch(text)
    if not match:
        raise InputError(f"{text[:40]!r} is not a number. Write it as 3, 0.1 or 1e-9.")
    if len(match[1]) > MAX_DIGITS or len(match[2] or "") > 9 or abs(int(match[2] or 0)) > MAX_DIGITS:
        raise InputError(f"the number {text[:40]} has over {MAX_DIGITS} digits. Write it as a power, such as 10^20000.")
    return Fraction(Decimal(text))


def read_term(text: str, variables: Iterable[str] = (), scope: Scope = NO_SCOPE) -> Term:
    """One term, of any sort but TRUTH. `e` and `pi` are the constants unless they are among `variables`."""
    reader = _Reader(text, variables, scope)
    with reader.whole_text():
        return reader.finite()


def read_relation(text: str, variables: Iterable[str] = (), scope: Scope = NO_SCOPE) -> Relation:
    """One relation between numbers."""
    reader = _Reader(text, variables, scope)
    with reader.whole_text():
        links = relations_of(chain_of(*reader.chain(RELATIONS)))
        if links is None or len(links) > 1:
            raise reader.error("one relation between numbers is wanted, not a chain")
        return links[0]


def read_condition(text: str, variables: Iterable[str] = (), scope: Scope = NO_SCOPE) -> Term:
    """One condition, as a term of the sort TRUTH. It declares nothing."""
    reader = _Reader(text, variables, scope)
    with reader.whole_text():
        return reader.condition(0)


def read_domain(where: str) -> Domain:
    return _domain(where)[0]


def read_claim(text: str, where: str = "") -> Claim:
    domain, variables = _domain(where)
    reader = _Reader(text, variables, domain.scope, infers=True)
    with reader.whole_text():
        sides, ops = reader.chain(RELATIONS + RATES)
    return Claim(sides, ops, domain)


def _domain(where: str) -> tuple[Domain, frozenset[str]]:
    """The domain, and the names that it declares."""
    reader = _Reader(where, (), NO_SCOPE, infers=True)
    reader.read_declarations()
    conditions: list[Term] = []
    integers = set()
    with reader.whole_text():
        while reader.peek():
            if condition := reader.item():
                is_integer_variable = condition.op == "integer" and condition.args[0].op == "var"
                if is_integer_variable:
                    integers.add(condition.args[0].name)
                else:
                    conditions.append(condition)
            if reader.peek():
                reader.expect(",")
    return Domain((), frozenset(integers), tuple(conditions), frozenset(reader.kinds.items())), reader.variables


class _Reader:
    """If it `infers`, a name that is not declared and has an index is a real sequence."""

    def __init__(self, text: str, variables: Iterable[str], scope: Scope, infers: bool = False) -> None:
        self.text = text
        self.tokens = list(_TOKEN.finditer(text))
        self.position = 0
        self.variables = frozenset(variables)
        self.kinds = dict(scope)
        self.infers = infers

    def peek(self, ahead: int = 0) -> str:
        index = self.position + ahead
        return self.tokens[index][0] if index < len(self.tokens) else ""

    def take(self) -> str:
        self.position += 1
        return self.peek(-1)

    def expect(self, token: str) -> None:
        if self.peek() != token:
            raise self.error(f"expected {token or 'the end'}")
        self.position += 1

    def error(self, cause: str) -> InputError:
        span = self.tokens[self.position].span() if self.position < len(self.tokens) else (len(self.text), None)
        return error_at("this is not the plain language", self.text, *span, cause=cause)

    @contextmanager
    def whole_text(self) -> Iterator[None]:
        try:
            yield
        except SortError as error:
            self.position = max(0, self.position - 1)
            raise self.error(str(error)) from None
        self.expect("")

    def listed(self, read_one: Callable[[int], Term], closing: str) -> list[Term]:
        """The items after an opening bracket, up to and with `closing`. `read_one` is given each one's position."""
        items = [read_one(0)]
        while self.peek() == ",":
            self.take()
            items.append(read_one(len(items)))
        self.expect(closing)
        return items

    # Declarations.

    def declaration(self) -> tuple[str, list[str], int] | None:
        """If an item such as `g[t] vector` starts here: the name, its indices, and how far ahead the first word stands."""
        if not NAME.fullmatch(self.peek()) or self.peek() == "oo":
            return None
        indices, ahead = list[str](), 1
        while self.peek(ahead) == ("," if indices else "[") and NAME.fullmatch(self.peek(ahead + 1)):
            indices.append(self.peek(ahead + 1))
            ahead += 2
        if indices and self.peek(ahead) != "]":
            return None
        ahead += 1 if indices else 0
        return (self.peek(), indices, ahead) if self.peek(ahead) in _DECLARING else None

    def read_declarations(self) -> None:
        """A declaration holds for the whole text, so they are all read first."""
        words: dict[tuple[str, int], set[str]] = {}
        brackets = 0
        for self.position in range(len(self.tokens)):  # noqa: B020
            starts_item = self.position == 0 or (self.peek(-1) == "," and not brackets)
            if starts_item and (found := self.declaration()):
                name, indices, ahead = found
                words.setdefault((name, len(indices)), set()).update({self.peek(ahead), self.peek(ahead + 1)} & set(_DECLARING))
            brackets += {"(": 1, "[": 1, ")": -1, "]": -1}.get(self.peek(), 0)
        self.position = 0
        self.variables = frozenset(name for name, _ in words)
        for (name, rank), said in words.items():
            sorts = {_SORTS[word] for word in said if word in _SORTS} or {Sort.REAL}
            dependences = said.intersection(DEPENDENCES) or {""}
            kind = Kind(min(sorts), rank, random=not said.isdisjoint(("rademacher", *_OF_CHANCE)), dependence=min(dependences))
            is_one_thing = len(sorts) == len(dependences) == sum(other == name for other, _ in words) == 1
            if not is_one_thing or (kind.random and kind.sort is Sort.FUNCTION):
                raise InputError(f"{name} is declared as things of two kinds. Give one of them another name.")
            if kind != Kind(Sort.REAL):
                self.kinds[name] = kind
        scope = with_space(frozenset(self.kinds.items()))
        self.kinds = dict(scope)
        if len(self.kinds) < len(scope):
            raise InputError("dim and Id are taken where there are vectors or matrices. Use other names.")

    def item(self) -> Term | None:
        """One item of a list of conditions; None if it only declares."""
        found = self.declaration()
        if found is None:
            return self.condition(0)
        name, indices, ahead = found
        word = self.peek(ahead)
        if word == "rademacher":
            self.position += ahead + 1
            return apply(word, symbol(name, self.kinds[name]))
        if word not in PROPERTIES:
            self.position += ahead + (2 if word in _OF_CHANCE and self.peek(ahead + 1) == "vector" else 1)
            return None
        if len(set(indices)) < len(indices):
            raise self.error("a declaration's indices are different names")
        condition = self.alternative(0)
        for index in reversed(indices):
            condition = apply("every", condition, self.named(index))
        return condition

    # Conditions.

    def condition(self, nesting: int) -> Term:
        sides = [self.alternative(nesting)]
        while self.peek() == "or":
            self.take()
            sides.append(self.alternative(nesting))
        return apply("or", *sides) if len(sides) > 1 else sides[0]

    def alternative(self, nesting: int) -> Term:
        first = self.term(0, nesting)
        if first.sort is Sort.TRUTH:
            return first
        if self.peek() not in PROPERTIES:
            return chain_of(*self.chain(RELATIONS, nesting, first))
        word = self.take()
        if self.peek() != "(":
            return apply(word, first)
        self.take()
        return apply(word, first, *self.listed(lambda _: self.term(0, nesting + 1), ")"))

    def chain(
        self, allowed: tuple[str, ...], nesting: int = 0, first: Term | None = None
    ) -> tuple[tuple[Term, ...], tuple[str, ...]]:
        sides, ops = [first or self.finite(nesting)], []
        while self.peek() in allowed:
            ops.append(self.take())
            sides.append(self.finite(nesting))
        if not ops:
            raise self.error("expected a relation")
        return tuple(sides), tuple(ops)

    # Terms.

    def finite(self, nesting: int = 0) -> Term:
        term = self.term(0, nesting)
        if term.sort is Sort.TRUTH:
            raise self.error("expected a term, and found a condition")
        return term

    def term(self, least: int, nesting: int) -> Term:
        if nesting > 2 * MAX_DEPTH:
            raise self.error("nested too deeply")
        if self.peek() == "-":
            self.take()
            term = -self.term(_SIGN_LEVEL, nesting + 1)
        else:
            term = self.with_suffixes(self.primary(nesting + 1), nesting + 3)
        while self.peek() in _OPERATORS and _OPERATORS[self.peek()][1] >= least and term.depth <= MAX_DEPTH:
            op, level = _OPERATORS[self.take()]
            term = apply(op, term, self.term(_SIGN_LEVEL if op == "pow" else level + 1, nesting + 1))
        if term.depth > MAX_DEPTH:
            raise self.error(f"nested more than {MAX_DEPTH} deep")
        return term

    def with_suffixes(self, term: Term, nesting: int) -> Term:
        """The term with the indices and arguments that follow it, as in g[t][1] or f[t](x)."""
        while self.peek() == "[" or (self.peek() == "(" and term.sort is Sort.FUNCTION):
            op, closing = ("entry", "]") if self.take() == "[" else ("value", ")")
            arguments = self.listed(lambda _: self.term(0, nesting), closing)
            if self.infers and term.op in ("var", "const"):
                term = symbol(term.name, self.kinds.setdefault(term.name, Kind(Sort.REAL, len(arguments))))
            term = apply(op, term, *arguments)
        return term

    def primary(self, nesting: int) -> Term:
        token = self.peek()
        if token == "(":
            self.take()
            term = self.term(0, nesting)
            self.expect(")")
            return term
        if _NUMBER.fullmatch(token):
            return num(read_number(self.take()))
        if not NAME.fullmatch(token) or token == "oo":
            raise self.error("expected a number, a name or a bracket")
        is_unknown_function = token in self.kinds and self.kinds[token].sort is Sort.FUNCTION
        if self.peek(1) == "(" and is_unknown_function and token in SIGNATURES and SIGNATURES[token].is_call:
            raise self.error("an unknown function cannot have the name of a known one")
        if self.peek(1) == "(" and not is_unknown_function:
            return self.call(nesting + 1)
        if self.peek(1) == "[" and token in _MEAN_NAMED and token not in self.kinds:
            return self.mean(nesting + 3)
        return self.named(self.take())

    def named(self, name: str) -> Term:
        if name in self.kinds:
            return symbol(name, self.kinds[name])
        return var(name) if name in self.variables else {"e": E, "pi": PI}.get(name) or var(name)

    def mean(self, nesting: int) -> Term:
        op = _MEAN_NAMED[self.take()]
        self.take()
        inside = self.condition(nesting) if op == "probability" else self.term(0, nesting)
        self.expect("]")
        return apply(op, inside)

    def call(self, nesting: int) -> Term:
        signature = SIGNATURES.get(self.peek())
        if signature is None or not signature.is_call or signature.spelt_as:
            raise self.error("no such function")
        name = self.take()
        args: list[Term] = []
        while self.peek() == ("," if args else "("):
            self.take()
            position = len(args)
            if position in signature.unbounded and self.peek() == "oo":
                self.take()
                args.append(OO)
            elif name == "integral" and position in signature.unbounded and (self.peek(), self.peek(1)) == ("-", "oo"):
                self.position += 2
                args.append(-OO)
            elif any(form[:-1][position : position + 1] == (Sort.TRUTH,) for form in signature.forms):
                args.append(self.condition(nesting + 2))
            else:
                args.append(self.term(0, nesting))
        least, most = signature.arity
        if not least <= len(args) <= most or (signature.binds and args[1].op != "var"):
            raise self.error(f"wrong arguments for {name}")
        self.expect(")")
        return apply(name, *args)
