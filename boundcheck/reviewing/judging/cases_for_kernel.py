"""The scalar claim that a route suggests, with a source for each condition; and the kernel's word on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...kernel.replay import confirm
from ...kernel.witness import examine
from ...search.prove import Attempt, ProofSearch
from ...search.refuting import RefuteSearch
from ...terms import ONE, ZERO, Claim, Domain, InputError, Relation, Term, num
from ..findings import Finding, Kind, Use
from ..normalising.word_polynomials import TooLong, atom
from ..notation.latex_out import latex, relation_latex
from ..notation.nodes import Node, node
from .abstraction import Abstraction, where_defined
from .evident_signs import NONE, Grounds, Signs, assumed, needs_positive, why_never_negative
from .monotone import Core, Path, slope
from .moves import Move, applied
from .premises import MIRRORED, Link, Premise, Setting
from .typical_values import is_count, is_small

#: The prover's steps for one claim.
STEPS = 400
#: The refuter's rounds for one point.
ROUNDS = 2
_DEFINED = "the sides have a value"


class Case:
    """The claim that `core.link` holds, given the moves' hypotheses, the signs that are known, and that its sides have values."""

    def __init__(
        self, setting: Setting, signs: Signs, core: Core, moves: Iterable[Move], grounds: Grounds, is_reversed: bool = False
    ) -> None:
        self.setting, self.signs, self.core, self.moves = setting, signs, core, tuple(moves)
        self.abstraction = Abstraction(setting.normaliser)
        self.goal = self.abstraction.relation(core.link)
        self.conditions: dict[Relation, Use] = {}
        self._cited: set[Premise] = set()
        #: The unknowns that are taken to be positive without the paper's word, each with that condition in LaTeX.
        self.assumed: dict[Node, str] = {}
        #: Signs that the route took for granted, though the kernel may do without them.
        self._granted = frozenset(assumed(grounds))
        rising = core.link.rising
        sides = node("pair", rising.right, rising.left) if is_reversed else node("pair", rising.left, rising.right)
        trees = [*sides.args]
        for move in self.moves:
            trees += [move.premise.link.left, move.premise.link.right]
            if move.multiple:
                self._cite(self.abstraction.relation(move.premise.link), move.premise)
                continue
            after = applied(move, sides)
            for old, new in zip(sides.args, after.args, strict=True):
                for link in self._lifted(old, new, move, move.path and move.path[1:]) if old is not new else ():
                    is_lifted = link is not move.premise.link
                    self._cite(self.abstraction.relation(link), move.premise, is_lifted)
                    self._ground(move.grounds if is_lifted or not move.premise.source else NONE)
            sides = after
            trees += sides.args
        self._ground(grounds - self._granted | core.grounds)
        self.laws = self._read(trees)
        if core.link.op != "==":
            self.add_signs(evident_only=True)
        self._add_definedness()

    def _read(self, trees: list[Node]) -> list[str]:
        """The laws of the reading. What they take to be positive, out of the kernel's sight, becomes a condition."""
        fresh, waiting = self.setting.afresh(), list(trees)
        while waiting:
            if self.abstraction.is_arithmetic(tree := waiting.pop()):
                waiting += tree.args
            else:
                fresh.poly(tree)
        guarded = {
            self.setting.normaliser.canonical(part.args[0]) for tree in trees for part in tree.walk() if needs_positive(part)
        }
        for base in sorted(set(fresh.positives) - guarded, key=lambda base: base.order):
            sign = self.signs.of_atom(base)
            self._ground(sign.grounds if sign.value > 0 else frozenset([base]))
        return list(fresh.laws)

    def _lifted(self, old: Node, new: Node, move: Move, path: Path | None) -> Iterator[Link]:
        """What the rewriting says of the parts that the kernel sees."""
        link = move.premise.link
        if old is link.left and not path:
            yield link
        elif self.abstraction.is_arithmetic(old) and self.abstraction.is_arithmetic(new):
            for one, other in zip(old.args, new.args, strict=True):
                if one is not other:
                    yield from self._lifted(one, other, move, path and path[1:])
        else:
            op, part = link.op, old
            for at in path or ():
                op, part = op if slope(self.signs, part, at).value > 0 else MIRRORED[op], part.args[at]
            yield Link(old, {"<": "<=", ">": ">="}.get(op, op), new)

    def _cite(self, relation: Relation, premise: Premise, is_lifted: bool = False) -> None:
        source = premise.source
        text = relation_latex(source.left, source.sign, source.right) if source else premise.law
        text += ", in the instance " + premise.link.latex if premise.is_instance else ""
        place = source or self.setting.step
        self._cited.add(premise)
        if relation.left is not relation.right and relation.mirrored() not in self.conditions:
            self.conditions.setdefault(
                relation, Use(str(relation), place.file, place.line, text + ", used inside a term" * is_lifted)
            )

    def _note(self, relation: Relation, why: str) -> None:
        self.conditions.setdefault(relation, Use(str(relation), self.setting.step.file, self.setting.step.line, why))

    def _ground(self, grounds: Grounds) -> None:
        premises = (ground for ground in grounds if isinstance(ground, Premise))
        for premise in sorted(premises, key=lambda premise: (premise.link.left.order, premise.link.right.order)):
            self._cite(self.abstraction.relation(premise.link), premise)
        for unknown in assumed(grounds):
            self.assumed.setdefault(unknown, f"{latex(unknown)} > 0")
            self._note(self.abstraction.of_poly(atom(unknown)) > 0, "not found in the text")

    def add_signs(self, evident_only: bool = False) -> bool:
        """Whether any was new. An evident sign needs no hypothesis that is not yet among the conditions."""
        before, cited = len(self.conditions), set(self._cited)
        for tree, term in list(self.abstraction.unknowns.items()):
            value, grounds = self.signs.of_atom(tree)
            if not value or tree in grounds or not set(assumed(grounds)) <= set(self.assumed):
                continue
            if evident_only and not grounds <= cited | set(self.assumed):
                continue
            self._ground(grounds)
            if tree in self.signs.ends:
                self._note(term >= 1, "it ends a sum that starts from 1")
            elif not any(premise in grounds for premise, _ in self.signs.bounds.get(tree, ())):
                self._note(
                    term >= 0 if value > 0 else term <= 0,
                    f"the sign of {why_never_negative(tree) or 'an index, a sum, a bound, a measure or what has a root'}",
                )
        return len(self.conditions) > before

    def add_related(self) -> None:
        """Each hypothesis that speaks only of the claim's unknowns."""
        known = set(self.abstraction.unknowns)
        for premise in self.setting.premises:
            trial = Abstraction(self.setting.normaliser)
            with suppress(TooLong):
                trial.relation(premise.link)
                if trial.unknowns and set(trial.unknowns) <= known and (premise.is_close or premise.link.op != "=="):
                    self._cite(self.abstraction.relation(premise.link), premise)
        self._add_definedness()

    def assume_granted(self) -> bool:
        """Take as conditions the signs that the route took for granted. Whether there was a new one."""
        new = self._granted - set(self.assumed)
        self._ground(new)
        return bool(new)

    def assume_positive(self) -> bool:
        """Take each plain unknown of no known sign to be positive, and a count to be at least 1. Whether there was one."""
        before = len(self.conditions)
        for tree, term in list(self.abstraction.unknowns.items()):
            if is_count(tree):
                self.assumed[tree] = f"{latex(tree)} \\ge 1"
                self._note(term >= 1, "not found in the text")
            elif tree in self.signs.of_atom(tree).grounds:
                self._ground(frozenset([tree]))
        return len(self.conditions) > before

    def add_multiples(self) -> bool:
        """Spell out each multiple of a hypothesis, so that what is left is linear. Whether there was one."""
        for move in (multiples := [move for move in self.moves if move.multiple]):
            self._ground(move.grounds)
            op = "==" if move.premise.link.op == "==" else ">="
            self._cite(Relation(self.abstraction.of_poly(move.multiple or {}), op, ZERO), move.premise, True)
        self._add_definedness()
        return bool(multiples)

    def _add_definedness(self) -> None:
        for side in [side for relation in (self.goal, *self.conditions) for side in relation.sides]:
            for relation in where_defined(side):
                if relation.variables:
                    self._note(relation, _DEFINED)

    @property
    def claim(self) -> Claim:
        return Claim.of(self.goal, Domain(tuple(self.conditions)))

    def proof(self, deadline: float) -> Attempt | None:
        """Only if the conditions can also hold together."""
        claim = self.claim
        with suppress(InputError):
            attempt = ProofSearch(claim).run(STEPS, deadline)
            if attempt.status == "proved" and _is_satisfiable(self._inside(), deadline):
                confirm(attempt.certificate, claim)
                return attempt
        return None

    def _inside(self) -> Domain:
        """The domain less its edge. A slip under a root may leave the step a value, and true, only where the root is 0."""
        return Domain(
            tuple(
                Relation(r.left, ">", r.right) if r.op == ">=" and use.source == _DEFINED else r
                for r, use in self.conditions.items()
            )
        )

    def witness(self, deadline: float) -> dict[str, Term] | None:
        """A point at which the claim fails, and at which each unknown has a value that a paper might mean."""
        typical = [relation for tree, term in self.abstraction.unknowns.items() for relation in self._typical(tree, term)]
        counts = frozenset(term.name for tree, term in self.abstraction.unknowns.items() if is_count(tree))
        wider = Claim.of(self.goal, Domain((*self.conditions, *typical), counts))
        return _failure(wider, deadline)

    def _typical(self, tree: Node, term: Term) -> Iterator[Relation]:
        sign = self.signs.of_atom(tree)
        if sign.value > 0 and (tree.op != "apply" or not assumed(sign.grounds)):
            yield term >= 2 if is_count(tree) else term > 0
        if is_small(tree) or tree.op == "prob":
            yield term < 1
        if (word := self.setting.normaliser.words.get(tree)) and len(word) == 2:
            ends = [word[0][0].args[0], word[1][0]]
            norms = [term for other, term in self.abstraction.unknowns.items() if other.op == "norm" and other.args[0] in ends]
            if len(norms) == 2:
                yield term**2 <= (norms[0] * norms[1]) ** 2

    def finding(self, kind: Kind, reason: str, **more: Any) -> Finding:
        claim, step = self.claim, self.setting.step
        notes = [reason]
        if self.core.under:
            notes.append(
                f"The claim is the part in which the sides differ, inside {' and '.join(dict.fromkeys(self.core.under))}."
            )
        if self.laws:
            notes.append(f"The reading used that {'; '.join(self.laws)}.")
        if any(move.premise.source and move.premise.source.is_general for move in self.moves):
            notes.append("A statement was used without a check of its own conditions.")
        if any(move.premise.source and move.premise.source.variables for move in self.moves):
            notes.append("A point was taken to lie in the range of a supremum or a minimiser.")
        found = Finding(
            step.file, step.line, kind, self.setting.link.latex, claim.text, claim.where, tuple(self.conditions.values())
        )
        return replace(found, names=self.abstraction.names(claim.variables), reason=" ".join(filter(None, notes)), **more)

    def conditions_in_words(self) -> list[str]:
        named = [f"${condition}$" for condition in self.assumed.values()]
        return named + ["the matrices are symmetric"] * self.setting.normaliser.symmetric


def _is_satisfiable(domain: Domain, deadline: float) -> bool:
    impossible = Claim.of(ONE <= 0, domain)
    for value in (ONE, ZERO, num(1) / 2):
        if examine(impossible, dict.fromkeys(impossible.variables, value)).state == "false":
            return True
    return _failure(impossible, deadline) is not None


def _failure(claim: Claim, deadline: float) -> dict[str, Term] | None:
    search = RefuteSearch(claim)
    failure = next(filter(None, (search.advance(level, deadline) for level in range(ROUNDS))), None)
    return failure.point if failure and failure.finding.state == "false" else None
