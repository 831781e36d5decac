"""Each bound's quantity, as its theorem writes it. The proofs are in proofs/margins, and their certificates are stored.

vc(R, Delta, T, p) is the largest VC dimension on a ball of a space of type p with constant T. entropy(ell, r, Delta, T, p, gamma)
is the annealed entropy of any law in such a space with E norm(x)^gamma = r^gamma. The Hilbert spaces are those with T = 1, p = 2.
"""

from ...entries.bound import Bound
from .dimension import vc_banach_lower, vc_banach_upper
from .entropy_bounds import entropy_banach, entropy_hilbert, submultiplicative
from .sparse import entropy_sparse, sample_size_sparse


def _repair_of(bound: Bound) -> Bound:
    assert bound.repaired is not None
    return bound.repaired


# A labeling of the union is a pair of labelings of its parts. met[i, j] is 1 if some classifier gives that pair.
submultiplicative.theorem("sum(sum(indicator(met[i, j] == 1), j, 1, N2), i, 1, N1)")

vc_banach_upper.theorem("vc(R, Delta, T, p)", "vc function")
_repair_of(vc_banach_lower).theorem("lp_vc(R, Delta, p)", "lp_vc function")

entropy_hilbert.theorem("entropy(ell, r, Delta, 1, 2, 2)", "entropy function")
entropy_banach.theorem("entropy(ell, r, Delta, T, p, gamma)", "entropy function")
_repair_of(entropy_sparse).theorem("sparse_entropy(ell, C, alpha)", "sparse_entropy function")

# Every sample size ell at which the relative deviation exceeds eps with a probability above delta.
_repair_of(sample_size_sparse).theorem("ell", "ell integer, ell >= 1, failure function, failure(ell, eps, C, alpha) > delta")
