"""The proved statement of a classic that the text names beside a step, for the reader to hold against it."""

from __future__ import annotations

import re


def cited_classic(words: str) -> str:
    """A sentence, or "". Independence and ranges are not read from prose, so the theorem is shown and is not applied."""
    from ...papers import classics

    plain = re.sub(r"['’]s\b", "", words)
    named = [bound for bound in classics.BOUNDS if re.search(rf"\b{bound.name.partition('.')[2].replace('_', ' ')}\b", plain)]
    if not named:
        return ""
    bound = max(named, key=lambda each: len(each.name))
    return f" The text names {bound.name}, which is proved in this form: {' '.join(str(bound.statement()).split())}."
