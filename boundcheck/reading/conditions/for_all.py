"""`for all` among conditions: which conditions it governs, and which only say where its variable ranges."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from ..drafts import Draft, draft, together, var
from ..formulas.names import Context
from ..formulas.written import Item
from ..scanning.tokens import Source

_FOR = re.compile(r"\\?[Ff]or|∀")
_MOST_QUANTIFIERS = 64
_FOR_ALL = re.compile(r"all|every|each|any|∀")
#: How it was said. FIRM stays inside the conditions. The others give way if the claim has the variable too.
FIRM, LOOSE, JUST_FOR = "firm", "loose", "for"


def with_quantifiers(
    items: list[Item], read: Callable[[list[Item]], list[Draft]], source: Source, context: Context
) -> list[Draft]:
    """The conditions. A quantifier that governs none of them is the claim's own, and its range is then a condition."""
    conditions: list[Draft] = []
    ranges_of_the_claim: list[Draft] = []
    segments = _segments(items, source)
    if len(segments) > _MOST_QUANTIFIERS:
        cause = f"more than {_MOST_QUANTIFIERS} quantifiers, which is the limit"
        raise source.unreadable(segments[-1][0], cause, "Let one quantifier follow several conditions.")
    for segment in segments:
        sign = segment[0].separator
        earlier = [each for each in conditions if each not in ranges_of_the_claim]
        letters = frozenset().union(*map(context.index_letters, earlier))
        first = segment[0].sides[0].term
        if first and first.name not in letters:
            letters = frozenset().union(*map(context.depends_on, earlier))
        names, count = _variables(segment, letters, context) if _quantifies(segment[0], source) else ([], 0)
        if not sign or not names:
            conditions += read(segment)
            continue
        colon = next((place for place, item in enumerate(segment) if item.after in (":", "then")), len(segment))
        cut = count if count and segment[count - 1].alone else colon
        stated, following = read(segment[:cut]) + read(_unmarked(segment[cut:colon])), read(_unmarked(segment[colon:]))
        ranges = [each for each in stated if _is_a_range(each, names, context)]
        later = [each for each in stated if each not in ranges] + following
        before, after = ([each for each in part if context.depends_on(each) & set(names)] for part in (earlier, later))
        governed = after if following or not before else before
        is_for_all = bool(_FOR_ALL.search(source.quote(sign)))
        if not governed or not (before or following or (source.conditions and is_for_all)):
            conditions += stated + following
            ranges_of_the_claim += ranges
            continue
        is_apart = source.conditions and (bool(following) or governed[0] in earlier)
        force = JUST_FOR if not is_for_all else FIRM if is_apart else LOOSE
        body = together(governed)
        for place, name in reversed(list(enumerate(names))):
            own = [each for each in ranges if name in each.variables and not each.variables & set(names[place + 1 :])]
            context.bind(name, body)
            body = draft("forall", body, var(name), together(own), name=force)
            context.spans.setdefault(body, context.spans.get(governed[0], (source, sign)))
        conditions = [each for each in [*conditions, body, *later] if each not in governed]
    return conditions


def _quantifies(item: Item, source: Source) -> bool:
    return item.separator is not None and item.after == "for" and bool(_FOR.match(source.quote(item.separator)))


def _segments(items: list[Item], source: Source) -> list[list[Item]]:
    segments: list[list[Item]] = []
    for item in items:
        if not segments or _quantifies(item, source):
            segments.append([])
        segments[-1].append(item)
    return segments


def _unmarked(items: list[Item]) -> list[Item]:
    return [replace(item, separator=None) for item in items[:1]] + items[1:]


def _variables(segment: list[Item], letters: frozenset[str], context: Context) -> tuple[list[str], int]:
    """The names that follow the quantifier, as i and j in `i, j in [n]` or `1 <= i < j <= n`, and how many items hold them.

    In `for all i, n >= 1` and `for all i, a_i > 0` the list ends with i. `letters` are those that the conditions before have.
    """
    names: list[str] = []
    for count, item in enumerate(segment):
        sides = item.sides[1:-1] or item.sides
        bare = [side.term.name for side in sides if side.term is not None and side.term.op == "var" and side.form == "name"]
        first = item.sides[0].term
        is_apart = first is None or first.op != "var" or not context.depends_on(first).isdisjoint(names)
        if names and (
            item.after not in (",", "and") or is_apart or (names[0] in letters and first and first.name not in letters)
        ):
            return names, count
        is_pair = [relation.value for relation in item.relations] == ["!="]
        names += [name for name in (bare if len(item.sides) > 2 or is_pair else bare[:1]) if name not in names]
        if not item.alone:
            return names, count + 1
    return names, len(segment)


def _is_a_range(condition: Draft, names: list[str], context: Context) -> bool:
    if condition.op in ("chain", "and", "either"):
        return any(_is_a_range(part, names, context) for part in condition.args) and not context.index_letters(condition) & set(
            names
        )
    is_direct = any(side.op == "var" and side.name in names for side in condition.args)
    return is_direct and not context.index_letters(condition) & set(names)
