"""Derivations: a list of steps or an align block, as one claim a step."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

from ..terms import RATES, Claim, Domain, InputError, Relation, Term, variables_of
from ..terms.limits import MAX_DEPTH, MAX_TEXT_LENGTH
from .conditions.domains import LOEWNER
from .conditions.statements import statements_of
from .drafts import Draft, draft
from .meaning.finishing import Stated
from .one_reading import Session, in_session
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
    #: The conclusion of steps between vectors or matrices, each of which is stated by a norm or an eigenvalue.
    of_arrays: Claim | None = None

    @property
    def gaps(self) -> tuple[int, ...]:
        """The places of the steps that do not start where the one before ended."""
        claims = [] if self.of_arrays else [step.claim for step in self.steps]
        return tuple(index for index in range(1, len(claims)) if claims[index].sides[0] is not claims[index - 1].sides[1])

    @property
    def conclusion(self) -> Claim:
        """The first side against the last."""
        if self.of_arrays:
            return self.of_arrays
        first, last = self.steps[0].claim, self.steps[-1].claim
        domain = Domain()
        for step in self.steps:
            domain &= step.claim.domain
        maybe_constant = frozenset().union(*(step.claim.maybe_constant for step in self.steps))
        return Claim((first.sides[0], last.sides[1]), (joined_relation(self.steps),), domain, first.notes, maybe_constant)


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
    work = partial(_derivation, entries, is_list, file)
    return in_session(work, entries, where, roles=roles, derivation=True, first_line=first_line)


def _derivation(entries: list[Any], is_list: bool, file: str, session: Session) -> Derivation:
    links = _Links(session)
    for number, (entry, scanned) in enumerate(zip(entries, session.parts, strict=True), 1):
        if scanned:
            links.add_text(*scanned, line=number if is_list else None)
        else:
            links.add_object(entry, number)
    links.close()
    shared = session.conditions() + links.shared
    stated = [Stated(relation.args, (relation.op,), (*shared, *links.domains[run])) for relation, _, run in links.found]
    claims = session.finished(stated)
    defined = session.context.definitions.keys()
    claims = [_with_shaped_definitions_put_in(claim, defined) for claim in claims]
    definitions = tuple(
        dict.fromkeys(each for claim in claims for each in claim.domain.conditions if each in session.context.defining)
    )
    found = tuple(
        Step(finite(_without_idle_definitions(claim, definitions)), line, file)
        for claim, (_, line, _) in zip(claims, links.found, strict=True)
    )
    if len(stated) > 1 and session.context.compares_arrays:
        whole = session.finished([*stated, _of_arrays(stated)])[-1]
        return Derivation(
            found, definitions, _without_idle_definitions(_with_shaped_definitions_put_in(whole, defined), definitions)
        )
    for run in range(len(links.domains)):
        joined_relation(tuple(step for step, link in zip(found, links.found, strict=True) if link[2] == run))
    return Derivation(found, definitions)


def _of_arrays(steps: list[Stated]) -> Stated:
    """The first side against the last, where they are vectors or matrices."""
    ops = {op for step in steps for op in step.ops} - {"=="}
    directions = {op.split()[-1] for op in ops}
    if (
        any(one.sides[1] is not other.sides[0] for one, other in pairwise(steps))
        or len(directions) > 1
        or not ops <= set(LOEWNER)
    ):
        raise InputError(
            "nothing follows from these steps between vectors or matrices together. Give each run a chain of its own."
        )
    conditions = tuple(each for step in steps for each in step.conditions)
    return Stated((steps[0].sides[0], steps[-1].sides[1]), (min(ops, default="=="),), conditions)


def _with_shaped_definitions_put_in(claim: Claim, defined: Set[str]) -> Claim:
    """A vector, a matrix or a random name is replaced by its formula, so that no point where that has no value is left out."""
    for _ in defined:
        equalities = (each for each in claim.domain.assumptions if each.op in ("equal", "==") and each.args[0].op == "symbol")
        definition = next(
            (each for each in equalities if each.args[0].name in defined and each.args[0].sort is each.args[1].sort), None
        )
        if definition is None:
            break
        name, formula = definition.args
        put_in = partial(Term.replace, changes={name: formula})
        kept = tuple(each for each in claim.domain.assumptions if each is not definition)
        domain = replace(claim.domain, assumptions=kept).mapped(put_in)
        claim = replace(claim, sides=tuple(map(put_in, claim.sides)), domain=replace(domain, scope=domain.scope - name.scope))
        if any(term.depth > MAX_DEPTH or term.size > MAX_TEXT_LENGTH for term in (*claim.sides, *domain.terms)):
            raise InputError("written out, the definitions are past the limits on size and nesting. Split the chain.")
    return claim


class _Links:
    """The relations so far, each with its line and its run. A run is a statement and those that continue it."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.found: list[tuple[Draft, int, int]] = []
        #: The conditions written beside each run, and the definitions and declarations, which hold for all.
        self.domains: list[list[Draft]] = []
        self.shared: list[Draft] = []
        self.last: Draft | None = None
        #: The refusal that is due unless the next statement continues a lone expression.
        self.dangling: InputError | None = None

    def start_run(self) -> None:
        if self.dangling:
            raise self.dangling
        self.domains.append([])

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
            self.shared += [each for each in statement.conditions if each.op == ":=" or not statement.relations]
            self.domains[-1] += statement.conditions
            for left, sign, right in zip(sides, statement.relations, sides[1:], strict=False):
                self.found.append((draft(sign.value, left, right), line or source.line_of(sign), len(self.domains) - 1))
            self.last = sides[-1] if sides else None
            remedy = "Follow it with one, such as <= b."
            self.dangling = source.unreadable(item, "this is in no relation", remedy) if item.alone else None

    def add_object(self, entry: Any, line: int) -> None:
        self.start_run()
        for relation in self.session.relations(entry):
            self.found.append((relation, line, len(self.domains) - 1))
            self.last = relation.args[1]

    def close(self) -> None:
        self.start_run()
        if not self.found:
            raise InputError('there is no step to check. Write steps such as ["a <= b", "<= c"]; a definition claims nothing.')


def _without_idle_definitions(claim: Claim, definitions: tuple[Relation, ...]) -> Claim:
    """A definition that the step does not use must not narrow it."""
    kept = [condition for condition in claim.domain.conditions if condition not in definitions]
    needed = variables_of([*claim.sides, *kept, *claim.domain.assumptions]) | claim.domain.integers
    for _ in definitions:
        needed |= variables_of(definition for definition in definitions if definition.left.name in needed)
    conditions = [condition for condition in claim.domain.conditions if condition in kept or condition.left.name in needed]
    return replace(claim, domain=replace(claim.domain, conditions=tuple(conditions)))
