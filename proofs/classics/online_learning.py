"""The perceptron, Hedge and the elliptical potential: each follows one quantity from round to round"""

from functools import partial

import boundcheck as bc
from boundcheck.papers import classics

# The weights grow along u at the rate gamma, and their squared norm at the rate R^2 at most.
step = partial(bc.Lemma, supports=classics.perceptron, budget=60)
UPDATES = "M integer, M >= 0, w[t] vector, x[t] vector, norm(w[1]) == 0, all(w[t + 1] == w[t] + y[t]*x[t], t, 1, M)"
along = step(
    "perceptron/along", "inner(u, w[M + 1]) >= gamma*M", f"{UPDATES}, u vector, all(y[t]*inner(u, x[t]) >= gamma, t, 1, M)"
)
one_round = step(
    "perceptron/one_round",
    "norm(v)^2 <= norm(w)^2 + R^2",
    "v vector, w vector, x vector, abs(y) == 1, norm(x) <= R, y*inner(w, x) <= 0, v == w + y*x",
)
MISTAKES = "all(abs(y[t]) == 1, t, 1, M), all(norm(x[t]) <= R, t, 1, M), all(y[t]*inner(w[t], x[t]) <= 0, t, 1, M)"
length = step("perceptron/length", "norm(w[M + 1])^2 <= R^2*M", f"{UPDATES}, {MISTAKES}", uses=[one_round])
squeezed = step(
    "perceptron/squeezed",
    f"M <= {classics.perceptron.formula}",
    "R > 0, gamma > 0, M >= 0, u vector, v vector, norm(u) <= 1, inner(u, v) >= gamma*M, norm(v)^2 <= R^2*M",
)
step("perceptron/theorem", classics.perceptron.statement(), uses=[along, length, squeezed.at(v="w[M + 1]", u="u", M="M")])

# The total weight falls with the learner's loss, and stays above the best expert's weight.
step = partial(bc.Lemma, supports=classics.hedge, budget=60)
EXPERTS = "K integer, K >= 1, eta > 0"
TOTAL, MEAN = "sum(v[i], i, 1, K)", "sum(v[i]*z[i], i, 1, K)/sum(v[i], i, 1, K)"
ONE_ROUND = f"{EXPERTS}, all(v[i] > 0, i, 1, K), all(0 <= z[i] <= 1, i, 1, K)"
chord = step("hedge/chord", f"sum(v[i]*exp(-eta*z[i]), i, 1, K) <= {TOTAL} - (1 - exp(-eta))*sum(v[i]*z[i], i, 1, K)", ONE_ROUND)
coin = step("hedge/coin", "log(1 - q + q*exp(-eta)) <= -eta*q + eta^2/8", "0 <= q <= 1, eta > 0")
shrunk = step(
    "hedge/shrunk",
    "log(N) <= log(W) - eta*(L/W) + eta^2/8",
    "eta > 0, W > 0, 0 <= L <= W, 0 < N <= W - (1 - exp(-eta))*L",
    uses=[coin.at(q="L/W")],
)
at_most = step("hedge/at_most", f"sum(v[i]*z[i], i, 1, K) <= {TOTAL}", ONE_ROUND)
NEXT = "sum(v[i]*exp(-eta*z[i]), i, 1, K)"
falls = step(
    "hedge/falls",
    f"log({NEXT}) <= log({TOTAL}) - eta*({MEAN}) + eta^2/8",
    ONE_ROUND,
    uses=[chord, at_most, shrunk.at(N=NEXT, W=TOTAL, L="sum(v[i]*z[i], i, 1, K)")],
)
WEIGHTS = "all(w[1, i] == 1, i, 1, K), all(all(w[t + 1, i] == w[t, i]*exp(-eta*l[t, i]), i, 1, K), t, 1, T)"
RUN = f"{EXPERTS}, T integer, T >= 1, {WEIGHTS}"
closed = step(
    "hedge/weight", "w[m, k] == exp(-eta*sum(l[t, k], t, 1, m - 1))", f"{RUN}, k integer, 1 <= k <= K, m integer, 1 <= m <= T + 1"
)
positive = step("hedge/positive", "w[m, k] > 0", f"{RUN}, k integer, 1 <= k <= K, m integer, 1 <= m <= T + 1", uses=[closed])
LOSSES = "all(all(0 <= l[t, i] <= 1, i, 1, K), t, 1, T)"
POSITIVE = "all(all(w[t, i] > 0, i, 1, K), t, 1, T + 1)"
LOSS = "sum(w[{0}, i]*l[{0}, i], i, 1, K)/sum(w[{0}, i], i, 1, K)"
updated = step(
    "hedge/updated",
    "sum(w[m + 1, i], i, 1, K) == sum(w[m, i]*exp(-eta*l[m, i]), i, 1, K)",
    f"{RUN}, m integer, 1 <= m <= T",
)
each_round = step(
    "hedge/each_round",
    f"log(sum(w[m + 1, i], i, 1, K)) <= log(sum(w[m, i], i, 1, K)) - eta*({LOSS.format('m')}) + eta^2/8",
    f"{RUN}, {LOSSES}, {POSITIVE}, m integer, 1 <= m <= T",
    uses=[updated.at(m="m"), falls.at({"v[i]": "w[m, i]", "z[i]": "l[m, i]"})],
)
telescoped = step(
    "hedge/telescoped",
    "G[T + 1] <= G[1] - eta*sum(loss[t], t, 1, T) + eta^2*T/8",
    "T integer, T >= 1, all(G[t + 1] <= G[t] - eta*loss[t] + eta^2/8, t, 1, T)",
)
LAST, LEARNER = "log(sum(w[T + 1, i], i, 1, K))", f"sum({LOSS.format('t')}, t, 1, T)"
start = step("hedge/start", "sum(w[1, i], i, 1, K) == K", "K integer, K >= 1, all(w[1, i] == 1, i, 1, K)")
from_above = step(
    "hedge/from_above",
    f"{LAST} <= log(K) - eta*{LEARNER} + eta^2*T/8",
    f"{RUN}, {LOSSES}, {POSITIVE}",
    uses=[telescoped.at({"G[t]": "log(sum(w[t, i], i, 1, K))", "loss[t]": LOSS.format("t"), "T": "T"}), each_round, start],
)
best = step(
    "hedge/best",
    "log(sum(v[i], i, 1, K)) >= -eta*minover(L[i], i, 1, K)",
    f"{EXPERTS}, all(v[i] == exp(-eta*L[i]), i, 1, K)",
)
from_below = step(
    "hedge/from_below",
    f"{LAST} >= -eta*minover(sum(l[t, i], t, 1, T), i, 1, K)",
    RUN,
    uses=[best.at({"v[i]": "w[T + 1, i]", "L[i]": "sum(l[t, i], t, 1, T)"}), closed],
)
step("hedge/theorem", classics.hedge.statement(), uses=[from_above, from_below, positive])

