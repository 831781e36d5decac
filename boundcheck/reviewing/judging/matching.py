"""Instances of a definition or a statement, found by matching its parts with those of a step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from ..normalising.operators_on_terms import unknowns_in
from ..notation.nodes import BIG, Node, bound_by, head_of, negated, node, sym
from ..surroundings.usage import is_capital
from .premises import Link, Premise

Bindings = dict[Node, Node]
MOST_INSTANCES = 8
_FORMULAS = ("apply", "fn", "div", "relation")


def _bare(tree: Node) -> Node:
    return tree.args[0] if tree.op in ("vec", "mat") else tree


def _slots(unknown: Node) -> Iterator[tuple[str, Node]]:
    """The indices and the arguments of an unknown."""
    while unknown.op in ("sub", "label", "apply", "vec", "mat"):
        if len(unknown.args) == 2:
            slot = unknown.args[1]
            yield from ((unknown.op, part) for part in (slot.args if slot.op in ("join", "fence") else [slot]))
        unknown = unknown.args[0]


@lru_cache(maxsize=1 << 12)
def _variables(link: Link, defines: bool, is_general: bool) -> frozenset[str]:
    """The symbols for which other terms may be put: the indices and the arguments that stand on both sides."""
    unknowns = unknowns_in(link.left) if defines else unknowns_in(link.left) | unknowns_in(link.right)
    slots = [slot for unknown in unknowns for slot in _slots(unknown)]
    # In a script that is a formula, such as x f(1/x), a letter may be that formula's own variable.
    scripts = [slot for op, slot in slots if op != "apply" and not slot.has(lambda part: part.op in _FORMULAS)]
    indices = {name for script in scripts for name in script.symbols if len(name) == 1 and name.islower()}
    arguments = {name for op, slot in slots if op == "apply" for name in slot.symbols} if defines or is_general else set()
    both = link.left.symbols & link.right.symbols
    heads = {head_of(part).text for side in (link.left, link.right) for part in side.walk() if part.op in ("apply", "sub")}
    bound = {
        name for side in (link.left, link.right) for part in side.walk() if part.op in BIG for name in bound_by(part.args[0])
    }
    if is_general and not defines:
        return frozenset((indices | arguments) - heads - bound)
    return frozenset(((indices | arguments) & both) - heads - bound)


def _has_plain_arguments(unknown: Node) -> bool:
    arguments = [_bare(slot) for op, slot in _slots(unknown) if op == "apply"]
    return bool(arguments) and all(argument.op == "sym" and not is_capital(argument) for argument in arguments)


def match(pattern: Node, tree: Node, variables: frozenset[str], found: Bindings) -> bool:
    pattern, bare = _bare(pattern), _bare(tree)
    if pattern.op == "sym" and pattern.text in variables:
        return (
            bare.op not in ("nothing", "word", "relation")
            and bare.text not in (",", ";", r"\mid", r"\|")
            and _bare(found.setdefault(pattern, tree)) is bare
        )
    if variables.isdisjoint(pattern.symbols):
        return pattern is bare
    if (pattern.op, pattern.text, len(pattern.args)) == (bare.op, bare.text, len(bare.args)):
        attempt = dict(found)
        if all(match(one, other, variables, attempt) for one, other in zip(pattern.args, bare.args, strict=True)):
            found.update(attempt)
            return True
    if pattern.op == "add" and len(pattern.args) == 2 and not pattern.args[1].symbols and bare.symbols:
        return match(pattern.args[0], node("add", bare, negated(pattern.args[1])), variables, found)
    return False


def _put(tree: Node, bindings: Bindings) -> Node:
    """A symbol that is marked as a vector takes its mark from what is put for it, if that has one."""
    changes = dict(bindings)
    for variable, value in bindings.items():
        for mark in ("vec", "mat"):
            is_marked = value.has(lambda part: part.op in ("vec", "mat")) and value.op != "apply"
            changes[node(mark, variable)] = value if is_marked else node(mark, value)
    return tree.replace(changes)


def instances(premise: Premise, targets: Iterable[Node]) -> Iterator[Premise]:
    """Those in which an unknown of the premise becomes one of the targets."""
    source, link = premise.source, premise.link
    if source is None:
        return
    is_named = link.op == "==" and unknowns_in(link.left) == {_bare(link.left)}
    # What was shown of H(X, Y) or of f(x + y) is about just these. Only a formula for f(x) holds at other arguments.
    is_formula = is_named and _has_plain_arguments(link.left) and (source.bearing != "far" or source.is_displayed)
    variables = source.variables or _variables(link, source.defines or is_formula, source.is_general) - source.tied
    if not variables or not (source.defines or source.is_general or is_named or source.variables):
        return
    patterns = unknowns_in(link.left) if source.defines else unknowns_in(link.left) | unknowns_in(link.right)
    wanted = sorted(
        (pattern for pattern in patterns if pattern.op != "sym" and pattern.symbols & variables), key=lambda x: (-x.size, x.order)
    )
    targets = list(targets)
    bound = {
        name for side in (link.left, link.right) for part in side.walk() if part.op in BIG for name in bound_by(part.args[0])
    }
    seen: list[Bindings] = []
    for start in range(min(len(wanted), 3)):
        for found in _completions([wanted[start], *wanted[:start], *wanted[start + 1 :]], targets, variables, {}):
            bindings = {variable: value for variable, value in found.items() if _bare(value) is not variable}
            if len(seen) == MOST_INSTANCES:
                return
            if bindings and bindings not in seen and not any(bound & value.symbols for value in bindings.values()):
                seen.append(bindings)
                yield replace(
                    premise, link=Link(_put(link.left, bindings), link.op, _put(link.right, bindings)), is_instance=True
                )


def restatements(premise: Premise, targets: Iterable[Node]) -> Iterator[Premise]:
    """The instances of a cited statement in which a whole side becomes one of the targets.

    Only a symbol that stands on both sides is a variable. One that stands on one side may be a constant of the statement.
    """
    if premise.source is None or not premise.source.is_general or premise.source.bearing != "cited":
        return
    sides = [premise.link.left, premise.link.right]
    numbered = {
        part: sym(f"?{part.order}") for side in sides for part in side.walk() if part.op == "sub" and part.args[1].op == "num"
    }
    numbered = {part: name for part, name in numbered.items() if all(part in side.walk() for side in sides)}
    sides = [side.replace(numbered) for side in sides]
    bound = frozenset().union(*[side.letters - side.symbols for side in sides])
    variables = frozenset(name for name in sides[0].symbols & sides[1].symbols - bound if not name.startswith(r"\mathrm"))
    variables -= premise.source.tied
    for pattern in (side for side in sides if side.size >= 5 and side.op != "sym"):
        for target in targets:
            bindings: Bindings = {}
            is_like = head_of(target).op == head_of(pattern).op and target.size >= pattern.size
            if (
                is_like
                and match(pattern, target, variables, bindings)
                and not any(bound & value.symbols for value in bindings.values())
            ):
                bindings = {name: part for part, name in numbered.items()} | bindings
                yield replace(
                    premise, link=Link(_put(sides[0], bindings), premise.link.op, _put(sides[1], bindings)), is_instance=True
                )


def _completions(patterns: list[Node], targets: list[Node], variables: frozenset[str], found: Bindings) -> Iterator[Bindings]:
    """The first pattern must match. Each later one that has a variable left does so if it can."""
    if not patterns:
        yield found
        return
    pattern, has_matched = patterns[0], False
    if not found or not pattern.symbols & variables <= {variable.text for variable in found}:
        for target in targets:
            attempt = dict(found)
            fits = head_of(target).text == head_of(pattern).text and match(pattern, target, variables, attempt)
            if fits and len({_bare(value) for value in attempt.values()}) == len(attempt):
                has_matched = True
                yield from _completions(patterns[1:], targets, variables, attempt)
    if found and not has_matched:
        yield from _completions(patterns[1:], targets, variables, found)
