"""A chain of bounds: one atom after another gives way to an estimate, until what is left is no longer about several matrices.

The chain is found on small instances in floats, where a step that makes the goal false is seen at once. Only then is it proved.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from typing import NamedTuple

import numpy as np

from ...kernel.evident.forms import Form, make
from ...kernel.goal import Goal
from ...numerics import effort
from ...terms import ARRAYS, ONE, ZERO, Relation, Term
from ..proving.plan import DEAD_ENDS, Node
from ..structures.assumption_instances import instantiated
from ..structures.driver import routine, shows
from ..structures.probes import is_false, probe_of
from ..structures.scalar_closing import atoms_of, try_scalars
from ..vectors.eliminating import vanishing_array
from ..vectors.linearising import has_structure
from .decomposing import has_matrices
from .definiteness import Way, defined, definite_matrix, establish, knowing, prover_of, signed
from .diagonalising import Spectrum, spectra
from .estimates_of_atoms import Estimate, Estimator
from .theorem_names import cited

#: What a step, and a condition that is left to the search, add to a chain's length. An atom that is left counts about 1.
STEP, DOUBT, LONGEST = 0.3, 0.9, 9


class Step(NamedTuple):
    """`old` gives way to `new`. With no way, the search is to prove that it may."""

    old: Term
    op: str
    new: Term
    way: Way | None


class Ending(Enum):
    #: True for any values of the atoms.
    SCALAR = 0
    ONE_MATRIX = 1
    #: No matrix is left, except inside sums.
    OTHER = 2


class Chain(NamedTuple):
    #: What is left to prove.
    relation: Relation
    steps: tuple[Step, ...] = ()
    doubts: int = 0
    ending: Ending = Ending.SCALAR
    spectrum: Spectrum | None = None


def _free_atoms(*relations: Relation) -> list[Term]:
    return [atom for atom in atoms_of(*relations) if has_structure(atom)]


def _is_a_class(premise: Relation) -> bool:
    return vanishing_array(premise) is not None or premise.left is premise.right


class Planner:
    def __init__(self, goal: Goal) -> None:
        self.goal, self.prover, self.probe = goal, prover_of(goal), probe_of(goal)
        self.kernel = self.prover.kernel
        self.premises = [premise for premise in goal.premises if has_structure(premise.gap) and not _is_a_class(premise)]
        informative = [premise for premise in self.premises if ZERO not in premise.sides or definite_matrix(premise)]
        self.familiar = _free_atoms(*informative)
        #: For each atom's expansion without its parameters, a term with that value.
        self.spellings: dict[Form, Term] = {}
        self._respelt: dict[Term, Term] = {}
        for atom in self.familiar:
            self._spelt(atom)
        start = self._start()
        self.estimator = Estimator(self.prover, list(dict.fromkeys([*_free_atoms(start.relation), *self.familiar])))
        self._steps: dict[Term, list[Step]] = {}
        self.order, self.seen = itertools.count(), {start.relation}
        self.queue: list[tuple[float, int, Chain, Relation]] = [(0, -1, start, goal.conclusion)]
        self.visited = 0
        self.rng = np.random.default_rng(0)

    def _start(self) -> Chain:
        chain = Chain(self.goal.conclusion)
        for atom in _free_atoms(chain.relation):
            if (new := self._spelt(atom)) is not atom:
                chain = self._after(chain, Step(atom, "==", new, Way("expand")))
        return chain

    # One spelling for each atom.

    def respelt(self, term: Term) -> Term:
        changes = {atom: self._spelt(atom) for atom in atoms_of(term) if has_structure(atom)}
        changed = term.replace(changes)
        plain = self.goal.context.form(changed).term
        return plain if plain.size <= changed.size and set(atoms_of(plain)) <= set(atoms_of(changed)) else changed

    def _spelt(self, atom: Term) -> Term:
        if atom not in self._respelt:
            self._respelt[atom] = atom
            self._respelt[atom] = self._spelling(atom)
        return self._respelt[atom]

    def _spelling(self, atom: Term) -> Term:
        form = self.kernel.form(atom)
        core = make(1, {base: e for base, e in form.powers.items() if has_structure(base.term)})
        factor = make(form.coefficient, {base: e for base, e in form.powers.items() if base not in core.powers}).term
        if not core.powers:
            return form.term
        if core in self.spellings:
            return self.spellings[core] if factor is ONE else factor * self.spellings[core]
        is_plain = all(base.kind == "atom" for base in core.powers)
        if is_plain and (factor is not ONE or core.term.op != atom.op or core.term.size < atom.size) and not atom.is_binder:
            return self.respelt(form.term)
        if factor is ONE or self.goal.context.shows(factor.ne(0)):
            self.spellings[core] = atom if factor is ONE else atom / factor
        return atom

    # The steps.

    def steps(self, atom: Term) -> list[Step]:
        if atom not in self._steps:
            found = list(self._by_premises(atom))
            with suppress(*DEAD_ENDS):
                for estimate in self.estimator(atom):
                    effort.current.get().spent += 0.2
                    with suppress(*DEAD_ENDS):
                        found += self._by_theorem(atom, estimate)
                if atom.op in ("inner", "trace", "norm", "schatten") and len(parts := atoms_of(self.kernel.form(atom).term)) != 1:
                    found += [Step(atom, "==", self.respelt(self.kernel.form(atom).term), Way("expand"))] * (len(parts) <= 8)
                elif atom.op == "trace":
                    found.append(Step(atom, "==", self.respelt(self.kernel.form(atom).term), Way("expand")))
                found += [Step(old, "==", new, way) for way, old, new in self.estimator.array_identities(atom)]
                found += self._inside(atom) if atom.op == "sum" else ()
            self._steps[atom] = [step for step in found if step.old not in step.new.subterms() and step.op != "!="]
        return self._steps[atom]

    def _by_premises(self, atom: Term) -> Iterator[Step]:
        for premise in self.premises:
            for each in (premise, premise.mirrored()):
                if each.left is atom or (each.left.op == atom.op and self._spelt(each.left) is atom):
                    yield Step(atom, each.op.ljust(2, "="), self.respelt(each.right), Way("premise", each.sides))
        if (sign := self.prover.sign_of(atom)) is not None:
            yield Step(atom, ">=", ZERO, self.prover.way(atom >= 0) or self.prover.way(sign))

    def _by_theorem(self, atom: Term, estimate: Estimate) -> Iterator[Step]:
        way, relation = estimate
        own = [relation] if relation is not None or way is None else [r for c in way.conclusions for r in (c, c.mirrored())]
        for each in own:
            if each is not None and each.left.op == atom.op and self.kernel.form(each.left) == self.kernel.form(atom):
                yield Step(atom, each.op, self.respelt(each.right), way)

    def _inside(self, total: Term) -> Iterator[Step]:
        """A sum is at most the number of its terms times a bound that the conditions put on them."""
        index, inside = self.goal.inside(total)
        body = total.at(index)
        for premise in instantiated(Node(inside), body).goal.known[len(inside.known) :]:
            for each in (premise, premise.mirrored()):
                bound = body.replace({each.left: each.right})
                if each.left.args and index.name not in bound.variables:
                    new = self.goal.context.form((total.last - total.first + 1) * bound).term
                    yield Step(total, each.op.ljust(2, "="), new, None)

    def _after(self, chain: Chain, step: Step) -> Chain:
        relation, steps = chain.relation.replace({step.old: step.new}), (*chain.steps, step)
        chain = Chain(relation, steps, chain.doubts)
        if step.old.sort in ARRAYS:
            for atom in (atom for atom in _free_atoms(relation) if step.new in atom.subterms()):
                is_linear = atom.op in ("inner", "trace")
                new = self.respelt(self.kernel.form(atom).term if is_linear else atom)
                chain = chain if new is atom else self._after(chain, Step(atom, "==", new, Way("expand")))
        return chain

    # The search.

    def _length(self, chain: Chain) -> float:
        weights = (0.5 if atom in self.familiar else 1 + atom.size / 12 for atom in _free_atoms(chain.relation))
        doubts = chain.doubts + (bool(chain.steps) and chain.steps[-1].way is None) / 2
        return STEP * len(chain.steps) + DOUBT * doubts + sum(weights)

    def advance(self) -> Chain | None:
        """Look at one more chain, and return it if it is complete."""
        effort.spend(1)
        *_, chain, before = heapq.heappop(self.queue)
        self.visited += 1
        with suppress(*DEAD_ENDS):
            if chain.steps and not self._seems_true(chain.relation, before):
                return None
            doubts = self._doubts(chain.steps[-1]) if chain.steps else 0
            if doubts is not None:
                chain = chain._replace(doubts=chain.doubts + doubts)
                ended = self._ended(chain)
                if len(chain.steps) < LONGEST and (ended is None or ended.ending is not Ending.SCALAR or chain.doubts):
                    self._extend(chain)
                return ended
        return None

    def _seems_true(self, relation: Relation, before: Relation) -> bool:
        probe = self.probe
        gap = probe.values(relation.gap)
        has_ties = relation.op in ("<", ">") and (gap == 0).any()
        return not probe.loses_values(relation.gap, before.gap) and not has_ties and probe.allows(relation)

    def _doubts(self, step: Step) -> int | None:
        """How many of its conditions are left to the search; None if one seems false."""
        if step.way is None:
            return 1 if self.probe.allows(Relation(step.old, step.op, step.new)) else None
        left = [need for need in step.way.needs if not self.prover.can(need)]
        if not all(isinstance(need, Relation) and need != self.goal.conclusion and self.probe.confirms(need) for need in left):
            return None
        return sum(isinstance(need, Relation) and has_structure(need.gap) for need in left)

    def _extend(self, chain: Chain) -> None:
        relation = chain.relation
        for atom in _free_atoms(relation):
            direction = self.probe.direction(relation, atom)
            allowed = ("==",) if relation.op == "==" or not direction else ("==", ">=" if direction > 0 else "<=")
            for step in self.steps(atom) if direction or self._bears_on(relation, atom) else ():
                if step.op in allowed and (step.old.sort not in ARRAYS or self._is_sure(step)):
                    following = self._after(chain, step)
                    if following.relation not in self.seen:
                        self.seen.add(following.relation)
                        heapq.heappush(self.queue, (self._length(following), next(self.order), following, relation))

    def _is_sure(self, step: Step) -> bool:
        return step.way is not None and all(map(self.prover.can, step.way.needs))

    def _bears_on(self, relation: Relation, atom: Term) -> bool:
        moved = self.probe.values(relation.gap, {atom: 1.1 * self.probe.values(atom) + 0.1})
        return bool(is_false(moved, "==", self.probe.values(relation.gap)).any())

    def _ended(self, chain: Chain) -> Chain | None:
        atoms = _free_atoms(chain.relation)
        if self._holds_freely(chain.relation, ()):
            return chain if chain.steps or any(self.prover.sign_of(atom) is not None for atom in atoms) else None
        for spectrum in spectra(self.prover, atoms, self.premises):
            if self._holds_freely(chain.relation, spectrum.reals):
                return chain._replace(ending=Ending.ONE_MATRIX, spectrum=spectrum)
        if chain.steps and all(atom.is_binder or not has_matrices(atom) for atom in atoms):
            return chain._replace(ending=Ending.OTHER)
        inside = [atom for atom in atoms if atom.is_binder and has_matrices(atom)]
        return chain._replace(ending=Ending.OTHER) if chain.steps and len(inside) > 0 and chain.steps[-1].new in inside else None

    def _holds_freely(self, relation: Relation, tied: Iterable[Term]) -> bool:
        """Whether it seems to hold for any values of the other atoms that meet the premises."""
        probe, own = self.probe, _free_atoms(relation)
        fixed = {*tied, *_free_atoms(*(premise for premise in self.premises if premise.op == "==" and premise.left not in own))}
        moving = [atom for atom in own if atom not in fixed]
        premises = [premise for premise in self.premises if set(_free_atoms(premise)) & set(moving) and premise.op != "=="]
        for spread in (1.5, 0.2, 0.02) if moving else ():
            instead = {atom: self._shaken(atom, spread) for atom in moving}
            fails = probe.fails(relation, instead)
            for premise in premises if fails.any() else ():
                fails &= ~probe.fails(premise, instead) & np.isfinite(probe.values(premise.gap, instead))
            if fails.any():
                return False
        return True

    def _shaken(self, atom: Term, spread: float) -> np.ndarray:
        values, noise = self.probe.values(atom), self.rng.normal(0, spread, (2, self.probe.size))
        is_signed = self.goal.context.shows(atom >= 0) or self.prover.sign_of(atom) is not None
        return values * np.exp(noise[0]) + (abs(noise[1]) * (values == 0) if is_signed else noise[1] * (1 + abs(values)))


def follow(node: Node, chain: Chain) -> Node:
    """Go on with what the chain leaves to prove."""
    node = signed(node, node.goal.conclusion.gap)
    for step in chain.steps:
        relation = node.goal.conclusion
        following = relation.replace({step.old: step.new})
        node = defined(node, step.new)
        node = defined(signed(node, step.new), following.gap)
        if step.way is None or step.way.name != "expand":
            node.saying(f"{cited(step.way)}, {Relation(step.old, step.op, step.new)}.")
        if relation.op == "==":
            node, link = node.apply("cut", lemma=following)
        else:
            link, node = node.apply("via", bound=following.gap)
            node = node.then("rewrite", to=following)
        _link(link, step)
    return routine(node) if chain.ending is Ending.SCALAR else node


def _link(node: Node, step: Step) -> None:
    """Close a goal that differs from a true one by this step."""
    old, op, new, way = step
    node.summarised = way is not None
    if way is not None and way.name == "expand" and node.goal.conclusion.op != "==":
        node.apply("expand")
    elif op == "==":
        equal, rest = node.apply("exchange" if old.sort in ARRAYS else "substitute", old=old, new=new)
        establish(equal, way)
        rest.apply("evident")
    else:
        node = knowing(node, Relation(old, op, new), way)
        if shows(node.goal, node.goal.conclusion):
            node.close("evident")
        else:
            try_scalars(routine(node), hiding=[new] if new.args else [])
