"""Brackets and bars: each is paired, or the text is refused."""

from __future__ import annotations

from ...terms import RELATIONS
from ...terms.limits import MAX_DEPTH
from .layout import top_level
from .tokens import CLOSERS, ENDS_OPERAND, OPENERS, STARTS_OPERAND, UNSEEN, Source, Token, closing_places

_DEEPEST_BARS, _LONGEST_ANGLES = 8, 60
#: A way to read the bars so far: the last bar's type, and the way before it.
Pairing = tuple[str, "Pairing"] | None


def turn_open_ends(tokens: list[Token]) -> None:
    """]0, 1[ becomes (0, 1)."""
    inside: list[int] = []  # for each interval that is open, the depth of brackets within it
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], None], strict=False):
        if before.type == "RELATION" and before.value in ("in", "within") and token.value in ("[", "]", "("):
            token.type, token.value = "OPEN", "(" if token.value == "]" else token.value
            inside = [0]
        elif inside and token.value == "[" and not inside[0] and (after is None or after.type not in STARTS_OPERAND | {"SIGN"}):
            token.type, token.value, inside = "CLOSE", ")", []
        elif inside:
            inside[0] += (token.type in OPENERS) - (token.type in CLOSERS)
            inside = inside if inside[0] >= 0 else []


def _ends_of_heads(tokens: list[Token]) -> set[int]:
    r"""The places where the scripts of a sum or a function end. What follows is its argument, as in \sum_i |x_i|."""
    closing, ends = closing_places(tokens), set()
    for index, token in enumerate(tokens):
        if token.type in ("SUB", "SUP") and index and (tokens[index - 1].type in ("BIG", "FUNCTION") or index - 1 in ends):
            ends.add(closing.get(index + 1, index))
    return ends


def mark_norms(tokens: list[Token]) -> list[Token]:
    """Make each double bar an opening or a closing one. ||x|| is a norm, though |a||b||c| is not."""
    bars = [index for index, token in enumerate(tokens) if token.type == "BAR" and token.value == "abs"]
    doubled, count = set(), 0
    while count + 3 < len(bars):
        a, b, c, d = bars[count : count + 4]
        if tokens[a].end == tokens[b].start and tokens[c].end == tokens[d].start and c > b + 1:
            for first, second in ((a, b), (c, d)):
                tokens[first] = Token("BAR", "norm", tokens[first].start, tokens[second].end, is_structural=True)
                doubled.add(second)
            count += 2
        count += 2
    tokens = [token for index, token in enumerate(tokens) if index not in doubled]
    opened: list[Token] = []
    unsure: set[int] = set()
    for before, token in zip([None, *tokens], tokens, strict=False):
        if (token.type, token.value) == ("BAR", "norm"):
            can_close = bool(opened) and opened[-1].value == "norm" and before is not None and before.type in ENDS_OPERAND
            token.type = "UNFENCE" if can_close else "FENCE"
            unsure.update([token.start] * (not can_close))
        if token.type in OPENERS:
            opened.append(token)
        elif token.type in CLOSERS:
            if token.value != "norm" and opened and opened[-1].start in unsure and opened[-1].value == "norm":  # KL(p \| q)
                lone = opened.pop()
                lone.type, lone.complaint = (
                    "UNKNOWN",
                    ("this double bar has no partner", "Close the norm, or write a letter for a divergence."),
                )
            del opened[-1:]
    return tokens


def mark_angles(tokens: list[Token]) -> None:
    """<x, y> is an inner product, where no operand stands before it."""
    for index, token in enumerate(tokens):
        if token.value == "<" and (not index or tokens[index - 1].type not in ENDS_OPERAND):
            signs = [
                each for _, each in top_level(tokens[index + 1 : index + _LONGEST_ANGLES]) if each.type in ("SEP", "RELATION")
            ]
            if [sign.value for sign in signs[:2]] == [",", ">"] and tokens[index + 1].start == token.end:
                token.type, signs[1].type, token.value, signs[1].value = "FENCE", "UNFENCE", "inner", "inner"


def check_commas(tokens: list[Token], source: Source) -> None:
    """A comma between digits must not be part of a number: 1,000 or 0,5."""
    outside = {index for index, _ in top_level(tokens)}
    counts = any(tokens[index].type == "DOTS" for index in outside)
    for index, (before, comma, after) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        if before.type == after.type == "NUMBER" and comma.value == "," and before.end + 1 == after.start:
            digits = len(after.value.partition(".")[0])
            starts_a_condition = any(token.type == "RELATION" for token in tokens[index + 3 : index + 6]) and digits != 3
            if (digits > 1 and after.value[0] == "0") or (index in outside and not counts and not starts_a_condition):
                readings = (before.value + after.value if digits == 3 else "a space after it", f"{before.value}.{after.value}")
                raise source.ambiguous(before, "this comma may separate thousands, mark decimals or end an item", readings, after)


