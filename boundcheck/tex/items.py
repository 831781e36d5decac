"""What reading a document gives: a flat list of items, in the order in which TeX meets them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class Token(NamedTuple):
    r"""A character, a space, or a command with its backslash. `\begin{cases}`, `\end{cases}` and `\ref{key}` are one token each.

    What a macro puts in has the place of its use. Its arguments keep their own.
    """

    text: str
    file: str
    line: int


def source(tokens: Iterable[Token]) -> str:
    r"""The tokens as LaTeX, on one line.

    >>> print(source(Token(text, "main.tex", 1) for text in ["\\alpha", "x", "\\le", "1"]))
    \alpha x\le1
    """
    parts: list[str] = []
    after_word = False
    for token in tokens:
        text = token[0]
        parts.append(f" {text}" if after_word and text[0].isalpha() else text)
        after_word = text[0] == "\\" and text[-1].isalpha()
    return "".join(parts)


@dataclass(frozen=True, slots=True)
class Item:
    #: Relative to the main file's folder, with forward slashes.
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class Text(Item):
    """Prose, with macros expanded and without commands or braces. Spaces at its ends are kept."""

    text: str


@dataclass(frozen=True, slots=True)
class Paragraph(Item):
    """The break between two paragraphs."""


@dataclass(frozen=True, slots=True)
class Comment(Item):
    """A comment that starts with `boundcheck`, or with something close to it."""

    #: From the % on, with the document's macros expanded.
    text: str
    #: Whether nothing stands before it on its line.
    alone: bool = True
    #: Why the macros in it could not be expanded.
    problem: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    r"""One line of a display, up to a `\\` outside all braces and inner environments. Its `&` are among the tokens."""

    tokens: tuple[Token, ...]
    labels: tuple[str, ...] = ()
    #: The argument of \tag, as LaTeX with macros expanded.
    tag: str = ""
    #: What \intertext puts before the row: prose, inline formulas and references.
    intertext: tuple[Item, ...] = ()


@dataclass(frozen=True, slots=True)
class Formula(Item):
    r"""Mathematics, without its delimiters, in standard LaTeX. `\label`, `\tag`, `\nonumber` and `\intertext` are taken out.

    Inner environments (aligned, split, cases), spacing, `\left` and `\text{...}` with its own `$...$` stay as written.
    A command that the document does not define stays too.
    """

    rows: tuple[Row, ...]
    #: "" for an inline formula. Otherwise its name without a star; `\[` and `$$` are "displaymath".
    environment: str = ""
    last_line: int = 0
    comments: tuple[Comment, ...] = ()
    #: Why the tokens may not be what TeX would set. Such a formula must not be trusted.
    problem: str = ""

    @property
    def is_display(self) -> bool:
        return bool(self.environment)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(label for row in self.rows for label in row.labels)

    @property
    def tokens(self) -> tuple[Token, ...]:
        r"""All rows, with `\\` between them."""
        tokens: list[Token] = []
        for row in self.rows:
            if tokens:
                tokens.append(tokens[-1]._replace(text="\\\\"))
            tokens += row.tokens
        return tuple(tokens)


@dataclass(frozen=True, slots=True)
class Begin(Item):
    """An environment starts, outside mathematics. Each has its End, and they nest."""

    name: str
    #: "statement" for a theorem, definition, remark and their like; "proof", "list", "algorithm", "float" or "".
    role: str = ""
    #: For a statement, its printed name in lower case: "theorem", "lemma", "assumption".
    kind: str = ""
    #: The optional title, as in `\begin{proof}[Proof of Lemma~\ref{a}]`: prose, inline formulas and references.
    title: tuple[Item, ...] = ()
    #: Whether this repeats an earlier statement, with the same places and labels.
    restated: bool = False


@dataclass(frozen=True, slots=True)
class End(Item):
    name: str
    role: str = ""


@dataclass(frozen=True, slots=True)
class ListItem(Item):
    r"""An `\item`, or a line of an algorithm."""

    title: tuple[Item, ...] = ()


@dataclass(frozen=True, slots=True)
class Heading(Item):
    #: -2 the document's title, -1 part, 0 chapter, 1 section, 2 subsection, 3 subsubsection, 4 paragraph, 5 subparagraph.
    level: int
    title: tuple[Item, ...]


@dataclass(frozen=True, slots=True)
class Label(Item):
    key: str


@dataclass(frozen=True, slots=True)
class Reference(Item):
    r"""`\ref`, `\eqref`, `\cref` and their like."""

    keys: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Citation(Item):
    keys: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Input(Item):
    """Reading enters the file `name` here, or comes back from it."""

    name: str
    entering: bool = True


@dataclass(frozen=True, slots=True)
class Problem(Item):
    """Something could not be followed, so text may be missing here."""

    #: "input" (missing, outside the folder, unreadable), "conditional", "runaway" (never closed, or a loop) or "limit".
    kind: str
    #: With the remedy.
    reason: str


@dataclass
class Document:
    #: The main file's name.
    main: str
    items: list[Item] = field(default_factory=list)
    #: Every file that was read, named as in the items.
    files: list[str] = field(default_factory=list)

    @property
    def displays(self) -> list[Formula]:
        return [item for item in self.items if isinstance(item, Formula) and item.is_display]

    @property
    def problems(self) -> list[Problem]:
        return [item for item in self.items if isinstance(item, Problem)]
