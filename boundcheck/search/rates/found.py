"""A constant that was found for a rate, with the proof in words, and what is asked of whoever finds one."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from ...kernel.evident.forms import Form, as_form
from ...kernel.goal import Goal
from ...terms import ONE, Relation, Term
from .exponents import Weighting
from .monomials import Reader
from .proof_store import ProofStore


class Majorant(NamedTuple):
    """The store holds a proof of small <= constant*large, which `lines` tell."""

    constant: Term
    lines: tuple[str, ...] = ()


class Strength(NamedTuple):
    """How hard to try."""

    #: Splits within splits.
    depth: int
    #: The general prover's allowance for a side condition.
    aside: float
    #: Its allowance for a whole claim with a guessed constant; 0 for no such attempt.
    guessing: float
    #: Down to which depth constants are guessed.
    guessing_depth: int


class Bounder(Protocol):
    """The part of `Dominance` that a method for one kind of rate calls back."""

    store: ProofStore
    strength: Strength

    def reader(self, domain: Goal, free_exponents: bool = False) -> Reader: ...

    def bound(self, domain: Goal, small: Term, large: Term, depth: int = 0) -> Majorant | None: ...

    def simplified(self, domain: Goal, small: Term, large: Term, found: Majorant) -> Majorant: ...


def stated(small: Term, constant: Term, large: Term) -> Relation:
    return small <= (large if constant is ONE else constant if large is ONE else constant * large)


def under(heading: str, lines: tuple[str, ...]) -> list[str]:
    if len(lines) <= 1:
        return [f"{heading}: {lines[0][0].lower()}{lines[0][1:]}" if lines else f"{heading}: this is evident."]
    return [f"{heading}:", *(f"  {line}" for line in lines)]


def told(solution: Weighting) -> tuple[str, ...]:
    parts = []
    for comparison, weight in solution.uses:
        power = f"({weight})" if isinstance(weight, Form) and weight.term.args else as_form(weight)
        parts.append(f"{comparison.relation}" + (f" to the power {power}" if weight != 1 else ""))
    if len(parts) > 1:
        return (f"Multiply {', '.join(parts[:-1])} and {parts[-1]}.",)
    return (f"Use {parts[0]}." if parts else "The sides differ by a constant factor.",)
