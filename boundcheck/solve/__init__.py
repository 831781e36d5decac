"""Questions built on `check`: the best constant, the threshold, the true range, which bound is smaller, and repairs."""

from .comparison import Comparison, compare
from .constant import BestConstant, best
from .ranges import TrueRange, holds_on
from .repairs import Suggestion, Suggestions, suggest
from .threshold import Threshold, smallest

__all__ = [
    "BestConstant", "Comparison", "Suggestion", "Suggestions", "Threshold", "TrueRange", "best", "compare", "holds_on",
    "smallest", "suggest",
]  # fmt: skip
