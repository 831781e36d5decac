"""Definitions that are put in for their names: of functions, of sequences, and of names under a sum over their index."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from ...terms.limits import MAX_DEPTH, MAX_TEXT_LENGTH
from ..drafts import Draft, Key, free_in, parts_of, together, var
from ..formulas.names import Context


@dataclass(frozen=True)
class _Rule:
    parameters: tuple[str, ...]
    formula: Draft


def _head(part: Draft) -> tuple[tuple[Key | None, int], tuple[Draft, ...]]:
    """What a rule for this entry or value would be filed under, and what would be put for its parameters."""
    if part.op == "value":
        function, *arguments = part.args
        return (function.key, len(arguments)), (*function.args, *arguments)
    return (part.key if part.op == "entry" else None, 0), part.args


class Definitions:
    def __init__(self, sides: list[Draft], conditions: list[Draft], context: Context) -> None:
        self.context = context
        stated = [part for part in parts_of(conditions) if part.op == ":="]
        self.formulas = {each.args[0].name: each.args[1] for each in stated if each.args[0].op == "var"}
        self._under_binders = cache(self._put_in_under_binders)
        #: The defined names that were put in under a sum.
        self.captured: set[str] = set()
        self.rules: dict[tuple[Key | None, int], _Rule] = {}
        self.spent: set[Draft] = set()
        #: The eta_0 of `eta_t := eta_0/t`, which is no entry.
        self.constants: dict[Draft, Draft] = {}
        counts = Counter(_head(each.args[0])[0] for each in stated)
        for definition in stated:
            if definition.args[0].op != "var":
                self._add(definition, counts, free_in(sides))

    def _add(self, definition: Draft, counts: Counter[tuple[Key | None, int]], claimed: frozenset[str]) -> None:
        subject, formula = definition.args
        head, parameters = _head(subject)
        names = tuple(parameter.name for parameter in parameters)
        is_general = (
            all(parameter.op == "var" for parameter in parameters) and len(set(names)) == len(names) and counts[head] == 1
        )
        own = [part for part in formula.parts() if _head(part)[0] == head]
        if subject.op == "value":
            if not is_general or own:
                remedy = "Define it once, in names of its own, as in g(u) := u^2. For a recurrence use a sequence and =."
                raise self.context.refusal(definition, "this does not define a function", remedy)
        elif not is_general or any(part.args[0].op != "num" or not str(part.args[0].value).isdigit() for part in own):
            return  # a recurrence, or one entry: it stays a condition
        elif set(names) <= claimed and not set(names) & formula.variables and names[0].isupper():
            return
        self.constants |= {part: var(f"{part.name}_{part.args[0].value}") for part in own}
        self.rules[head] = _Rule(names, formula)
        self.spent.add(definition)

    def change_formulas(self, change: Callable[[Draft], Draft]) -> None:
        self.formulas = {name: change(formula) for name, formula in self.formulas.items()}
        self.rules = {head: _Rule(rule.parameters, change(rule.formula)) for head, rule in self.rules.items()}

    def without_rules(self, condition: Draft) -> Draft:
        return condition.rewritten(lambda part: together([]) if part in self.spent else part) if self.spent else condition

    def expanded(self, formula: Draft, bound: Iterable[str] = ()) -> Draft:
        """With the functions and sequences put in, and each name whose formula holds a letter that is bound where it stands."""
        for _ in range(len(self.rules) + len(self.formulas) + 2):
            changed = formula.rewritten(self._applied) if self.rules else formula
            self._check_size(changed, formula)
            changed = self._under_binders(changed, frozenset(bound)) if self.formulas else changed
            self._check_size(changed, formula)
            if changed is formula:
                return formula
            formula = changed
        raise self.context.refusal(formula, "a definition here leads back to itself", "Give the new quantity a new name.")

    def _check_size(self, changed: Draft, formula: Draft) -> None:
        if changed is not formula and (changed.depth > MAX_DEPTH or changed.size > MAX_TEXT_LENGTH):
            cause = "written out, the definitions are past the limits on size and nesting"
            raise self.context.refusal(formula, cause, "Split the claim.")

    def _applied(self, part: Draft) -> Draft:
        if part in self.constants:
            return self.constants[part]
        if part.op != "value" and any(key == argument.key and count for key, count in self.rules for argument in part.args):
            raise self.context.refusal(
                part, "a function that is defined can only be applied", "Write what is meant by its formula."
            )
        head, arguments = _head(part)
        if head not in self.rules:
            if part.op == "value" and any(key == head[0] and count for key, count in self.rules):
                raise self.context.refusal(part, "its definition has another number of arguments", "Check the commas.")
            return part
        rule = self.rules[head]
        formula = rule.formula
        for _ in self.formulas:  # a name whose formula holds a parameter changes with it
            formula = self._under_binders(formula, frozenset(rule.parameters))
            self._check_size(formula, rule.formula)
        return formula.subs(dict(zip(rule.parameters, arguments, strict=True)))

    def reach(self, names: Iterable[str]) -> frozenset[str]:
        """These names, and those that their formulas hold, directly or through others."""
        reached = frozenset(names)
        for _ in self.formulas:
            reached |= free_in(self.formulas[name] for name in reached & self.formulas.keys())
        return reached

    def _put_in_under_binders(self, formula: Draft, bound: frozenset[str]) -> Draft:
        if formula.op == "var" and formula.name in self.formulas.keys() - bound and self.reach([formula.name]) & bound:
            self.captured.add(formula.name)
            letter = min(self.reach([formula.name]) & bound)
            self.context.notes.append(f"{formula.name} was replaced by its formula where {letter} is an index")
            return self.formulas[formula.name]
        if not formula.variables & self.formulas.keys():
            return formula
        if formula.op == ":=":
            return formula.with_args([formula.args[0], self._under_binders(formula.args[1], bound)])
        if not formula.is_binder:
            return formula.with_args([self._under_binders(argument, bound) for argument in formula.args])
        body, index, ends = formula.bound_parts
        inside = self._under_binders(body, bound | {index.name})
        return formula.with_args([inside, index, *(self._under_binders(end, bound) for end in ends)])

    def without_idle(self, sides: tuple[Draft, ...], conditions: tuple[Draft, ...]) -> tuple[Draft, ...]:
        """A definition that was put in wherever its name stood must not narrow the claim."""
        if not self.captured:
            return conditions
        needed = self.reach(free_in([*sides, *(each for each in conditions if each.op != ":=")]))
        idle = self.reach(self.captured) - needed
        return tuple(each for each in conditions if each.op != ":=" or each.args[0].key not in {(name, 0) for name in idle})
