"""`suggest`: claims near a refuted one that do hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from ..results import Status, Verdict
from ..terms import ONE, Claim, Domain, InputError, Relation, Term, apply, fresh_name, num, var
from ..terms.scope import names_in
from .answer import Answer
from .best_constant import best_within
from .budget import ABSURD, Allowance, has_failed, restricted
from .segments import proved_pieces

_WEAKER = {"<": ["<="], ">": [">="], "==": ["<=", ">="]}
_OPPOSITE = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "<~": ">~", ">~": "<~"}
_MOST_VARIABLES = 6
_MOST_OF_A_KIND = 3


class Suggestion(NamedTuple):
    """`kind` is "relation", "condition", "range" or "constant". The verdict is proved, or else tested."""

    kind: str
    verdict: Verdict

    @property
    def claim(self) -> Claim | None:
        return self.verdict.claim

    @property
    def status(self) -> Status:
        return self.verdict.status

    def __repr__(self) -> str:
        return f"{self.kind + ':':<11}{self.claim}   ({self.status})"


@dataclass(frozen=True, repr=False, kw_only=True)
class Suggestions(Answer, Sequence[Suggestion]):
    """A sequence of Suggestion. The status and the claim are those of the verdict that they would repair."""

    suggestions: tuple[Suggestion, ...]

    def __getitem__(self, index: Any) -> Any:
        return self.suggestions[index]

    def __len__(self) -> int:
        return len(self.suggestions)

    def __repr__(self) -> str:
        first, *others = self._all_lines()
        return "\n  ".join([first, *others])

    def _lines(self) -> list[str]:
        return ["Nearby claims that were checked:", *map(repr, self)] if self else ["No nearby claim that holds was found."]

    def _fields(self) -> dict[str, Any]:
        return {"suggestions": [{"kind": suggestion.kind, **suggestion.verdict.to_dict()} for suggestion in self]}


def suggest(verdict: Verdict, *, budget: float = 10, seed: int = 0) -> Suggestions:
    """Repairs for a claim that fails: a non-strict relation, a missing condition, the true range, the best constant.

    >>> from boundcheck.checking.check import check
    >>> check("exp(x) > 1 + x").suggest()[0]
    relation:  exp(x) >= 1 + x   (proved)
    """
    if not isinstance(verdict, Verdict) or verdict.claim is None:
        raise InputError("suggest repairs the verdict of `check` on a claim. A function or a point set has no formula to change.")
    if not has_failed(verdict):
        raise InputError(f"this claim is {verdict.status}, so there is nothing to repair. suggest is for one that fails.")
    allowance, claim = Allowance(budget, seed), verdict.claim
    found: dict[Claim | None, Suggestion] = {}

    def gather(kind: str, candidates: Iterator[Verdict]) -> bool:
        count = len(found)
        for candidate in candidates:
            if candidate.survived:
                found.setdefault(candidate.claim, Suggestion(kind, candidate))
        return len(found) > count

    is_mended = verdict.status == Status.REFUTED and gather("relation", _relations(allowance.part(0.3), claim))
    # The true range says all that a condition on the one variable could.
    if not gather("range", _ranges(allowance.part(0.4), claim)):
        gather("condition", _conditions(allowance.part(0.5), verdict, claim))
    if verdict.status == Status.REFUTED and not is_mended:
        gather("constant", _constants(allowance, claim))
    # A claim that was only tested is offered for want of a proved one.
    ranked = [suggestion for suggestion in found.values() if suggestion.status == Status.PROVED] or found.values()
    return Suggestions(status=verdict.status, claim=claim, out_of_time=allowance.seconds <= 0, suggestions=tuple(ranked))


def _relations(allowance: Allowance, claim: Claim) -> Iterator[Verdict]:
    for position, op in enumerate(claim.ops):
        for other in [*_WEAKER.get(op, []), *([_OPPOSITE[op]] if op in _OPPOSITE and len(claim.ops) == 1 else [])]:
            yield allowance.check(replace(claim, ops=(*claim.ops[:position], other, *claim.ops[position + 1 :])), 0.6)


def _conditions(allowance: Allowance, verdict: Verdict, claim: Claim) -> Iterator[Verdict]:
    """For each variable, and then for all at once, the weakest usual condition under which the claim holds."""
    variables = [var(name) for name in sorted(claim.variables - names_in(claim.domain.scope))[:_MOST_VARIABLES]]
    usual = [(">=", 0), (">", 0), ("<=", 0), (">=", 1), (">", 1), ("<=", 1), (">=", 2)]
    ladders: list[list[tuple[Relation, ...]]] = [[(Relation(x, op, num(end)),) for op, end in usual] for x in variables]
    if verdict.subterm is not None and claim.is_scalar:
        ladders.insert(0, _needs(verdict.subterm))
    together = [tuple(Relation(x, op, num(end)) for x in variables) for op, end in usual if op[0] == ">"]
    count = 0
    ladders += [together] if len(variables) > 1 else []
    for ladder in ladders:
        if count >= _MOST_OF_A_KIND or (count and ladder is together):
            return
        for conditions in ladder:
            # A condition that leaves only an end of the domain is no repair.
            inner = Domain(tuple(replace(c, op=c.op[0]) if c.op in ("<=", ">=") else c for c in conditions))
            if set(conditions) <= set(claim.domain.conditions) or not has_failed(
                allowance.check(Claim.of(ABSURD, claim.domain & inner), 0.1)
            ):
                continue
            candidate = allowance.check(restricted(claim, *conditions), 0.5)
            if candidate.survived:
                count += 1
                yield candidate
                break


def _needs(part: Term) -> list[tuple[Relation, ...]]:
    """The conditions under which an undefined part has a value."""
    from ..kernel.records.atoms import ATOMS

    domain = ATOMS[part.op].domain if part.op in ATOMS else None
    return [tuple(case) for case in (domain(*part.args) if domain else []) if case and all(c.variables for c in case)]


def _ranges(allowance: Allowance, claim: Claim) -> Iterator[Verdict]:
    if claim.is_scalar and len(claim.variables) == 1 and not claim.is_rate:
        pieces = proved_pieces(allowance, claim, min(claim.variables), only="holds")
        yield from [piece.verdict for piece in pieces if piece.verdict is not None and not piece.is_point][-_MOST_OF_A_KIND:]


def _constants(allowance: Allowance, claim: Claim) -> Iterator[Verdict]:
    """Make one of the claim's numbers the unknown; failing that, a factor in front of a side."""
    if claim.is_rate or not claim.is_scalar or not set(claim.ops) <= {"<", "<=", ">", ">="}:
        return
    c = var(fresh_name("c", claim.variables | {part.name for side in claim.sides for part in side.subterms(bound=True)}))
    choices = [(number, position, opened) for position, side in enumerate(claim.sides) for number, opened in _openings(side, c)]
    # A number with many digits is the likeliest to have been rounded the wrong way.
    choices.sort(key=lambda choice: (-len(str(choice[0])), -choice[1]))
    last = len(claim.sides) - 1
    for number, position, opened in [*choices[:2], (ONE, last, c * claim.sides[last])]:
        sides = (*claim.sides[:position], opened, *claim.sides[position + 1 :])
        question = restricted(replace(claim, sides=sides), c > 0 if number.value > 0 else c < 0)
        answer = best_within(allowance.part(0.5), question, c.name, Fraction(1, 1000), explains=False)
        if answer.holding is not None and answer.holding.survived:
            yield answer.holding
            return


def _openings(term: Term, c: Term) -> Iterator[tuple[Term, Term]]:
    """(number, the term with c in its place), for each number other than 0, 1 and an exponent."""
    if term.op == "num" and abs(term.value) not in (0, 1):
        yield term, c
    if term.is_binder:
        yield from ((number, term.rebound(body=opened)) for number, opened in _openings(term.body, c))
        return
    for position, argument in enumerate(term.args[:1] if term.op == "pow" else term.args):
        for number, opened in _openings(argument, c):
            yield number, apply(term.op, *term.args[:position], opened, *term.args[position + 1 :])
