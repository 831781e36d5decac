"""Notes on a finished claim, where it may not say what its author meant."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from ...terms import FUNCTION_CLASSES, ONE, Claim, Sort, Term, var, variables_of
from ..formulas.names import Context

_NOT_THE_CONSTANT = {"E": "Euler's number, which is e", "Pi": "the constant, which is pi", "I": "the imaginary unit"}
_MAY_BE_UNDEFINED = {"div", "pow", "sqrt", "log", "log2", "log10", "tan", "asin", "acos", "acosh", "atanh", "gamma", "factorial"}


def with_hints(claim: Claim, context: Context) -> Claim:
    parts = list(dict.fromkeys(part for term in (*claim.sides, *claim.domain.terms) for part in term.subterms(bound=True)))
    reals = {part.name for part in parts if part.op == "var"} & claim.variables
    notes = [
        *context.notes,
        *claim.notes,
        *_definitions(claim, context),
        *_ends(claim, parts),
        *_fixed_under_sums(claim, parts, context),
    ]
    notes += [
        f"{name} is a real variable, not {other}" for name, other in _NOT_THE_CONSTANT.items() if name in reals - context.declared
    ]
    notes += _powers(parts, claim) if context.is_typeset else []
    notes += [*_lookalikes(claim, reals), *_unrelated(claim, context)]
    if context.is_typeset:
        classed = {part.args[0] for part in parts if part.op in FUNCTION_CLASSES and part.op != "increasing"}
        on_the_line = (part for part in parts if part.op == "value" and part.args[1].sort is Sort.REAL)
        notes += [f"{part.args[0]} is taken as a function of one real number" for part in on_the_line if part.args[0] in classed]
    return replace(claim, notes=tuple(dict.fromkeys(notes)))


def _lookalikes(claim: Claim, reals: set[str]) -> Iterator[str]:
    for name, kind in sorted(claim.domain.scope):
        for twin in sorted(each for each in reals if each.rpartition("_")[0] == name):
            if kind.sort is Sort.FUNCTION:
                yield f"{twin} is a variable of its own, and nothing ties it to {name}"
            elif (kind.rank or kind.sort is Sort.VECTOR) and len(twin) == len(name) + 2:
                yield f"{twin} is a variable of its own; for an entry write {name}[{twin[-1]}]"


def _unrelated(claim: Claim, context: Context) -> Iterator[str]:
    """x_t and x_{t+1} are two names unless something binds t. That matters if a condition is on one of them only."""
    names = sorted(claim.variables & context.mentions.keys())
    for one, other in permutations(names, 2):
        is_shifted = one.rpartition("_")[0] == other.rpartition("_")[0] and context.mentions[one] == context.mentions[other]
        if is_shifted and one in (bounded := variables_of(claim.domain.terms)) and other not in bounded:
            letter = min(context.mentions[one])
            yield f"what is said of {one} is not said of {other}; for a sequence add `for all {letter}`, or define it with :="


def _definitions(claim: Claim, context: Context) -> Iterator[str]:
    for condition in claim.domain.conditions if not context.is_derivation else ():
        if condition in context.defining and any(part.op in _MAY_BE_UNDEFINED for part in condition.right.subterms(bound=True)):
            yield f"the definition of {condition.left} is a condition, so points where it has no value are left out"


def _ends(claim: Claim, parts: list[Term]) -> Iterator[str]:
    settled = claim.domain.integers.union(*(each.left.variables for each in claim.domain.conditions if each.op == "=="))
    for part in parts:
        is_counted = part.is_binder and part.op not in ("integral", "all", "every")
        for place in part.ends if is_counted else part.args[1:] if part.op in ("entry", "coordinate") else ():
            is_plain = all(each.op in ("var", "num", "add", "sub", "mul", "neg") for each in place.subterms())
            for name in sorted(place.variables & claim.variables - settled) if is_plain else ():
                role = "ends a sum or a product" if is_counted else "is an index"
                yield f"{name} {role}, but is not declared an integer; add `{name} integer`"


def _fixed_under_sums(claim: Claim, parts: list[Term], context: Context) -> Iterator[str]:
    for condition in claim.domain.conditions:
        name = condition.left
        for part in parts if condition.op == "==" and name.op == "var" and name.name not in context.definitions else ():
            if part.is_binder and name.name in part.body.variables and part.index.name in condition.right.variables:
                yield f"{name} is constant while {part.index} runs; for it to follow {part.index}, define it with :="


def _powers(parts: list[Term], claim: Claim) -> Iterator[str]:
    """Superscripts that are read as powers, and that many authors use for iterates and transposes."""
    powers = [part.args for part in parts if part.op in ("pow", "power") and part.args[0].op in ("var", "symbol")]
    for base, exponent in powers:
        is_a_step = exponent.op in ("add", "sub") and exponent.args[1] is ONE and exponent.args[0].op == "var"
        if is_a_step and ((base, exponent.args[0]) in powers or base.name in ("w", "theta")):
            yield f"{base}^({exponent}) is a power; for an iterate write {base}_{{{exponent}}}"
    has_t = any(exponent is var("T") for _, exponent in powers)
    if has_t and "T" not in claim.domain.variables:
        yield r"^T is a power; for a transpose write ^\top"