# The determinant grows by each leverage, and the trace bounds it.
step = partial(bc.Lemma, supports=classics.elliptical_potential, budget=60)
GROWING = "T integer, T >= 1, x[t] vector, V[t] pd, all(V[t + 1] == V[t] + outer(x[t], x[t]), t, 1, T)"
update = step("elliptical/update", "det(W) == det(V)*(1 + inner(x, inv(V)*x))", "V pd, W matrix, x vector, W == V + outer(x, x)")
capped = step("elliptical/capped", "min(1, h) <= 2*(log(new) - log(old))", "h >= 0, old > 0, new == old*(1 + h)")
one_round = step(
    "elliptical/one_round",
    "min(1, inner(x, inv(V)*x)) <= 2*(log(det(W)) - log(det(V)))",
    "V pd, W pd, x vector, W == V + outer(x, x)",
    uses=[update, capped.at(h="inner(x, inv(V)*x)", old="det(V)", new="det(W)")],
)
telescoped = step(
    "elliptical/telescoped",
    "sum(h[t], t, 1, T) <= 2*(G[T + 1] - G[1])",
    "T integer, T >= 1, all(h[t] <= 2*(G[t + 1] - G[t]), t, 1, T)",
)
LEVERAGE = "min(1, inner(x[t], inv(V[t])*x[t]))"
volumes = step(
    "elliptical/volumes",
    f"sum({LEVERAGE}, t, 1, T) <= 2*(log(det(V[T + 1])) - log(det(V[1])))",
    GROWING,
    uses=[telescoped.at({"h[t]": LEVERAGE, "G[t]": "log(det(V[t]))"}), one_round],
)
traces = step("elliptical/traces", "trace(V[T + 1]) <= trace(V[1]) + T*L^2", f"{GROWING}, all(norm(x[t]) <= L, t, 1, T)")
ratio = step(
    "elliptical/ratio",
    "log(det(W)) - log(det(V)) <= d*log(1 + S/(d*lambda))",
    "V pd, W pd, d == dim, lambda > 0, S >= 0, V == lambda*Id, trace(W) <= trace(V) + S",
)
step(
    "elliptical/theorem",
    classics.elliptical_potential.statement(),
    uses=[volumes, traces, ratio.at(W="V[T + 1]", V="V[1]", S="T*L^2")],
)
