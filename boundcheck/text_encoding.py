"""Which encoding a user's file is in."""

from charset_normalizer import from_bytes

#: Each with its rank: what is valid UTF-8 is UTF-8, however odd it looks. The East Asian encodings are left out, since a
#: wrong guess among them would swallow delimiters, backslashes and braces.
_RANKS = {"ascii": 0, "utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "latin_1": 2, "utf_16_le": 3, "utf_16_be": 3}
#: Formulas and tables look like noise to the library. Only null bytes and the like look worse than this.
_MOST_NOISE = 3.0


def encoding_of(content: bytes) -> str | None:
    fitting = from_bytes(
        content, cp_isolation=list(_RANKS), threshold=_MOST_NOISE, preemptive_behaviour=False, enable_fallback=False
    )
    return min((match.encoding for match in fitting), key=_RANKS.__getitem__, default=None)
