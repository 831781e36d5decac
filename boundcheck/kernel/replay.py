"""Check a certificate, from the claim that it states down to its last step. Nothing is searched for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..terms import (
    ONE,
    OO,
    PI,
    RATES,
    CertificateError,
    Claim,
    Domain,
    InputError,
    Sort,
    Term,
    apply,
    read_claim,
    var,
    variables_of,
    with_indices,
    without_e,
)
from .admission import require_admissible, require_gradients, require_gradients_in_conditions
from .caches import forget_all
from .certificate import NEWEST_FORMAT, RULES, read_step, read_value, trusted_by
from .evident.context import context_of
from .evident.one_sided_limits import find_limit
from .goal import Goal
from .opening import spelt_out
from .queries import renamed
from .records.atoms import is_integer
from .records.interval import precision
from .rules.citing import Cited, quantities_of

#: Whatever stops a step is a refusal. ArithmeticError covers Declined, and numbers too large for a library.
REFUSALS = (CertificateError, InputError, ArithmeticError, RecursionError)
CONTRADICTION = ONE <= 0


class Replayed(NamedTuple):
    status: str
    claim: Claim | None
    subject: str = ""
    constant: Term | None = None
    escape: dict[str, Term] | None = None
    trusts: tuple[str, ...] = ()
    #: The variables on which a rate's constant may depend.
    depends_on: tuple[str, ...] = ()
    #: The lemmas that the certificate takes on trust. The status holds given these.
    assumes: tuple[Cited, ...] = ()


def replay(certificate: object) -> Replayed:
    if not isinstance(certificate, Mapping) or type(certificate.get("format")) is not int or certificate["format"] < 1:
        raise CertificateError('this is not a certificate, or is damaged: it must be a JSON object with "format": 1')
    if certificate["format"] > NEWEST_FORMAT:
        raise CertificateError(
            f"the certificate has format {certificate['format']}, which is newer than this boundcheck reads. Upgrade it."
        )
    if certificate.get("kind") == "separation":
        from .rules.separation import replay_separation

        return Replayed("proved", None, replay_separation(dict(certificate)), trusts=("Arb",))
    with precision():
        try:
            stated, goals = opening_goals(certificate)
            steps, listed = _steps_of(certificate), read_lemmas(certificate.get("lemmas", []))
        except REFUSALS as error:
            raise CertificateError(f"the certificate is damaged: {error}") from None
        _run(goals, steps, _established(listed))
    every_step = [*steps, *(step for _, proof in listed for step in proof or ())]
    return stated._replace(trusts=trusted_by(every_step), assumes=tuple(lemma for lemma, proof in listed if proof is None))


def read_lemmas(entries: object) -> list[tuple[Cited, list[Any] | None]]:
    """Each lemma with its steps, or with None if it is assumed. The quantities of an assumed lemma are fixed from there on."""
    if not isinstance(entries, list) or not all(isinstance(entry, Mapping) for entry in entries):
        raise CertificateError('it has no list of objects under "lemmas"')
    listed: dict[str, tuple[Cited, list[Any] | None]] = {}
    fixed = frozenset[str]()
    for entry in entries:
        name, is_assumed = _field(entry, "name", "str"), entry.get("assumed") is True
        claim = read_claim(_field(entry, "claim", "str"), _field(entry, "where", "str"))
        if name in listed or claim.is_rate:
            raise CertificateError(f"the lemma {name!r:.60} is listed twice, or holds only up to a constant")
        require_admissible(claim)
        exists = frozenset(_field(entry, "exists", "list[str]") if is_assumed and "exists" in entry else ())
        if not exists <= claim.variables - quantities_of(claim) - {"e", "pi"}:
            raise CertificateError(f"what the lemma {name!r:.60} says to exist is not among its own names")
        if is_assumed:
            fixed |= quantities_of(claim)
        functions = {name for name, kind in claim.domain.scope if kind.sort is Sort.FUNCTION}
        listed[name] = Cited(name, claim, fixed & functions, exists), None if is_assumed else _steps_of(entry)
    # A goal knows a quantity by its name alone, so it would take an obtained function of that name for the quantity.
    for lemma, _ in listed.values():
        if taken := lemma.exists & fixed:
            raise CertificateError(f"the lemma {lemma.name!r:.60} says that some {min(taken)} exists, and that is a quantity")
    return list(listed.values())


def _established(listed: list[tuple[Cited, list[Any] | None]]) -> dict[str, Cited]:
    """A lemma's proof may use only those before it, so no proof goes in a circle."""
    lemmas: dict[str, Cited] = {}
    for lemma, steps in listed:
        try:
            if steps is None:
                require_gradients_in_conditions(lemma.statement)
            else:
                goals = [Goal.on(lemma.statement.domain, link) for link in lemma.statement.links]
                for goal in goals:
                    require_gradients(goal, goal.conclusion.gap)
                _run(goals, steps, lemmas)
        except REFUSALS as error:
            raise CertificateError(f"in the lemma {lemma.name!r:.60}: {error}") from None
        lemmas[lemma.name] = lemma
    return lemmas


def _steps_of(entry: Mapping[str, Any]) -> list[Any]:
    steps = entry.get("proof")
    if not isinstance(steps, list):
        raise CertificateError('it has no list of steps under "proof"')
    return steps


def confirm(certificate: object, asked: Claim) -> Replayed:
    """The last step before a verdict: replay with nothing remembered, and see that the claim is the one that was asked."""
    forget_all()
    return replay_about(certificate, asked)


