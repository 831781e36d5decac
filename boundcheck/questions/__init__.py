"""Questions built on `check`: the best constant, the threshold, the true range, which bound is smaller, and repairs."""

from .best_constant import BestConstant, best
from .repairs import Suggestion, Suggestions, suggest
from .threshold import Threshold, smallest
from .true_range import TrueRange, holds_on
from .two_bounds import Comparison, compare

__all__ = [
    "BestConstant", "Comparison", "Suggestion", "Suggestions", "Threshold", "TrueRange", "best", "compare", "holds_on",
    "smallest", "suggest",
]  # fmt: skip
