"""Each bound's quantity, as its theorem writes it. The proofs are in proofs/margins, and their certificates are stored.

vc(R, Delta, T, p) is the largest VC dimension on a ball of a space of type p with constant T. entropy(ell, r, Delta, T, p, gamma)
is the annealed entropy of any law in such a space with E norm(x)^gamma = r^gamma. The Hilbert spaces are those with T = 1, p = 2.
"""

from ...entries.bound import Bound
from .dimension import vc_banach_lower, vc_banach_upper, vc_hilbert
from .entropy_bounds import entropy_banach, entropy_hilbert, submultiplicative
from .moment_bounds import moment_heavy_tail, moment_spectral, type_constant
from .sparse import entropy_sparse, sample_size_sparse
from .tails import chernoff


def _repair_of(bound: Bound) -> Bound:
    assert bound.repaired is not None
    return bound.repaired


# A labeling of the union is a pair of labelings of its parts. met[i, j] is 1 if some classifier gives that pair.
submultiplicative.theorem("sum(sum(indicator(met[i, j] == 1), j, 1, N2), i, 1, N1)")

chernoff.theorem(
    "P[abs(sum(X[i], i, 1, n)) >= lambda*sigma]",
    "n integer, n >= 1, X[i] random, independent(X), all(-1 <= X[i] <= 1, i, 1, n), all(E[X[i]] == 0, i, 1, n), "
    "sum(E[X[i]^2], i, 1, n) == sigma^2",
)
moment_heavy_tail.theorem("E[sum(X[i]^2, i, 1, n)]", "n integer, n >= 1, X[i] random, all(abs(X[i]) <= C*i^(-alpha), i, 1, n)")
# The walk on n vertices has the eigenvalues lambda[j] and the eigenfunctions f[j, v]. The map keeps m of them.
_repair_of(moment_spectral).theorem(
    "sum(sum((lambda[j]^k*f[j, v])^2, j, 1, m), v, 1, n)/n",
    "k integer, k >= 0, m integer, n integer, 1 <= m <= n, all(-1 <= lambda[j] <= 1, j, 1, m), "
    "all(sum(f[j, v]^2, v, 1, n) == 1, j, 1, m)",
)
type_constant.theorem(
    "(E[norm(sum(s[i]*x[i], i, 1, n), p)^p]/sum(norm(x[i], p)^p, i, 1, n))^(1/p)",
    "p <= 2, n integer, n >= 1, s[i] rademacher, x[i] vector, sum(norm(x[i], p)^p, i, 1, n) > 0",
    part="up_to_2",
)

#: For each labeling s of n points of the ball, a hyperplane with the normal u that keeps its margin.
SHATTERED = (
    "n integer, n >= 1, x[i] vector, all(norm(x[i]) <= R, i, 1, n), s[i] rademacher, u sign_dependent vector, "
    "b sign_dependent, norm(u) <= 1, all(s[i]*(inner(u, x[i]) + b) >= Delta, i, 1, n)"
)
# The printed lemma is right where R^2/Delta^2 is a whole number, which is all that Theorem 6 needs.
vc_hilbert.theorem("n", f"m integer, R^2 == m*Delta^2, {SHATTERED}", part="whole_ratio")
vc_banach_upper.theorem("vc(R, Delta, T, p)", "vc function")
_repair_of(vc_banach_lower).theorem("lp_vc(R, Delta, p)", "lp_vc function")

entropy_hilbert.theorem("entropy(ell, r, Delta, 1, 2, 2)", "entropy function")
entropy_banach.theorem("entropy(ell, r, Delta, T, p, gamma)", "entropy function")
_repair_of(entropy_sparse).theorem("sparse_entropy(ell, C, alpha)", "sparse_entropy function")

# Every sample size ell at which the relative deviation exceeds eps with a probability above delta.
_repair_of(sample_size_sparse).theorem("ell", "ell integer, ell >= 1, failure function, failure(ell, eps, C, alpha) > delta")
