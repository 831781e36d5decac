"""Names: one plain spelling for each, however it was typed."""

from __future__ import annotations

import re
import unicodedata

from ..symbolic.typesetting import GREEK
from ..terms import NAME, InputError

#: LaTeX's letters, by command. A variant form is the same letter.
LETTERS = {name: name for name in GREEK} | {
    f"var{name}": name for name in ("epsilon", "theta", "phi", "rho", "sigma", "kappa", "Gamma", "Delta", "Lambda", "Phi", "Omega")
}
_LOOKALIKES = {"ℓ": "ell", "𝓁": "ell", "∆": "Delta", "ɛ": "epsilon", "ǫ": "epsilon"}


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
