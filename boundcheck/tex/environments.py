r"""\begin and \end: statements, proofs, lists, algorithms, and text that is passed over."""

from __future__ import annotations

import re
from dataclasses import replace

from .expander import Expander, primitive
from .inputs import begin_document, end_document
from .items import Begin, Comment, End, Item
from .macro_arguments import MANDATORY, argument, environment_body, optional, verbatim_argument
from .mathematics import close_formula, open_formula
from .meanings import Macro, Primitive
from .standard import ALGORITHM_WORDS, DISPLAYS, INNER_DISPLAYS, LAYOUT_ARGUMENTS, ROLES, STATEMENTS, VERBATIM
from .steering import comma_separated
from .stream import Lexeme, lexemes, spelled
from .titles import capture

_PROOF = re.compile(r"proof|^(pf|prf|preuve|beweis|dem)\*?$", re.IGNORECASE)


@primitive(r"\begin")
def _begin(tex: Expander, token: Lexeme) -> None:
    name = tex.name()
    _open_environment(tex, name, token)
    if f"\\@begin@{name}" in tex.meanings:  # from \AtBeginEnvironment
        tex.stream.pending.append((f"\\@begin@{name}", token[1], token[2]))


def _open_environment(tex: Expander, name: str, token: Lexeme) -> None:
    meaning = tex.meanings.get(f"\\{name}")
    if name == "document":
        begin_document(tex, token)
    elif name.rstrip("*") in DISPLAYS and isinstance(meaning, Primitive):
        if tex.out.formula:
            tex.close_groups(_outside_formula(tex))
        tex.open_group("environment", name)
    elif tex.out.formula or (name in INNER_DISPLAYS and not meaning):
        _begin_in_formula(tex, name, token)
    elif name.rstrip("*") == "restatable":
        _restatable(tex, name, token)
        return
    else:
        _begin_in_prose(tex, name, token)
        return
    if meaning and name != "document":
        tex.stream.pending.append((f"\\{name}", token[1], token[2]))


def _outside_formula(tex: Expander) -> int:
    depth, groups = tex.scope.innermost("formula") or 0, tex.scope.groups
    return depth - 1 if depth and groups[depth - 1].name.rstrip("*") in DISPLAYS else depth


def _begin_in_formula(tex: Expander, name: str, token: Lexeme) -> None:
    if not tex.out.formula:
        open_formula(tex, token, name, "inner")
    tex.open_group("environment", name)
    if f"\\{name}" not in tex.meanings:
        tex.out.add((f"\\begin{{{name}}}", token[1], token[2]))
        if name in INNER_DISPLAYS and tex.stream.accept("["):
            placement = tex.stream.peek()
            if placement in ("t", "b", "c"):
                letter = tex.stream.pending.pop()
                if tex.stream.accept("]"):
                    return
                tex.stream.pending.append(letter)
            tex.stream.pending.append(("[", token[1], token[2]))


def _role_and_kind(tex: Expander, name: str) -> tuple[str, str]:
    plain = name.rstrip("*")
    kind = tex.records.statements.get(name) or STATEMENTS.get(plain.lower(), "")
    if _PROOF.search(plain) or kind == "proof":
        return "proof", ""
    return ("statement", kind) if kind else (ROLES.get(plain, ""), "")


def _begin_in_prose(tex: Expander, name: str, token: Lexeme, title: list[Lexeme] | None = None, closer: str = "") -> None:
    stream, out, (role, kind) = tex.stream, tex.out, _role_and_kind(tex, name)
    meaning = tex.meanings.get(f"\\{name}")
    is_titled = role in ("statement", "proof")
    if meaning is None:
        given = optional(stream) if role or name in LAYOUT_ARGUMENTS else None
        title = title or (given if is_titled else None)
        for _ in range(LAYOUT_ARGUMENTS.get(name, 0)):
            argument(stream)
    else:
        takes_title = isinstance(meaning, Macro) and meaning.parameters[:1] not in ((), (MANDATORY,))
        if is_titled and takes_title and (title := title or optional(stream)) is not None:
            stream.push([*lexemes("[{", token), *title, *lexemes("}]", token)])
        stream.pending.append((f"\\{name}", token[1], token[2]))
    wrapper = _wrapper(tex, role, token) if is_titled else None
    if wrapper is not None:
        role = kind = ""
    is_printed = not out.silent

    def announce(items: tuple[Item, ...]) -> None:
        if wrapper is not None and items:
            out.items[wrapper] = replace(out.items[wrapper], title=items)  # type: ignore[call-arg]
        if is_printed:
            out.emit(Begin(token[1], token[2], name, role, kind, items))

    def finish() -> None:
        if is_printed:
            out.emit(End(stream.file, stream.line, name, role))

    tex.open_group("environment", closer or name, finish)
    if role == "algorithm":
        for word, printed in ALGORITHM_WORDS.items():
            if word not in tex.meanings:
                tex.scope.assign(word, Macro(("\\@newline", *printed, " ")))
    capture(tex, title, token, announce)


def _wrapper(tex: Expander, role: str, token: Lexeme) -> int | None:
    """The place among the items of the author's own environment, if its code begins this one. It then stands for both."""
    items = tex.out.items
    for place in range(len(items) - 1, max(-1, len(items) - 10), -1):
        item = items[place]
        if (item.file, item.line) != token[1:] or isinstance(item, End):
            break
        if isinstance(item, Begin) and item.role == role and isinstance(tex.meanings.get(f"\\{item.name}"), Macro):
            return place
    return None