def replay_about(certificate: object, asked: Claim) -> Replayed:
    replayed = replay(certificate)
    if replayed.claim is None or meaning(replayed.claim) != meaning(asked):
        raise CertificateError(f"the certificate is about {replayed.claim or replayed.subject}, and not about {asked}")
    return replayed


def meaning(claim: Claim) -> tuple[object, ...]:
    """What is left of a claim when the names of its indices and the spelling of e and pi are set aside."""

    def settled(term: Term) -> Term:
        return with_indices(without_e(term).replace({PI: 2 * apply("asin", 1)}), lambda _, depth: f"_{depth}")

    domain = claim.domain.mapped(settled)
    conditions = {*domain.conditions, *domain.assumptions}
    return tuple(map(settled, claim.sides)), claim.ops, conditions, domain.integers, domain.scope


def _run(goals: list[Goal], steps: list[Any], lemmas: Mapping[str, Cited]) -> None:
    """The steps are the proof tree, depth first: each is applied to the first goal that is still open."""
    waiting = goals[::-1]
    for number, step in enumerate(steps, 1):
        if not waiting:
            raise CertificateError(f"the certificate is damaged: the proof is complete before step {number}")
        try:
            rule, arguments = read_step(step, waiting[-1].scope, lemmas)
        except REFUSALS as error:
            raise CertificateError(f"the certificate is damaged at step {number}: {error}") from None
        try:
            waiting += reversed(RULES[rule](waiting.pop(), **arguments))
        except REFUSALS as error:
            raise CertificateError(f"the certificate does not prove its claim: step {number} ({rule}) fails: {error}") from None
    if waiting:
        raise CertificateError(f"the certificate is truncated: its proof stops before {waiting[-1]}")


def _field(certificate: Mapping[str, Any], key: str, kind: str) -> Any:
    try:
        return read_value(certificate.get(key), kind)
    except CertificateError as error:
        raise CertificateError(f'under "{key}": {error}') from None


def opening_goals(certificate: Mapping[str, Any]) -> tuple[Replayed, list[Goal]]:
    """What the certificate asserts, and the goals that together amount to it."""
    if certificate.get("kind") != "proof":
        raise CertificateError('its "kind" is neither "proof" nor "separation"')
    claim = read_claim(_field(certificate, "claim", "str"), _field(certificate, "where", "str"))
    status, safe = _field(certificate, "status", "str"), spelt_out(renamed(claim))
    domain = Goal.on(safe.domain, CONTRADICTION)
    depends_on = tuple(_field(certificate, "depends_on", "list[str]")) if "depends_on" in certificate else ()
    if not set(depends_on) <= claim.variables:
        raise CertificateError("the constant depends on a name that the claim lacks")
    stated = Replayed(status, claim, depends_on=depends_on)
    require_admissible(claim)
    if status == "vacuous":
        return stated, [domain]
    for side in safe.sides:
        require_gradients(domain, side)
    if status == "proved" and not claim.is_rate:
        return stated, [domain.asking(link) for link in safe.links]
    if status == "proved":
        constant = _field(certificate, "constant", "Term")
        domain.require_real(*constant.variables)
        if not constant.variables <= set(depends_on):
            raise CertificateError(f"the constant {constant} depends on more than it may")
        links = [small <= constant * large for link in safe.links for small, large in link.rate_pairs]
        links = [constant > 0, *links, *(link for link in safe.links if link.op not in RATES)]
        return stated._replace(constant=constant), [domain.asking(link) for link in links]
    if status == "refuted":
        path = _field(certificate, "escape", "dict[str, Term]")
        return stated._replace(escape=path), _escape(certificate, claim, path, depends_on)
    raise CertificateError(f'its "status" is {status[:20]!r}')


def _escape(certificate: Mapping[str, Any], claim: Claim, path: dict[str, Term], depends_on: tuple[str, ...]) -> list[Goal]:
    """t >= a |- the path lies in D, g >= 0 and f > r(t)*g on it     r(t) tends to oo
    --------------------------------------------------------------------------------- escape
                                  f <~ g fails on D
    For any K, r(t) > K at some t, and there f > K*g. The variables on which K may depend do not move.
    """
    if claim.domain.scope or claim.domain.assumptions:
        raise CertificateError("an escape can move real variables only, and must meet relations only")
    start, growth = _field(certificate, "start", "Term"), _field(certificate, "growth", "Term")
    pairs, which = [pair for link in claim.links for pair in link.rate_pairs], _field(certificate, "pair", "int")
    moving = {name for name, term in path.items() if term.variables}
    stray = variables_of([growth, *path.values()]) - {"t"}
    if set(path) != claim.variables or stray or moving & set(depends_on):
        raise CertificateError("the escape must give each variable as a term in t, and fix those on which the constant depends")
    if start.op != "num" or not 0 <= which < len(pairs) or find_limit(context_of(), growth, "t", OO, -1) is not OO:
        raise CertificateError("the escape needs a number to start from, a rate to refute, and a growth that tends to oo")
    small, large = (side.subs(path) for side in pairs[which])
    # term == term asks only that the coordinate has a value.
    inside = [is_integer(term) if name in claim.domain.integers else term.eq(term) for name, term in sorted(path.items())]
    inside += [condition.subs(path) for condition in claim.domain.conditions]
    integers = frozenset("t" if _field(certificate, "integer", "bool") else ())
    far_out = Domain((var("t") >= start,), integers)
    return [Goal.on(far_out, relation) for relation in (*inside, large >= 0, small > growth * large)]
