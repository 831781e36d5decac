"""The paper in order, with each relation coloured by its finding. The page has no script, and fetches nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.resources import files

from ...reviewing.findings import Kind
from ...tex.items import Begin, Citation, End, Formula, Heading, Item, ListItem, Paragraph, Reference, Text
from ...version import __version__
from ..review_record import MEANINGS, Placed, ReviewRecord
from .finding_cards import finding_card, place, sentence
from .paper_formulas import display_rows, from_latex, inline_formula
from .safe_mathml import escaped

_SIGNS = {
    "<",
    ">",
    "=",
    "\\le",
    "\\leq",
    "\\ge",
    "\\geq",
    "\\leqslant",
    "\\geqslant",
    "\\ne",
    "\\neq",
    "\\in",
    "\\preceq",
    "\\succeq",
}
_QUOTES = {"---": "—", "--": "–", "``": "“", "''": "”"}


def review_page(review: ReviewRecord) -> str:
    style = "".join(files(__package__).joinpath(name).read_text(encoding="utf-8") for name in ("page.css", "review_page.css"))
    style += "".join(
        f"#only-{kind}:checked ~ main :is(.block:not(.has-{kind}), .finding:not(.{kind}, :has(:target))) {{ display: none; }}\n"
        for kind in Kind
    )
    name, only = escaped(review._document.main), review._only
    part = f", lines {only.first} to {only.last} of {escaped(only.file)}" if only else ""
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">",
            f"<title>Review of {name}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<h1>Review of {name}{part}</h1>",
            f'<p class="summary{" unmet" if review.errors else ""}">{escaped(review.summary)}</p>',
            *(f"<p>{escaped(note)}</p>" for note in review.notes),
            _errors(review),
            _legend(),
            _filter(review),
            f"<main>\n{_Paper(review).markup()}</main>",
            f"<footer>Made by boundcheck {__version__}. A review never says that a paper is right.</footer>\n</body>\n</html>\n",
        ]
    )


def _errors(review: ReviewRecord) -> str:
    rows = [
        f'<li><a href="#f{number}">{place(finding.file, finding.line)}</a>'
        f' <span class="math">{from_latex(finding.latex)}</span></li>'
        for number, finding in enumerate(review.findings)
        if finding.finding == Kind.ERROR
    ]
    return f'<ol class="errors">{"".join(rows)}</ol>' if rows else ""


def _legend() -> str:
    rows = "".join(f'<dt class="{kind}"><b>{kind}</b></dt><dd>{meaning}</dd>' for kind, meaning in MEANINGS.items())
    hint = "Click a relation to see what was found. Click here for what each word means."
    return f'<details class="legend"><summary>{hint}</summary><dl>{rows}</dl></details>'


def _filter(review: ReviewRecord) -> str:
    choices = {"all": len(review.findings), **review.counts}
    return "".join(
        f'<input type="radio" name="only" id="only-{kind}"{" checked" if kind == "all" else "" if count else " disabled"}>'
        f'<label for="only-{kind}" class="{kind}">{kind} {count}</label> '
        for kind, count in choices.items()
    )


@dataclass
class _Block:
    """An element that is being filled. The filter hides it unless it holds a finding of the chosen kind."""

    role: str
    parts: list[str] = field(default_factory=list)
    kinds: set[Kind] = field(default_factory=set)

    def markup(self) -> str:
        classes = " ".join(["block", self.role, *sorted(f"has-{kind}" for kind in self.kinds)])
        return f'<div class="{classes}">{"".join(self.parts)}</div>\n'


class _Paper:
    def __init__(self, review: ReviewRecord) -> None:
        self.review = review
        self.found: defaultdict[int, list[tuple[int, Placed]]] = defaultdict(list)
        for number, placed in enumerate(review._placed):
            self.found[placed.item].append((number, placed))
        self.open = [_Block("paper")]
        #: The paragraph so far, and the cards that go under it.
        self.prose, self.cards = _Block("prose"), list[str]()

    def markup(self) -> str:
        only = self.review._only
        for index, item in enumerate(self.review._document.items):
            if only is None or index in self.found or only.has(item.file, item.line) or isinstance(item, Begin | End):
                self._add(item, self.found.get(index, []))
        self._end_paragraph()
        return "".join(self.open[0].parts)

    def _add(self, item: Item, found: list[tuple[int, Placed]]) -> None:
        is_inline = isinstance(item, Text | Reference | Citation) or (isinstance(item, Formula) and not item.is_display)
        if is_inline:
            self.prose.parts.append(_inline(item, found))
            self._attach(item, found)
        elif isinstance(item, Formula) or found:
            self._end_paragraph("display")
            self.prose.parts.append(_display(item, found) if isinstance(item, Formula) else "")
            self._attach(item, found)
            self._end_paragraph()
        elif isinstance(item, Begin) and item.role:
            if item.name != "footnote":
                self._end_paragraph()
            self.open.append(_Block(item.role))
            self._name(item)
        elif isinstance(item, End) and item.role and len(self.open) > 1:
            self._close(item)
        elif isinstance(item, Heading):
            self._end_paragraph()
            level = min(4, max(2, item.level + 2))
            self.open[-1].parts.append(f'<h{level} class="block">{_words(item.title)}</h{level}>\n')
        elif isinstance(item, Paragraph | ListItem):
            self._end_paragraph()
            self.prose.parts += [f"<b>{_words(item.title) or '•'}</b> "] if isinstance(item, ListItem) else []

    def _name(self, begin: Begin) -> None:
        if begin.name == "footnote":
            self.prose.parts.append(" [")
        elif begin.role in ("statement", "proof"):
            title = f" ({_words(begin.title)})" if begin.title else ""
            name = f"<b>{escaped((begin.kind or begin.role).capitalize())}</b>{title}"
            self.open[-1].parts.append(f'<div class="title">{name} {place(begin.file, begin.line)}</div>')

    def _close(self, end: End) -> None:
        if end.name == "footnote":
            self.prose.parts.append("]")
        else:
            self._end_paragraph()
        block = self.open.pop()
        # A figure's code is not text. It is shown, like whatever lies outside --only, just for the sake of a finding.
        if block.kinds or (block.role != "float" and self.review._only is None):
            self._put(block)

    def _put(self, block: _Block) -> None:
        self.open[-1].parts.append(block.markup())
        self.open[-1].kinds |= block.kinds

    def _attach(self, item: Item, found: list[tuple[int, Placed]]) -> None:
        tokens = item.tokens if isinstance(item, Formula) and found else ()
        for number, (_, token, finding) in found:
            sign = tokens[token].text if 0 <= token < len(tokens) else ""
            self.cards.append(finding_card(number, finding, from_latex(sign) if sign in _SIGNS else ""))
            self.prose.kinds.add(finding.finding)

    def _end_paragraph(self, next_role: str = "prose") -> None:
        if self.cards:
            self.prose.parts.append(f'<div class="findings">{"".join(self.cards)}</div>')
        if "".join(self.prose.parts).strip():
            self._put(self.prose)
        self.prose, self.cards = _Block(next_role), []


def _links(found: list[tuple[int, Placed]]) -> dict[int, str]:
    return {
        token: f'<a href="#f{number}" class="sign {finding.finding}" title="{finding.finding}">'
        for number, (_, token, finding) in found
    }


def _inline(item: Item, found: list[tuple[int, Placed]]) -> str:
    if isinstance(item, Formula):
        return inline_formula(item, _links(found))
    if isinstance(item, Reference | Citation):
        return f'<span class="faint">[{escaped(", ".join(item.keys))}]</span>'
    text = item.text if isinstance(item, Text) else ""
    for typed, printed in _QUOTES.items():
        text = text.replace(typed, printed)
    return escaped(text)


def _words(items: Iterable[Item]) -> str:
    return "".join(_inline(item, []) for item in items)


def _display(formula: Formula, found: list[tuple[int, Placed]]) -> str:
    rows = []
    for row, lines in zip(formula.rows, display_rows(formula, _links(found)), strict=True):
        if row.intertext:
            rows.append(f'<tr><td colspan="9" class="between">{_words(row.intertext)}</td></tr>')
        for cells in lines:
            name = row.tag or ", ".join(row.labels)
            label = f'<td class="label faint">[{sentence(name)}]</td>' if name and cells is lines[-1] else ""
            rows.append(f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}{label}</tr>")
    return f'<div class="scroll"><table>{"".join(rows)}</table></div>'
