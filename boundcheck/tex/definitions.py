r"""TeX's ways to give a command a meaning, \def and \let, and the ways to change one."""

from __future__ import annotations

from dataclasses import replace

from .conditionals import meaning_of
from .counters import next_solid
from .expander import PRIMITIVES, Expander, primitive
from .macro_arguments import MANDATORY, Mismatch, Parameter, argument, command_name, optional, until
from .meanings import Macro, Meaning, Primitive, Symbol
from .standard import DRAWING, PINNED, STRUCTURAL
from .stream import ACTIVE, Lexeme, lexemes

Body = tuple[str | int, ...]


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


def install(tex: Expander, name: str, meaning: Meaning | None, *, globally: bool = False, doubt: str = "") -> None:
    if name[0] not in ("\\", ACTIVE, "~"):
        raise Mismatch
    # A style rewrites \section or \label out of LaTeX's internals. It still does the same job, which the reader knows.
    if name in STRUCTURAL and isinstance(meaning, Macro) and any("@" in part for part in meaning.body if isinstance(part, str)):
        return
    if name in PINNED and (tex.doubt or tex.frames[-1].kind == "package"):
        return
    # A well-known way to mend the spacing round \left and \right wraps them in a group. They stay what they were.
    if name in ("\\left", "\\right") and isinstance(meaning, Macro) and {"\\bgroup", "\\egroup"} & set(meaning.body):
        return
    if isinstance(meaning, Macro) and any(part in DRAWING or "@" in str(part) for part in meaning.body):
        meaning = replace(meaning, is_intricate=True)
    if isinstance(meaning, Macro) and name in meaning.body:
        meaning = replace(meaning, body=_without_mention_of(name, meaning.body, tex))
    tex.define(name, meaning, globally=globally, doubt=doubt)


def _without_mention_of(name: str, body: Body, tex: Expander) -> Body:
    r"""A macro that hands its own name to one of LaTeX's internals, as in \@nomath\em, does not call itself."""
    kept: list[str | int] = []
    for part in body:
        before = next((each for each in reversed(kept) if each != "{"), 0) if part == name else 0
        is_mention = isinstance(before, str) and "@" in before and before not in tex.meanings
        kept.append("\\relax" if is_mention else part)
    return tuple(kept)


def defined_name(tex: Expander) -> str:
    tokens = [token for token in argument(tex.stream) if token[0] != " "]
    if not tokens:
        raise Mismatch
    return tokens[0][0]


@primitive(r"\global \long \outer \protected")
def _prefix(tex: Expander, token: Lexeme) -> None:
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
def _def(tex: Expander, token: Lexeme) -> None:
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
def _let(tex: Expander, token: Lexeme) -> None:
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


@primitive(r"\appto \gappto \preto \gpreto \g@addto@macro \@apptocmd \@pretocmd")
def _add_to_macro(tex: Expander, token: Lexeme) -> None:
    name, tokens = defined_name(tex), argument(tex.stream)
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
def _unknowable(tex: Expander, token: Lexeme) -> None:
    """The next command is given a meaning in a way that is not followed."""
    name = defined_name(tex)
    old = tex.meanings.get(name)
    if not isinstance(old, Primitive):
        reason = f"{name} is computed or patched at {token[1]}:{token[2]}, which is not followed. Define it with \\newcommand."
        install(tex, name, old or Symbol(name), doubt=reason)


@primitive(r"\foreach")
def _foreach(tex: Expander, token: Lexeme) -> None:
    """The loop's body is read once, with its variables unknown."""
    variables = []
    while (text := tex.stream.peek_past_spaces()) == "/" or (text[:1] == "\\" and text != "\\par"):
        variables += [tex.stream.pending.pop()[0]]
    optional(tex.stream)
    if tex.stream.accept("i") and tex.stream.accept("n") and argument(tex.stream) and tex.stream.peek_past_spaces() == "{":
        reason = f"it is inside the \\foreach at {token[1]}:{token[2]}, which is not run. Write its cases out."
        unknown = [each for name in variables if name != "/" for each in lexemes(rf"\@unknowable{name}", token)]
        tex.doubtfully([*lexemes(r"\begingroup", token), *unknown, *argument(tex.stream), *lexemes(r"\endgroup", token)], reason)
