r"""The primitives that steer expansion and the reading of characters: \csname, \expandafter, \catcode, groups."""

from __future__ import annotations

from .counters import number
from .expander import Expander, is_expandable, primitive
from .macro_arguments import Mismatch, argument
from .meanings import Primitive, Symbol
from .stream import ACTIVE, CATEGORIES, LETTER, OTHER, Lexeme, spelled


@primitive(r"\relax \protect \ignorespaces \endcsname \nonumber \notag \qedhere \allowbreak \nobreak \leavevmode")
def _nothing(tex: Expander, token: Lexeme) -> None:
    pass


@primitive(r"\noexpand", expandable=True)
def _noexpand(tex: Expander, token: Lexeme) -> None:
    r"""Outside \edef, a macro after it does nothing."""
    if is_expandable(tex.meanings.get(tex.stream.peek())):
        tex.stream.pending[-1] = ("\\relax", token[1], token[2])


@primitive(r"\unexpanded", expandable=True)
def _unexpanded(tex: Expander, token: Lexeme) -> None:
    tex.stream.push(argument(tex.stream))


@primitive(r"\expanded", expandable=True)
def _expanded(tex: Expander, token: Lexeme) -> None:
    tokens = tex.expanded(argument(tex.stream))
    if tex.met:
        tex.doubtfully(tokens, tex.met)
    else:
        tex.stream.push(tokens)


@primitive(r"\expandafter", expandable=True)
def _expandafter(tex: Expander, token: Lexeme) -> None:
    first, second = tex.stream.next(), tex.stream.next()
    if not first or not second:
        raise Mismatch
    meaning = tex.meanings.get(second[0])
    if meaning and is_expandable(meaning):
        tex.obey(meaning, second)
    else:
        tex.stream.pending.append(second)
    tex.stream.pending.append(first)


def built_name(tex: Expander) -> str:
    r"""The command that the tokens up to \endcsname spell."""
    parts = []
    while (token := tex.next_expanded()) and token[0] != "\\endcsname":
        if token[0] in ("\\par", "}"):
            tex.stream.pending.append(token)
            raise Mismatch
        parts.append(token[0])
    return "\\" + ("".join(parts) or " with no name")


@primitive(r"\csname", expandable=True)
def _csname(tex: Expander, token: Lexeme) -> None:
    tex.stream.pending.append((built_name(tex), token[1], token[2]))


@primitive(r"\string \detokenize", expandable=True)
def _string(tex: Expander, token: Lexeme) -> None:
    tokens = argument(tex.stream) if token[0] == "\\detokenize" else [tex.stream.next() or token]
    text = "".join(each[0].lstrip(ACTIVE) for each in tokens)
    escaped = {"\\": "⧵"} | {character: f"\\{character}" for character in "%$&#{}"}
    tex.stream.push([(escaped.get(character, character), token[1], token[2]) for character in text])


@primitive(r"\uppercase \lowercase \MakeUppercase \MakeLowercase")
def _change_case(tex: Expander, token: Lexeme) -> None:
    tokens = argument(tex.stream)
    change = str.upper if "pper" in token[0] else str.lower
    tokens = tex.expanded(tokens) if token[0].startswith("\\Make") else tokens
    tex.stream.push([(change(text) if len(text) == 1 and text.isascii() else text, file, line) for text, file, line in tokens])


@primitive(r"\@for \@tfor \forcsvlist")
def _for_each(tex: Expander, token: Lexeme) -> None:
    stream = tex.stream

    def at_place(*texts: str) -> list[Lexeme]:
        return [(text, token[1], token[2]) for text in texts]

    if token[0] == "\\forcsvlist":
        handler, listed = argument(stream), argument(stream)
        before, after = [*handler, *at_place("{")], at_place("}")
    else:
        variable, listed = argument(stream), []
        if not (stream.accept(":") and stream.accept("=")):
            raise Mismatch
        while stream.peek_past_spaces() != "\\do":
            listed += argument(stream) + (at_place(",") if token[0] == "\\@tfor" else [])
        stream.pending.pop()
        before, after = [*at_place("\\def"), *variable, *at_place("{")], [*at_place("}"), *argument(stream)]
        listed = tex.expanded(listed) if token[0] == "\\@for" else listed
    for entry in reversed(comma_separated(listed)):
        tex.spend(len(before) + len(after))
        stream.push([*before, *entry, *after])


