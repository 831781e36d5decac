"""Statements as claims. All the statements of one text are finished together, so that a name means the same in each."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ...terms import ARRAYS, MATRIX_CLASSES, Claim, Domain, Kind, Sort, SortError, Term, is_random, symbol
from ..conditions.domains import LOEWNER, gap
from ..drafts import ONE, ZERO, Draft, conjuncts, draft, free_in, parts_of, var, with_offset
from ..formulas.names import Context
from .chance import Chance
from .definitions import Definitions
from .foreign_sums import with_sympys_meaning
from .hints import with_hints
from .lowering import Lowering
from .ranges import Ranges
from .shapes import DECLARATIONS, DIM, MATRIX, Shapes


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
    shapes = Shapes([relation for each in written_out for relation in each.relations], conditions, context)

    ranges = Ranges([*sides, *conditions], definitions, shapes, context)
    if size := ranges.count_of_coordinates():
        context.notes = notes
        return _finished([replace(each, conditions=(*each.conditions, draft("dimension", size))) for each in given], context)
    statements = [each.mapped(ranges.filled) for each in statements]
    definitions.change_formulas(ranges.filled)
    sides = _gathered(statements)[0]
    closed = {each: tuple(ranges.closed(sides, list(each))) for each in dict.fromkeys(each.conditions for each in statements)}
    statements = [
        replace(each, conditions=(*closed[each.conditions], *ranges.invented)).mapped(definitions.expanded) for each in statements
    ]
    statements = [
        replace(each, conditions=tuple(definitions.without_idle(list(each.sides), list(each.conditions)))) for each in statements
    ]
    statements = [_between_numbers(each, shapes, context) for each in statements]

    sides, conditions = _gathered(statements)
    chance = Chance(sides, conditions, shapes, context)
    implied = _integers(sides, conditions, context) + _symmetries(sides, conditions, shapes, context)
    lowering = Lowering(parts_of([*sides, *conditions]), shapes, chance.random, context)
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
    laws = ("independent", "rademacher", "random")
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


def _integers(sides: list[Draft], conditions: list[Draft], context: Context) -> list[Draft]:
    """Who writes x_n or sums x_i up to n means n to be whole. Unless something else is said of it, it counts from 1."""
    stating = [each for each in conditions if each.op not in DECLARATIONS]
    parts = parts_of([*sides, *stating])
    typeset = [
        part for part in parts if part.op == "entry" and part.name in context.known.subscripted | context.known.superscripted
    ]
    places = [index for entry in typeset for index in entry.args]
    places += [
        end for part in parts if part.is_binder and not set(typeset).isdisjoint(part.parts()) for end in part.bound_parts[2]
    ]
    names = {with_offset(place)[0].name for place in places if with_offset(place)[0].op == "var"} & free_in([*sides, *stating])
    stated = {each.args[0].name for each in conditions if each.op in ("integer", "real", ":=") and each.args[0].op == "var"}
    bounded = free_in(each for each in stating if not any(part.op == "entry" for part in each.parts()))
    implied = []
    for name in sorted(names - stated - {DIM.name}):
        implied += [draft("integer", var(name)), *([] if name in bounded else [draft(">=", var(name), ONE)])]
        context.notes.append(
            f"{name} is taken to be {'an' if name in bounded else 'a positive'} integer, since it counts entries"
        )
    return implied


def _symmetries(sides: list[Draft], conditions: list[Draft], shapes: Shapes, context: Context) -> list[Draft]:
    """The Loewner order and eigenvalues are of symmetric matrices, and the matrix of a norm is positive definite."""
    parts = parts_of([*sides, *conditions])
    classed = {part.args[0].key for part in parts if part.op in MATRIX_CLASSES}
    classed |= {part.args[0].key for part in parts if part.op in (":=", "==")}
    implied = {}
    for part in parts:
        word, subjects = ("pd", part.args[1:]) if part.op == "norm" else ("symmetric", part.args)
        if part.op == "gap" or (part.op in ("eigmax", "eigmin", "norm") and context.is_typeset):
            for subject in (each for formula in subjects for each in _summands(formula)):
                is_open = subject.key in shapes.reasons or part.op == "gap"
                if (
                    is_open
                    and shapes.of(subject) == MATRIX
                    and subject.key not in classed
                    and subject.name.split("_")[0] not in ("I", "Id")
                ):
                    implied[subject.name, len(subject.args)] = word
    result = []
    for (name, rank), word in implied.items():
        indices = [var(f"{'ij'[place % 2]}{place // 2 or ''}") for place in range(rank)]
        condition = draft(word, draft("entry", *indices, name=name) if rank else var(name))
        for index in reversed(indices):
            condition = draft("every", condition, index)
        result.append(condition)
        context.notes.append(f"{name} is taken to be {'positive definite' if word == 'pd' else word}")
    return result


def _summands(formula: Draft) -> list[Draft]:
    if formula.op in ("add", "sub", "neg", "sum", "pow"):
        return [each for part in formula.args[: 1 if formula.op in ("sum", "pow") else None] for each in _summands(part)]
    return [formula] if formula.key else []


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
