"""The ways in: a claim, an expression, conditions, a value."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..terms import OO, Claim, Domain, InputError, Relation, Term, read_claim
from .conditions.statements import statements_of
from .formulas.written import number_of
from .one_reading import Session
from .python_numbers import exact_number, is_sympy


def read(claim: Any, where: Any = "") -> Claim:
    r"""The claim as boundcheck understands it, with no search. There is one reading, or an InputError that shows both.

    `claim` is a SymPy relation, or text: the plain language, LaTeX, Unicode, Python, Mathematica or casual typing.
    `where` is text, or a list of texts and SymPy relations. The result's `notes` say where a convention decided.

    >>> read(r"\sqrt{ab} \le \frac{a+b}{2}", "a, b >= 0")
    sqrt(a*b) <= (a + b)/2   where a >= 0, b >= 0
    >>> read("2ⁿ ≥ n + 1", "n ∈ ℕ").notes
    ('the natural numbers start at 1',)
    """
    if isinstance(claim, str) and isinstance(where, str):
        with suppress(InputError):
            if not (plain := read_claim(claim, where)).is_scalar:
                return plain
    if isinstance(claim, Claim):
        if isinstance(where, str) and not where:
            return claim
        session = Session([claim], [claim.domain, where])
        session.keep(list(claim.sides))
        widened = session.finished(claim.sides, claim.ops, session.domain())
        return replace(widened, notes=tuple(dict.fromkeys(claim.notes + widened.notes)))
    session = Session([claim], where)
    if session.parts[0] is None:
        sides, ops = _chained(session.relations(claim))
        return finite(session.finished(sides, ops, session.domain()))
    source, tokens = session.parts[0]
    items = session.items(source, tokens)
    domain = session.domain()
    *others, last = statements_of(items, source, session.context)
    statements = [statement for statement in (*others, last) if statement.relations]
    if len(statements) > 1:
        remedy = "Check each on its own, put `for` before a condition, or give a derivation to bc.chain."
        raise source.unreadable(statements[1].item, "this is a second claim, or a condition", remedy)
    for statement in (*others, last):
        if statement.item.alone or statement.item.continues or not statements:
            raise source.unreadable(
                statement.item, "this is not a relation between two sides", "Write one, such as log(1+x) <= x."
            )
        domain &= statement.domain
    return finite(session.finished(statements[0].sides, [relation.value for relation in statements[0].relations], domain))


def read_expression(expression: Any, where: Any = "") -> tuple[Term, Domain]:
    """One expression, and the conditions on it.

    >>> term, domain = read_expression("2 sqrt(T log T)", "T >= 1")
    >>> print(term, "where", domain)
    2*sqrt(T*log(T)) where T >= 1
    """
    session = Session([expression], where, roles=["the expression"])
    claim = finite(session.finished([_term(expression, session)], (), session.domain()))
    return claim.sides[0], claim.domain


def read_where(where: Any) -> Domain:
    """Conditions alone.

    >>> print(read_where("n in N, 0 < x, y < 1"))
    n integer, n >= 1, 0 < x < 1, 0 < y < 1
    """
    session = Session([], where, roles=[])
    return finite(session.finished([], (), session.domain())).domain


def read_value(value: Any) -> Term:
    """An exact number, or infinity with either sign. A float is its shortest decimal.

    >>> read_value(0.1), read_value("sqrt(2)/3"), read_value(float("inf"))
    (0.1, sqrt(2)/3, oo)
    """
    if not isinstance(value, str | Term) and not is_sympy(value):
        return exact_number(value)
    session = Session([value], None, roles=["the value"])
    term = _term(value, session, may_be_infinite=True).subs(session.context.constants)
    if term.variables:
        raise InputError(
            f"{str(term)[:80]} is not a number: {min(term.variables)} has no value. Write one such as 3, 0.1 or sqrt(2)/3."
        )
    return term if term in (OO, -OO) else finite(Claim((term,), ())).sides[0]


def _term(given: Any, session: Session, *, may_be_infinite: bool = False) -> Term:
    if session.parts[0] is None:
        if is_sympy(given):
            from ..symbolic import from_sympy

            given = from_sympy(given)
        term: Term = session.keep([given if isinstance(given, Term) else exact_number(given)])[0]
        return term
    source, tokens = session.parts[0]
    first, *rest = session.items(source, tokens)
    if rest or first.alone is None or first.separator:
        place = (rest[0].separator if rest else first.separator) or [*first.relations, *first.kinds][0]
        raise source.unreadable(place, "one expression is needed here", "Give conditions apart, and write numbers with no comma.")
    if may_be_infinite and first.alone.term is not None:
        return first.alone.term
    return number_of(first.alone, source)


def _chained(relations: list[Relation]) -> tuple[list[Term], list[str]]:
    """A SymPy And is a claim if its relations form a chain."""
    for links in (relations, relations[::-1], [relation.mirrored() for relation in relations]):
        for turned in (links, [links[0], *(link.mirrored() for link in links[1:])], [links[0].mirrored(), *links[1:]]):
            if all(one.right is other.left for one, other in zip(turned, turned[1:], strict=False)):
                return [turned[0].left, *(link.right for link in turned)], [link.op for link in turned]
    raise InputError("this And holds separate claims. Check each on its own.")


def finite(claim: Claim) -> Claim:
    """SymPy can put infinity anywhere. It may end a sum, and `x < oo` says nothing."""
    conditions = [condition for condition in claim.domain.conditions if not _is_idle(condition)]
    for side in (*claim.sides, *(side for condition in conditions for side in condition.sides)):
        if not side.args and side is not OO:
            continue
        inner = (term.args[:3] if term.op in ("sum", "prod") else term.args for term in side.subterms(bound=True))
        if side is OO or any(OO in arguments for arguments in inner):
            raise InputError(f"infinity is not a real number, in {str(side)[:80]}. It can only end a sum or bound a variable.")
    return replace(claim, domain=Domain(tuple(conditions), claim.domain.integers))


def _is_idle(condition: Relation) -> bool:
    small, large = condition.sides if condition.op in ("<", "<=", "!=") else condition.sides[::-1]
    return condition.op != "==" and (
        (large is OO and small.op == "var") or (large.op == "var" and small.args == (OO,) and small.op == "neg")
    )
