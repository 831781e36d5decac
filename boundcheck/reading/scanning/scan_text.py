"""Scanning everything but LaTeX: the plain language, casual typing, Unicode, Python, SymPy and Mathematica."""

from __future__ import annotations

import re
import unicodedata

from ..formulas.function_names import BEYOND_SCALARS, LOGARITHMS, SPELLINGS, STRUCTURES, UNBRACKETED
from .descriptions import FAIR_SIGNS
from .scan_words import WordScanner
from .spelling import LETTERS, could_be_an_index, letter_name, marked, subscript_of
from .symbols import COMBINING_MARKS, NORMS, REFUSED, SET_NAMES, SIGN_PATTERN, SIGNS, STRUCTURAL, SUBSCRIPTS, SUPERSCRIPTS
from .tokens import CLOSERS, ENDS_OPERAND, OPENERS, UNSEEN, Token

_BLANK = re.compile(r"[\s\u200b\u2060-\u2062\ufeff\xad]+")
_DIGITS = r"[0-9]+(?:_[0-9]{3})*"
_NUMBER = re.compile(rf"(?:{_DIGITS}(?:\.(?![.*/^])[0-9]*|\.(?=[*/^]))?|\.[0-9]+)(?:(?:[eE]|\*\^)[-+−]?[0-9]+)?")
_MODULE = r"(?:math|np|numpy|jnp|torch|sp|sym|sympy|scipy|special|mp|mpmath|fractions|linalg|S)\."
_NAME = re.compile(rf"((?:{_MODULE}){{0,3}})(Interval\.[LR]?open|[A-Za-zﬀ-ﬄ][A-Za-z0-9_ﬀ-ﬄ]*)")
_INDICES = re.compile(r"(?:_(?:[A-Za-z]{1,2}|[0-9]+))+$")
_TRANSPOSED = re.compile(r"\.T(?![A-Za-z0-9_])")
_NORM_SCRIPT = re.compile(r"_(\*|∞|[A-Za-z]+)")
_LAST_IN_A_SET = re.compile(r"\s*([0-9]+)\s*(?:\\right)?\\?\}")
_MATHEMATICA_LETTER = re.compile(r"\\\[(?:Curly)?(Capital)?([A-Za-z]+)\]")
_PLAIN_SCRIPT = re.compile(r"\s*(?:\^|\*\*)\s*(-?[0-9]+|[A-Za-z](?![A-Za-z]))")
_SUBSCRIPT = re.compile(rf"_([A-Za-z0-9]+|[^\W\d_])|([{''.join(SUBSCRIPTS)}]+)")
_SUPERSCRIPT = re.compile(f"[{''.join(SUPERSCRIPTS)}]+")
_POSITIVE_PART = re.compile(r"_\+|₊")
_INFINITY = re.compile(r"""float\(\s*["']inf["']\s*\)""")
_LONGEST_MARKED_NAME = 100
_GREEK_FUNCTIONS = {"Gamma": "gamma", "zeta": "zeta"}


