"""One reading: a claim's texts and its conditions, taken together, since each can settle what a name in another means."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any, TypeVar

from ..terms import Claim, Domain, InputError, Relation, Term
from ..terms.limits import MAX_TEXT_LENGTH
from .conditions.domains import conditions_of
from .conditions.quantities import PROBABILITY, Quantity, take_quantities, with_names
from .drafts import Draft, declarations_of, draft, draft_of, free_in, var
from .formulas.builder import items_of
from .formulas.function_names import BEYOND_SCALARS, MEAN_SPELLINGS, SPECTRAL, SPELLINGS, STRUCTURES
from .formulas.names import Context
from .formulas.written import Item, number_of
from .meaning.finishing import Stated, finished
from .python_numbers import is_sympy
from .scanning.brackets import check_commas, mark_angles, mark_norms, pair_brackets, turn_open_ends
from .scanning.calculus_signs import with_cases, with_integrals
from .scanning.descriptions import with_descriptions
from .scanning.layout import arranged
from .scanning.mishaps import check_escapes, check_functions_are_no_variables, without_request
from .scanning.roles import Known, survey, with_roles
from .scanning.scan_latex import LatexScanner
from .scanning.scan_text import TextScanner
from .scanning.spelling import stem_of
from .scanning.tokens import Source, Token

Result = TypeVar("Result")
_MATHEMATICA_ESCAPE = re.compile(r"\\\[[A-Z][A-Za-z]+\]")
_SQUARE_CALL = re.compile(r"\b([A-Z][A-Za-z0-9]+)\[")
_MATHEMATICA_ONLY = ("Integrate", "Piecewise", "Boole", "Norm", "If")
_LATEX = re.compile(r"\\(?!\s*\{[^}\\]*\})|\$|[\^_]\s*\{")
_MOST_CONDITIONS, _MOST_PASSES = 1_000, 8


def is_latex(text: str) -> bool:
    return bool(_LATEX.search(_MATHEMATICA_ESCAPE.sub("", text)))


def names_in(text: str) -> frozenset[str]:
    """The names in a text, without reading it."""
    source = Source(text[:MAX_TEXT_LENGTH], "the text", is_latex(text))
    try:
        tokens = (LatexScanner if source.latex else TextScanner)(source).scan()
    except InputError:
        return frozenset()
    return frozenset(name for token in tokens if token.type == "NAME" for name in (token.value, stem_of(token)))


def _is_mathematica(text: str) -> bool:
    called = _SQUARE_CALL.findall(text)
    return not is_latex(text) and (
        any(name in SPELLINGS or name in STRUCTURES or name in _MATHEMATICA_ONLY for name in called) or "\\[" in text
    )


def _listed(where: Any) -> Iterator[Any]:
    pending, count = [where], 0
    while pending:
        part = pending.pop()
        count += 1
        if count > _MOST_CONDITIONS:
            raise InputError(f"there are over {_MOST_CONDITIONS} conditions, which is the limit. Split the claim.")
        if isinstance(part, list | tuple | set | frozenset):
            pending += sorted(part, key=str, reverse=True) if isinstance(part, set | frozenset) else part[::-1]
        elif part is not None:
            yield part


class _Naming(Enum):
    """Which quantities after := become plain numbers of which only the conditions are known."""

    #: Those that are not about real numbers, such as norms and means.
    STRUCTURES = auto()
    #: Only those that cannot be read at all.
    UNREADABLE = auto()
    #: Structures, and sums and maxima too, whose range may be any set.
    SUMS = auto()


def in_session(work: Callable[[Session], Result], parts: Sequence[Any], where: Any, **options: Any) -> Result:
    r"""What `work` makes of the texts.

    After `V := \mathbb{E}[X^2]`, V is just a number if that leaves a claim about numbers. If not, V is defined by its formula.
    """
    sessions: list[Session] = []
    attempt = partial(_until_settled, work, partial(Session, parts, where, **options), sessions)
    try:
        result = attempt(_Naming.STRUCTURES)
    except InputError:
        if not sessions or not sessions[-1].defines:
            raise
    else:
        if sessions[-1].quantities and (not sessions[-1].is_scalar or sessions[-1].context.known.functions):
            with suppress(InputError):
                return attempt(_Naming.UNREADABLE)
        return result
    try:
        return attempt(_Naming.UNREADABLE)
    except InputError as error:
        refusal = error
    with suppress(InputError):
        return attempt(_Naming.SUMS)
    raise refusal


def _until_settled(
    work: Callable[[Session], Result], start: Callable[..., Session], sessions: list[Session], naming: _Naming
) -> Result:
    """A name may turn out to be a sequence only after it has been read, and then all is read again."""
    known = Known()
    for _ in range(_MOST_PASSES):
        session = start(known=known, naming=naming)
        sessions.append(session)
        try:
            return work(session)
        except InputError:
            session.context.learn()
            if known.size == session.size_known:
                raise
    raise InputError("too many names turn out to be sequences. Write their entries as x[i].")


class Session:
    """Scans every text at once. Then ask for `items` or `relations` of each part, the `conditions`, and last for `finished`."""

    def __init__(
        self,
        parts: Sequence[Any],
        where: Any,
        *,
        known: Known,
        naming: _Naming,
        roles: Sequence[str] = ("the claim",),
        derivation: bool = False,
        first_line: int = 1,
    ) -> None:
        self.where = list(_listed(where))
        self.symbolic = [part for part in (*parts, *self.where) if is_sympy(part)]
        texts = [part for part in (*parts, *self.where) if isinstance(part, str)]
        if (length := sum(map(len, texts))) > MAX_TEXT_LENGTH:
            raise InputError(f"the text has {length} characters, and the limit is {MAX_TEXT_LENGTH}. Split the claim.")
        self.context = Context(known, derivation, any(is_latex(text) or not text.isascii() for text in texts))
        self.mathematica = any(map(_is_mathematica, texts))
        self.first_line, self.naming, self.is_scalar = first_line, naming, True
        self.quantities: list[Quantity] = []
        #: What the objects that were handed over say of their names.
        self.declarations: list[Draft] = []
        stated = [self.scanned(part, "a condition", conditions=True) for part in self.where if isinstance(part, str)]
        claimed = [self.scanned(part, role) if isinstance(part, str) else None for part, role in zip(parts, roles, strict=True)]
        self.defines = any(token.value in (":=", "=:") for each in (*stated, *claimed) if each for token in each[1])
        self.texts = [self.without_quantities(*each) for each in stated]
        self.parts = [self.without_quantities(*each) if each else None for each in claimed]
        self.size_known = known.size

    def scanned(self, text: str, role: str, *, conditions: bool = False) -> tuple[Source, list[Token]]:
        latex, first_line = is_latex(text), 1 if conditions else self.first_line
        source = Source(text, role, latex, self.mathematica and not latex, conditions, self.context.is_derivation, first_line)
        check_escapes(source, self.context.notes)
        tokens = without_request((LatexScanner if latex else TextScanner)(source).scan(), source)
        turn_open_ends(tokens)
        mark_angles(tokens)
        tokens = arranged(with_cases(with_descriptions(mark_norms(tokens))), source, self.context.notes)
        survey(tokens, source, self.context.known)
        return source, tokens

    def without_quantities(self, source: Source, tokens: list[Token]) -> tuple[Source, list[Token]]:
        tokens, named = take_quantities(tokens, source, self.is_readable)
        self.quantities += named
        for each in named:
            self.context.declared.add(each.name.value)
            self.context.notes.append(f"{each.name.value} stands for {each.written}, of which only the conditions are known")
        return source, tokens

    def is_readable(self, token: Token) -> bool:
        is_known = token.is_structural or any(token.value in table for table in (BEYOND_SCALARS, MEAN_SPELLINGS, SPECTRAL))
        if token.type in ("BIG", "FUNCTION") and not token.is_structural:
            return self.naming is not _Naming.SUMS
        return self.naming is _Naming.UNREADABLE and (is_known or self.context.known.is_function(token))

    def items(self, source: Source, tokens: list[Token]) -> list[Item]:
        tokens = with_names(tokens, self.quantities)
        for token in (each for outer in tokens for each in (outer, *(inner for _, said in outer.said for inner in said))):
            if token.type == "UNKNOWN":
                raise source.unreadable(token, *token.complaint)
        check_functions_are_no_variables(tokens, source, self.context.known)
        tokens = with_roles(with_integrals(tokens, source), source, self.context.known, _scanned_index)
        check_commas(tokens, source)
        pair_brackets(tokens, source)
        if not tokens and not source.conditions:
            raise InputError(f"{source.role} is empty. Write a formula, such as log(1+x) <= x.")
        return items_of(tokens, source, self.context) if tokens else []

    def relations(self, given: Any) -> list[Draft]:
        """What was handed over as an object rather than as text."""
        if isinstance(given, Relation):
            return [draft(given.op, *map(self.keep, given.sides))]
        if is_sympy(given) or type(given).__name__ == "bool":
            from ..symbolic.sympy_in import decided_already, relations_of

            if not is_sympy(given):
                raise decided_already(given)
            return list(map(self.keep, relations_of(given)))
        raise InputError(f"a {type(given).__name__} is not a relation. Pass text such as 'log(1+x) <= x', or a SymPy relation.")

    def keep(self, built: Term | Draft) -> Draft:
        """Names in what is already built are variables, whatever they look like."""
        if isinstance(built, Term):
            self.declarations += declarations_of(built.scope)
            built = draft_of(built)
        self.context.declared |= built.variables & {"e", "pi"}
        self.context.plain_uses.update(built.variables)
        return built

    def conditions(self) -> list[Draft]:
        """The conditions, in the order given, after the assumptions of SymPy's symbols."""
        conditions, texts = [], iter(self.texts)
        if self.symbolic:
            from ..symbolic.sympy_in import declarations_in

            conditions = declarations_in(self.symbolic)
        for part in self.where:
            if isinstance(part, str):
                source, tokens = next(texts)
                conditions += conditions_of(self.items(source, tokens), source, self.context)
            else:
                conditions += self.given_conditions(part)
        for quantity in (each for each in reversed(self.quantities) if each.range):
            name = with_roles([replace(quantity.name)], quantity.source, self.context.known, _scanned_index)
            (item,) = items_of(name, quantity.source, self.context)
            subject = number_of(item.sides[0], quantity.source)
            in_unit = draft("chain", draft("<=", 0, subject), draft("<=", subject, 1))
            conditions.insert(0, in_unit if quantity.range == PROBABILITY else draft(">=", subject, 0))
        return conditions

    def given_conditions(self, part: Any) -> list[Draft]:
        if isinstance(part, Domain):
            self.context.declared |= part.integers
            self.declarations += declarations_of(part.scope)
            whole = [draft("integer", var(name), name="word") for name in sorted(part.integers)]
            return [*whole, *(each for one in part.conditions for each in self.relations(one)), *map(self.keep, part.assumptions)]
        if part is True or type(part).__name__ == "BooleanTrue":
            self.context.notes.append("a condition had already been decided to be True, and was dropped")
            return []
        if is_sympy(part):
            from ..symbolic.sympy_in import conditions_in

            return list(map(self.keep, conditions_in(part)))
        return self.relations(part)

    def finished(self, statements: list[Stated]) -> list[Claim]:
        self.context.learn()
        if self.context.known.size > self.size_known:
            raise InputError("a name has turned out to be a sequence")
        declared = tuple(dict.fromkeys(self.declarations))
        self.context.declared |= free_in(declared)
        claims = finished([Stated(each.sides, each.ops, each.conditions + declared) for each in statements], self.context)
        self.is_scalar = all(claim.is_scalar for claim in claims)
        return claims


def _scanned_index(subscript: str) -> list[Token]:
    return LatexScanner(Source(f"${subscript}$", "an index", latex=True)).scan()[1:-1]
