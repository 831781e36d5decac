"""Inputs, packages and classes, and the two ends of the document."""

from __future__ import annotations

import posixpath
import re

from ..terms.errors import InputError
from .conditionals import two_way
from .expander import Expander, primitive
from .files import MAX_FILE_BYTES, text_of
from .items import Input
from .macro_arguments import argument, optional
from .meanings import Macro
from .standard import DISTRIBUTED_INPUTS, DISTRIBUTED_PACKAGES, stand_in
from .state import Frame
from .stream import LETTER, Lexeme, lexemes, spelled

MAX_INPUTS, MAX_INPUT_DEPTH = 2_000, 30
_BEGIN_DOCUMENT = re.compile(r"%.*|(\\begin ?\{document\})")


def enter(tex: Expander, frame: Frame, text: str, place: Lexeme) -> None:
    """Go on in another file, and come back at its end."""
    stream, out = tex.stream, tex.out
    outer = stream.text, stream.file, stream.at, stream.line
    pending, passing, categories, silent = stream.pending[:], tex.passing[:], stream.categories, out.silent
    groups, conditionals = len(tex.scope.groups), len(tex.conditionals)
    is_announced = frame.kind != "package" and not out.formula

    def resume() -> None:
        if frame.kind != "text":
            tex.close_groups(groups)
            del tex.conditionals[conditionals:]
        if frame.kind == "package":
            stream.categories, out.silent = categories, silent
        if is_announced:
            out.emit(Input(place[1], place[2], frame.name, entering=False))
        stream.text, stream.file, stream.at, stream.line = outer
        stream.pending[:], tex.passing[:] = pending, passing

    frame.resume, frame.doubt = resume, frame.doubt or (passing[-1][1] if passing else tex.frames[-1].doubt)
    if is_announced:
        out.emit(Input(place[1], place[2], frame.name))
    if frame.kind == "package":
        stream.categories, out.silent = categories.changing("@", LETTER), True
    if frame.kind == "subfile":
        tex.open_group("file")
    tex.frames.append(frame)
    tex.records.characters += len(text)
    stream.pending.clear()
    tex.passing.clear()
    stream.start(text, frame.name)


def _candidates(tex: Expander, written: str, endings: tuple[str, ...]) -> list[str]:
    folders = dict.fromkeys([tex.frames[-1].folder, "", posixpath.dirname(tex.frames[-1].name)])
    return [posixpath.normpath(posixpath.join(folder, written + ending)) for folder in folders for ending in endings]


def _find(tex: Expander, written: str, *endings: str) -> str | None:
    return next((name for name in _candidates(tex, written, endings) if tex.files.has(name)), None)


def _read(tex: Expander, frame: Frame, place: Lexeme) -> None:
    records = tex.records
    if len(records.files) > MAX_INPUTS or records.characters > MAX_FILE_BYTES:
        tex.stop(place, f"the inputs are past the limit of {MAX_INPUTS} files or {MAX_FILE_BYTES} bytes. Check a part at a time.")
    elif any(each.name == frame.name for each in tex.frames):
        tex.report(place, "input", f"{frame.name} inputs itself, in a loop. Remove this \\input.")
    elif len(tex.frames) > MAX_INPUT_DEPTH:
        tex.report(place, "input", f"the inputs are past the limit of {MAX_INPUT_DEPTH} deep. Check a part at a time.")
    else:
        try:
            text = text_of(tex.files.read(frame.name), frame.name)
        except InputError as error:
            tex.report(place, "input", str(error))
            return
        records.files.append(frame.name)
        enter(tex, frame, text, place)


def _report_missing(tex: Expander, written: str, place: Lexeme, *endings: str) -> None:
    if any(tex.files.is_outside(name) for name in _candidates(tex, written, ("",) if "." in written[-5:] else endings)):
        reason = f"the input file {written!r} lies outside the paper's folder, and is not read. Give a folder that holds both."
    else:
        reason = f"the input file {written!r} is not there. Correct its name, or add the file."
    tex.report(place, "input", reason)


