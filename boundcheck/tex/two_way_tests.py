r"""The tests that take their two branches as arguments: LaTeX's, xparse's, etoolbox's and \ifthenelse."""

from __future__ import annotations

from .conditionals import compare, is_defined, is_free, mean_the_same, negated, two_way
from .counters import take
from .expander import Expander, primitive
from .macro_arguments import FALSE, NO_VALUE, TRUE, Mismatch, argument, command_name
from .meanings import Primitive
from .standard import LOADED_BY_OTHERS
from .stream import Lexeme, spelled

two_way(r"\@ifundefined \ifcsundef")(lambda tex: is_free(tex, f"\\{tex.name()}"))
two_way(r"\ifundef")(lambda tex: is_free(tex, command_name(tex.stream)))
two_way(r"\ifdef")(lambda tex: is_defined(tex, command_name(tex.stream)))
two_way(r"\ifcsdef")(lambda tex: is_defined(tex, f"\\{tex.name()}"))
two_way(r"\ifdefequal")(lambda tex: mean_the_same(tex, command_name(tex.stream), command_name(tex.stream)))
two_way(r"\ifblank \IfBlankTF \@ifmtarg \@ifempty")(lambda tex: not spelled(argument(tex.stream)))
two_way(r"\ifstrempty")(lambda tex: not argument(tex.stream))
two_way(r"\ifstrequal")(lambda tex: spelled(argument(tex.stream)) == spelled(argument(tex.stream)))
two_way(r"\IfNoValueTF")(lambda tex: spelled(argument(tex.stream)) == NO_VALUE)
two_way(r"\IfBooleanTF")(lambda tex: {TRUE: True, FALSE: False}.get(spelled(argument(tex.stream))))
two_way(r"\@undecidable")(lambda tex: None)
two_way(r"\ifbool \iftoggle")(lambda tex: _flag(tex))


def _flag(tex: Expander) -> bool | None:
    name = tex.name()
    meaning = tex.meanings.get(f"\\if{name}") or tex.meanings.get(f"\\iftoggle@{name}")
    return (
        {"\\iftrue": True, "\\iffalse": False}.get(meaning.name) if isinstance(meaning, Primitive) and not meaning.doubt else None
    )


@two_way(r"\IfStrEq \IfEq")
def _expand_alike(tex: Expander) -> bool | None:
    one, doubt, other = tex.name(), tex.met, tex.name()
    return None if doubt or tex.met else one == other


@two_way(r"\@ifpackageloaded \@ifclassloaded \IfPackageLoadedTF \IfClassLoadedTF")
def _is_loaded(tex: Expander) -> bool | None:
    name = tex.name()
    return name in tex.records.packages or (None if name in LOADED_BY_OTHERS else False)


@two_way(r"\@ifpackagewith \@ifclasswith")
def _has_option(tex: Expander) -> bool | None:
    options, option = tex.records.packages.get(tex.name()), tex.name()
    return None if options is None else option in options


@primitive(r"\@ifnextchar \kernel@ifnextchar \new@ifnextchar")
def _ifnextchar(tex: Expander, token: Lexeme) -> None:
    wanted, yes, no = command_name(tex.stream), argument(tex.stream), argument(tex.stream)
    following = tex.stream.peek() if token[0] == "\\new@ifnextchar" else tex.stream.peek_past_spaces()
    meaning = tex.meanings.get(wanted)
    tex.stream.push(yes if following == wanted or (meaning and meaning == tex.meanings.get(following)) else no)


@two_way(r"\ifthenelse \ifboolexpr")
def _ifthenelse(tex: Expander) -> bool | None:
    """Its tests are taken from left to right, with no precedence."""
    tokens, end = argument(tex.stream), "\\end of test"
    if not tokens:
        raise Mismatch
    words = {"\\(": "(", "\\)": ")", "\\not": "\\NOT", "\\and": "\\AND", "\\or": "\\OR"}
    depth, marked = 0, []
    for text, file, line in tokens:
        depth += {"{": 1, "}": -1}.get(text, 0)
        marked.append((text if depth else words.get(text, text), file, line))
    tex.stream.push([*marked, (end, *tokens[0][1:])])
    outcome = _formula(tex)
    while tex.stream.pending and (text := tex.stream.pending.pop()[0]) != end:
        outcome = outcome if text == " " else None
    return outcome


def _formula(tex: Expander) -> bool | None:
    outcome = _atom(tex)
    while joint := take(tex, "\\AND", "\\OR"):
        both, decisive = (outcome, _atom(tex)), joint == "\\OR"
        outcome = decisive if decisive in both else None if None in both else not decisive
    return outcome


def _atom(tex: Expander) -> bool | None:
    word = take(tex, "\\NOT", "(", "\\equal", "\\boolean", "\\isundefined", "\\isempty", "\\isodd", "\\end of test")
    if word == "\\NOT":
        return negated(_atom(tex))
    if word == "(":
        outcome = _formula(tex)
        return outcome if take(tex, ")") else None
    if word == "\\isodd":
        digits = tex.name()
        return int(digits[-1]) % 2 == 1 if digits.isdecimal() and not tex.met else None
    if word == "\\isundefined":
        return is_free(tex, command_name(tex.stream))
    if word == "\\isempty":
        return not spelled(argument(tex.stream))
    if word == "\\end of test":
        tex.stream.pending.append((word, tex.stream.file, tex.stream.line))
        return None
    return {"\\equal": _expand_alike, "\\boolean": _flag, "": compare}[word](tex)
