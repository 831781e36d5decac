"""A claim's scope: that each name has one meaning in it, and the declarations that say so in the plain language."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from .errors import SortError
from .scope import PREDICTABLE, Kind, Scope, Sort, names_in
from .signatures import FUNCTION_CLASSES, MATRIX_CLASSES, MEANS, PROPERTIES
from .term import Term, fresh_name
from .truths import is_random

#: The classes whose functions have a gradient, or a subgradient, at each point.
WITH_GRADIENTS = ("convex", "concave", "smooth", "strongly_convex")


def check_names(sides: Sequence[Term], conditions: Sequence[Term], scope: Scope, integers: frozenset[str]) -> None:
    """Raises SortError unless the sides are numbers that do not depend on the outcome, and each name is used in one way."""
    parts = [part for term in (*sides, *conditions) for part in term.subterms(bound=True)]
    reals = integers | {part.name for part in parts if part.op == "var"}
    for name, count in sorted(Counter(name for name, _ in scope).items()):
        if count > 1 or name in reals:
            raise SortError(f"{name} stands for things of two kinds. Give one of them another name.")
    for side in sides:
        if side.sort is not Sort.REAL:
            raise SortError(f"the side {side} is a {side.sort}, and a claim compares numbers. Compare norms, or inner products.")
        if is_random(side):
            raise SortError(f"the side {side} is random, and a claim compares numbers. Put it inside E[...] or P[...].")
    if any(kind.random for _, kind in scope) or any(part.op in MEANS for part in parts):
        for name in sorted({"P"} & reals | set(MEANS.values()) & names_in(scope)):
            raise SortError(f"{name} is taken where there are means and probabilities. Give this one another name.")
    for name, kind in sorted(scope):
        if kind.dependence == PREDICTABLE and not kind.rank:
            raise SortError(f"{name} has no index to say which signs are earlier. Write {name}[t] predictable.")
    # In a goal, which alone has the weights P, a random name has become a sequence.
    is_spelt_out = any(name == "P" and kind.fixed for name, kind in scope)
    for part in parts:
        if part.op in ("independent", "rademacher") and not is_spelt_out:
            _check_law(part)
        if part.op in ("indicator", "probability", "piecewise"):
            _check_tests(part)
    _check_functions(parts)


def _check_law(law: Term) -> None:
    if len(set(law.args)) < len(law.args) or not all(name.kind.random for name in law.args):
        raise SortError(f"{law} must name random variables, each once. Declare them, as in X random.")
    for name in law.args:
        if name.kind.dependence:
            raise SortError(f"{name} is {name.kind.dependence}, so it cannot also be {law.op}. Keep one of the two.")
    [first, *others] = law.args
    if law.op == "independent" and not others and not first.kind.rank and first.kind.sort is not Sort.REAL:
        raise SortError(f"{law} says nothing of one {first.kind.sort}. For independent coordinates, declare {first}[i] random.")
    if law.op == "rademacher" and law.args[0].kind.sort is not Sort.REAL:
        raise SortError(f"a sign is a number, and {law.args[0]} is not. Use a sequence of signs, as in s[i] rademacher.")


def _check_tests(term: Term) -> None:
    """A goal says `A psd` by eigmin(A) >= 0. Where A is not symmetric that is not false, but has no value."""
    for part in term.subterms(bound=True):
        if part.op in ("psd", "pd"):
            raise SortError(f"{part} cannot be tested inside a term. Declare the matrix symmetric, and test its eigmin.")


def _check_functions(parts: Sequence[Term]) -> None:
    classes = {(subject_name(part.args[0]), part.op) for part in parts if part.op in FUNCTION_CLASSES}
    uses: dict[str, tuple[Sort, ...]] = {}
    for part in parts:
        if part.op not in ("value", "grad"):
            continue
        name, sorts = subject_name(part.args[0]), tuple(argument.sort for argument in part.args[1:])
        own = {kind for function, kind in classes if function == name}
        if uses.setdefault(name, sorts) != sorts:
            raise SortError(f"{name} is applied to arguments of two kinds. Give one of the functions another name.")
        if (own and len(sorts) > 1) or ("increasing" in own and sorts != (Sort.REAL,)):
            raise SortError(f"{name} cannot be {min(own)} with these arguments. Declare it as {name} function.")
        if part.op == "grad" and own.isdisjoint(WITH_GRADIENTS):
            raise SortError(f"{name} need not have a gradient. Add {name} convex, or {name} smooth(L).")


def subject_name(subject: Term) -> str:
    return subject.args[0].name if subject.op == "entry" else subject.name


def declarations(scope: Scope, assumptions: Sequence[Term], terms: Sequence[Term]) -> Iterator[str]:
    """Those that neither a property among the assumptions nor a name's use in the terms makes."""
    said = {(subject_name(core.args[0]), core.op) for core in map(declared_property, assumptions) if core}
    indexed = {name for term in (*terms, *assumptions) for name in _indexed_by_a_binder(term)} - set(MEANS.values())
    for name, kind in sorted(scope):
        properties = {op for subject, op in said if subject == name}
        if kind.fixed:
            continue
        subject = name + _indices(kind, scope)
        if kind.random and "rademacher" not in properties:
            word = kind.dependence or "random"
            yield f"{subject} {word} vector" if kind.sort is Sort.VECTOR else f"{subject} {word}"
        if kind.sort is Sort.VECTOR and not kind.random:
            yield f"{subject} vector"
        if kind.sort is Sort.MATRIX and properties.isdisjoint(MATRIX_CLASSES):
            yield f"{subject} matrix"
        if kind.sort is Sort.FUNCTION and properties.isdisjoint(FUNCTION_CLASSES):
            yield f"{subject} function"
        if kind.sort is Sort.REAL and not kind.random and name not in indexed and not properties:
            yield f"{subject} real"


def assumption_text(assumption: Term, scope: Scope) -> str:
    """As it stands among conditions, where a property of an entry with bare indices covers every index."""
    if assumption.op == "rademacher":
        return f"{assumption.args[0]}{_indices(assumption.args[0].kind, scope)} rademacher"
    if core := declared_property(assumption):
        return str(core)
    if assumption.op in PROPERTIES and assumption.args[0].op == "entry":
        subject = str(assumption.args[0])
        return f"({subject}){str(assumption).removeprefix(subject)}"
    return str(assumption)


def declared_property(assumption: Term) -> Term | None:
    """The property, if the assumption gives it to a name, or to every entry of a sequence."""
    indices = []
    while assumption.op == "every":
        indices.append(assumption.index)
        assumption = assumption.body
    if assumption.op not in PROPERTIES:
        return None
    subject = assumption.args[0]
    covers_entries = subject.op == "entry" and list(subject.args[1:]) == indices and len(set(indices)) == len(indices)
    return assumption if covers_entries or (subject.op == "symbol" and not indices) else None


def _indexed_by_a_binder(term: Term) -> Iterator[str]:
    for binder in term.subterms(bound=True):
        if binder.is_binder:
            entries = (part for part in binder.body.subterms(bound=True) if part.op == "entry")
            yield from (subject_name(entry) for entry in entries if binder.index.name in entry.variables)


def _indices(kind: Kind, scope: Scope) -> str:
    letters: list[str] = []
    for position in range(kind.rank):
        letters.append(fresh_name("ijk"[position % 3], {*letters, *names_in(scope)}))
    return f"[{', '.join(letters)}]" if letters else ""
