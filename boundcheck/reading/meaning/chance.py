"""Which names are random: those declared so, and those that stand only inside means."""

from __future__ import annotations

from ...terms import DEPENDENCES, MEANS, PROPERTIES
from ..drafts import Draft, Key, parts_of
from ..formulas.names import Context
from .shapes import DECLARATIONS, FUNCTION, Shapes


class Chance:
    def __init__(self, sides: list[Draft], conditions: list[Draft], shapes: Shapes, context: Context) -> None:
        self.shapes, self.context = shapes, context
        parts = parts_of([*sides, *conditions])
        self.means = [part for part in parts if part.op in MEANS]
        declaring = [part for part in parts if part.op in ("random", "rademacher", "independent", *DEPENDENCES)]
        for part in declaring:
            if not all(subject.key for subject in part.args):
                raise context.refusal(part, "this can be said only of names", "Write it as in X random, or independent(X, Y).")
        self.random = {shapes.owner(subject) for part in declaring for subject in part.args}
        self.dependences = self._dependences(declaring)
        #: The small letters that were taken to be random though they may have been meant as constants.
        self.maybe_constant: set[Key] = set()
        if not self.means and not self.random:
            return
        declared = set(self.random)
        self.never = {(part.bound_parts[1].name, 0) for part in parts if part.is_binder} | {("dim", 0), ("Id", 0)}
        self.never |= {key for key, sort in shapes.sorts.items() if sort == FUNCTION}
        self.never |= {
            shapes.owner(part.args[0]) for part in parts if part.name == "word" and part.args and part.args[0].key
        } - declared
        self.stated = [each for each in conditions if each.op not in DECLARATIONS - {"real", "vector", "matrix"}]
        for mean in self.means:
            self.random |= self._averaged(mean)
        infers = not declared or any(mean.name for mean in self.means)
        self.fixed = self._fixed(sides, parts)
        if infers:
            self._infer()
        self._follow_equalities(infers)
        self._check_subscripts()
        for mean in self.means:
            if not self._names(mean) & self.random:
                context.notes.append(f"nothing is random in {context.quote(mean)}")
        for name, _ in sorted(self.random - declared):
            context.notes.append(
                f"{name} is taken to be random, since it stands only inside means; `{name} real` makes it a constant"
            )

    def _dependences(self, declaring: list[Draft]) -> dict[Key, str]:
        """The word that says on which signs a name may depend."""
        found: dict[Key, str] = {}
        for part in (each for each in declaring if each.op in DEPENDENCES):
            if all(other.op != "rademacher" for other in declaring):
                remedy = "Declare them, as in s[t] rademacher. No other history can be spoken of."
                raise self.context.refusal(part, "this speaks of Rademacher signs, and there are none", remedy)
            if found.setdefault(self.shapes.owner(part.args[0]), part.op) != part.op:
                raise self.context.refusal(part, "a name depends on the earlier signs or on all", "Keep one of the two.")
        return found

    def _names(self, formula: Draft, *, outside: bool = False) -> set[Key]:
        parts = formula.parts(lambda part: outside and part.op in MEANS)
        return {self.shapes.owner(part) for part in parts if part.key} - self.never

    def _averaged(self, mean: Draft) -> set[Key]:
        """The names under its sign."""
        found = set()
        for written in mean.name.split()[1:]:
            keys = {key for key in self._names(mean) if key[0] == written or key[0].startswith(f"{written}_")}
            if not keys or any(
                (written, 0) == self.shapes.owner(index)
                for part in mean.parts()
                if part.op == "entry"
                for index in part.args
                if index.key
            ):
                cause = f"{written} is no random name inside this mean, and conditioning is not read"
                raise self.context.refusal(mean, cause, "For the mean over everything, leave the subscript out.")
            found |= keys
        return found

    def _check_subscripts(self) -> None:
        for mean in self.means:
            if mean.name.split()[1:] and (others := self._names(mean) & self.random - self._averaged(mean)):
                remedy = f"For the mean over everything, leave the subscript out. For a constant, add `{min(others)[0]} real`."
                raise self.context.refusal(
                    mean, f"this mean leaves {min(others)[0]} random, and conditioning is not read", remedy
                )

    def _fixed(self, sides: list[Draft], parts: list[Draft]) -> set[Key]:
        """The names that stand where only a constant can."""
        places = [*sides, *(end for part in parts if part.is_binder for end in part.bound_parts[2])]
        places += [argument for part in parts if part.op == "entry" for argument in part.args]
        places += [argument for part in parts if part.op in PROPERTIES for argument in part.args[1:]]
        fixed = {key for place in places for key in self._names(place, outside=True)}
        for condition in self.stated:
            inside = {key for part in condition.parts() if part.op in MEANS for key in self._names(part)}
            if inside and not inside & (outside := self._names(condition, outside=True)):
                fixed |= outside
        return fixed - self.random

    def _infer(self) -> None:
        candidates = [(mean, self._names(mean) - self.fixed) for mean in self.means]
        inside = {key for _, keys in candidates for key in keys}
        bounded = {key for condition in self.stated for key in self._names(condition, outside=True)}
        whole = {self.shapes.owner(each.args[0]) for each in self.stated if each.op == "integer" and each.args[0].key}
        self.random |= {key for key in inside - whole if key[0][0].isupper()}
        for mean, keys in sorted(candidates, key=lambda pair: len(pair[1])):
            names = self._names(mean)
            if not keys and names and (mean.name or any(name[0].isupper() for name, _ in names)):
                name = min(names)[0]
                remedy = f"Put it inside E[...] or P[...] everywhere, or add `{name} real` if it is a constant."
                raise self.context.refusal(mean, f"{name} looks random here, but it also stands outside every mean", remedy)
            if not keys & self.random:
                chosen = keys - bounded or keys
                self.random |= chosen
                self.maybe_constant |= chosen if len(chosen) > 1 else set()
        for name, _ in sorted((inside & bounded) - self.random):
            self.context.notes.append(f"{name} is a constant; `{name} random` makes it random")
        self.maybe_constant |= inside - bounded - self.random
        self.random |= self.maybe_constant

    def _follow_equalities(self, infers: bool) -> None:
        """What is defined by something random is random, and so are the capitals that make up something random."""
        equalities = [part for part in parts_of(self.stated) if part.op == ":=" or (infers and part.op == "==")]
        inside_means = set(parts_of(self.means))
        for _ in equalities:
            for equality in (each for each in equalities if each not in inside_means):
                left, right = (self._names(side, outside=True) for side in equality.args)
                if equality.op == ":=" and right & self.random:
                    self.random.add(self.shapes.owner(equality.args[0]))
                if infers and (left | right) & self.random:
                    self.random |= {key for key in (left | right) - self.fixed if key[0][0].isupper()}
                for one, other in ((left, right), (right, left)) if infers else ():
                    if one & self.random and not other & self.random and (equality.op == ":=" or len(other) == 1):
                        self.random |= other - self.fixed
