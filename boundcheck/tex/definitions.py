r"""The commands that define commands and environments, from \def to xparse's and mathtools'."""

from __future__ import annotations

from dataclasses import replace

from .arguments import MANDATORY, Mismatch, Parameter, argument, command_name, optional, signature, until
from .conditionals import is_free, meaning_of
from .counters import next_solid
from .engine import PRIMITIVES, Engine, primitive
from .expansion import comma_separated
from .meanings import Macro, Meaning, Primitive, Symbol
from .standard import DISPLAYS, STRUCTURAL
from .stream import ACTIVE, Lexeme, lexemes, spelled

Body = tuple[str | int, ...]
_DISPLAY_COMMANDS = frozenset(f"\\{end}{name}{star}" for name in DISPLAYS for end in ("", "end") for star in ("", "*"))
_SIZE = (Parameter("t", ("*",)), Parameter("o", ("[", "]")))


def body_of(tokens: list[Lexeme], count: int, first: int = 0) -> Body:
    """With #1 to #count as the arguments from place `first` on, and ## as #."""
    body: list[str | int] = []
    after_sign = False
    for text, _, _ in tokens:
        if after_sign and text in "123456789"[:count]:
            body[-1] = first + int(text) - 1
        elif not (after_sign and text == "#"):
            body.append(text)
        after_sign = text == "#" and not after_sign
    return tuple(body)


def install(tex: Engine, name: str, meaning: Meaning | None, *, globally: bool = False, doubt: str = "") -> None:
    if name[0] not in ("\\", ACTIVE, "~"):
        raise Mismatch
    # A style rewrites \section or \label out of LaTeX's internals. It still does the same job, which the reader knows.
    if name in STRUCTURAL and isinstance(meaning, Macro) and any("@" in part for part in meaning.body if isinstance(part, str)):
        return
    if name in _DISPLAY_COMMANDS and (tex.doubt or tex.frames[-1].kind == "package"):
        return
    if isinstance(meaning, Macro) and name in meaning.body:
        meaning = replace(meaning, body=_without_mention_of(name, meaning.body, tex))
    tex.define(name, meaning, globally=globally, doubt=doubt)


def _without_mention_of(name: str, body: Body, tex: Engine) -> Body:
    r"""A macro that hands its own name to one of LaTeX's internals, as in \@nomath\em, does not call itself."""
    kept: list[str | int] = []
    for part in body:
        before = next((each for each in reversed(kept) if each != "{"), 0) if part == name else 0
        is_mention = isinstance(before, str) and "@" in before and before not in tex.meanings
        kept.append("\\relax" if is_mention else part)
    return tuple(kept)


@primitive(r"\global \long \outer \protected")
def _prefix(tex: Engine, token: Lexeme) -> None:
    following = next_solid(tex)
    meaning = tex.meanings.get(following[0]) if following else None
    if following and meaning:
        tex.prefixes.add(token[0])
        if not isinstance(meaning, Primitive | Symbol):
            tex.stream.pending.append(following)
            meaning = PRIMITIVES["\\@assign"]
        tex.obey(meaning, following)
        tex.prefixes.clear()
    elif following:
        tex.stream.pending.append(following)


@primitive(r"\def \gdef \edef \xdef \protected@edef \protected@xdef")
def _def(tex: Engine, token: Lexeme) -> None:
    name = command_name(tex.stream)
    pattern = [each[0] for each in until(tex.stream, "{") if each[0][0] != "%"]
    tokens, doubt = until(tex.stream, "}"), ""
    if token[0][-4] in "ex":
        tokens, doubt = tex.expanded(tokens), tex.met
        if name not in tex.meanings and any(each[0] == name for each in tokens):
            tokens, doubt = [], f"{name} is built from its own earlier meaning, which is not known. Define it first."
    pieces: list[list[str]] = [[]]
    for previous, text in zip(["", *pattern], pattern, strict=False):
        if text == "#":
            pieces.append([])
        elif previous != "#":
            pieces[-1].append(text)
    parameters = [Parameter("u", tuple(ending)) if ending else MANDATORY for ending in pieces[1:]]
    if pattern[-1:] == ["#"]:  # the last argument reaches to a brace
        parameters[-2:] = [Parameter("l")] if len(parameters) > 1 else []
    macro = Macro(body_of(tokens, len(parameters)), tuple(parameters), tuple(pieces[0]), "\\protected" in tex.prefixes)
    install(tex, name, macro, globally=token[0][-4] in "gx", doubt=doubt)


@primitive(r"\let \futurelet \LetLtxMacro \NewCommandCopy \RenewCommandCopy \DeclareCommandCopy")
def _let(tex: Engine, token: Lexeme) -> None:
    stream = tex.stream
    name = command_name(stream)
    if token[0] == "\\futurelet":
        first = stream.next()
        original = stream.peek()
        stream.push([first] if first else [])
    elif token[0] == "\\let":
        if stream.accept("=") and stream.peek() == " ":
            stream.pending.pop()
        original = (stream.next() or ("",))[0]
    else:
        original = command_name(stream)
    if not original:
        raise Mismatch
    meaning = meaning_of(tex, original)
    if meaning is None and original.startswith("\\if"):
        meaning = replace(PRIMITIVES["\\iftrue"], doubt=f"it depends on {original}, which is not defined here. Define it.")
    elif meaning is None and "undefined" not in original.lower():
        meaning = Symbol(original)
    if not (name in STRUCTURAL and "@" in original and isinstance(meaning, Macro | Symbol)):
        install(tex, name, meaning)


