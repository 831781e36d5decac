"""Names: one plain spelling for each, however it was typed."""

from __future__ import annotations

import re
import unicodedata

from ...symbolic.latex_names import ACCENTS, GREEK
from ...terms import NAME, InputError
from .tokens import Token

#: LaTeX's letters, by command. A variant form is the same letter.
LETTERS = {name: name for name in GREEK} | {
    f"var{name}": name
    for name in ("epsilon", "theta", "phi", "rho", "sigma", "kappa", "Gamma", "Delta", "Lambda", "Phi", "Omega")
}
_LOOKALIKES = {"ℓ": "ell", "𝓁": "ell", "∆": "Delta", "ɛ": "epsilon", "ǫ": "epsilon"}
MARKS = (*ACCENTS, "star", "prime")
_IN_SUBSCRIPTS = {"+": "plus", "-": "minus", ",": "_", "_": "_", "*": "star", "ast": "star", "infty": "inf"}
_IN_SUBSCRIPTS |= {same: same for same in (*"0123456789", "star", "min", "max")}
#: Subscripts that are words, though they are typed as letters.
_WORDS_BELOW = ("min", "max", "opt", "init", "avg", "eff", "train", "test")
_INDEX = re.compile(r"[\s{}]*\w(?:[\w\s{},+-]*\w)?[\s{}]*")


def letter_name(character: str) -> str | None:
    """The name of a Greek or mathematical letter.

    >>> letter_name("ϵ"), letter_name("Δ"), letter_name("𝑥")
    ('epsilon', 'Delta', 'x')
    """
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    plain = unicodedata.normalize("NFKC", character)
    if len(plain) != 1 or not plain.isalpha():
        return None
    if plain.isascii():
        return plain
    match = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (?:FINAL )?(\w+)", unicodedata.name(plain, ""))
    name = match and match[2].lower().replace("lamda", "lambda")
    name = name.title() if match and name and match[1] == "CAPITAL" else name
    return name if name in GREEK else None


def plain_name(written: str) -> str:
    r"""The plain name of a SymPy symbol.

    >>> plain_name(r"\varepsilon_{1}"), plain_name("λ")
    ('epsilon_1', 'lambda')
    """
    name = re.sub(r"\\([A-Za-z]+)", lambda match: LETTERS.get(match[1], match[0]), written)
    name = re.sub(r"_\{(\w+)\}", r"_\1", name).replace("'", "_prime")
    name = "".join(letter_name(character) or character for character in name)
    if not NAME.fullmatch(name) or name == "oo":
        raise InputError(f"{written[:40]!r} cannot name a variable. Use letters, digits and underscores, starting with a letter.")
    return name


def marked(name: str, mark: str) -> str:
    r"""The name with an accent, a star or a prime. Marks come before the subscript, so that x_t^* and x^*_t are one name.

    >>> marked("x_t", "hat")
    'x_hat_t'
    """
    stem, *parts = name.split("_")
    count = next((index for index, part in enumerate(parts) if part not in MARKS), len(parts))
    return "_".join([stem, *sorted([*parts[:count], mark], key=MARKS.index), *parts[count:]])


def subscript_of(written: str) -> tuple[str, frozenset[str]] | None:
    r"""A subscript as part of a name, and the letters that it mentions.

    >>> subscript_of("t+1")
    ('tplus1', frozenset({'t'}))
    """
    parts, mentions = [], set()
    for word, command, character in re.findall(r"\\(?:text|math)[a-z]*\s*\{\s*(\w+)\s*\}|\\([A-Za-z]+|.)|([^\s{}])", written):
        letter = LETTERS.get(command) if command else character and letter_name(character)
        part = word or letter or _IN_SUBSCRIPTS.get(command or character)
        if part is None and not re.fullmatch(r"(?:text|math)[a-z]*|rm|it|[ ,;!]", command):
            return None
        parts.append(part or "")
        mentions.add(letter or "")
    text = "".join(parts)
    mentions = set() if text in _WORDS_BELOW else mentions
    return (text, frozenset(mentions - {""})) if re.fullmatch(r"\w*[A-Za-z0-9]", text, re.ASCII) else None


def could_be_an_index(subscript: str) -> bool:
    r"""Whether it is made of letters and whole numbers, as t+1 and i,j are, and is no word, as \max and opt are."""
    symbols = re.sub(r"\\([A-Za-z]+)", lambda command: " x " if command[1] in LETTERS else "?", subscript)
    return symbols in LETTERS or bool(_INDEX.fullmatch(symbols)) and not re.search(r"(?!ijk)[A-Za-z]{3}", symbols)


def stem_of(token: Token) -> str:
    """The name without the subscript that could be an index."""
    spelt = subscript_of(token.subscript) if token.subscript else None
    return token.value.removesuffix(f"_{spelt[0]}") if spelt else token.value


def is_word(name: str) -> bool:
    """Whether a name is several letters that could be something else: a function, a product, English."""
    return len(name) > 1 and name.isalpha() and name not in LETTERS and name != "eps"
