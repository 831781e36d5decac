"""The bounds of "Learning with Spectral Kernels and Heavy-Tailed Data".

Hyperplanes are affine, Delta is the half-width of the margin, and a point at distance exactly Delta is outside it.
N counts the labelings that are realised with no point in the margin, and the annealed entropy is H = log E N.
"""

from . import margin_theorems as margin_theorems
from .dimension import vc_banach_lower, vc_banach_upper, vc_hilbert, vc_hilbert_exact
from .entropy_bounds import entropy_banach, entropy_hilbert, submultiplicative
from .moment_bounds import moment_heavy_tail, moment_spectral, type_constant
from .risk import risk_banach, risk_heavy_tail, risk_hilbert, risk_spectral
from .sparse import entropy_sparse, sample_size_sparse
from .tails import chernoff, deviation

TITLE = "Learning with Spectral Kernels and Heavy-Tailed Data"
BOUNDS = (
    risk_heavy_tail,
    risk_spectral,
    risk_banach,
    risk_hilbert,
    deviation,
    entropy_hilbert,
    entropy_banach,
    entropy_sparse,
    sample_size_sparse,
    submultiplicative,
    vc_hilbert,
    chernoff,
    vc_banach_upper,
    vc_banach_lower,
    moment_heavy_tail,
    moment_spectral,
    type_constant,
    vc_hilbert_exact,
)
