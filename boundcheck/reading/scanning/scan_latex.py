"""Scanning LaTeX as TeX would split it. Commands are looked up, never run, and an unknown one is never dropped."""

from __future__ import annotations

import re
from dataclasses import replace

from ..formulas.function_names import BEYOND_SCALARS, MEAN_SPELLINGS, SPELLINGS, UNBRACKETED
from . import commands
from .scan_fonts import FontScanner
from .scan_groups import COMMAND, Stretch
from .spelling import LETTERS, marked
from .symbols import NORMS, REFUSED, SIGNS
from .tokens import NAME_IT, UNSEEN, Source, Token

_NUMBER = re.compile(r"[0-9]{1,3}(?:\{,\}[0-9]{3}(?![0-9]))+(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?|\.[0-9]+")
_SCIENTIFIC = re.compile(r"[eE][-+]?[0-9]+")
_RUN = re.compile(r"[A-Za-z]+")
_OPTION = re.compile(r"\*?\[\s*-?[0-9.]*\s*(?:pt|mm|cm|em|ex|in|\\[a-z]+)\s*\]|\*")
_PLACEMENT = re.compile(r"\[[tbc]\]")
_ROOT_INDEX = re.compile(r"\s*\[([^\[\]]*)\]")
_BRACKET_NEXT = re.compile(r"(?:\s|\\[,;!]|\\(?:m?left|[bB]igg?l?)|\{)*\(")
_DELIMITER = re.compile(r"\s*(\\\||\|\||\||\\[vV]ert(?![A-Za-z])|\.|<|>)")
_NEGATED = re.compile(r"\s*(=|<|>|\\(?:in|leq?|geq?)(?![A-Za-z]))")
_SPACE_OF_NORM = re.compile(r"\s*(\\ell|(?:\\mathcal\s*)?\{?S\}?)\s*[_^]")
_FUNCTION_INSIDE = re.compile("log|exp|sqrt|sin|cos|tan|min|max")


