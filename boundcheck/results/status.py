"""What a verdict says, and what it rests on."""

from enum import StrEnum


class Status(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    VACUOUS = "vacuous"
    TESTED = "tested"
    UNKNOWN = "unknown"

    def __repr__(self) -> str:
        return repr(self.value)


class Evidence(StrEnum):
    """From the strongest to the weakest."""

    RIGOROUS = "rigorous"
    FLOATING = "floating"
    STATISTICAL = "statistical"

    def __repr__(self) -> str:
        return repr(self.value)


def weakest(*kinds: Evidence) -> Evidence:
    return max(kinds, key=list(Evidence).index)
