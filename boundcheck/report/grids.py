"""Several values in one word: `10,100,1000` and `1..1000`."""

from __future__ import annotations

import re

from ..terms import InputError


def split_values(name: str, text: str) -> list[str]:
    """The values between the commas. Those inside brackets, as in log(8, 2), belong to one value.

    >>> split_values("T", "10,log(8,2),1..3")
    ['10', 'log(8,2)', '1..3']
    """
    values, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and depth == 0:
            values.append("")
        else:
            values[-1] += character
    values = [value.strip() for value in values]
    if "" in values:
        raise InputError(f"{name}={text} has an empty value. Write the values with one comma between them and no spaces.")
    if any(re.fullmatch(r"0\d+", value) for value in values[1:]):
        raise InputError(f"in {name}={text} the commas separate values. Write 1000 for a thousand, and 0.05 with a point.")
    return values


def range_ends(name: str, text: str) -> tuple[str, str] | None:
    """The ends of `low..high`, or None if the text is no range."""
    if ".." not in text:
        return None
    low, _, high = (part.strip() for part in text.partition(".."))
    if not low or not high or "..." in text or ".." in high:
        raise InputError(f"{name}={text} is not a range. Write its two ends with two dots between, as in {name}=1..1000.")
    return low, high


def listed_values(name: str, text: str, limit: int) -> list[str]:
    """The values of a table's parameter, where a range stands for its integers."""
    values: list[str] = []
    for value in split_values(name, text):
        if (ends := range_ends(name, value)) is None:
            values.append(value)
            continue
        if not all(re.fullmatch(r"-?\d{1,30}", end) for end in ends) or int(ends[0]) > int(ends[1]):
            raise InputError(
                f"in a table, {name}={value} must run up from one integer to another. Or list values: {name}=0.1,0.5,1."
            )
        if int(ends[1]) - int(ends[0]) >= limit:
            raise InputError(f"{name}={value} has more than {limit} values, the limit for a table. List fewer, or plot it.")
        values += map(str, range(int(ends[0]), int(ends[1]) + 1))
    return values
