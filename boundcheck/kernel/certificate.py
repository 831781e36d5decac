"""The certificate format: which rules there are, and how a step is written. See docs/internals/certificates.md."""

from __future__ import annotations

import inspect
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ..terms import (
    NAME,
    NO_SCOPE,
    OO,
    SIGNATURES,
    CertificateError,
    Relation,
    Scope,
    Sort,
    Term,
    read_claim,
    read_condition,
    read_relation,
    read_term,
)
from .goal import Goals
from .records.facts import FIRST_FACTS
from .rules.adding_up import add_up, alike, attained, member
from .rules.algebra import algebra
from .rules.array_rules import classical, diagonalise, exchange, expand
from .rules.boxes import enclose
from .rules.calculus import chord, slide
from .rules.citing import Cited, use
from .rules.combination import combine
from .rules.independent import independence
from .rules.integration import antiderivative, continuous, quadrature, rescale, reverse, split_range, squeeze
from .rules.logic import cut, evident, fact, lemma, name, restate, rewrite, split, substitute, via
from .rules.obtaining import obtain
from .rules.orthant import subdivide
from .rules.quantifiers import cases, forget, generalise, induction, instance
from .rules.rearranging import exponentiate, single_out, swap
from .rules.sums import converge, induct, telescope, termwise

FORMAT, NEWEST_FORMAT = 1, 2
# A rule's name in a certificate is its function's name, and its arguments are that function's parameters.
_FIRST_RULES = (
    evident, rewrite, via, split, cut, restate, substitute, name, fact, lemma, slide, chord, induct, termwise, telescope,
    converge, enclose, algebra,
)  # fmt: skip
_LATER_RULES = (
    instance,
    generalise,
    induction,
    cases,
    forget,
    add_up,
    alike,
    member,
    attained,
    single_out,
    swap,
    exponentiate,
    independence,
    antiderivative,
    squeeze,
    continuous,
    quadrature,
    split_range,
    reverse,
    rescale,
    combine,
    subdivide,
    expand,
    exchange,
    classical,
    use,
    obtain,
    diagonalise,
)
RULES: dict[str, Callable[..., Goals]] = {rule.__name__: rule for rule in (*_FIRST_RULES, *_LATER_RULES)}
_PARAMETERS = {key: dict(list(inspect.signature(rule).parameters.items())[1:]) for key, rule in RULES.items()}
#: Their argument `lemma` names one of the certificate's lemmas.
CITING_RULES = ("use", "obtain")
#: Only these arguments may be infinite.
_ENDS = {("slide", "to"), ("chord", "low"), ("chord", "high")}
#: These speak of real variables of their own, whatever the goal calls by the same names.
_GENERAL = {("lemma", "statement"), ("lemma", "conditions")}
#: The rules that are classical facts.
_NAMED_FACTS = {
    "attained": "a finite maximum is attained",
    "independence": "independence factorises",
    "diagonalise": "the spectral theorem",
}
_LATER_CALL = re.compile(rf"\b({'|'.join(op for op, s in SIGNATURES.items() if s.is_call and not s.scalar)})\(")


def sealed(head: Mapping[str, Any], steps: Iterable[tuple[str, Mapping[str, Any]]]) -> dict[str, Any]:
    """The certificate with these fields and steps, as JSON data, in the oldest format that can express it."""
    proof = [write_step(rule, arguments) for rule, arguments in steps]
    is_first = (
        read_claim(head["claim"], head["where"]).is_scalar
        and all(RULES[step["rule"]] in _FIRST_RULES for step in proof)
        and all(step["name"] in FIRST_FACTS for step in proof if step["rule"] == "fact")
        and not _LATER_CALL.search(json.dumps(proof))
    )
    trusts = trusted_by([*proof, *(step for lemma in head.get("lemmas", ()) for step in lemma.get("proof", ()))])
    fields = {**head, "format": FORMAT if is_first else NEWEST_FORMAT, "trusts": trusts, "proof": proof}
    return json.loads(json.dumps(fields))


