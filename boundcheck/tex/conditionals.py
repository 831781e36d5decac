r"""TeX's conditionals, from \iftrue to \fi."""

from __future__ import annotations

from collections.abc import Callable

from .counters import number, take
from .expander import PRIMITIVES, Expander, is_unknown_conditional, primitive
from .macro_arguments import argument, command_name
from .meanings import Macro, Meaning, Primitive, Symbol
from .standard import is_standard
from .state import cannot_decide
from .steering import built_name
from .stream import Lexeme, lexemes

#: None: it cannot be decided.
Test = Callable[[Expander], bool | None]
_DEFINERS = ("\\newif", "\\let", "\\def", "\\newcommand", "\\ifx", "\\ifdefined")
_FIRST_OR_SECOND = [token[0] for token in lexemes(r"\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi", ("", "", 0))]


def conditional(names: str) -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        primitive(names, conditional=True)(lambda tex, token: _branch(tex, token, test(tex)))
        TESTS.update(dict.fromkeys(names.split(), test))
        return test

    return register


def two_way(names: str) -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        primitive(names, expandable=True)(lambda tex, token: _choose(tex, token, test(tex)))
        return test

    return register


TESTS: dict[str, Test] = {}


def _branch(tex: Expander, token: Lexeme, outcome: bool | None) -> None:
    if outcome is None and [each[0] for each in tex.stream.pending[:-7:-1]] == _FIRST_OR_SECOND:
        del tex.stream.pending[-6:]
        _choose(tex, token, None)
    elif outcome is None:
        tex.undecided(token)
    elif outcome or _skip(tex, token, "\\else") == "\\else":
        tex.conditionals.append((token, ""))


def _choose(tex: Expander, token: Lexeme, outcome: bool | None) -> None:
    yes, no = argument(tex.stream), argument(tex.stream)
    if outcome is None:
        tex.doubtfully(yes + no, cannot_decide(token))
    else:
        tex.stream.push(yes if outcome else no)


def _skip(tex: Expander, test: Lexeme, *stops: str) -> str:
    r"""Pass over a branch, up to its \fi or one of `stops`, and say which it was."""
    depth, previous = 0, ""
    while token := tex.stream.next():
        text = token[0]
        meaning = tex.meanings.get(text)
        if isinstance(meaning, Primitive):
            if meaning.conditional:
                depth += 1
            elif meaning.name == "\\fi" and depth:
                depth -= 1
            elif not depth and meaning.name in ("\\fi", *stops):
                return meaning.name
        elif not meaning and text.startswith("\\if") and previous not in _DEFINERS and is_unknown_conditional(text, tex.stream):
            depth += 1
        previous = previous if text == "{" else text
    tex.report(test, "conditional", f"this {test[0]} is never closed. Add the \\fi that ends it.")
    return "\\fi"


@primitive(r"\else \or \fi", expandable=True)
def _end_of_branch(tex: Expander, token: Lexeme) -> None:
    if not tex.conditionals:
        return
    test, doubt = tex.conditionals[-1]
    if token[0] == "\\fi" or not doubt:
        tex.conditionals.pop()
    if token[0] != "\\fi" and not doubt:
        _skip(tex, test)


@primitive(r"\unless", expandable=True)
def _unless(tex: Expander, token: Lexeme) -> None:
    meaning = tex.meanings.get(tex.stream.peek())
    if isinstance(meaning, Primitive) and meaning.name in TESTS and not meaning.doubt:
        test = tex.stream.pending.pop()
        _branch(tex, test, negated(TESTS[meaning.name](tex)))


def negated(outcome: bool | None) -> bool | None:
    return None if outcome is None else not outcome


@primitive(r"\ifcase", conditional=True)
def _ifcase(tex: Expander, token: Lexeme) -> None:
    case = number(tex)
    if case is None:
        tex.undecided(token)
        return
    stop = "\\or"
    while case and stop == "\\or":
        stop, case = _skip(tex, token, "\\or", "\\else"), case - 1
    if stop != "\\fi":
        tex.conditionals.append((token, ""))


conditional(r"\iftrue")(lambda tex: True)
conditional(r"\iffalse")(lambda tex: False)
conditional(r"\ifmmode")(lambda tex: tex.math)
conditional(r"\ifhmode \ifvmode")(lambda tex: False if tex.math else None)
conditional(r"\ifinner \ifdim \ifvoid \ifhbox \ifvbox \ifeof \iffontchar")(lambda tex: None)
conditional(r"\ifodd")(lambda tex: None if (value := number(tex)) is None else value % 2 == 1)
conditional(r"\ifdefined")(lambda tex: is_defined(tex, (tex.stream.next() or ("",))[0]))
conditional(r"\ifcsname")(lambda tex: is_defined(tex, built_name(tex)))


@conditional(r"\ifnum")
def compare(tex: Expander) -> bool | None:
    left, relation, right = number(tex), take(tex, "<", "=", ">"), number(tex)
    if left is None or right is None or not relation:
        return None
    return {"<": left < right, "=": left == right, ">": left > right}[relation]


def meaning_of(tex: Expander, name: str) -> Meaning | None:
    """None for a command that neither the document nor standard LaTeX defines."""
    return tex.meanings.get(name) or (Symbol(name) if name[:1] != "\\" or is_standard(name, tex.records.packages) else None)


def is_defined(tex: Expander, name: str) -> bool | None:
    meaning = meaning_of(tex, name)
    return None if meaning and meaning.doubt else meaning is not None


def is_free(tex: Expander, name: str) -> bool | None:
    r"""LaTeX counts \relax as undefined."""
    meaning = meaning_of(tex, name)
    return None if meaning and meaning.doubt else meaning in (None, PRIMITIVES["\\relax"])


@conditional(r"\ifx")
def _ifx(tex: Expander) -> bool | None:
    names = [(tex.stream.next() or ("",))[0] for _ in range(2)]
    return mean_the_same(tex, *names)


def mean_the_same(tex: Expander, *names: str) -> bool | None:
    one, other = (meaning_of(tex, name) for name in names)
    if (one and one.doubt) or (other and other.doubt):
        return None
    if "\\relax" in names and None in (one, other):  # \csname makes an unknown name \relax
        return True
    return one == other


@conditional(r"\if")
def _same_character(tex: Expander) -> bool | None:
    tex.met = ""
    one, other = _character(tex), _character(tex)
    return None if tex.met else one == other


@conditional(r"\ifcat")
def _same_category(tex: Expander) -> bool | None:
    tex.met = ""
    one, other = ("a" if text.isalpha() else text if text in "\\{}$&#^_ " else "." for text in (_character(tex), _character(tex)))
    return None if tex.met else one == other


def _character(tex: Expander) -> str:
    """All commands count as one character."""
    text = (tex.next_expanded() or ("\\",))[0]
    meaning = tex.meanings.get(text)
    return (meaning.text if isinstance(meaning, Symbol) else text)[0]


@primitive(r"\newif")
def _newif(tex: Expander, token: Lexeme) -> None:
    name = command_name(tex.stream)
    tex.define(name, PRIMITIVES["\\iffalse"])
    for value in ("true", "false"):
        tex.scope.assign(f"\\{name[3:]}{value}", Macro(("\\let", name, f"\\if{value}")))