def _file_name(tex: Expander) -> str:
    if tex.stream.peek_past_spaces() == "{":
        return tex.name().replace('"', "")
    name, tex.met = "", ""
    while (token := tex.next_expanded()) and token[0] != " ":
        if len(token[0]) > 1 or token[0] == "}":
            tex.stream.pending.append(token)
            break
        name += token[0]
    return name.replace('"', "")


@primitive(r"""\input \@input \@@input \include \subfile \subfileinclude \includestandalone \import \subimport \inputfrom
    \subinputfrom \includefrom \subincludefrom""")
def _input(tex: Expander, token: Lexeme) -> None:
    folder, kind = tex.frames[-1].folder, "subfile" if token[0].startswith(("\\subfile", "\\includestand")) else "text"
    if token[0].endswith(("import", "from")):
        tex.stream.accept("*")
        folder = posixpath.join(folder if token[0].startswith("\\sub") else "", tex.name())
        written = posixpath.join(folder, _file_name(tex))
        name = next((each for each in (f"{written}.tex", written) if tex.files.has(posixpath.normpath(each))), None)
    else:
        optional(tex.stream)
        written = _file_name(tex)
        name = _find(tex, written, ".tex", "")
    if name:
        name = posixpath.normpath(name)
        _read(tex, Frame(name, posixpath.dirname(name) if kind == "subfile" else folder, kind, doubt=tex.met), token)
    elif written.removesuffix(".tex") not in DISTRIBUTED_INPUTS and token[0] != "\\@input":
        _report_missing(tex, written, token, ".tex")


@two_way(r"\IfFileExists")
def _file_exists(tex: Expander) -> bool | None:
    written = tex.name()
    if _find(tex, written, ".tex", ""):
        return True
    is_beyond_sight = written.endswith((".sty", ".cls")) or tex.files.is_outside(written)
    return None if is_beyond_sight or tex.met else False


@primitive(r"\endinput")
def _endinput(tex: Expander, token: Lexeme) -> None:
    if tex.doubt:
        tex.frames[-1].doubt = tex.doubt
    else:
        tex.stream.end_after_this_line()


def _options(tex: Expander) -> tuple[str, ...]:
    return tuple(filter(None, (option.strip() for option in spelled(tex.expanded(optional(tex.stream) or [])).split(","))))


@primitive(r"\usepackage \RequirePackage \RequirePackageWithOptions \LoadClass \LoadClassWithOptions")
def _usepackage(tex: Expander, token: Lexeme) -> None:
    options = tex.frames[-1].options if token[0].endswith("Options") else _options(tex)
    first, _, rest = tex.name().partition(",")
    if rest.strip():
        tex.stream.push(lexemes(rf"\usepackage[{','.join(options)}]{{{rest}}}", token))
    _load(tex, first.strip(), ".cls" if "Class" in token[0] else ".sty", options, token)


def _load(tex: Expander, name: str, ending: str, options: tuple[str, ...], place: Lexeme) -> None:
    """Only the author's own files are read. Of the packages that come with TeX, those that matter have stand-ins."""
    packages, short = tex.records.packages, posixpath.basename(name)
    if not name or short in packages:
        return
    options += packages.pop(f"options for {short}", ())
    packages[short] = options
    own = None if name in DISTRIBUTED_PACKAGES else _find(tex, name, ending)
    if own:
        _read(tex, Frame(own, tex.frames[-1].folder, "package", options), place)
    elif text := stand_in(name):
        enter(tex, Frame(f"<{name}>", kind="package", options=options), text, place)
    elif "/" in name:
        _report_missing(tex, name + ending, place, "")


@primitive(r"\PassOptionsToPackage \PassOptionsToClass")
def _pass_options(tex: Expander, token: Lexeme) -> None:
    options, key = tuple(option.strip() for option in tex.name().split(",")), f"options for {tex.name()}"
    tex.records.packages[key] = tex.records.packages.get(key, ()) + options


