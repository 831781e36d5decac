"""A strict reader of the plain language. It is all that replay reads; what people type goes through `reading`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from .claim import Claim, Domain
from .errors import InputError, error_at
from .limits import MAX_DEPTH, MAX_DIGITS
from .term import BINDERS, FUNCTIONS, OO, PI, RATES, RELATIONS, E, Relation, Term, apply, num, var

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE]([-+]?[0-9]+))?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{NAME.pattern}|\*\*|[<>=!]=|[<>~]~|\S")
_DECLARATION = re.compile(r"(?:^|,)\s*(e|pi)\s+(?:real|integer)\s*(?=,|$)")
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


def read_term(text: str, variables: Iterable[str] = ()) -> Term:
    """One term. `e` and `pi` are the constants unless they are among `variables`."""
    reader = _Reader(text, variables)
    term = reader.finite()
    reader.expect("")
    return term


def read_relation(text: str, variables: Iterable[str] = ()) -> Relation:
    reader = _Reader(text, variables)
    sides, ops = reader.chain(RELATIONS)
    if len(ops) > 1:
        raise reader.error("one relation is wanted, not a chain")
    reader.expect("")
    return Relation(sides[0], ops[0], sides[1])


def read_domain(where: str) -> Domain:
    reader = _Reader(where, _DECLARATION.findall(where))
    conditions: list[Relation] = []
    integers = set()
    while reader.peek():
        if reader.peek(1) in ("integer", "real") and NAME.fullmatch(reader.peek()) and reader.peek() != "oo":
            name = reader.take()
            if reader.take() == "integer":
                integers.add(name)
        else:
            conditions += Claim(*reader.chain(RELATIONS)).links
        if reader.peek():
            reader.expect(",")
    return Domain(tuple(conditions), frozenset(integers))


def read_claim(text: str, where: str = "") -> Claim:
    reader = _Reader(text, _DECLARATION.findall(where))
    sides, ops = reader.chain(RELATIONS + RATES)
    reader.expect("")
    return Claim(sides, ops, read_domain(where))


class _Reader:
    def __init__(self, text: str, variables: Iterable[str]) -> None:
        self.text = text
        self.tokens = list(_TOKEN.finditer(text))
        self.position = 0
        self.variables = frozenset(variables)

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

    def chain(self, allowed: tuple[str, ...]) -> tuple[tuple[Term, ...], tuple[str, ...]]:
        sides, ops = [self.finite()], []
        while self.peek() in allowed:
            ops.append(self.take())
            sides.append(self.finite())
        if not ops:
            raise self.error("expected a relation")
        return tuple(sides), tuple(ops)

    def finite(self) -> Term:
        return self.term(0, 0)

    def term(self, least: int, nesting: int) -> Term:
        if nesting > 2 * MAX_DEPTH:
            raise self.error("nested too deeply")
        if self.peek() == "-":
            self.take()
            term = -self.term(_SIGN_LEVEL, nesting + 1)
        else:
            term = self.primary(nesting + 1)
        while self.peek() in _OPERATORS and _OPERATORS[self.peek()][1] >= least and term.depth <= MAX_DEPTH:
            op, level = _OPERATORS[self.take()]
            term = apply(op, term, self.term(_SIGN_LEVEL if op == "pow" else level + 1, nesting + 1))
        if term.depth > MAX_DEPTH:
            raise self.error(f"nested more than {MAX_DEPTH} deep")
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
        if self.peek(1) == "(":
            return self.call(nesting + 1)
        self.take()
        return var(token) if token in self.variables else {"e": E, "pi": PI}.get(token) or var(token)

    def call(self, nesting: int) -> Term:
        if self.peek() not in FUNCTIONS:
            raise self.error("no such function")
        name = self.take()
        args: list[Term] = []
        while self.peek() == ("," if args else "("):
            self.take()
            if name in BINDERS and len(args) == 3 and self.peek() == "oo":
                self.take()
                args.append(OO)
            else:
                args.append(self.term(0, nesting))
        least, most = FUNCTIONS[name]
        if not least <= len(args) <= most or (name in BINDERS and args[1].op != "var"):
            raise self.error(f"wrong arguments for {name}")
        self.expect(")")
        return apply(name, *args)