def _restatable(tex: Expander, closer: str, token: Lexeme) -> None:
    title, name, command = optional(tex.stream), tex.name(), tex.name()
    out = tex.out
    out.flush()
    start = len(out.items)
    _begin_in_prose(tex, name, token, title, closer)
    group = tex.scope.groups[tex.scope.innermost("environment") or 0]
    finish = group.after

    def remember() -> None:
        assert finish
        finish()
        said = [item for item in out.items[start:] if not isinstance(item, Comment)]

        def restate(tex: Expander, use: Lexeme) -> None:
            tex.stream.accept("*")
            tex.spend(len(said))
            for place, item in enumerate(said):
                out.emit(replace(item, restated=True) if place == 0 and isinstance(item, Begin) else item)

        tex.scope.assign(f"\\{command}", Primitive(f"\\{command}", restate), globally=True)

    group.after = remember


@primitive(r"\end")
def _end(tex: Expander, token: Lexeme) -> None:
    if tex.stream.peek_past_spaces() != "{":
        return
    name = tex.name()
    if name == "document":
        end_document(tex, token)
        return
    tex.stream.push([("\\@closeenvironment", token[1], token[2]), (f" {name}", token[1], token[2])])
    if f"\\end{name}" in tex.meanings and f"\\{name}" in tex.meanings:
        tex.stream.pending.append((f"\\end{name}", token[1], token[2]))


@primitive(r"\@closeenvironment")
def _close_environment(tex: Expander, token: Lexeme) -> None:
    name = (tex.stream.next() or token)[0][1:]
    depth, formula = tex.scope.innermost("environment", name), tex.out.formula
    if depth is None:
        tex.taint(f"the \\end{{{name}}} at line {token[2]} has no \\begin. Correct it.")
        return
    is_inside = formula and depth > (tex.scope.innermost("formula") or 0)
    if is_inside and any(group.kind != "begingroup" for group in tex.scope.groups[depth + 1 :]):
        tex.taint(f"a {{ or an environment before the \\end{{{name}}} at line {token[2]} is never closed. Close it.")
    if is_inside and f"\\{name}" not in tex.meanings:
        tex.out.add((f"\\end{{{name}}}", token[1], token[2]))
    tex.close_groups(depth)
    if formula and is_inside and formula.closer == "inner" and formula.environment == name:
        close_formula(tex, token)


@primitive(r"\newtheorem \spnewtheorem \newmdtheoremenv \newshadetheorem \newframedtheorem \newtcbtheorem")
def _newtheorem(tex: Expander, token: Lexeme) -> None:
    stream = tex.stream
    stream.accept("*")
    optional(stream)
    name = tex.name()
    optional(stream)
    _declare_statement(tex, name, tex.expanded(argument(stream)))
    optional(stream)
    if token[0] in ("\\spnewtheorem", "\\newtcbtheorem"):
        argument(stream)
        argument(stream)


@primitive(r"\declaretheorem")
def _declaretheorem(tex: Expander, token: Lexeme) -> None:
    options, names = optional(tex.stream) or [], argument(tex.stream)
    entries = comma_separated(options) + comma_separated(optional(tex.stream) or [])
    titles = [entry for entry in entries if re.match(r"(name|title|heading) ?=", spelled(entry))]
    for name in comma_separated(names):
        title = titles[0][[each[0] for each in titles[0]].index("=") + 1 :] if titles else name
        _declare_statement(tex, spelled(name), tex.expanded(title))


def _declare_statement(tex: Expander, name: str, title: list[Lexeme]) -> None:
    printed = "".join(text for text, _, _ in title if text.isalpha() or text == " ").strip().lower()
    if isinstance(tex.meanings.get(f"\\{name}"), Primitive):  # a statement called comment is not passed over
        tex.scope.assign(f"\\{name}", None, globally=True)
    tex.records.statements[name] = printed or STATEMENTS.get(name.lower().rstrip("*"), name.lower())


@primitive(" ".join(rf"\{name}" for name in VERBATIM) + r" \@verbatim")
def _verbatim(tex: Expander, token: Lexeme) -> None:
    """Pass over the rest of the innermost environment."""
    stream, groups = tex.stream, tex.scope.groups
    if not groups or groups[-1].kind != "environment":
        return
    name = groups[-1].name
    if name != token[0][1:] and not isinstance(tex.meanings.get(f"\\{name}"), Macro):
        return  # a command of that name, from a package that is not read
    if any(text == "\\end" for text, _, _ in stream.pending):
        environment_body(stream, name)
        return
    stream.pending.clear()
    end = re.compile(rf"\\end ?\{{{re.escape(name)}\}}").search(stream.text, stream.at)
    if not end:
        tex.report(token, "runaway", f"this {name} is never closed. Add the \\end{{{name}}} that ends it.")
    stream.skip_to(end.start() if end else len(stream.text))


@primitive(r"\verb \lstinline \mintinline \url \path \nolinkurl \href")
def _verbatim_command(tex: Expander, token: Lexeme) -> None:
    stream = tex.stream
    if token[0] == "\\path" and not stream.text.startswith("{", stream.at):
        return  # TikZ's
    options = re.compile(r"\*?(?:\[[^\]\n]*\])?" if token[0] != "\\verb" else r"\*?").match(stream.text, stream.at)
    if options and not stream.pending:
        stream.skip_to(options.end())
    if token[0] == "\\mintinline":
        verbatim_argument(stream)
    text = verbatim_argument(stream)
    if token[0] != "\\href" and not tex.out.formula:
        tex.out.add_prose(text, token[1], token[2])
