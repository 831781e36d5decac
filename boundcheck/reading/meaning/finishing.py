"""Statements as claims. All the statements of one text are finished together, so that a name means the same in each."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ...terms import ARRAYS, DEPENDENCES, Claim, Domain, Kind, Sort, SortError, Term, is_random, symbol
from ..conditions.domains import LOEWNER, gap
from ..drafts import ZERO, Draft, conjuncts, draft, parts_of, var
from ..formulas.names import Context
from .chance import Chance
from .defined_names import Definitions
from .foreign_sums import with_sympys_meaning
from .guesses import inferred_shapes
from .hints import with_hints
from .implied import integers, symmetries
from .lowering import Lowering
from .quantified import Quantified
from .shapes import DIM, MATRIX, Shapes
from .unsaid_ends import UnsaidEnds, count_of_coordinates


@dataclass(frozen=True)
class Stated:
    """sides[0] ops[0] sides[1] ..., under the conditions."""

    sides: tuple[Draft, ...]
    ops: tuple[str, ...]
    conditions: tuple[Draft, ...]

    def mapped(self, change: Callable[[Draft], Draft]) -> Stated:
        conditions = (each for condition in self.conditions for each in conjuncts(change(condition)))
        return Stated(tuple(map(change, self.sides)), self.ops, tuple(dict.fromkeys(conditions)))

    @property
    def relations(self) -> list[Draft]:
        links = zip(self.sides, self.ops, self.sides[1:], strict=False)
        return [gap(op, left, right) if op in LOEWNER else draft(op, left, right) for left, op, right in links] or list(
            self.sides
        )


def _gathered(statements: Iterable[Stated]) -> tuple[list[Draft], list[Draft]]:
    listed = list(statements)
    sides = dict.fromkeys(side for each in listed for side in each.sides)
    return list(sides), list(dict.fromkeys(condition for each in listed for condition in each.conditions))


def finished(statements: list[Stated], context: Context) -> list[Claim]:
    context.check(*_gathered(statements))
    return _finished([each.mapped(lambda formula: formula.subs(context.constants)) for each in statements], context)


def _finished(given: list[Stated], context: Context) -> list[Claim]:
    statements, notes = _with_one_dimension(given, context), list(context.notes)
    definitions = Definitions(*_gathered(statements), context)
    statements = [each.mapped(definitions.without_rules).mapped(_families(statements)) for each in statements]
    written_out = [each.mapped(definitions.expanded) for each in statements]
    sides, conditions = _gathered(written_out)
    shapes = inferred_shapes([relation for each in written_out for relation in each.relations], conditions, context)

    if size := count_of_coordinates([*sides, *conditions], shapes, context):
        context.notes = notes
        return _finished([replace(each, conditions=(*each.conditions, draft("dimension", size))) for each in given], context)
    statements = _with_ranges(statements, UnsaidEnds([*sides, *conditions], shapes, context), definitions, shapes, context)
    statements = [_between_numbers(each, shapes, context) for each in statements]

    sides, conditions = _gathered(statements)
    chance = Chance(sides, conditions, shapes, context)
    implied = integers(sides, conditions, context) + symmetries(sides, conditions, shapes, context)
    lowering = Lowering(parts_of([*sides, *conditions, *implied]), shapes, chance, context)
    claims = [_claim(each, implied, lowering, context) for each in statements]
    if marked := {
        lowering.term(part): part.name
        for part in parts_of([*sides, *conditions])
        if part.name in ("oriented", "harmonic") and part.is_binder
    }:
        claims = [with_sympys_meaning(claim, marked) for claim in claims]
    for (name, rank), reason in shapes.reasons.items():
        if (name, rank) in lowering.names and not lowering.names[name, rank].kind.fixed and shapes.sorts[name, rank] in ARRAYS:
            context.notes.append(f"{'each entry of ' * bool(rank)}{name} is a {shapes.sorts[name, rank]}, {reason}")
    maybe_constant = frozenset(lowering.names[key].name for key in chance.maybe_constant if key in lowering.names)
    return [replace(with_hints(claim, context), maybe_constant=maybe_constant & claim.variables) for claim in claims]


def _with_ranges(
    statements: list[Stated], ends: UnsaidEnds, definitions: Definitions, shapes: Shapes, context: Context
) -> list[Stated]:
    """With ends for every sum and quantifier, and then with the definitions put in."""
    statements = [each.mapped(ends.filled) for each in statements]
    definitions.change_formulas(ends.filled)
    quantified = Quantified(_gathered(statements)[0], definitions, shapes, context)
    closed = {stated: quantified.closed(list(stated)) for stated in dict.fromkeys(each.conditions for each in statements)}
    result = []
    for statement in statements:
        written_out = replace(statement, conditions=(*closed[statement.conditions], *ends.invented)).mapped(definitions.expanded)
        result.append(replace(written_out, conditions=definitions.without_idle(written_out.sides, written_out.conditions)))
    return result


def _with_one_dimension(statements: list[Stated], context: Context) -> list[Stated]:
    """x in R^d gives d == dim. The formulas then say dim, unless a constant may have to depend on d."""
    stated = [part for part in parts_of(_gathered(statements)[1]) if part.op == "dimension"]
    if not stated:
        return statements
    if len(stated) > 1:
        raise context.refusal(stated[1], "all vectors and matrices of a claim live in one space", "Give them one dimension.")
    (size,) = stated[0].args
    is_rate = any("~" in op for each in statements for op in each.ops)
    changes = {} if is_rate or size.op == "num" else {size.name: DIM}
    equality = () if size is DIM else (draft("==", DIM, size),) if size.op == "num" else (draft("==", size, DIM),)
    context.notes += [f"{size.name} is the dimension, which is called dim"] * (size.op == "var" and size is not DIM)

    def changed(formula: Draft) -> Draft:
        return draft("and") if formula is draft("integer", size, name=formula.name) and changes else formula.subs(changes)

    return [replace(new, conditions=new.conditions + equality) for new in (each.mapped(changed) for each in statements)]


def _families(statements: list[Stated]) -> Callable[[Draft], Draft]:
    """In independent(X), X is the whole sequence if the name has entries and no other use."""
    laws = ("independent", "rademacher", "random", *DEPENDENCES)
    sides, conditions = _gathered(statements)
    parts = [part for each in (*sides, *conditions) for part in each.parts(lambda part: part.op in laws)]
    entries = {
        var(part.name): part for part in parts_of([*sides, *conditions]) if part.op == "entry" and var(part.name) not in parts
    }
    return lambda each: each.with_args(entries.get(name, name) for name in each.args) if each.op in laws else each


def _between_numbers(statement: Stated, shapes: Shapes, context: Context) -> Stated:
    """A claim compares numbers. One equality of vectors or matrices, or one relation of the Loewner order, is restated so."""
    are_arrays = any(shapes.of(side) in ARRAYS for side in statement.sides)
    if not any(op in LOEWNER for op in statement.ops) and not (
        are_arrays and statement.ops and set(statement.ops) <= {"==", "!="}
    ):
        return statement
    if len(statement.ops) > 1:
        raise context.refusal(
            statement.sides[2], "vectors and matrices are compared two at a time", "Give the steps to bc.chain."
        )
    context.compares_arrays = True
    (left, right), (op,) = statement.sides, statement.ops
    if op in LOEWNER:
        context.notes.append("the Loewner order is stated by the least eigenvalue of the difference")
        return replace(
            statement, sides=(draft("eigmin", gap(op, left, right)), ZERO), ops=(">=" if op.startswith("psd") else ">",)
        )
    context.notes.append("the two sides are compared by the norm of their difference")
    difference = left if right is ZERO else right if left is ZERO else left - right
    is_matrix = MATRIX in (shapes.of(left), shapes.of(right))
    return replace(statement, sides=(draft("schatten", difference, 2) if is_matrix else draft("norm", difference), ZERO))


def _claim(statement: Stated, implied: list[Draft], lowering: Lowering, context: Context) -> Claim:
    sides = tuple(map(lowering.term, statement.sides))
    for side, term in zip(statement.sides, sides, strict=True):
        if term.sort is not Sort.REAL:
            remedy = r"Compare norms or inner products, or write A \preceq B. If a name is a number, say so, as in `x real`."
            raise lowering.refusal(side, f"this is a {term.sort}, and a claim compares numbers. {remedy}")
        if is_random(term):
            name = next(
                part
                for part in side.parts(lambda part: part.op in ("mean", "variance", "probability"))
                if part.key and is_random(lowering.term(part))
            )
            raise context.refusal(
                side, f"{name.name} is random, and stands outside every mean here", "Put it inside E[...] or P[...]."
            )
    used = {lowering.shapes.owner(part) for part in parts_of([*statement.sides, *statement.conditions]) if part.key}
    own = [each for each in implied if any(part.key in used for part in each.parts() if part.key)]
    truths = [truth for each in (*statement.conditions, *own) for truth in lowering.conditions(each, top=True)]
    named = (each for each in statement.conditions if each.op == ":=" and each.args[0].op == "var")
    context.defining.update(lowering.term(name).eq(lowering.term(formula)) for name, formula in (each.args for each in named))
    is_whole = [truth.op == "integer" and truth.args[0].op == "var" for truth in truths]
    integers = frozenset(truth.args[0].name for truth, whole in zip(truths, is_whole, strict=True) if whole)
    symbols = (lowering.names[key] for key in used if key in lowering.names)
    scope = frozenset((each.name, each.kind) for each in symbols if each.kind != Kind(Sort.REAL))
    domain = Domain() & Domain(
        (), integers, tuple(truth for truth, whole in zip(truths, is_whole, strict=True) if not whole), scope
    )
    try:
        return Claim(sides, statement.ops, domain)
    except SortError as error:
        blamed = next((part for part in parts_of(statement.sides) if part.key and str(error).startswith(f"{part.name} ")), ZERO)
        cause, _, remedy = str(error).partition(". ")
        raise context.refusal(blamed, cause, remedy) from None


def with_constants(claim: Claim) -> Claim:
    """The other reading of a claim, in which the names that may be constants are."""
    scope = {(name, kind._replace(random=False) if name in claim.maybe_constant else kind) for name, kind in claim.domain.scope}
    changes = {
        symbol(name, kind): symbol(name, kind._replace(random=False))
        for name, kind in claim.domain.scope
        if name in claim.maybe_constant
    }

    def changed(term: Term) -> Term:
        return term.replace(changes)

    kept = frozenset(each for each in scope if each[1] != Kind(Sort.REAL))
    assumptions = tuple(map(changed, (*(each.term for each in claim.domain.conditions), *claim.domain.assumptions)))
    notes = [
        note for note in claim.notes if not any(note.startswith(f"{name} is taken to be random") for name in claim.maybe_constant)
    ]
    notes += [f"{name} is a constant; `{name} random` makes it random" for name in sorted(claim.maybe_constant)]
    return Claim(tuple(map(changed, claim.sides)), claim.ops, Domain((), claim.domain.integers, assumptions, kept), tuple(notes))