def comma_separated(tokens: list[Lexeme]) -> list[list[Lexeme]]:
    entries: list[list[Lexeme]] = [[]]
    depth = 0
    for token in tokens:
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token[0] == "," and not depth:
            entries.append([])
        elif token[0] != " " or entries[-1]:
            entries[-1].append(token)
    return [entry for entry in entries if spelled(entry)]


@primitive("{")
def _open_brace(tex: Expander, token: Lexeme) -> None:
    tex.open_group("{")
    if tex.out.formula:
        tex.out.formula.tokens.append(token)


@primitive("}")
def _close_brace(tex: Expander, token: Lexeme) -> None:
    groups = tex.scope.groups
    depth = tex.scope.innermost("{")
    formula = tex.out.formula
    # An environment or a formula may outlast an argument's braces, which a command that is not known would have removed.
    if depth is None or any(group.kind != "begingroup" for group in groups[depth + 1 :]):
        if depth is not None and groups[depth].after:
            tex.close_groups(depth)
        elif formula:
            tex.taint(f"the }} at line {token[2]} closes nothing. Remove it.")
        elif depth is not None:
            groups[depth].kind = "spent"
        return
    if formula:
        formula.tokens.append(token)
    tex.close_groups(depth)


@primitive(r"\begingroup")
def _begingroup(tex: Expander, token: Lexeme) -> None:
    tex.open_group("begingroup")


@primitive(r"\endgroup")
def _endgroup(tex: Expander, token: Lexeme) -> None:
    groups = tex.scope.groups
    if groups and groups[-1].kind == "begingroup":
        tex.close_groups(len(groups) - 1)


@primitive(r"\aftergroup")
def _aftergroup(tex: Expander, token: Lexeme) -> None:
    following = tex.stream.next()
    if following and tex.scope.groups:
        tex.scope.groups[-1].then += (following,)


@primitive(r"\makeatletter \makeatother")
def _makeatletter(tex: Expander, token: Lexeme) -> None:
    tex.stream.categories = tex.stream.categories.changing("@", LETTER if token[0] == "\\makeatletter" else OTHER)


@primitive(r"\catcode \mathcode")
def _change_code(tex: Expander, token: Lexeme) -> None:
    place = number(tex)
    if not tex.stream.accept("=") and not tex.stream.peek().isdigit() and tex.stream.peek() not in ("\\active", '"'):
        return
    code = number(tex)
    if place is None or not 32 < place < 0xD800:
        return
    character, stream = chr(place), tex.stream
    if token[0] == "\\mathcode":
        if code == 0x8000:  # the character becomes a macro, in formulas only
            reason = f"the meaning of {character} is changed by \\mathcode at {token[1]}:{token[2]}. Use a macro for it."
            stream.categories = stream.categories.changing(character, OTHER)
            tex.define(character, Symbol(character), doubt=reason)
    elif code in CATEGORIES and character != "\\":
        stream.categories = stream.categories.changing(character, code)
    elif code is not None and tex.frames[-1].kind != "package":
        reason = f"the \\catcode at {token[1]}:{token[2]} changes how commands are read, which is not followed. Remove it."
        tex.frames[-1].doubt = reason


@primitive(r"\ExplSyntaxOn")
def _expl_syntax(tex: Expander, token: Lexeme) -> None:
    """LaTeX3's programming language is not run. Each of the document's commands that the code names is in doubt from here on."""
    reason = f"it uses a command that LaTeX3 code at {token[1]}:{token[2]} may define. Define it with \\newcommand."
    stream, previous = tex.stream, ["", ""]
    before, stream.categories = stream.categories, stream.categories.changing("_", LETTER).changing(":", LETTER)
    while (each := stream.next()) and each[0] != "\\ExplSyntaxOff":
        definer = previous[0] if previous[1] == "{" else previous[1]
        defines = any(part in definer.lower() for part in ("command", "def", "_set", "_gset", "_new", "\\let"))
        if defines and each[0][0] == "\\" and "_" not in each[0] and not isinstance(tex.meanings.get(each[0]), Primitive):
            tex.define(each[0], Symbol(each[0]), doubt=reason)
        if each[0][0] == "%":
            tex.comment(each)
        if each[0] in ("\\[", "\\begin") and tex.records.has_begun:
            tex.report(each, "conditional", "text among LaTeX3 code is not read. Put \\ExplSyntaxOff before it.")
        previous = previous if each[0] == " " else [previous[1], each[0]]
    stream.categories = before
