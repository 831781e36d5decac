"""The moves for goals with matrices."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.goal import Goal
from ...kernel.records.opaques import domain_of
from ...numerics import effort
from ...terms import Relation
from ..proving.plan import Move, Node, tactic
from ..structures.probes import probe_of
from ..structures.scalar_closing import atoms_of
from .chains_of_bounds import Chain, Ending, Planner, follow
from .decomposing import has_matrices
from .definiteness import establish, knowing, prover_of, signed
from .diagonalising import diagonalise
from .matrix_definitions import is_due, put_in

LOOKED_FOR = ("trace", "det", "rank", "eigmin", "eigmax", "schatten", "times", "coordinate")
#: How many chains are looked at: for a first answer, once there is one that needs more work, and in all.
FIRST_LOOK, SECOND_LOOK, LAST_LOOK = 60, 14, 500


def _is_about_matrices(goal: Goal) -> bool:
    return any(has_matrices(atom) and not atom.is_binder for atom in atoms_of(goal.conclusion))


@tactic(0, looks_for=LOOKED_FOR)
def matrix_conditions(goal: Goal) -> Iterator[Move]:
    """What the theorems give at once: the goal itself, or what makes it defined."""
    if not _is_about_matrices(goal):
        return
    if is_due(goal):
        yield Move(0, put_in)
    elif prover_of(goal).can(goal.conclusion):
        yield Move(0, establish)
    elif (found := goal.obstacle(goal.conclusion.gap)) and found.part.args and not found.part.is_binder:
        prover = prover_of(goal)
        signs = (prover.sign_of(part) for term in found.part.needed for part in term.subterms())
        cases = (case for case in (domain_of(found.part) or ([], False))[0] if all(map(prover.can, case)))
        wanted = next(cases, None) or [sign for sign in signs if sign is not None]
        if wanted := [relation for relation in wanted if not goal.context.shows(relation) and relation != goal.conclusion]:
            yield Move(0, partial(_knowing, relations=wanted))


def _knowing(node: Node, relations: list[Relation]) -> None:
    for relation in relations:
        node = signed(node, *relation.sides) if relation.left.op == "det" else node
        node = knowing(node, relation)


@effort.remembered
def _search(goal: Goal) -> tuple[Planner, list[Chain]]:
    return Planner(goal), []


def _chains(goal: Goal, look: int, is_hasty: bool) -> list[Chain]:
    if (
        not _is_about_matrices(goal)
        or goal.conclusion.op == "!="
        or goal.obstacle(goal.conclusion.gap)
        or not probe_of(goal).size
    ):
        return []
    planner, found = _search(goal)
    while planner.queue and planner.visited < look:
        if chain := planner.advance():
            found.append(chain)
            if chain.ending is Ending.SCALAR and not chain.doubts:
                break
            look = min(look, planner.visited + SECOND_LOOK) if is_hasty else look
    return sorted(found, key=lambda chain: (chain.doubts + (chain.ending is not Ending.SCALAR), len(chain.steps)))


def _by_chain(node: Node, chain: Chain) -> None:
    node = follow(node, chain)
    if chain.spectrum:
        diagonalise(node, chain.spectrum)


@tactic(0.0095, looks_for=LOOKED_FOR)
def bounds_by_theorems(goal: Goal) -> Iterator[Move]:
    for chain in _chains(goal, FIRST_LOOK, is_hasty=True)[:2]:
        yield Move(0.0095 if not chain.doubts and (chain.ending is not Ending.OTHER) else 0.05, partial(_by_chain, chain=chain))


@tactic(0.2, looks_for=LOOKED_FOR)
def longer_chains(goal: Goal) -> Iterator[Move]:
    tried = _chains(goal, 0, is_hasty=True)[:2]
    for chain in [chain for chain in _chains(goal, LAST_LOOK, is_hasty=False) if chain not in tried][:3]:
        yield Move(0.2, partial(_by_chain, chain=chain))
