"""Point sets in l_p, and what is measured on them: margins, shattering, entropy, and sums with random signs.

Points are the rows of an array, a list or a DataFrame. A float means its shortest decimal, so ties are decided exactly.
Hyperplanes are affine, Delta is the half-width of the margin, and a point at distance exactly Delta is outside it.

>>> count_dichotomies(basis(8), "sqrt(2)/4")
256 (rigorous)
"""

from ..measuring.files.datafiles import load_array as load
from .classifiers import max_margin_classifier
from .constructions import basis, simplex
from .entropy import annealed_entropy, spike_entropy
from .extremal import largest_shattered
from .graphs import diffusion_map, diffusion_moment, laplacian_eigenmap
from .labelings.counting import count_dichotomies
from .margins import margin
from .moments import rademacher_moment, type_constant, type_ratio
from .samplers import power_law_sampler, sparse_sampler
from .shattering import shatters

__all__ = [
    "annealed_entropy", "basis", "count_dichotomies", "diffusion_map", "diffusion_moment", "laplacian_eigenmap",
    "largest_shattered", "load", "margin", "max_margin_classifier", "power_law_sampler", "rademacher_moment", "shatters",
    "simplex", "sparse_sampler", "spike_entropy", "type_constant", "type_ratio",
]  # fmt: skip
