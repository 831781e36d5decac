"""The ways in: a claim, an expression, conditions, a value."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from ..terms import OO, SIGNATURES, Claim, Domain, InputError, Relation, Term
from . import drafts
from .conditions.statements import statements_of
from .drafts import Draft, draft
from .formulas.written import end_of, number_of
from .meaning.finishing import Stated
from .one_reading import Session, in_session
from .python_numbers import exact_number, is_sympy

_INFINITIES = (OO, -OO)
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def read(claim: Any, where: Any = "") -> Claim:
    r"""The claim as boundcheck understands it, with no search. There is one reading, or an InputError that shows both.

    `claim` is a SymPy relation, or text: the plain language, LaTeX, Unicode, Python, Mathematica or casual typing.
    `where` is text, or a list of texts and SymPy relations. The result's `notes` say where a convention decided.

    >>> read(r"\sqrt{ab} \le \frac{a+b}{2}", "a, b >= 0")
    sqrt(a*b) <= (a + b)/2   where a >= 0, b >= 0
    >>> read("2ⁿ ≥ n + 1", "n ∈ ℕ").notes
    ('the natural numbers start at 1',)
    """
    if isinstance(claim, Claim):
        if isinstance(where, str) and not where:
            return claim
        widened = in_session(partial(_widened, claim), [claim], [claim.domain, where])
        return replace(widened, notes=tuple(dict.fromkeys(claim.notes + widened.notes)))
    if type(claim).__name__ == "Implies" and is_sympy(claim):
        return read(claim.args[1], [claim.args[0], where])
    return in_session(partial(_claim, claim), [claim], where)


def _one(session: Session, sides: list[Draft], ops: list[str], conditions: list[Draft]) -> Claim:
    return finite(session.finished([Stated(tuple(sides), tuple(ops), tuple(conditions))])[0])


def _widened(claim: Claim, session: Session) -> Claim:
    return _one(session, list(map(session.keep, claim.sides)), list(claim.ops), session.conditions())


def _claim(claim: Any, session: Session) -> Claim:
    if session.parts[0] is None:
        return _one(session, *_chained(session.relations(claim)), session.conditions())
    source, tokens = session.parts[0]
    items = session.items(source, tokens)
    conditions = session.conditions()
    found = statements_of(items, source, session.context)
    statements = [statement for statement in found if statement.relations]
    if len(statements) > 1:
        remedy = "Check each on its own, put `for` before a condition, or give a derivation to bc.chain."
        raise source.unreadable(statements[1].item, "this is a second claim, or a condition", remedy)
    for statement in found:
        if statement.item.alone or statement.item.continues or not statements:
            raise source.unreadable(
                statement.item, "this is not a relation between two sides", "Write one, such as log(1+x) <= x."
            )
        conditions += statement.conditions
    return _one(session, statements[0].sides, [relation.value for relation in statements[0].relations], conditions)


def read_expression(expression: Any, where: Any = "") -> tuple[Term, Domain]:
    """One expression, and the conditions on it.

    >>> term, domain = read_expression("2 sqrt(T log T)", "T >= 1")
    >>> print(term, "where", domain)
    2*sqrt(T*log(T)) where T >= 1
    """

    def work(session: Session) -> Claim:
        return _one(session, [_term(expression, session)], [], session.conditions())

    claim = in_session(work, [expression], where, roles=["the expression"])
    return claim.sides[0], claim.domain


def read_where(where: Any) -> Domain:
    """Conditions alone.

    >>> print(read_where("n in N, 0 < x, y < 1"))
    n integer, n >= 1, 0 < x < 1, 0 < y < 1
    """
    return in_session(lambda session: _one(session, [], [], session.conditions()), [], where, roles=[]).domain


def read_value(value: Any) -> Term:
    """An exact number, or infinity with either sign. A float is its shortest decimal.

    >>> read_value(0.1), read_value("sqrt(2)/3"), read_value(float("inf"))
    (0.1, sqrt(2)/3, oo)
    """
    if not isinstance(value, str | Term) and not is_sympy(value):
        return exact_number(value)

    def work(session: Session) -> Term:
        formula = _term(value, session, may_be_infinite=True)
        if formula in (drafts.OO, -drafts.OO):
            return OO if formula is drafts.OO else -OO
        if (
            names := {part.name for part in formula.parts() if part.op == "entry"}
            | formula.variables - session.context.constants.keys()
        ):
            shown = session.context.quote(formula) if isinstance(value, str) else str(value)[:80]
            raise InputError(f"{shown} is not a number: {min(names)} has no value. Write one such as 3, 0.1 or sqrt(2)/3.")
        return _one(session, [formula], [], []).sides[0]

    return in_session(work, [value], None, roles=["the value"])


def _term(given: Any, session: Session, *, may_be_infinite: bool = False) -> Draft:
    if session.parts[0] is None:
        if is_sympy(given):
            from ..symbolic.sympy_in import draft_in

            return session.keep(draft_in(given))
        return session.keep(given if isinstance(given, Term) else exact_number(given))
    source, tokens = session.parts[0]
    first, *rest = session.items(source, tokens)
    if rest or first.alone is None or first.separator:
        place = (rest[0].separator if rest else first.separator) or [*first.relations, *first.kinds][0]
        raise source.unreadable(place, "one expression is needed here", "Give conditions apart, and write numbers with no comma.")
    return (end_of if may_be_infinite else number_of)(first.alone, source)


def _mirrored(relation: Draft) -> Draft:
    return draft(_MIRRORED.get(relation.op, relation.op), *relation.args[::-1])


def _chained(relations: list[Draft]) -> tuple[list[Draft], list[str]]:
    """A SymPy And is a claim if its relations form a chain."""
    for links in (relations, relations[::-1], list(map(_mirrored, relations))):
        for turned in (links, [links[0], *map(_mirrored, links[1:])], [_mirrored(links[0]), *links[1:]]):
            if all(one.args[1] is other.args[0] for one, other in zip(turned, turned[1:], strict=False)):
                return [turned[0].args[0], *(link.args[1] for link in turned)], [link.op for link in turned]
    raise InputError("this And holds separate claims. Check each on its own.")


def finite(claim: Claim) -> Claim:
    """SymPy can put infinity anywhere. It may end a sum, and `x < oo` says nothing."""
    domain = replace(claim.domain, conditions=tuple(each for each in claim.domain.conditions if not _is_idle(each)))
    for side in (*claim.sides, *domain.terms):
        compound = (term for term in side.subterms(bound=True) if term.args and term not in _INFINITIES)
        places = ((term, place) for term in compound for place, argument in enumerate(term.args) if argument in _INFINITIES)
        if side in _INFINITIES or any(not _may_be_infinite(term, place) for term, place in places):
            raise InputError(f"infinity is not a real number, in {str(side)[:80]}. It can only end a sum or bound a variable.")
    return replace(claim, domain=domain)


def _may_be_infinite(term: Term, place: int) -> bool:
    return place in SIGNATURES[term.op].unbounded and (term.args[place] is OO or term.op == "integral")


def _is_idle(condition: Relation) -> bool:
    small, large = condition.sides if condition.op in ("<", "<=", "!=") else condition.sides[::-1]
    return condition.op != "==" and (
        (large is OO and small.op == "var") or (large.op == "var" and small.args == (OO,) and small.op == "neg")
    )