def _latex_parameters(tex: Engine) -> tuple[Parameter, ...]:
    """From `[2][default]`."""
    digit = spelled(optional(tex.stream)) or "0"
    if len(digit) != 1 or digit not in "0123456789":
        raise Mismatch
    default = optional(tex.stream)
    first = MANDATORY if default is None else Parameter("o", ("[", "]"), tuple(token[0] for token in default))
    return (first, *[MANDATORY] * 8)[: int(digit)]


def _xargs_parameters(tex: Engine) -> tuple[Parameter, ...]:
    """From `[3][1=a, 3=b]`."""
    digit = spelled(optional(tex.stream))
    parameters = [MANDATORY] * (int(digit) if digit in list("123456789") else 0)
    for entry in comma_separated(optional(tex.stream) or []):
        if entry[0][0] in "123456789"[: len(parameters)]:
            texts = [token[0] for token in entry]
            default = texts[texts.index("=") + 1 :] if "=" in texts else []
            parameters[int(texts[0]) - 1] = Parameter("o", ("[", "]"), tuple(default))
    return tuple(parameters)


def _parameters(tex: Engine, definer: Lexeme, environment: str = "") -> tuple[tuple[Parameter, ...], str]:
    """The parameters, in the form that this defining command takes, and a doubt if they are not understood."""
    if "Document" not in definer[0]:
        return (_xargs_parameters if definer[0].endswith("x") else _latex_parameters)(tex), ""
    specification = argument(tex.stream)
    try:
        return signature(specification, environment), ""
    except Mismatch:
        return (), f"the arguments declared at {definer[1]}:{definer[2]} are of a kind that is not read. Use m, o or O there."


def _declare(tex: Engine, definer: str, name: str, macro: Macro, doubt: str = "") -> bool:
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
def _newcommand(tex: Engine, token: Lexeme) -> None:
    tex.stream.accept("*")
    name = _defined_name(tex)
    parameters, doubt = _parameters(tex, token)
    is_robust = "obust" in token[0] or ("Document" in token[0] and "Expandable" not in token[0])
    protected = is_robust or any(parameter is not MANDATORY for parameter in parameters)
    _declare(tex, token[0], name, Macro(body_of(argument(tex.stream), len(parameters)), parameters, (), protected), doubt)


def _defined_name(tex: Engine) -> str:
    tokens = [token for token in argument(tex.stream) if token[0] != " "]
    if not tokens:
        raise Mismatch
    return tokens[0][0]


@primitive(r"""\newenvironment \renewenvironment \provideenvironment \newenvironmentx \NewDocumentEnvironment
    \RenewDocumentEnvironment \ProvideDocumentEnvironment \DeclareDocumentEnvironment""")
def _newenvironment(tex: Engine, token: Lexeme) -> None:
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
def _new_environ(tex: Engine, token: Lexeme) -> None:
    name, parameters = tex.name(), _latex_parameters(tex)
    body = ("\\def", "\\BODY", "{", len(parameters), "}", *body_of(argument(tex.stream), len(parameters)))
    install(tex, f"\\{name}", Macro(body, (*parameters, Parameter("b", (name,))), protected=True))
    install(tex, f"\\end{name}", Macro(body_of(optional(tex.stream) or [], 0)))


@primitive(r"\DeclarePairedDelimiter \DeclarePairedDelimiterX \DeclarePairedDelimiterXPP")
def _paired_delimiter(tex: Engine, token: Lexeme) -> None:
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


@primitive(r"\appto \gappto \preto \gpreto \g@addto@macro \@apptocmd \@pretocmd")
def _add_to_macro(tex: Engine, token: Lexeme) -> None:
    name, tokens = _defined_name(tex), argument(tex.stream)
    old = meaning_of(tex, name) or Macro(())
    if isinstance(old, Symbol):
        tex.scope.assign(f"{name} itself", old, globally=True)
        old = Macro((f"{name} itself",))
    if isinstance(old, Macro):
        added = body_of(tokens, len(old.parameters))
        body = added + old.body if "pre" in token[0] else old.body + added
        tex.spend(len(body))
        install(tex, name, replace(old, body=body), globally=token[0][1] == "g")


@primitive(r"\@unknowable")
def _unknowable(tex: Engine, token: Lexeme) -> None:
    """The next command is given a meaning in a way that is not followed."""
    name = _defined_name(tex)
    old = tex.meanings.get(name)
    if not isinstance(old, Primitive):
        reason = f"{name} is computed or patched at {token[1]}:{token[2]}, which is not followed. Define it with \\newcommand."
        install(tex, name, old or Symbol(name), doubt=reason)


@primitive(r"\foreach")
def _foreach(tex: Engine, token: Lexeme) -> None:
    """The loop's body is read once, with its variables unknown."""
    variables = []
    while (text := tex.stream.peek_past_spaces()) == "/" or (text[:1] == "\\" and text != "\\par"):
        variables += [tex.stream.pending.pop()[0]]
    optional(tex.stream)
    if tex.stream.accept("i") and tex.stream.accept("n") and argument(tex.stream) and tex.stream.peek_past_spaces() == "{":
        reason = f"it is inside the \\foreach at {token[1]}:{token[2]}, which is not run. Write its cases out."
        unknown = [each for name in variables if name != "/" for each in lexemes(rf"\@unknowable{name}", token)]
        tex.doubtfully([*lexemes(r"\begingroup", token), *unknown, *argument(tex.stream), *lexemes(r"\endgroup", token)], reason)
