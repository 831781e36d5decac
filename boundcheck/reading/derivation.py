"""Derivations: a list of steps or an align block, as one claim a step."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..terms import RATES, Claim, Domain, InputError, Relation, Term, variables_of
from .conditions.statements import statements_of
from .one_reading import Session
from .scanning.tokens import Source, Token
from .ways_in import finite

_DIRECTIONS = {"<": "<", "<=": "<", "<~": "<", ">": ">", ">=": ">", ">~": ">", "!=": "!="}


@dataclass(frozen=True)
class Step:
    """One relation. `line` is where its sign stands in the text or file, or its entry's number in a list."""

    claim: Claim
    line: int
    file: str = ""


@dataclass(frozen=True)
class Derivation:
    steps: tuple[Step, ...]
    #: Each `name := formula`. It is a condition of every step that needs it.
    definitions: tuple[Relation, ...] = ()

    @property
    def gaps(self) -> tuple[int, ...]:
        """The places of the steps that do not start where the one before ended."""
        claims = [step.claim for step in self.steps]
        return tuple(index for index in range(1, len(claims)) if claims[index].sides[0] is not claims[index - 1].sides[1])

    @property
    def conclusion(self) -> Claim:
        """The first side against the last."""
        first, last = self.steps[0].claim, self.steps[-1].claim
        domain = Domain()
        for step in self.steps:
            domain &= step.claim.domain
        return Claim((first.sides[0], last.sides[1]), (joined_relation(self.steps),), domain, first.notes)


def joined_relation(steps: tuple[Step, ...]) -> str:
    """What the steps say together: `a < b <= c == d` says `a < d`."""
    pointing = [step for step in steps if step.claim.ops[0] in _DIRECTIONS]
    ops = [step.claim.ops[0] for step in steps]
    for before, step in zip(pointing, pointing[1:], strict=False):
        one, other = before.claim.ops[0], step.claim.ops[0]
        if _DIRECTIONS[one] != _DIRECTIONS[other] or one == "!=":
            raise InputError(
                f"the relations point both ways, so nothing follows: "
                f"line {before.line} has {one}, but line {step.line} has {other}.\n"
                "  Turn one of them round, or split the chain there."
            )
    direction = _DIRECTIONS[pointing[0].claim.ops[0]] if pointing else ""
    if not any(op in RATES for op in ops):
        return "==" if not direction else direction if direction in ops else f"{direction}="
    if direction == "!=":
        raise InputError("nothing follows from != and a relation up to a constant. Split the chain between them.")
    return f"{direction or '~'}~"


def read_derivation(steps: Any, where: Any = "", *, first_line: int = 1, file: str = "") -> Derivation:
    """The steps of a list such as ["a <= b", "<= c"], or of one text, with no search.

    >>> for step in read_derivation(["h := x/2", "x <= 2h + 1", "< 2h + 2"], "x > 0").steps:
    ...     print(step.line, step.claim)
    2 x <= 2*h + 1   where x > 0, h == x/2
    3 2*h + 1 < 2*h + 2   where x > 0, h == x/2
    """
    is_list = isinstance(steps, list | tuple)
    entries = list(steps) if is_list else [steps]
    roles = [f"step {number}" for number in range(1, len(entries) + 1)] if is_list else ["the claim"]
    session = Session(entries, where, roles=roles, derivation=True, first_line=first_line)
    links = _Links(session)
    for number, (entry, scanned) in enumerate(zip(entries, session.parts, strict=True), 1):
        if scanned:
            links.add_text(*scanned, line=number if is_list else None)
        else:
            links.add_object(entry, number)
    links.close()
    context = session.context
    shared = session.domain() & links.shared
    context.check([side for relation, _, _ in links.found for side in relation.sides], context.settled(shared))
    definitions = tuple(definition.subs(context.constants) for definition in context.definitions)
    domains = [context.settled(shared & own) for own in links.domains]
    claims = (context.claim(relation.sides, [relation.op], domains[run]) for relation, _, run in links.found)
    found = tuple(
        Step(finite(_without_idle_definitions(claim, definitions)), line, file)
        for claim, (_, line, _) in zip(claims, links.found, strict=True)
    )
    for run in range(len(domains)):
        joined_relation(tuple(step for step, link in zip(found, links.found, strict=True) if link[2] == run))
    return Derivation(found, definitions)


class _Links:
    """The relations so far, each with its line and its run. A run is a statement and those that continue it."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.found: list[tuple[Relation, int, int]] = []
        #: The conditions written beside each run, and the definitions and declarations, which hold for all.
        self.domains: list[Domain] = []
        self.shared = Domain()
        self.last: Term | None = None
        #: The refusal that is due unless the next statement continues a lone expression.
        self.dangling: InputError | None = None

    def start_run(self) -> None:
        if self.dangling:
            raise self.dangling
        self.domains.append(Domain())

    def add_text(self, source: Source, tokens: list[Token], line: int | None) -> None:
        context = self.session.context
        for statement in statements_of(self.session.items(source, tokens), source, context):
            sides, item = statement.sides, statement.item
            if not item.continues:
                self.start_run()
            elif self.last is None:
                raise source.unreadable(item, "nothing comes before this relation", "Start with a full step, such as a <= b.")
            else:
                sides = [self.last, *sides]
            defining = tuple(condition for condition in statement.domain.conditions if condition in context.definitions)
            self.shared &= Domain(defining) if statement.relations else statement.domain
            self.domains[-1] &= statement.domain
            for left, sign, right in zip(sides, statement.relations, sides[1:], strict=False):
                self.found.append((Relation(left, sign.value, right), line or source.line_of(sign), len(self.domains) - 1))
            self.last = sides[-1] if sides else None
            remedy = "Follow it with one, such as <= b."
            self.dangling = source.unreadable(item, "this is in no relation", remedy) if item.alone else None

    def add_object(self, entry: Any, line: int) -> None:
        self.start_run()
        for relation in self.session.relations(entry):
            self.found.append((relation, line, len(self.domains) - 1))
            self.last = relation.right

    def close(self) -> None:
        self.start_run()
        if not self.found:
            raise InputError('there is no step to check. Write steps such as ["a <= b", "<= c"]; a definition claims nothing.')


def _without_idle_definitions(claim: Claim, definitions: tuple[Relation, ...]) -> Claim:
    """A definition that the step does not use must not narrow it."""
    kept = [condition for condition in claim.domain.conditions if condition not in definitions]
    needed = variables_of([*claim.sides, *kept]) | claim.domain.integers
    for _ in definitions:
        needed |= variables_of(definition for definition in definitions if definition.left.name in needed)
    conditions = [condition for condition in claim.domain.conditions if condition in kept or condition.left.name in needed]
    return replace(claim, domain=Domain(tuple(conditions), claim.domain.integers))