def pair_brackets(tokens: list[Token], source: Source) -> None:
    """Check that brackets nest, and make each bar an opening or a closing one."""
    opened: list[Token] = []
    bars: list[list[int]] = [[]]
    heads = _ends_of_heads(tokens)
    for index, token in enumerate(tokens):
        if token.type in OPENERS:
            opened.append(token)
            bars.append([])
            if len(opened) > MAX_DEPTH:
                raise source.too_deep(token)
        elif token.type in CLOSERS:
            opener = opened.pop() if opened else None
            if opener and opener.value != UNSEEN and token.value == UNSEEN:
                raise source.unreadable(opener, "this bracket is not closed within its braces", "Close it where it ends.")
            if opener is None or (opener.value == UNSEEN) != (token.value == UNSEEN):
                raise source.unreadable(token, "this bracket was never opened", "Remove it, or open it where it starts.")
            if (opener.type == "FENCE" or token.type == "UNFENCE") and opener.value != token.value:
                raise source.unreadable(opener, "these brackets do not match", "Close it with one of its own kind.", token)
            _check_lone_name(tokens[max(0, index - 3) : index + 1], source)
            _pair_bars(tokens, bars.pop(), heads, source)
        elif token.type == "BAR":
            bars[-1].append(index)
        elif token.type in ("RELATION", "SEP"):
            _pair_bars(tokens, bars[-1], heads, source)
            bars[-1] = []
    if opened:
        raise source.unreadable(opened[-1], "this bracket is never closed", "Close it where it ends.")
    _pair_bars(tokens, bars[0], heads, source)


def _check_lone_name(tokens: list[Token], source: Source) -> None:
    r"""A lone name needs no brackets, so [x] and \{x\} may mean its whole and fractional parts."""
    if len(tokens) < 3 or tokens[-2].type != "NAME" or tokens[-3].value + tokens[-1].value not in ("[]", "{}"):
        return
    *before, opener, name, closer = tokens
    is_operand = all(token.type in ("SIGN", "TIMES", "NUMBER") or token.value in RELATIONS for token in before)
    if is_operand and (source.latex or opener.value == "["):
        part = f"floor({name.value})" if opener.value == "[" else f"{name.value} - floor({name.value})"
        raise source.ambiguous(opener, "these brackets may only group, or take a part", (name.value, part), closer)


def _pair_bars(tokens: list[Token], bars: list[int], heads: set[int], source: Source) -> None:
    if not bars:
        return
    # For each state (depth, the last bar's type), at most two ways to reach it: a second is enough to refuse.
    ways: dict[tuple[int, str], list[Pairing]] = {(0, ""): [None]}
    for index in bars:
        before = tokens[index - 1].type if index and index - 1 not in heads else ""
        after = tokens[index + 1].type if index + 1 < len(tokens) else ""
        following: dict[tuple[int, str], list[Pairing]] = {}
        for (depth, last), paths in ways.items():
            follows_operand = last == "UNFENCE" if before == "BAR" else before in ENDS_OPERAND
            # Nobody opens a bar in the middle of `|x| - y` or `|x||y|`.
            closes_naturally = follows_operand and depth > 0 and after in ("SIGN", "BAR")
            can_open = depth < _DEEPEST_BARS and (after in STARTS_OPERAND or after == "SIGN") and not closes_naturally
            for kind, step, allowed in (("FENCE", 1, can_open), ("UNFENCE", -1, follows_operand and depth > 0)):
                if allowed:
                    reached = following.setdefault((depth + step, kind), [])
                    reached += [(kind, path) for path in paths[: 2 - len(reached)]]
        ways = following
    readings = [_unwound(path) for path in ways.get((0, "UNFENCE"), [])]
    first, last_bar = tokens[bars[0]], tokens[bars[-1]]
    if not readings:
        raise source.unreadable(first, "these bars do not pair up", "Write abs(x). A bar never means 'or' or 'given'.", last_bar)
    if len(readings) > 1:
        one, other = (_spelt_out([tokens[index] for index in bars], reading, source) for reading in readings)
        raise source.ambiguous(first, "these bars pair up in two ways", (one, other), last_bar)
    for index, kind in zip(bars, readings[0], strict=True):
        tokens[index].type = kind


def _unwound(path: Pairing) -> list[str]:
    kinds = []
    while path:
        kinds.append(path[0])
        path = path[1]
    return kinds[::-1]


def _spelt_out(bars: list[Token], kinds: list[str], source: Source) -> str:
    signs = (r"\lvert ", r"\rvert ") if source.latex else (" abs(", ") ")
    between = [source.text[bar.end : following.start] for bar, following in zip(bars, bars[1:], strict=False)]
    text = "".join(signs[kind == "UNFENCE"] + rest for kind, rest in zip(kinds, [*between, ""], strict=True))
    return Source(text, "").quote(Token("", "", 0, len(text)))
