"""Verdicts and measurements, and how they print."""

from .measurement import Measurement
from .status import Evidence, Status, weakest
from .verdict import Verdict

__all__ = ["Evidence", "Measurement", "Status", "Verdict", "weakest"]
