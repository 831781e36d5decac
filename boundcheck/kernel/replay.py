"""Check a certificate, from the claim that it states down to its last step. Nothing is searched for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..terms import ONE, OO, RATES, CertificateError, Claim, InputError, Term, read_claim, var, variables_of
from .certificate import FORMAT, RULES, read_step, read_value
from .evident.context import context_of
from .evident.derivative import NotDifferentiable
from .evident.one_sided_limits import find_limit
from .goal import Goal
from .queries import renamed
from .records.atoms import is_integer
from .records.interval import precision

#: How the kernel's parts decline; ArithmeticError covers TooLarge and NoLimit.
REFUSALS = (CertificateError, InputError, NotDifferentiable, ArithmeticError, RecursionError)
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


def replay(certificate: object) -> Replayed:
    if not isinstance(certificate, Mapping) or type(certificate.get("format")) is not int or certificate["format"] < 1:
        raise CertificateError('this is not a certificate, or is damaged: it must be a JSON object with "format": 1')
    if certificate["format"] > FORMAT:
        raise CertificateError(
            f"the certificate has format {certificate['format']}, which is newer than this boundcheck reads. Upgrade it."
        )
    if certificate.get("kind") == "separation":
        from .rules.separation import replay_separation

        return Replayed("proved", None, replay_separation(dict(certificate)), trusts=("Arb",))
    with precision():
        try:
            stated, goals = opening_goals(certificate)
            steps = certificate.get("proof")
            if not isinstance(steps, list):
                raise CertificateError('it has no list of steps under "proof"')
        except REFUSALS as error:
            raise CertificateError(f"the certificate is damaged: {error}") from None
        _run(goals, steps)
    return stated._replace(trusts=trusted_by(steps))


def trusted_by(steps: Iterable[Mapping[str, Any]]) -> tuple[str, ...]:
    uses = {
        "z3 on polynomials" if step["rule"] == "algebra" else f"fact {step['name']}"
        for step in steps
        if step["rule"] in ("algebra", "fact")
    }
    return ("Arb", "the atoms' records", *sorted(uses))


def _run(goals: list[Goal], steps: list[Any]) -> None:
    """The steps are the proof tree, depth first: each is applied to the first goal that is still open."""
    waiting = goals[::-1]
    for number, step in enumerate(steps, 1):
        if not waiting:
            raise CertificateError(f"the certificate is damaged: the proof is complete before step {number}")
        try:
            rule, arguments = read_step(step)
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
    status, safe = _field(certificate, "status", "str"), renamed(claim)
    domain = Goal(CONTRADICTION, safe.domain.conditions, (), safe.domain.integers)
    depends_on = tuple(_field(certificate, "depends_on", "list[str]")) if "depends_on" in certificate else ()
    if not set(depends_on) <= claim.variables:
        raise CertificateError("the constant depends on a name that the claim lacks")
    stated = Replayed(status, claim, depends_on=depends_on)
    if status == "vacuous":
        return stated, [domain]
    if status == "proved" and not claim.is_rate:
        return stated, [domain.asking(link) for link in safe.links]
    if status == "proved":
        constant = _field(certificate, "constant", "Term")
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
    return [Goal(relation, (var("t") >= start,), (), integers) for relation in (*inside, large >= 0, small > growth * large)]
