"""Where formulas start and end, and the commands that shape their rows."""

from __future__ import annotations

import re

from .assembling import OpenFormula
from .expander import Expander, primitive
from .items import Item, Token, source
from .macro_arguments import argument, optional, until
from .meanings import Macro
from .standard import ALIGNMENTS, DISPLAYS, ONE_ARGUMENT, TEXT_BOXES, TWO_ARGUMENTS
from .stream import Lexeme, spelled
from .titles import capture

_LENGTH = re.compile(r"[-+]? ?[\d.]* ?(pt|em|ex|mm|cm|in|\\[a-z]*(skip|jot|amount))")


def open_formula(tex: Expander, start: Lexeme, environment: str, closer: str) -> None:
    if tex.out.formula:
        tex.close_groups(tex.scope.innermost("formula") or 0)
    formula = OpenFormula(start, environment, closer, tex.doubt)
    is_printed = not tex.out.silent or (environment and not start[1].endswith((".sty", ".cls")))

    def finish() -> None:
        tex.out.formula, later = None, []
        if not formula.is_closed:
            what = "display" if environment else "formula"
            formula.problem = formula.problem or f"this {what} is never closed. End it before the next one starts."
            later, formula.comments = formula.comments, []  # they were meant for what follows
        if is_printed:
            tex.out.emit(formula.finished())
        tex.out.items += later

    tex.out.flush()
    tex.open_group("formula", after=finish)
    tex.out.formula, tex.math = formula, True


def close_formula(tex: Expander, end: Lexeme) -> None:
    formula, depth = tex.out.formula, tex.scope.innermost("formula")
    if formula and depth is not None:
        if any(group.kind != "begingroup" for group in tex.scope.groups[depth + 1 :]):
            tex.taint("a { or an environment in this formula is never closed. Close it.")
        formula.is_closed = True
        formula.last_line = end[2] if end[1] == formula.start[1] else 0
        tex.close_groups(depth)


def _is_outermost(tex: Expander) -> bool:
    """Whether no brace or environment is open inside the formula."""
    return next((group.kind for group in reversed(tex.scope.groups) if group.kind != "begingroup"), "") == "formula"


@primitive(r"$ \( \) \math \endmath \@mathshift")
def _math_shift(tex: Expander, token: Lexeme) -> None:
    formula, stream = tex.out.formula, tex.stream
    if not formula:
        if token[0] == "$" and stream.peek() == "$":
            stream.pending.pop()
            open_formula(tex, token, "displaymath", "$$")
        elif token[0] not in ("\\)", "\\endmath"):
            open_formula(tex, token, "", "$")
    elif not _is_outermost(tex):  # in \text, or in a box that is not known
        formula.tokens.append(("$", token[1], token[2]))
        tex.math = not tex.math
    elif formula.closer == "$":
        close_formula(tex, token)
    elif formula.environment == "displaymath" and stream.peek() == "$":
        stream.pending.pop()
        close_formula(tex, token)
    else:
        tex.taint(f"the {token[0]} at line {token[2]} stands inside a display. Remove it.")


@primitive(r"\[")
def _open_display(tex: Expander, token: Lexeme) -> None:
    open_formula(tex, token, "displaymath", "\\]")


@primitive(r"\] " + " ".join(rf"\end{name} \end{name}*" for name in DISPLAYS))
def _close_display(tex: Expander, token: Lexeme) -> None:
    if tex.out.formula and tex.out.formula.environment:
        close_formula(tex, token)


@primitive(" ".join(rf"\{name} \{name}*" for name in DISPLAYS))
def _display_environment(tex: Expander, token: Lexeme) -> None:
    name = token[0][1:].rstrip("*")
    before: list[Lexeme] = []
    if name in ("empheq", "dmath", "IEEEeqnarray"):
        optional(tex.stream)
    if name == "empheq":
        name = tex.name().split("=")[0].rstrip("*")
    elif name in ("numcases", "subnumcases"):
        before = [*argument(tex.stream), ("\\begin{cases}", token[1], token[2])]
    elif name.endswith("alignat") or name == "IEEEeqnarray":
        argument(tex.stream)
    open_formula(tex, token, name, "\\end")
    tex.stream.push(before)


@primitive(r"\endnumcases \endsubnumcases")
def _end_numbered_cases(tex: Expander, token: Lexeme) -> None:
    tex.out.add(("\\end{cases}", token[1], token[2]))
    close_formula(tex, token)


