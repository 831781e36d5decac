"""The certificate format: which rules there are, and how a step is written as JSON. See docs/internals/certificates.md."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from ..terms import NAME, OO, CertificateError, Relation, Term, read_relation, read_term
from .rules.algebra import algebra
from .rules.boxes import enclose
from .rules.calculus import chord, slide
from .rules.logic import Goals, cut, evident, fact, lemma, name, restate, rewrite, split, substitute, via
from .rules.sums import converge, induct, telescope, termwise

FORMAT = 1
_RULES = (
    evident,
    rewrite,
    via,
    split,
    cut,
    restate,
    substitute,
    name,
    fact,
    lemma,
    slide,
    chord,
    induct,
    termwise,
    telescope,
    converge,
    enclose,
    algebra,
)
RULES: dict[str, Callable[..., Goals]] = {rule.__name__: rule for rule in _RULES}
_PARAMETERS = {key: dict(list(inspect.signature(rule).parameters.items())[1:]) for key, rule in RULES.items()}
#: Only these arguments may be infinite.
_ENDS = {("slide", "to"), ("chord", "low"), ("chord", "high")}


def write_step(rule: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {"rule": rule, **{key: _write(value) for key, value in arguments.items()}}


def _write(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_write(item) for item in value]
    if isinstance(value, dict):
        return {key: _write(item) for key, item in value.items()}
    return str(value) if isinstance(value, Term | Relation) else value


def read_step(step: object) -> tuple[str, dict[str, Any]]:
    if not isinstance(step, dict) or not isinstance(step.get("rule"), str) or step["rule"] not in RULES:
        raise CertificateError("it names no known rule")
    rule, parameters = step["rule"], _PARAMETERS[step["rule"]]
    given = {key: value for key, value in step.items() if key != "rule"}
    required = {key for key, parameter in parameters.items() if parameter.default is parameter.empty}
    if not required <= set(given) <= set(parameters):
        raise CertificateError(f"{rule} takes {', '.join(parameters) or 'no arguments'}")
    infinite = {
        key: OO if value == "oo" else -OO for key, value in given.items() if (rule, key) in _ENDS and value in ("oo", "-oo")
    }
    return rule, {key: infinite.get(key) or read_value(value, parameters[key].annotation) for key, value in given.items()}


def read_value(value: object, kind: str) -> Any:
    """`kind` is a type as the rules' signatures spell it."""
    if kind.startswith("list[") and isinstance(value, list):
        return [read_value(item, kind[len("list[") : -1]) for item in value]
    if (
        kind == "dict[str, Term]"
        and isinstance(value, dict)
        and all(isinstance(key, str) and NAME.fullmatch(key) for key in value)
    ):
        return {key: read_value(item, "Term") for key, item in value.items()}
    if kind in ("Term", "Relation") and isinstance(value, str):
        return read_term(value) if kind == "Term" else read_relation(value)
    if kind == type(value).__name__:
        return value
    raise CertificateError(f"expected {kind}, and found {type(value).__name__}")
