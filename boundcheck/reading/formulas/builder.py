"""The one term builder: a method for each rule of the grammar, run from the leaves up."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from lark import Tree

from ...terms import InputError, read_number
from ...terms.limits import MAX_DEPTH
from ..drafts import ONE, Draft, constant, draft, joined, num, var
from ..scanning.tokens import UNSEEN, Source, Token
from . import binders, calls, events
from .binders import Head
from .ellipses import without_dots
from .grammar import parse
from .names import Context
from .products import product, unseen_braces
from .subscripts import subscripted
from .written import CLOSED, OPEN_MEAN, Item, Piece, arguments_of, check_length, number_of

Script = tuple[Token, Piece]
_D = r"\{\s*(?:d|\\mathrm\s*\{d\})"
_DERIVATIVE = re.compile(rf"{_D}(?:\^\{{?\w\}}?)?\s*\\?[A-Za-z]*\s*\}}\s*{_D}(?:\s|\\,)*\\?[A-Za-z]+(?:\^\{{?\w\}}?)?\s*\}}")
_FORMS_OF_CONSTANTS = {"oo": "infinity", "otherwise": "otherwise"}
_TWO_FORMULAS = re.compile(r"[01](?:\s|~|\\[ ,;:])+(?!\\cdot|\\times|\\[dt]?frac)[\\A-Za-z(|].*")


def items_of(tokens: list[Token], source: Source, context: Context) -> list[Item]:
    """Parse and build, without recursion."""
    builder = _Builder(source, context)
    root = parse(tokens, source)
    built: dict[int, Any] = {}
    stack = [(root, False)]
    while stack:
        tree, ready = stack.pop()
        if not ready:
            stack += [(tree, True), *((child, False) for child in reversed(tree.children) if isinstance(child, Tree))]
            continue
        children = [built.pop(id(child)) if isinstance(child, Tree) else tokens[int(child)] for child in tree.children]
        result = built[id(tree)] = getattr(builder, tree.data)(*children)
        if isinstance(result, Piece) and result.term is not None:
            context.spans.setdefault(result.term, (source, Token("", "", result.start, result.end)))
            if result.term.depth > MAX_DEPTH:
                raise source.too_deep(result)
    return list(built[id(root)])


class _Builder:
    def __init__(self, source: Source, context: Context) -> None:
        self.source = source
        self.context = context

    def number(self, piece: Piece) -> Draft:
        return number_of(piece, self.source)

    def items(self, *parts: Any) -> list[Item]:
        for before, part in zip((None, *parts), parts, strict=False):
            if isinstance(part, Item):
                part.separator = before
        return [part for part in parts if isinstance(part, Item)]

    def item(self, *parts: Piece | Token) -> Item:
        tokens = [part for part in parts if isinstance(part, Token)]
        relations = [token for token in tokens if token.type == "RELATION"]
        if len(relations) > MAX_DEPTH:
            cause = f"more than {MAX_DEPTH} relations in a row, which is the limit"
            raise self.source.unreadable(relations[MAX_DEPTH], cause, "Split the chain.")
        for relation in relations:
            if relation.value == "=>":
                if len(relations) > 1:
                    raise self.source.ambiguous(relation, "this may mean 'at least' or 'implies'", (">=", "==>"))
                relation.value = ">="
        sides = [part for part in parts if isinstance(part, Piece)]
        for side in sides[1:-1] if relations and sides[0].form != "number" else []:
            if side.form in ("product", "sum") and _TWO_FORMULAS.fullmatch(written := self.source.quote(side)):
                readings = (f"{written[0]}, {written[1:].strip()}", f"{written[0]}{self.source.times}{written[1:].strip()}")
                raise self.source.ambiguous(side, "this may be a product, or two formulas with no comma", readings)
        kinds = [token for token in tokens if token.type == "KIND"]
        words = [(word, self.constant_of(word, constant)) for kind in kinds for word, constant in kind.said]
        return Item(sides, relations, kinds, parts[0].start, parts[-1].end, words=words)

    def constant_of(self, word: str, tokens: list[Token]) -> Draft | Token | None:
        """The L of `L-smooth`, or the set that a function is defined on."""
        if word == "on" or not tokens:
            return tokens[0] if tokens else None
        first, *rest = items_of(tokens, self.source, self.context)
        if rest or first.alone is None:
            raise self.source.unreadable(first, "one number is needed here", "Write it as in `f is L-smooth`.")
        return self.number(first.alone)

    def sum(self, first: Piece, *rest: Any) -> Piece:
        check_length(rest[-1], len(rest) // 2, self.source)
        signs, pieces, previous = [sign.value for sign in rest[::2]], rest[1::2], first
        for sign, piece in zip(signs, pieces, strict=True):
            if sign == "-" and piece.braced and piece.form == "sum":
                raise unseen_braces(piece, self.source)
            self.check_index_stays_inside(previous, piece)
            previous = piece if previous.loose != "range" or piece.loose == "range" else previous
        if any(piece.form == "dots" for piece in pieces):
            listed = [
                piece if piece.form == "dots" else -self.number(piece) if sign == "-" else self.number(piece)
                for sign, piece in zip(["+", *signs], [first, *pieces], strict=True)
            ]
            head, *others = without_dots("sum", listed, self.source, self.context)
            term = joined(head, [("sub", other.args[0]) if other.op == "neg" else ("add", other) for other in others])
        else:
            ops = ["add" if sign == "+" else "sub" for sign in signs]
            term = joined(self.number(first), list(zip(ops, map(self.number, pieces), strict=True)))
        return Piece(term, "sum", first.start, rest[-1].end, first.first)

    def check_index_stays_inside(self, earlier: Piece, piece: Piece) -> None:
        r"""\sum_{k=1}^n k + k^2 ends at the plus, but then its second k would be another variable."""
        if earlier.loose == "range" and not earlier.braced and piece.term is not None:
            indices = {part.bound_parts[1].name for part in self.number(earlier).parts() if part.is_binder}
            if stray := indices & self.context.depends_on(piece.term):
                readings = ("brackets around all that is summed", f"another letter for the second {min(stray)}")
                raise self.source.ambiguous(earlier, "the sum may end before the last term or after it", readings, piece)

    def product(self, *parts: Piece | Token) -> Piece:
        return product(list(parts), self.source, self.context)

    def signed(self, sign: Token, piece: Piece) -> Piece:
        if piece.braced and piece.form == "sum":
            raise unseen_braces(piece, self.source)
        term = piece.term if piece.form == "infinity" and piece.term is not None else self.number(piece)
        form = piece.form if piece.form == "infinity" else "signed"
        term = -term if sign.value == "-" else term
        return Piece(term, form, sign.start, piece.end, sign, piece.loose, piece.loose_from, last_name=piece.last_name)

    def raised(self, base: Piece, exponent: Piece) -> Piece:
        if base.braced and base.form not in CLOSED:
            raise unseen_braces(base, self.source)
        whole = Piece(None, "power", base.start, exponent.end, base.first, last_name=base.last_name)
        whole.items = base.items
        if base.first.value == "mean" and base.form in ("call", OPEN_MEAN) and not base.braced:
            return events.power_of_mean(base, self.number(exponent), whole, self.source, self.context)
        if base.form in ("power", "bare") or (base.form == "fraction" and not base.braced):
            readings = (
                f"({self.source.quote(base)}){self.source.quote(Token('', '', base.end, whole.end))}",
                "the power inside it",
            )
            raise self.source.ambiguous(whole, "the power may apply to all of this or to its last part", readings)
        calls.check_power_of_call(base, exponent, whole, self.source, self.context)
        whole.term = self.number(base) ** self.number(exponent)
        return whole

    def power(self, base: Piece, caret: Token, exponent: Piece) -> Piece:
        """Typed as x^y or x**y."""
        whole = self.raised(base, exponent)
        written = self.source.quote(exponent)
        if exponent.form == "factorial" and not self.source.mathematica:
            readings = (f"({self.source.quote(whole)[:-1]})!", f"{self.source.quote(base, caret)}({written})")
            raise self.source.ambiguous(whole, "this may be the factorial of the exponent or of the power", readings)
        if written == "1" and self.source.text[exponent.end : exponent.end + 1] == "/":
            self.context.notes.append(f"{self.source.quote(whole)}/... divides after the power; for a root, bracket the exponent")
        if exponent.loose or not written.endswith((")", "]", "}")):
            whole.loose, whole.loose_from = (
                (exponent.loose, exponent.loose_from) if exponent.loose else ("exponent", exponent.start)
            )
        return whole

    def postfix(self, base: Piece, suffix: Token | Script) -> Piece:
        if isinstance(suffix, Token):
            return self.suffixed(base, suffix)
        sign, exponent = suffix
        if sign.type in ("INDEX", "ARGUMENTS"):
            return self.applied(base, sign, exponent)
        if sign.type == "SUB":
            return subscripted(base, sign, exponent, self.source, self.context)
        if exponent.form == "group" and base.form == "name" and exponent.items[0].sides[0].form in ("name", "number"):
            name, inside = self.source.quote(base), self.source.quote(exponent.items[0])
            refusal = self.source.ambiguous(
                base, "this may be a power or an index", (f"{name}^{{{inside}}}", f"{name}_{{{inside}}}"), exponent
            )
            self.context.raised.append((base.first.value, self.number(exponent).variables, refusal))
        whole = self.raised(base, exponent)
        if self.source.latex and self.source.quote(base) == "e" and self.source.text[exponent.start] != "{":
            whole.loose, whole.loose_from = "exponent", exponent.start
        return whole

    def suffix(self, sign: Token, group: Piece) -> Script:
        return sign, group

    def applied(self, base: Piece, sign: Token, group: Piece) -> Piece:
        """An entry, a coordinate, or the value or gradient of a function that the conditions name."""
        term = self.number(base)
        arguments = [self.number(piece) for piece in arguments_of(group, self.source)]
        whole = Piece(None, "call", base.start, max(base.end, group.end), base.first)
        if sign.type == "INDEX" and term.op == "var" and base.form == "name":
            return replace(whole, term=draft("entry", *arguments, name=term.name), form="name", last_name=base.last_name)
        if sign.type == "INDEX":
            return replace(whole, term=draft("coordinate", term, *arguments), form="name" if base.form == "name" else "call")
        if sign.value and (len(arguments) > 1 or (sign.subscript and not arguments[0].name.startswith(sign.subscript))):
            raise self.source.unreadable(whole, "a gradient is taken in the whole of one argument", r"Write \nabla f(x).")
        return replace(whole, term=draft("grad" if sign.value else "value", term, *arguments, name=sign.value))

    def suffixed(self, base: Piece, sign: Token) -> Piece:
        whole = Piece(None, "factorial", base.start, sign.end, base.first, items=base.items)
        if sign.value == "+":
            return replace(whole, term=draft("max", self.number(base), 0), form="fence")
        if sign.value == "transpose":
            return replace(whole, term=draft("transpose", self.number(base)), form="fence")
        if sign.value != "!":
            return subscripted(base, sign, None, self.source, self.context)
        if base.form not in CLOSED or base.form == "fraction":
            readings = (f"({self.source.quote(base)})!", "the ! inside brackets")
            raise self.source.ambiguous(whole, "this may be the factorial of all of it or of its last part", readings)
        calls.check_power_of_call(base, None, whole, self.source, self.context)
        return replace(whole, term=draft("factorial", self.number(base)))

    def leaf(self, token: Token) -> Piece:
        piece = Piece(None, token.type.lower(), token.start, token.end, token)
        if token.type == "NUMBER":
            piece.term = self.literal(token)
        elif token.type == "NAME":
            self.context.meet(token, self.source)
            piece.term, piece.last_name = var(token.value), token
        elif token.type == "CONSTANT":
            piece.term, piece.form = constant(token.value), _FORMS_OF_CONSTANTS.get(token.value, "name")
        return piece

    def literal(self, token: Token) -> Draft:
        try:
            return num(read_number(token.value))
        except InputError as error:
            raise self.source.unreadable(token, "this number is past the limit", str(error).capitalize()) from None

    def group(self, opener: Token, items: list[Item], closer: Token) -> Piece:
        inside = items[0].alone if len(items) == 1 and not items[0].separator else None
        if (
            len(items) == 1
            and len(items[0].sides) == 2
            and items[0].relations[0].value in ("over", "choose")
            and not items[0].continues
        ):
            above, below = map(self.number, items[0].sides)
            term = above / below if items[0].relations[0].value == "over" else draft("binomial", above, below)
            inside = Piece(term, "fraction" if term.op != "binomial" else "root", opener.end, closer.start, opener)
            items = [Item([inside], [], [], inside.start, inside.end)]
        if inside and opener.value == UNSEEN:
            inside.start, inside.end, inside.braced = opener.start, closer.end, True
            return inside
        piece = Piece(None, "list", opener.start, closer.end, opener, items=items, brackets=opener.value + closer.value)
        if any(item.after == "case" for item in items) and closer.style != "cases":  # a if c else b
            return Piece(events.piecewise("cases", piece, self.source, self.context), "call", opener.start, closer.end, opener)
        if inside and inside.term is not None and inside.form not in ("infinity", "otherwise", "condition"):
            if piece.brackets not in ("()", "[]", "{}"):
                raise self.source.unreadable(piece, "these brackets do not match", "Close each with one of its own kind.")
            piece.term, piece.form = inside.term, "group"
        return piece

    def fence(self, opener: Token, *rest: Any) -> Piece:
        whole = Piece(None, "fence", opener.start, rest[-1].end, opener)
        if (len(rest) == 4 and rest[1].value == ",") != (opener.value == "inner") or len(rest) == 4 and opener.value != "inner":
            wanted = "two terms with a comma between" if opener.value == "inner" else "one term"
            raise self.source.unreadable(whole, f"these brackets hold {wanted}", "Check the commas.")
        return replace(whole, term=draft(opener.value, *map(self.number, rest[:-1:2]), name="bars" * (opener.value == "norm")))

    def fraction(self, command: Token, first: Piece, second: Piece) -> Piece:
        one, other = self.number(first), self.number(second)
        if command.value == "frac":
            if _DERIVATIVE.fullmatch(self.source.text, first.start, second.end):
                cause, remedy = "this may be a derivative", r"Write the derivative out, or put \cdot after each d for a product."
                raise self.source.unreadable(command, cause, remedy, second)
            return Piece(one / other, "fraction", command.start, second.end, command)
        if command.value == "binom":
            return Piece(draft("binomial", one, other), "root", command.start, second.end, command)
        if one is not num(2):
            self.context.notes.append(calls.ODD_ROOTS)
        return Piece(draft("sqrt", other) if one is num(2) else other ** (ONE / one), "root", command.start, second.end, command)

    def script(self, sign: Token, group: Piece) -> Script:
        return sign, group

    def head(self, token: Token, *scripts: Script) -> Head:
        by_type = {sign.type: group for sign, group in scripts}
        if len(by_type) < len(scripts):
            raise self.source.unreadable(token, "this has two scripts in one place", "Remove one.", scripts[-1][1])
        return Head(token, by_type.get("SUB"), by_type.get("SUP"), scripts[-1][1].end if scripts else token.end)

    def call(self, head: Head, group: Piece) -> Piece:
        return calls.call(head, group, self.source, self.context)

    def bare(self, head: Head, argument: Piece) -> Piece:
        return calls.bare(head, argument, self.source, self.context)

    def big(self, token: Token, *rest: Any) -> Piece:
        return binders.big(self.head(token, *rest[:-1]), rest[-1], self.source, self.context)
