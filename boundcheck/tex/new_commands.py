r"""LaTeX's ways to define: \newcommand, \newenvironment, xparse's and mathtools'."""

from __future__ import annotations

from .conditionals import is_free
from .definitions import Body, body_of, defined_name, install
from .expander import Expander, primitive
from .macro_arguments import MANDATORY, Mismatch, Parameter, argument, command_name, optional
from .meanings import Macro
from .standard import STRUCTURAL
from .steering import comma_separated
from .stream import Lexeme, lexemes, spelled
from .xparse_letters import signature

_SIZE = (Parameter("t", ("*",)), Parameter("o", ("[", "]")))


def _latex_parameters(tex: Expander) -> tuple[Parameter, ...]:
    """From `[2][default]`."""
    digit = spelled(optional(tex.stream)) or "0"
    if len(digit) != 1 or digit not in "0123456789":
        raise Mismatch
    default = optional(tex.stream)
    first = MANDATORY if default is None else Parameter("o", ("[", "]"), tuple(token[0] for token in default))
    return (first, *[MANDATORY] * 8)[: int(digit)]


def _xargs_parameters(tex: Expander) -> tuple[Parameter, ...]:
    """From `[3][1=a, 3=b]`."""
    digit = spelled(optional(tex.stream))
    parameters = [MANDATORY] * (int(digit) if digit in list("123456789") else 0)
    for entry in comma_separated(optional(tex.stream) or []):
        if entry[0][0] in "123456789"[: len(parameters)]:
            texts = [token[0] for token in entry]
            default = texts[texts.index("=") + 1 :] if "=" in texts else []
            parameters[int(texts[0]) - 1] = Parameter("o", ("[", "]"), tuple(default))
    return tuple(parameters)


def _parameters(tex: Expander, definer: Lexeme, environment: str = "") -> tuple[tuple[Parameter, ...], str]:
    """The parameters, in the form that this defining command takes, and a doubt if they are not understood."""
    if "Document" not in definer[0]:
        return (_xargs_parameters if definer[0].endswith("x") else _latex_parameters)(tex), ""
    specification = argument(tex.stream)
    try:
        return signature(specification, environment), ""
    except Mismatch:
        return (), f"the arguments declared at {definer[1]}:{definer[2]} are of a kind that is not read. Use m, o or O there."


def _declare(tex: Expander, definer: str, name: str, macro: Macro, doubt: str = "") -> bool:
    r"""Define it, unless it is taken: then \providecommand does nothing, and \newcommand fails and does nothing."""
    old, verb = tex.meanings.get(name), definer[1:].lower()
    is_own = isinstance(old, Macro) and not old.built_in
    if old and old.doubt and verb.startswith(("new", "provide")):
        doubt = old.doubt
    elif (verb.startswith("provide") and not is_free(tex, name)) or (verb.startswith("new") and is_own):
        return False
    install(tex, name, macro, doubt=doubt)
    return True


@primitive(r"""\newcommand \renewcommand \providecommand \DeclareRobustCommand \newrobustcmd \renewrobustcmd \providerobustcmd
    \newcommandx \renewcommandx \providecommandx \NewDocumentCommand \RenewDocumentCommand \ProvideDocumentCommand
    \DeclareDocumentCommand \NewExpandableDocumentCommand \RenewExpandableDocumentCommand \DeclareExpandableDocumentCommand""")
def _newcommand(tex: Expander, token: Lexeme) -> None:
    tex.stream.accept("*")
    name = defined_name(tex)
    parameters, doubt = _parameters(tex, token)
    is_robust = "obust" in token[0] or ("Document" in token[0] and "Expandable" not in token[0])
    protected = is_robust or any(parameter is not MANDATORY for parameter in parameters)
    _declare(tex, token[0], name, Macro(body_of(argument(tex.stream), len(parameters)), parameters, (), protected), doubt)


@primitive(r"""\newenvironment \renewenvironment \provideenvironment \newenvironmentx \NewDocumentEnvironment
    \RenewDocumentEnvironment \ProvideDocumentEnvironment \DeclareDocumentEnvironment""")
def _newenvironment(tex: Expander, token: Lexeme) -> None:
    tex.stream.accept("*")
    name = tex.name()
    parameters, doubt = _parameters(tex, token, name)
    begin, end = argument(tex.stream), argument(tex.stream)
    if f"\\{name}" in STRUCTURAL and any("@" in each[0] for each in begin):
        return
    closing: Body = body_of(end, 0)
    opening = body_of(begin, len(parameters))
    if "Document" in token[0]:  # its end may use the arguments too
        opening = ("\\def", f"\\end{name} code", "{", *body_of(end, len(parameters)), "}", *opening)
        closing = (f"\\end{name} code",)
    if _declare(tex, token[0], f"\\{name}", Macro(opening, parameters, protected=True), doubt):
        install(tex, f"\\end{name}", Macro(closing))


@primitive(r"\NewEnviron \RenewEnviron")
def _new_environ(tex: Expander, token: Lexeme) -> None:
    name, parameters = tex.name(), _latex_parameters(tex)
    body = ("\\def", "\\BODY", "{", len(parameters), "}", *body_of(argument(tex.stream), len(parameters)))
    install(tex, f"\\{name}", Macro(body, (*parameters, Parameter("b", (name,))), protected=True))
    install(tex, f"\\end{name}", Macro(body_of(optional(tex.stream) or [], 0)))


@primitive(r"\DeclarePairedDelimiter \DeclarePairedDelimiterX \DeclarePairedDelimiterXPP")
def _paired_delimiter(tex: Expander, token: Lexeme) -> None:
    stream, name = tex.stream, command_name(tex.stream)
    is_plain, has_ends = token[0].endswith("r"), token[0].endswith("PP")
    parameters = (MANDATORY,) if is_plain else _latex_parameters(tex)
    before = argument(stream) if has_ends else []
    left, right = (argument(stream) or lexemes(".", token) for _ in range(2))
    after = argument(stream) if has_ends else []
    inside = lexemes("#1", token) if is_plain else argument(stream)
    opening, closing = lexemes(r"\left", token) + left, lexemes(r"\right", token) + right
    whole = [*lexemes(r"\begingroup", token), *before, *opening, *inside, *closing, *after, *lexemes(r"\endgroup", token)]
    install(tex, name, Macro(body_of(whole, len(parameters), first=len(_SIZE)), (*_SIZE, *parameters), protected=True))
