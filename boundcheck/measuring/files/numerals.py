"""Numbers as spreadsheets write them, with either decimal mark and with grouped thousands."""

from __future__ import annotations

import re
from fractions import Fraction

_SPELLINGS = dict.fromkeys(map(ord, "\u2212\u2013"), "-") | dict.fromkeys(map(ord, "\u00a0\u202f\u2009'\u2019"), " ")
_SPELLINGS |= {full_width: chr(full_width - 0xFEE0) for full_width in range(0xFF0B, 0xFF1A)}
_EXPONENT = r"(?:[eEdD][-+]?[0-9]{1,4})?"
#: By decimal mark. The other mark, or a space, may group the thousands.
_NUMERAL = {
    mark: re.compile(
        rf"[-+]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}([{other} ])[0-9]{{3}}(?:\1[0-9]{{3}})*){decimals}|[{mark}][0-9]+){_EXPONENT}"
    )
    for mark, other, decimals in ((".", ",", r"(?:\.[0-9]*)?"), (",", ".", "(?:,[0-9]+)?"))
}
_FRACTION = re.compile(r"[-+]?[0-9]{1,300}/[1-9][0-9]{0,300}")
_LONG_INTEGER = re.compile(r"[-+]?[0-9]{16,300}")
_MISSING = re.compile(r"[-+]?(nan|inf|infinity|∞)|na|n/a|<na>|null|none|\?|-+|#[a-z/0]+[!?]?", re.IGNORECASE)
#: What a spreadsheet writes for a failed formula, in any language (#NV, #¡DIV/0!, #ЗНАЧ!), or for a cell that is too narrow.
_FAILED_CELL = re.compile(r"#+|#[¡¿]?[^\W\d_][\w/.]*[!?]?")


def tidy(cell: str) -> str:
    """The cell with one spelling of each digit, sign and space."""
    return cell.translate(_SPELLINGS).strip()


def marks(cell: str) -> str:
    """The decimal marks under which the cell is a number: both for 12 and for 1,234, neither for text.

    >>> marks("1,5"), marks("1,234.5"), marks("1,234"), marks("x")
    (',', '.', '.,', '')
    """
    return ".," if _FRACTION.fullmatch(cell) else "".join(mark for mark in ".," if _NUMERAL[mark].fullmatch(cell))


def is_missing(cell: str) -> bool:
    """Whether the cell is a way of saying that there is no finite number."""
    return not cell or bool(_MISSING.fullmatch(cell)) or is_failed(cell)


def is_failed(cell: str) -> bool:
    """Whether a spreadsheet wrote this in a number's place.

    >>> [is_failed(cell) for cell in ("#WERT!", "#Н/Д", "#####", "#Num!", "#rows", "# X", "#1")]
    [True, True, True, True, False, False, False]
    """
    return bool(_FAILED_CELL.fullmatch(cell)) and (cell == cell.upper() or cell[-1] in "!?")


def value(cell: str, mark: str) -> float | Fraction:
    """A cell that is a number under this decimal mark. What a float would round off stays exact."""
    digits = cell.replace(" ", "").replace("," if mark == "." else ".", "")
    if "/" in digits or _LONG_INTEGER.fullmatch(digits):
        return Fraction(digits)
    return float(digits.replace(",", ".").lower().replace("d", "e"))
