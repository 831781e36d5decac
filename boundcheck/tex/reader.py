"""From a main file to its items."""

from __future__ import annotations

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

from . import environments, new_commands, structure, two_way_tests  # noqa: F401  they register their primitives
from .expander import PRIMITIVES, Expander
from .files import Files, Folder, Members, text_of
from .inputs import report_open_conditional
from .items import Document
from .meanings import Macro, Meaning
from .standard import stand_in
from .state import Frame
from .stream import LETTER

__all__ = ["read", "read_file", "read_text"]


def read(files: Files, main: str) -> Document:
    """InputError only if the main file cannot be read. Whatever else goes wrong is among the items."""
    tex = Expander(files, dict(_latex()))
    _run(tex, text_of(files.read(main), main), main)
    return Document(main, tex.out.items, list(dict.fromkeys(tex.records.files)))


def read_file(path: str | os.PathLike[str], *, root: str | os.PathLike[str] | None = None) -> Document:
    """With a `root`, no file outside that folder is read."""
    return read(Folder(Path(path).parent, None if root is None else Path(root)), Path(path).name)


def read_text(text: str, name: str = "main.tex") -> Document:
    r"""A document of one file.

    >>> from boundcheck.tex.items import source
    >>> (display,) = read_text(r"\newcommand\half[1]{\frac{#1}{2}} \[ \half{x} < x \]").displays
    >>> print(source(display.tokens))
    \frac{x}{2} < x
    """
    return read(Members({name: text.encode(errors="replace")}), name)


def _run(tex: Expander, text: str, name: str) -> None:
    tex.frames.append(Frame(name))
    tex.records.files.append(name)
    tex.records.characters = len(text)
    tex.stream.start(text, name)
    tex.run()
    tex.close_groups(0)
    report_open_conditional(tex)
    tex.out.flush()


@cache
def _latex() -> dict[str, Meaning]:
    """The meanings with which every document starts."""
    tex = Expander(Members({}), dict(PRIMITIVES))
    tex.stream.categories = tex.stream.categories.changing("@", LETTER)
    _run(tex, stand_in("latex"), "<latex>")
    return {name: replace(each, built_in=True) if isinstance(each, Macro) else each for name, each in tex.meanings.items()}