@primitive(r"\par")
def _par(tex: Expander, token: Lexeme) -> None:
    formula = tex.out.formula
    # A blank line in a display is an error that TeX gets over. After a lone $ it is the only sign of where the formula ends.
    if formula and formula.closer in ("$", "$$"):
        tex.close_groups(tex.scope.innermost("formula") or 0)
    if not tex.out.formula:
        tex.out.end_paragraph(token)


def _end_cell(tex: Expander) -> None:
    """Each cell of an alignment is a group."""
    groups = tex.scope.groups
    if groups and (groups[-1].kind == "formula" or groups[-1].name.rstrip("*") in ALIGNMENTS):
        tex.scope.forget_local_meanings()


@primitive("& ~")
def _column_or_tie(tex: Expander, token: Lexeme) -> None:
    if token[0] == "&":
        _end_cell(tex)
    tex.out.add(token if tex.out.formula else (" ", token[1], token[2]))


@primitive(r"\\ \cr \tabularnewline")
def _line_break(tex: Expander, token: Lexeme) -> None:
    stream, formula = tex.stream, tex.out.formula
    if stream.peek() == "*":
        stream.pending.pop()
    is_attached = stream.peek() == "["
    if token[0] != "\\cr" and stream.accept("["):
        following = "".join(text for text, _, _ in stream.pending[:-30:-1]) + stream.text[stream.at : stream.at + 30]
        if _LENGTH.match(following) or (is_attached and following.startswith("\\dimexpr")):
            until(stream, "]")
        else:
            stream.pending.append(("[", token[1], stream.line if not stream.pending else stream.pending[-1][2]))
    _end_cell(tex)
    if formula and _is_outermost(tex) and not formula.environment.endswith("numcases"):
        formula.end_row()
    else:
        tex.out.add(("\\\\" if formula else " ", token[1], token[2]))


@primitive(r"\tag")
def _tag(tex: Expander, token: Lexeme) -> None:
    tex.stream.accept("*")
    tokens = argument(tex.stream)
    if tex.out.formula:
        written = source(Token._make(each) for each in tokens if each[0][0] != "%")
        tag, problem = tex.with_macros_expanded(written, token)
        tex.out.formula.tag = "" if problem else tag


@primitive(r"\eqno \leqno")
def _equation_number(tex: Expander, token: Lexeme) -> None:
    tokens = []
    while tex.stream.peek() not in ("$", "\\]", "\\end", "\\par", ""):
        tokens.append(tex.stream.pending.pop())
    if tex.out.formula:
        tex.out.formula.tag = spelled(tokens).strip("()")


@primitive(r"\intertext \shortintertext \noalign")
def _intertext(tex: Expander, token: Lexeme) -> None:
    formula, tokens = tex.out.formula, argument(tex.stream)
    if not formula:
        tex.stream.push(tokens)
        return
    if formula.has_content() and _is_outermost(tex):
        formula.end_row()

    def keep(items: tuple[Item, ...]) -> None:
        formula.intertext += items

    capture(tex, tokens, token, keep)


@primitive(TEXT_BOXES)
def _text_box(tex: Expander, token: Lexeme) -> None:
    if not tex.out.formula:
        return
    tex.out.add(token)
    _brace_macro(tex)
    if tex.stream.peek_past_spaces() == "{":
        tex.out.add(tex.stream.pending.pop())
        tex.open_group("{")
        tex.math = False


def _brace_macro(tex: Expander) -> None:
    r"""In \frac\a\b each macro is a whole argument, however long its expansion."""
    meaning = tex.meanings.get(tex.stream.peek_past_spaces())
    if isinstance(meaning, Macro) and not meaning.parameters and not meaning.built_in:
        token = tex.stream.pending.pop()
        tex.stream.push([("{", token[1], token[2]), token, ("}", token[1], token[2])])


@primitive(ONE_ARGUMENT)
def _one_argument(tex: Expander, token: Lexeme) -> None:
    tex.out.add(token)
    _brace_macro(tex)


@primitive(TWO_ARGUMENTS)
def _two_arguments(tex: Expander, token: Lexeme) -> None:
    stream = tex.stream
    tex.out.add(token)
    _brace_macro(tex)
    if stream.peek_past_spaces() in ("", "}", "["):
        return
    first = [stream.pending.pop()]
    if first[0][0] == "{":
        first += until(stream, "}")
        first.append(("}", *first[-1][1:]))
        tex.spend(len(first) // 4)
    _brace_macro(tex)
    stream.push(first)
