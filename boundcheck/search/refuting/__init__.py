"""The search for a point at which a claim fails. It proposes points; `kernel.witness.examine` decides."""

from .rounds import ROUNDS, RefuteSearch
from .witnesses import Failure

__all__ = ["ROUNDS", "Failure", "RefuteSearch"]