def trusted_by(steps: Sequence[Mapping[str, Any]]) -> tuple[str, ...]:
    uses = {
        "z3 on polynomials" if step["rule"] == "algebra" else f"fact {step['name']}"
        for step in steps
        if step["rule"] in ("algebra", "fact", "classical")
    }
    named = {_NAMED_FACTS[step["rule"]] for step in steps if step["rule"] in _NAMED_FACTS}
    return ("Arb", "the atoms' records", *sorted(uses | named))


def write_step(rule: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {"rule": rule, **{key: _write(value) for key, value in arguments.items()}}


def _write(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_write(item) for item in value]
    if isinstance(value, dict):
        return {key: _write(item) for key, item in value.items()}
    return str(value) if isinstance(value, Term | Relation | Cited) else value


def read_step(step: object, scope: Scope = NO_SCOPE, lemmas: Mapping[str, Cited] | None = None) -> tuple[str, dict[str, Any]]:
    if not isinstance(step, dict) or not isinstance(step.get("rule"), str) or step["rule"] not in RULES:
        raise CertificateError("it names no known rule")
    rule, parameters = step["rule"], _PARAMETERS[step["rule"]]
    given = {key: value for key, value in step.items() if key != "rule"}
    required = {key for key, parameter in parameters.items() if parameter.default is parameter.empty}
    if not required <= set(given) <= set(parameters):
        raise CertificateError(f"{rule} takes {', '.join(parameters) or 'no arguments'}")
    cited = {"lemma": _read_cited(given.pop("lemma"), lemmas or {})} if rule in CITING_RULES else {}
    for each in cited.values():
        scope |= {(name, kind) for name, kind in each.claim.domain.scope if name in each.quantities}
    return rule, cited | {key: _read_argument(rule, key, value, scope) for key, value in given.items()}


def _read_cited(name: object, lemmas: Mapping[str, Cited]) -> Cited:
    if not isinstance(name, str) or name not in lemmas:
        raise CertificateError(f"no lemma {name!r:.60} stands before this proof")
    return lemmas[name]


def _read_argument(rule: str, key: str, value: object, scope: Scope) -> Any:
    if (rule, key) in _ENDS and value in ("oo", "-oo"):
        return OO if value == "oo" else -OO
    return read_value(value, _PARAMETERS[rule][key].annotation, NO_SCOPE if (rule, key) in _GENERAL else scope)


def read_value(value: object, kind: str, scope: Scope = NO_SCOPE) -> Any:
    """`kind` is a type as the rules' signatures spell it. A `Term` is a real, and an `AnyTerm` may have any sort."""
    if kind.startswith("list[") and isinstance(value, list):
        return [read_value(item, kind.removeprefix("list[")[:-1], scope) for item in value]
    is_by_name = isinstance(value, dict) and all(isinstance(key, str) and NAME.fullmatch(key) for key in value)
    if kind.startswith("dict[str, ") and isinstance(value, dict) and is_by_name:
        return {key: read_value(item, kind.removeprefix("dict[str, ")[:-1], scope) for key, item in value.items()}
    if kind in _READERS and isinstance(value, str):
        return _READERS[kind](value, (), scope)
    if kind == type(value).__name__:
        return value
    raise CertificateError(f"expected {kind}, and found {type(value).__name__}")


def _read_real(text: str, variables: Iterable[str], scope: Scope) -> Term:
    term = read_term(text, variables, scope)
    if term.sort is not Sort.REAL:
        raise CertificateError(f"expected a number, and found the {term.sort} {term}")
    return term


_READERS: dict[str, Callable[[str, Iterable[str], Scope], Any]] = {
    "Term": _read_real,
    "AnyTerm": read_term,
    "Relation": read_relation,
    "Condition": read_condition,
}