class TextScanner(WordScanner):
    def scan(self) -> list[Token]:
        at = 0
        while at < self.end:
            at = self.scan_one(at)
        return self.tokens

    def scan_one(self, at: int) -> int:
        if blank := self.match(_BLANK, at):
            return self.add("SEP", "row", at, blank.end()) if "\n" in blank[0] else blank.end()
        if number := self.match(_NUMBER, at):
            return self.add("NUMBER", number[0].replace("_", "").replace("*^", "e").replace("−", "-"), at, number.end())
        if self.last.type in ("NAME", "CLOSE") and self.last.end == at and self.match(_TRANSPOSED, at):
            return self.add_structural("POSTFIX", "transpose", at, at + 2)
        return self.scan_set(at) or self.scan_words(at) or self.scan_name(at) or self.scan_script(at) or self.scan_sign(at)

    def scan_name(self, at: int) -> int | None:
        if infinity := self.match(_INFINITY, at):
            return self.add("CONSTANT", "oo", at, infinity.end())
        found = self.match(_NAME, at)
        if not found:
            return None
        name, end = unicodedata.normalize("NFKC", found[2]), found.end()
        following = self.next_character(end)
        if self.source.mathematica and name in LETTERS and following == "(":
            following = ""  # there `gamma (1 + x)` is a product
        stem, _, base = name.partition("_")
        if stem in ("sum", "prod", "max", "min") and len(base) == 1 and self.sums_over(base, end):
            self.add("FUNCTION" if stem in ("max", "min") else "BIG", stem, at, end - 2)
            return self.add_script("SUB", base, end - 2, end)
        if stem == "log" and (base or name == "log_") and (following == "(" or following.isalnum()):
            return self.add_base(base, self.add("FUNCTION", "log", at, at + len("log")), end)
        if (
            name in UNBRACKETED
            or (following in ("(", "[") and name in SPELLINGS)
            or (following == "{" and name in ("min", "max"))
        ):
            return self.add_function(SPELLINGS[name], at, end)
        if name in STRUCTURES and following in ("(", "["):
            return self.add("FUNCTION", name, at, end)
        if name in SET_NAMES:
            return self.add("SET", SET_NAMES[name], at, end)
        if name in ("int", "float") and following != "(" and self.tokens:
            kind, value = ("KIND", "integer") if self.last.type == "NAME" and name == "int" else ("SET", "ZR"[name == "float"])
            return self.add(kind, value, at, end)
        if name in ("oo", "inf", "infty", "infinity", "Inf", "Infinity"):
            return self.add("CONSTANT", "oo", at, end)
        if (found[1] and name in ("e", "pi")) or (name in ("E", "Pi") and (found[1] or self.source.mathematica)):
            return self.add("CONSTANT", name.lower(), at, end)
        if found[1] and name not in BEYOND_SCALARS:
            return self.refuse(at, end, f"{found[0]} is not a known function or constant", "Write its formula.")
        if name.endswith("_") and letter_name(following or " "):
            name, end = name[:-1], end - 1
        indices = _INDICES.search(name)
        subscript = indices[0][1:].replace("_", ",") if indices else ""
        mentions = frozenset([*name.split("_")[1:], *re.findall("[i-n](?=[i-n],)|(?<=[i-n])[i-n](?=,)", f"{subscript},")])
        self.tokens.append(Token("NAME", name, at, end, mentions=mentions, subscript=subscript))
        return end

    def sums_over(self, letter: str, at: int) -> bool:
        """Whether a term with this index follows, as in `sum_i x_i`."""
        return bool(self.match(re.compile(rf" +(?=[\w(|])[^<=>,]*[_\[]{letter}\b"), at))

    def add_function(self, name: str, start: int, end: int) -> int:
        self.add("FUNCTION", name, start, end)
        if not self.source.latex and (power := self.match(_PLAIN_SCRIPT, end)):
            return self.add_script("SUP", power[1], end, power.end())
        return end

    def add_base(self, base: str, start: int, end: int) -> int:
        if not base:
            return self.add("SUB", "_", start, end)
        if not (base.isdigit() or base in LETTERS or len(base) == 1):
            return self.refuse(start, end, "the base may end anywhere here", "Write log(x, b).")
        return self.add_script("SUB", base, start, end)

    def add_script(self, kind: str, content: str, start: int, end: int) -> int:
        """A script in unseen brackets. Its content is digits, letters and signs."""
        self.add(kind, "", start, start)
        self.add("OPEN", UNSEEN, start, start)
        for part in [content] if content in LETTERS else re.findall(r"[0-9]+|.", content):
            token = ("NUMBER", part) if part.isdigit() else SIGNS.get(part) or ("NAME", letter_name(part[:2]) or part)
            self.add(*token, start, end)
        return self.add("CLOSE", UNSEEN, end, end)

    def scan_script(self, at: int) -> int | None:
        last = self.last
        if last.type == "CLOSE" and (part := self.match(_POSITIVE_PART, at)):
            return self.add("POSTFIX", "+", at, part.end())
        if above := self.match(_SUPERSCRIPT, at):
            return self.add_script("SUP", "".join(SUPERSCRIPTS[character] for character in above[0]), at, above.end())
        if last.type == "NAME" and self.text[at] in COMBINING_MARKS and last.end == at and len(last.value) < _LONGEST_MARKED_NAME:
            last.value, last.end = marked(last.value, COMBINING_MARKS[self.text[at]]), at + 1
            return last.end
        is_norm = (base := self.scripted()) is not None and base.type in ("BAR", "UNFENCE") and base.value in ("norm", "abs")
        if is_norm and (named := self.match(_NORM_SCRIPT, at)) and named[1] in NORMS:
            return self.add("POSTFIX", NORMS[named[1]], at, named.end())
        below = self.match(_SUBSCRIPT, at)
        if not below:
            return None
        content = below[1] or "".join(SUBSCRIPTS[character] for character in below[2])
        if is_norm or last.type in ("BIG", "INTEGRAL") or (last.type == "FUNCTION" and last.value in (*LOGARITHMS, "max", "min")):
            return self.add_script("SUB", content, at, below.end())
        return self.add_subscript(content, at, below.end())

    def scripted(self) -> Token | None:
        """The token that a subscript here belongs to, even with a superscript in between."""
        index, depth = len(self.tokens) - 1, 0
        if self.last.type == "CLOSE" and self.last.value == UNSEEN:
            while index > 0 and (depth := depth + (self.tokens[index].type in CLOSERS) - (self.tokens[index].type in OPENERS)):
                index -= 1
            index = index - 2 if index >= 2 and self.tokens[index - 1].type == "SUP" else -1
        elif (self.last.type, self.last.value) == ("POSTFIX", "transpose"):
            index -= 1
        return self.tokens[index] if index >= 0 else None

    def scripted_name(self) -> Token | None:
        token = self.scripted()
        return token if token and token.type == "NAME" else None

    def add_subscript(self, content: str, start: int, end: int) -> int:
        name, subscript = self.scripted_name(), subscript_of(content)
        if name is None or subscript is None:
            cause = "this subscript is not part of a name"
            return self.refuse(start, end, cause, "Only a letter takes a subscript, made of letters, digits, + and -.")
        name.subscript = content if could_be_an_index(content) and not name.subscript else ""
        name.value, name.mentions = f"{name.value}_{subscript[0]}", name.mentions | subscript[1]
        (name if name is self.last else self.last).end = end
        return end

    def add_letter(self, name: str, start: int, end: int, *, called: bool, style: str = "") -> int:
        if called and name in _GREEK_FUNCTIONS:
            return self.add("FUNCTION", _GREEK_FUNCTIONS[name], start, end)
        return self.add("NAME", name, start, end, style)

    def add_sign(self, sign: str, start: int, end: int) -> int:
        if sign in ("±", r"\pm") and self.last.value == "{" and (size := self.match(_LAST_IN_A_SET, end)):
            for kind, value in (("SIGN", "-"), ("NUMBER", size[1]), ("SEP", ",")):
                self.add(kind, value, start, end)
            return end
        if sign in ("~", "∼", r"\sim") and (law := self.match(FAIR_SIGNS, end)):
            return self.add("PROPERTY", "rademacher", start, law.end())
        if sign in REFUSED:
            return self.refuse(start, end, *REFUSED[sign])
        kind, value = SIGNS[sign]
        if sign in STRUCTURAL:
            return self.add_structural(kind, value, start, end)
        return self.add_set(value, start, end) if kind == "SET" else self.add(kind, value, start, end)

    def scan_sign(self, at: int) -> int:
        character = self.text[at]
        if sign := self.match(SIGN_PATTERN, at):
            return self.add_sign(sign[0], at, sign.end())
        if escape := self.match(_MATHEMATICA_LETTER, at):
            name = escape[2] if escape[1] else escape[2].lower()
            if escape[0] in SIGNS:
                return self.add_sign(escape[0], at, escape.end())
            if name in LETTERS:
                return self.add("NAME", name, at, escape.end())
        if character == "\\" and self.last.type in ENDS_OPERAND and self.next_character(at + 1) == "{":
            return self.add("RELATION", "without", at, at + 1)
        if name := letter_name(character):
            return self.scan_letter(name, at)
        parts = unicodedata.normalize("NFKD", character)
        if "⁄" in parts[:-1]:
            self.add("FRACTION", "frac", at, at)
            for number in parts.split("⁄"):
                self.tokens += [
                    Token("OPEN", UNSEEN, at, at),
                    Token("NUMBER", number, at, at + 1),
                    Token("CLOSE", UNSEEN, at + 1, at + 1),
                ]
            return at + 1
        if len(parts) == 2 and parts[1] in COMBINING_MARKS and (name := letter_name(parts[0])):
            return self.add("NAME", marked(name, COMBINING_MARKS[parts[1]]), at, at + 1)
        what = unicodedata.name(character, "character").lower()
        return self.refuse(at, at + 1, f"the {what} (U+{ord(character):04X}) has no meaning here", "Remove it, or type it again.")

    def scan_letter(self, name: str, at: int) -> int:
        """A Greek or italic letter, which is a name by itself."""
        style = "bold" if "BOLD" in unicodedata.name(self.text[at], "") else ""
        return self.add_letter(name, at, at + 1, called=self.next_character(at + 1) == "(", style=style)