class LatexScanner(FontScanner):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.letters_until = 0
        #: Only its braces make this LaTeX, as in e^{-pi x}.
        self.is_casual = not re.search(r"\\[A-Za-z]|\$", self.text)

    def scan_one(self, at: int) -> int:
        character = self.text[at]
        if character == "%" and self.last.type == "NUMBER" and self.last.end == at and self.text[at + 1 : at + 2] in ("", ","):
            return self.refuse(at, at + 1, "this may be a percentage or start a comment", "Write a fraction, or remove it.")
        if character.isspace() or character in "%~":
            end = max(self.skip(at), at + 1)
            return self.add("SEP", "line", at, end) if self.source.conditions and "\n" in self.text[at:end] else end
        if character == "\\":
            return self.scan_command(at)
        if character == "{":
            inside, end = self.argument(at)
            return self.then(end, *self.grouped(inside, end, "group"))
        if character in "^_":
            return self.scan_tex_script(at)
        if character == "$":
            return self.switch(at, at + 1 + self.text.startswith("$$", at), prose=not self.stretch.prose)
        if character == "&":
            return self.add("SEP", "when" if self.environments[-1:] == ["cases"] else "column", at, at + 1)
        if self.text.startswith("!=", at) and self.last.end == at and self.last.type in ("NAME", "CLOSE", "NUMBER"):
            written = self.source.quote(self.last)
            return self.refuse(at, at + 2, "this may be a factorial and an equality", rf"Write {written}! = or {written} \ne.")
        if number := self.match(_NUMBER, at):
            if power := self.match(_SCIENTIFIC, number.end()):
                remedy = rf"Write {number[0]} \cdot 10^{{{power[0][1:]}}}, or {number[0]} \cdot {power[0]}."
                return self.refuse(at, power.end(), "in LaTeX this e sets as a factor, not as a power of 10", remedy)
            return self.add("NUMBER", number[0].replace("{,}", ""), at, number.end())
        if run := self.match(_RUN, at):
            return (at >= self.letters_until and self.scan_run(run)) or self.add("NAME", character, at, at + 1, self.stretch.font)
        return super().scan_one(at)

    def switch(self, start: int, end: int, *, prose: bool) -> int:
        """A dollar or its like. Between two formulas it acts as a line break."""
        self.stretch = replace(self.stretch, prose=prose)
        return end if self.stretch.in_text else self.add("SEP", "row", start, end)

    def scan_run(self, run: re.Match[str]) -> int | None:
        """Letters side by side are a product, unless they spell a word."""
        at, word = run.start(), run[0]
        self.letters_until = run.end()
        is_spaced = self.text[at - 1 : at].isspace() and self.text[run.end() : run.end() + 1].isspace()
        if (len(word) > 2 or is_spaced or self.stretch.prose or word == "pd" and self.text[at - 1 : at] == " ") and (
            end := self.scan_words(at)
        ):
            if not (self.last.value == "in" and not self.stretch.prose and self.tokens[-2:-1] and self.tokens[-2].type != "NAME"):
                return end
            self.tokens.pop()
        if end := self.scan_set(at):
            return end
        following = self.next_character(run.end())
        if word in ("sum", "prod") and following == "_":
            return self.add("BIG", word, at, run.end())
        if word in UNBRACKETED and (word != "ln" or following == "(" or self.is_casual):
            return (
                self.scan_name(at) if word == "log" and following.isdigit() else self.add_function(SPELLINGS[word], at, run.end())
            )
        if (word in SPELLINGS and len(word) > 2 and following == "(") or (
            following == "." and word in ("np", "math") and self.is_casual
        ):
            return self.scan_name(at)
        if len(word) > 1 and (word in BEYOND_SCALARS or word in MEAN_SPELLINGS) and following in ("(", "[") and word != "Phi":
            return self.add("NAME", word, at, run.end())
        if (word in LETTERS or word == "eps") and (len(word) > 2 or self.is_casual):
            return self.add("NAME", word, at, run.end())
        if word in ("oo", "inf", "infty", "infinity"):
            return self.add("CONSTANT", "oo", at, run.end())
        if self.stretch.prose and len(word) > 1:
            return self.refuse(at, run.end(), "these words are not read", "Keep only the formula and its conditions.")
        if _looks_like_a_word(word):
            remedy = rf"Write \mathrm{{{word}}} for one name, {' '.join(word)} for a product, or a backslash before a function."
            return self.refuse(at, run.end(), "this may be a word or a product of letters", remedy)
        return None

    def scan_tex_script(self, at: int) -> int:
        sign, last = self.text[at], self.last
        inside, end = self.argument(at + 1)
        content = "".join(self.content(inside).split())
        if last.type == "SET":
            last.value, last.end = last.value + sign + commands.set_script(content), end
            return end
        if content == "+" and last.type == "CLOSE" and last.value != UNSEEN:
            return self.add("POSTFIX", "+", at, end)
        if sign == "^" and commands.TRANSPOSES.fullmatch(content):
            return self.add_structural("POSTFIX", "transpose", at, end)
        if sign == "_" and (resumed := self.scan_structural_subscript(inside, at, end)):
            return resumed
        if end == inside.end and (misset := commands.misset_script(sign, self.text, inside.start, self.end)):
            whole, first, rest = misset, misset[0], misset[1:]
            cause = f"TeX {'raises' if sign == '^' else 'lowers'} only the {first}"
            base = self.source.quote(last) + sign
            as_set = rf" or {base}{{{first}}} \cdot {rest}" if first.isalnum() else ""
            return self.refuse(at, inside.start + len(whole), cause, f"Write {base}{{{whole}}}{as_set}.")
        name = self.scripted_name()
        if sign == "^" and content in commands.RAISED_MARKS and name:
            name.value, last.end = marked(name.value, commands.RAISED_MARKS[content]), end
            return end
        is_event = name is not None and name.value in ("I", "chi") and re.search(r"[<>=]|\\[lgn]e|\\in\b", content)
        if sign == "_" and name and not is_event:
            return self.add_subscript(self.content(inside), at, end)
        return self.then(end, Token("SUP" if sign == "^" else "SUB", "", at, at + 1), *self.grouped(inside, end))

    def scan_structural_subscript(self, inside: Stretch, at: int, end: int) -> int | None:
        """Which norm it is, what a mean is taken over, or the variable of a gradient."""
        base, content = self.scripted(), self.content(inside)
        if base is None:
            return None
        if base.type == "FUNCTION" and base.value in MEAN_SPELLINGS.values() and not base.subscript:
            base.subscript, base.end = "".join(content.split()), end
            return end
        if base.type == "NABLA" and content.strip().lstrip("\\").isalpha():
            base.subscript = content.strip().lstrip("\\")
            return end
        if base.type not in ("BAR", "UNFENCE") or base.value not in ("norm", "abs"):
            return None
        if commands.bare_letters(content) in NORMS:
            return self.add("POSTFIX", NORMS[commands.bare_letters(content)], at, end)
        if space := _SPACE_OF_NORM.match(content):
            exponent, stop = self.argument(inside.start + space.end())
            if not self.text[stop : inside.end].strip() and (
                space[1] != "S" or self.content(exponent).strip() in (*"12pq", r"\infty")
            ):
                style = "schatten" if "S" in space[1] else ""
                return self.then(end, Token("SUB", style, at, at + 1), *self.grouped(exponent, stop))
        return None

    def scan_command(self, at: int) -> int:
        command = found[0] if (found := self.match(COMMAND, at)) else "\\"
        name, end = command[1:], at + len(command)
        if name in commands.IGNORED or name.isspace():
            return end
        if name in LETTERS:
            return self.add_letter(LETTERS[name], at, end, called=bool(self.match(_BRACKET_NEXT, end)), style=self.stretch.font)
        if command in SIGNS or command in REFUSED:
            return self.add_sign(command, at, end)
        if name in commands.FUNCTIONS:
            return self.add("FUNCTION", SPELLINGS[name], at, end)
        if name in commands.SIZES:
            return self.scan_delimiter(commands.SIZES[name], at, end)
        if name in ("(", ")", "[", "]"):
            return self.switch(at, end, prose=name in ")]")
        if name in ("\\", "cr", "newline"):
            doubled = self.match(COMMAND, end - 1)
            if name == "\\" and doubled and len(doubled[0]) > 2 and doubled[0][1:] in commands.KNOWN:
                return self.refuse(
                    at, doubled.end(), "this backslash is doubled", f"Write {doubled[0]}, or a space after a line break."
                )
            option = self.match(_OPTION, end)
            around = self.environments[-1] if self.environments else ""
            return self.add("SEP", "case" if around == "cases" else "row", at, option.end() if option else end, around)
        if name == "not" and (negated := self.match(_NEGATED, end)):
            return self.add("RELATION", commands.NEGATIONS[SIGNS[negated[1]][1]], at, negated.end())
        if name in commands.SWITCHES:
            return self.scan_font(commands.SWITCHES[name], self.stretch.part(end, self.end), at, self.end)
        if name in commands.ARGUMENTS:
            return self.scan_arguments(name, at, end)
        return self.refuse(at, end, f"{command} is not a known command", commands.remedy_for(name))

    def scan_delimiter(self, side: str, at: int, end: int) -> int:
        found = self.match(_DELIMITER, end)
        if not found:
            return end
        if found[1] in "<>":
            return self.add_structural("FENCE" if found[1] == "<" else "UNFENCE", "inner", at, found.end())
        if found[1] in (r"\|", "||", r"\Vert"):
            return self.add_structural(side, "norm", at, found.end())
        return found.end() if found[1] == "." else self.add(side, "abs", at, found.end())

    def scan_arguments(self, name: str, at: int, end: int) -> int:
        index = self.match(_ROOT_INDEX, end) if name == "sqrt" else None
        first, end = self.argument(index.end() if index else end)
        second, last = self.argument(end) if commands.ARGUMENTS[name] == 2 else (first, end)
        if last == second.end and self.text[last - 1].isdigit() and re.match(r"\.?[0-9]", self.text[last : self.end][:2]):
            return self.refuse(at, last + 1, "TeX takes only one digit as an argument", "Put each argument in braces.")
        if name in commands.FRACTIONS:
            return self.then(
                last, Token("FRACTION", commands.FRACTIONS[name], at, at), *self.grouped(first, end), *self.grouped(second, last)
            )
        if name == "sqrt":
            degree = replace(first, start=index.start(1), end=index.end(1)) if index else Token("NUMBER", "2", at, at)
            brackets = Token("OPEN", UNSEEN, at, at), degree, Token("CLOSE", UNSEEN, at, at)
            return self.then(last, Token("FRACTION", "root", at, at), *brackets, *self.grouped(first, end))
        if name in ("abs", "norm"):
            opener = Token("FENCE", name, at, first.start, is_structural=name == "norm")
            return self.then(last, opener, first, Token("UNFENCE", name, first.end, last))
        if name in commands.ACCENTS:
            return self.then(last, first, Token("MARK", commands.ACCENTS[name], at, last))
        if name in commands.FONTS:
            return self.scan_font(name, first, at, last)
        if name in ("begin", "end"):
            return self.scan_environment(name, self.content(first).strip(), at, last)
        if name in commands.STACKS:
            if self.content(second).strip() == "=" and commands.DEFINING.search(self.content(first)):
                return self.add("RELATION", ":=", at, last)
            return self.then(last, *self.grouped(second, last, "group"))
        if name in ("underbrace", "overbrace") and self.next_character(last) in ("_", "^"):
            return self.then(self.argument(self.skip(last) + 1)[1], *self.grouped(first, end, "group"))
        if name in commands.WRAPPERS:
            return (
                self.then(last, second) if name in commands.WRAP_A_LINE else self.then(last, *self.grouped(second, last, "group"))
            )
        return self.add("SEP", "gap", at, last) if name.startswith("hspace") and "-" not in self.content(first) else last

    def scan_environment(self, command: str, name: str, at: int, end: int) -> int:
        kind = name.rstrip("*")
        is_open = self.last.value == "{" if command == "begin" else self.environments[-1:] == ["cases"]
        if kind in commands.CASES or (kind == "array" and is_open):
            return self.scan_cases(command, kind, at, end)
        if kind not in commands.ENVIRONMENTS:
            return self.refuse(at, end, f"the environment {name} is not read", NAME_IT)
        if command == "begin":
            self.environments.append(commands.ENVIRONMENTS[kind])
            end = placement.end() if (placement := self.match(_PLACEMENT, end)) else end
            end = self.argument(end)[1] if kind in commands.WITH_COLUMNS else end
        elif self.environments:
            self.environments.pop()
        return self.switch(at, end, prose=command == "end" and not self.environments and "$" in self.text[:1])

    def scan_cases(self, command: str, kind: str, at: int, end: int) -> int:
        if command == "end":
            del self.environments[-1:]
            return self.add("CLOSE", ")", at, end, "cases")
        if kind == "array":
            at, end = self.tokens.pop().start, self.argument(end)[1]
        self.environments.append("cases")
        self.add_structural("FUNCTION", "cases", at, end)
        return self.add("OPEN", "(", end, end)


def _looks_like_a_word(letters: str) -> bool:
    if _FUNCTION_INSIDE.search(letters) or (len(letters) > 2 and len(set(letters)) < len(letters)):
        return True
    return len(letters) > 3 and letters[1:].islower() and list(letters) != sorted(letters) and any(v in letters for v in "aeiou")
