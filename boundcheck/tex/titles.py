r"""Text that belongs to an item, such as a heading's or an \intertext's, and is kept out of the main list."""

from __future__ import annotations

from collections.abc import Callable

from .expander import Expander
from .items import Citation, Formula, Item, Reference, Text
from .stream import Lexeme


def _belongs_in_a_title(item: Item) -> bool:
    return isinstance(item, Text | Reference | Citation) or (isinstance(item, Formula) and not item.is_display)


def capture(tex: Expander, tokens: list[Lexeme] | None, place: Lexeme, use: Callable[[tuple[Item, ...]], None]) -> None:
    """Read `tokens` as prose and hand their items to `use`. Labels and the like then join the main list."""
    if not tokens:
        use(())
        return
    out = tex.out
    out.flush()
    start, formula, silent = len(out.items), out.formula, out.silent

    def finish() -> None:
        out.flush()
        items = out.items[start:]
        del out.items[start:]
        out.formula, out.silent = formula, silent
        use(tuple(filter(_belongs_in_a_title, items)))
        out.items += [item for item in items if not _belongs_in_a_title(item)]

    tex.open_group("{", after=finish)
    out.formula, out.silent, tex.math = None, False, False
    tex.stream.push([*tokens, ("}", place[1], place[2])])