@primitive(r"\ProcessOptions \ExecuteOptions")
def _process_options(tex: Expander, token: Lexeme) -> None:
    r"""\DeclareOption has kept each option's code as \ds@name. They run in the order of their declarations."""
    if token[0] == "\\ExecuteOptions":
        chosen = [f"\\ds@{option.strip()}" for option in tex.name().split(",")]
    else:
        given = [f"\\ds@{option}" for option in (*tex.records.packages.get("the class", ()), *tex.frames[-1].options)]
        chosen = given if tex.stream.accept("*") else [name for name in tex.meanings if name in given]
    code = [part for name in chosen if isinstance(macro := tex.meanings.get(name), Macro) for part in macro.body]
    tex.stream.push([(part, token[1], token[2]) for part in code if isinstance(part, str)])
    if token[0] == "\\ProcessOptions":
        for name in [name for name in tex.meanings if name.startswith("\\ds@")]:
            tex.scope.assign(name, None)


@primitive(r"\documentclass \documentstyle")
def _documentclass(tex: Expander, token: Lexeme) -> None:
    options, name, stream = _options(tex), tex.name(), tex.stream
    if tex.records.has_begun or tex.frames[-1].kind == "subfile":
        # A part that can also be set by itself. Its own preamble does not count.
        if start := next((found for found in _BEGIN_DOCUMENT.finditer(stream.text, stream.at) if found[1]), None):
            stream.skip_to(start.start())
        if tex.frames[-1].kind == "text" and len(tex.frames) > 1:
            tex.frames[-1].kind = "subfile"
        return
    tex.out.silent = True
    if name != "subfiles":
        tex.records.packages["the class"] = options
        if "art" in name:
            tex.scope.assign("\\chapter", None)
        _load(tex, name, ".cls", options, token)
    elif main := _find(tex, "".join(options[:1]), ".tex", ""):
        tex.frames[-1].folder = posixpath.dirname(main)
        _read(tex, Frame(main, posixpath.dirname(main), "preamble"), token)
    else:
        _report_missing(tex, "".join(options[:1]), token, "")


@primitive(r"\AtBeginDocument \AtEndPreamble \AfterPreamble \AfterEndPreamble")
def _at_begin_document(tex: Expander, token: Lexeme) -> None:
    code = argument(tex.stream)
    if tex.doubt:
        code = [*lexemes(r"\@undecidable{", token), *code, *lexemes("}{}", token)]
    if tex.records.has_begun:
        tex.stream.push(code)
    else:
        tex.records.at_begin_document += code


@primitive(r"\AddToHook")
def _add_to_hook(tex: Expander, token: Lexeme) -> None:
    hook = tex.name().split("/")
    optional(tex.stream)
    if hook[0] == "begindocument":
        _at_begin_document(tex, token)
    elif hook[0] == "env" and hook[2:] == ["begin"]:
        tex.stream.push(lexemes(rf"\AtBeginEnvironment{{{hook[1]}}}", token))
    else:
        argument(tex.stream)


def begin_document(tex: Expander, token: Lexeme) -> None:
    if tex.frames[-1].kind == "preamble":
        _leave_file(tex)
    elif not tex.records.has_begun and tex.frames[-1].kind != "subfile":
        tex.records.has_begun = True
        tex.stream.push([*tex.records.at_begin_document, ("\\@startprinting", token[1], token[2])])


@primitive(r"\@startprinting")
def _start_printing(tex: Expander, token: Lexeme) -> None:
    tex.out.silent = False


def end_document(tex: Expander, token: Lexeme) -> None:
    if token[1].endswith((".sty", ".cls")):  # in the argument of a command that is not known
        return
    if tex.doubt and tex.doubt != tex.frames[-1].doubt:
        tex.frames[-1].doubt = tex.doubt
    elif tex.frames[-1].kind == "subfile":
        _leave_file(tex)
    else:
        report_open_conditional(tex)
        tex.stop(token)


def report_open_conditional(tex: Expander) -> None:
    for test, doubt in tex.conditionals:
        if doubt:
            tex.report(test, "conditional", f"{test[0]} looks like a test, and is never closed. Define it, or add its \\fi.")
            return


def _leave_file(tex: Expander) -> None:
    tex.stream.pending.clear()
    tex.stream.text = ""
