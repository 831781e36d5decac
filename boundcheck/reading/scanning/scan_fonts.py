"""What LaTeX sets in a font: a name, a function or a set, or else words."""

from __future__ import annotations

import re
from dataclasses import replace

from ..formulas.function_names import BEYOND_SCALARS, MEAN_SPELLINGS, SPELLINGS, UNBRACKETED
from . import commands
from .descriptions import ALMOST_SURELY, BEFORE_A_CONSTANT, PROPERTY
from .scan_groups import GroupScanner, Stretch
from .symbols import FOR, WORDS
from .tokens import ENDS_OPERAND, NAME_IT, Source, Token

_WORD = re.compile(r"[A-Za-z](?:[A-Za-z0-9]|\\_)*")
_CONDITION = re.compile(rf"[\s,;.:~]*(\(\s*)?(?:{FOR}|(?(1)(?!)|(?:{WORDS.pattern}|$)))")


class FontScanner(GroupScanner):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.environments: list[str] = []

    def scan_font(self, font: str, inside: Stretch, at: int, end: int) -> int:
        """A name, a function or a set in some font, or words."""
        content = self.content(inside).strip()
        style = commands.FONTS[font]
        if self.stretch.font == "bold" and style in ("upright", "script") and len(content) == 1:
            style = "bold"
        if style == "blackboard" or (
            style == "bold" and (content == "1" or (self.last.value == "in" and content in ("R", "Z", "N")))
        ):
            if content in commands.BLACKBOARD:
                return self.add_structural("FUNCTION", commands.BLACKBOARD[content], at, end)
            is_set = content in ("R", "Z", "N", "Q", "C", "S")
            return self.add("SET", content, at, end) if is_set else self.refuse(at, end, "this has no formula", NAME_IT)
        if style in ("text", "upright", "operator") and re.fullmatch(r"[A-Za-z](?:\s[A-Za-z0-9])+", content):
            joined = "".join(content.split())  # as text recognition spaces them
            is_known = joined in SPELLINGS or joined in BEYOND_SCALARS or joined in MEAN_SPELLINGS
            content = joined if is_known or style != "text" else content
        if style in ("text", "upright") and self.describes(inside):
            return self.then(end, replace(inside, prose=True, in_text=True))
        if style in ("text", "upright", "operator") and _WORD.fullmatch(content):
            word = content.replace("\\_", "_")
            if word in SPELLINGS and (font != "mathit" or word in UNBRACKETED):
                return self.add("FUNCTION", SPELLINGS[word], at, end)
            if style == "operator" and (word in BEYOND_SCALARS or word in MEAN_SPELLINGS):
                return self.add_structural("FUNCTION", BEYOND_SCALARS.get(word) or MEAN_SPELLINGS[word], at, end)
            if style == "operator":
                return self.refuse(at, end, f"{word} is not a known function", NAME_IT)
            if not WORDS.match(word) and not commands.REMARK.match(word) and not commands.QUALIFIES.fullmatch(word):
                return self.add("CONSTANT" if word == "e" and font != "mathit" else "NAME", word, at, end, style)
        if style == "text" and not content.startswith("\\") or (style == "upright" and re.match(r"\(?[A-Za-z]{2}", content)):
            return self.scan_prose(inside, at, end)
        if style == "operator" and not content.startswith("\\") and not content.startswith("{"):
            return self.refuse(at, end, "this is not a known function", NAME_IT)
        return self.then(
            end, replace(inside, font=style if style in ("bold", "script") else self.stretch.font), Token("WIDEN", "", at, end)
        )

    def describes(self, inside: Stretch) -> bool:
        """Whether the words say what the name before them is, or are a row's condition in `cases`."""
        start = self.skip(inside.start)
        if self.environments[-1:] == ["cases"] and self.last.type == "SEP" and WORDS.match(self.text, start, inside.end):
            return True
        if self.source.conditions and ALMOST_SURELY.match(self.text, start, inside.end):
            return self.last.type in ENDS_OPERAND or self.last.is_separator("gap")
        is_property = PROPERTY.match(self.text, start, inside.end) or BEFORE_A_CONSTANT.match(self.text, start)
        return bool(is_property) and self.last.type in ("NAME", "SET", "NUMBER", "CLOSE", "POSTFIX", "PROPERTY", "COPULA")

    def scan_prose(self, inside: Stretch, at: int, end: int) -> int:
        content = self.content(inside).strip()
        condition = _CONDITION.match(content)
        beside_a_step = (
            self.source.derivation and bool(content.strip(",;. ")) and (content[0] == "(" or self.last.value == "column")
        )
        if condition and not beside_a_step:
            opening = [Token("SEP", "for", at, at)] if condition[1] else []
            return self.then(end, *opening, replace(inside, prose=True, in_text=True))
        if content == ")":
            return self.add("CLOSE", ")", at, end)
        if not beside_a_step and commands.QUALIFIES.search(content) and not commands.REMARK.match(content):
            return self.refuse(at, end, "these words may change what is claimed", "State them as conditions, or remove them.")
        is_complete = content[0] in "([" and content.rstrip(".,;")[-1] in ")]"
        if is_complete or beside_a_step or content[0] == "(" or commands.REMARK.match(content) or self.last.type == "SEP":
            return self.add("ASIDE" if is_complete else "REMARK", content, at, end)
        return self.refuse(at, end, "these words are not read", "Put a remark in brackets, or remove it.")
