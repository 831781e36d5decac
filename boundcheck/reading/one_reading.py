"""One reading: a claim's texts and its conditions, taken together, since each can settle what a name in another means."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..terms import Claim, Domain, InputError, Relation, Term, variables_of
from ..terms.limits import MAX_TEXT_LENGTH
from .conditions.domains import domain_of
from .conditions.quantities import Quantity, take_quantities, with_names
from .formulas.builder import items_of
from .formulas.function_names import SPELLINGS, STRUCTURES
from .formulas.names import Context
from .formulas.written import Item
from .python_numbers import is_sympy
from .scanning.brackets import check_commas, mark_norms, pair_brackets, turn_open_ends
from .scanning.layout import arranged
from .scanning.scan_latex import LatexScanner
from .scanning.scan_text import TextScanner
from .scanning.tokens import Source, Token

_MATHEMATICA_ESCAPE = re.compile(r"\\\[[A-Z][A-Za-z]+\]")
_SQUARE_CALL = re.compile(r"\b([A-Z][A-Za-z0-9]+)\[")
_LATEX = re.compile(r"\\(?!\s*\{[^}\\]*\})|\$|[\^_]\s*\{")
_MOST_CONDITIONS = 1_000


def is_latex(text: str) -> bool:
    return bool(_LATEX.search(_MATHEMATICA_ESCAPE.sub("", text)))


def names_in(text: str) -> frozenset[str]:
    """The names in a text, without reading it."""
    source = Source(text[:MAX_TEXT_LENGTH], "the text", is_latex(text))
    try:
        tokens = (LatexScanner if source.latex else TextScanner)(source).scan()
    except InputError:
        return frozenset()
    return frozenset(token.value for token in tokens if token.type == "NAME")


def _is_mathematica(text: str) -> bool:
    called = _SQUARE_CALL.findall(text)
    return not is_latex(text) and (any(name in SPELLINGS or name in STRUCTURES for name in called) or "\\[" in text)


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


class Session:
    """Scans every text at once. Then ask for `items` or `relations` of each part, the `domain`, and last `context.check`."""

    def __init__(
        self,
        parts: Sequence[Any],
        where: Any,
        *,
        roles: Sequence[str] = ("the claim",),
        derivation: bool = False,
        first_line: int = 1,
    ) -> None:
        self.context = Context()
        self.where = list(_listed(where))
        self.symbolic = [part for part in (*parts, *self.where) if is_sympy(part)]
        texts = [part for part in (*parts, *self.where) if isinstance(part, str)]
        if (length := sum(map(len, texts))) > MAX_TEXT_LENGTH:
            raise InputError(f"the text has {length} characters, and the limit is {MAX_TEXT_LENGTH}. Split the claim.")
        self.mathematica = any(map(_is_mathematica, texts))
        self.derivation, self.first_line = derivation, first_line
        self.quantities: list[Quantity] = []
        self.conditions = [self.scanned(part, "a condition", conditions=True) for part in self.where if isinstance(part, str)]
        self.parts = [
            self.scanned(part, role) if isinstance(part, str) else None for part, role in zip(parts, roles, strict=True)
        ]

    def scanned(self, text: str, role: str, *, conditions: bool = False) -> tuple[Source, list[Token]]:
        latex = is_latex(text)
        source = Source(
            text, role, latex, self.mathematica and not latex, conditions, self.derivation, 1 if conditions else self.first_line
        )
        _check_escapes(source)
        tokens = (LatexScanner if latex else TextScanner)(source).scan()
        turn_open_ends(tokens)
        tokens, named = take_quantities(arranged(mark_norms(tokens), source, self.context.notes), source)
        self.quantities += named
        self.context.declared.update(quantity.name for quantity in named)
        self.context.notes += [f"{each.name} stands for {each.written}, of which only the conditions are known" for each in named]
        return source, tokens

    def items(self, source: Source, tokens: list[Token]) -> list[Item]:
        tokens = with_names(tokens, self.quantities)
        for token in tokens:
            if token.type == "UNKNOWN":
                raise source.unreadable(token, *token.complaint)
        check_commas(tokens, source)
        pair_brackets(tokens, source)
        if not tokens and not source.conditions:
            raise InputError(f"{source.role} is empty. Write a formula, such as log(1+x) <= x.")
        return items_of(tokens, source, self.context) if tokens else []

    def relations(self, given: Any) -> list[Relation]:
        """What was handed over as an object rather than as text."""
        if isinstance(given, Relation):
            return self.keep([given])
        if is_sympy(given) or type(given).__name__ == "bool":
            from ..symbolic.sympy_in import decided_already, relations_of

            if not is_sympy(given):
                raise decided_already(given)
            return self.keep(relations_of(given))
        raise InputError(f"a {type(given).__name__} is not a relation. Pass text such as 'log(1+x) <= x', or a SymPy relation.")

    def keep(self, finished: list[Any]) -> list[Any]:
        """Names in terms that are already built are variables, whatever they look like."""
        self.context.declared |= variables_of(finished) & {"e", "pi"}
        self.context.plain_uses.update(variables_of(finished))
        return finished

    def domain(self) -> Domain:
        """The conditions, in the order given, after the assumptions of SymPy's symbols."""
        domain, texts = Domain(), iter(self.conditions)
        if self.symbolic:
            from ..symbolic.sympy_in import assumptions_of

            domain = assumptions_of(self.symbolic)
        for part in self.where:
            if isinstance(part, str):
                source, tokens = next(texts)
                domain &= domain_of(self.items(source, tokens), source, self.context)
            else:
                given = self.given_domain(part)
                self.keep(list(given.conditions))
                self.context.declared |= given.integers
                domain &= given
        return domain

    def given_domain(self, part: Any) -> Domain:
        if isinstance(part, Domain):
            return part
        if part is True or type(part).__name__ == "BooleanTrue":
            self.context.notes.append("a condition had already been decided to be True, and was dropped")
            return Domain()
        if is_sympy(part):
            from ..symbolic.sympy_in import domain_of as domain_of_sympy

            return domain_of_sympy(part)
        return Domain(tuple(self.relations(part)))

    def finished(self, sides: Sequence[Term], ops: Sequence[str], domain: Domain) -> Claim:
        domain = self.context.settled(domain)
        self.context.check(sides, domain)
        return self.context.claim(sides, ops, domain)


def _check_escapes(source: Source) -> None:
    r"""In a string that is not raw, Python turns \frac into a form feed and "rac"."""
    found = re.search(
        r"[\a\b\f\v]|\t(?:ext|frac|imes|heta|au\b|ilde)|\r(?:ight|ho\b|floor|ceil|vert)|\n(?:eq?\b(?= *[\\0-9])|onumber)",
        source.text,
    )
    if found:
        cause = "Python has turned a backslash and a letter into a control character here"
        raise source.unreadable(Token("", "", *found.span()), cause, 'Write the string with an r before it: r"\\frac{1}{2}".')
