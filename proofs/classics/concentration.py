"""Hoeffding, Bennett and Bernstein: bound each term's exponential moment, multiply, and use Markov's inequality"""

from functools import partial

import boundcheck as bc
from boundcheck.papers import classics

step = partial(bc.Lemma, budget=60)
TERMS = "n integer, n >= 1, X[i] random, independent(X)"
SUM = "sum(X[i], i, 1, n)"

# Chernoff's method. m[i] is a term's centre, and g[i] bounds the logarithm of its exponential moment.
MOMENTS = "all(E[exp(lambda*(X[i] - m[i]))] <= exp(g[i]), i, 1, n)"
DEVIATION = "sum(X[i] - m[i], i, 1, n)"
markov = step("chernoff/markov", "P[Z >= u] <= exp(-lambda*u)*E[exp(lambda*Z)]", "Z random, lambda >= 0")
product = step("chernoff/product", f"E[exp(lambda*{DEVIATION})] <= exp(sum(g[i], i, 1, n))", f"{TERMS}, {MOMENTS}")
method = step(
    "chernoff/method",
    f"P[{DEVIATION} >= u] <= exp(-lambda*u)*exp(sum(g[i], i, 1, n))",
    f"{TERMS}, lambda >= 0, {MOMENTS}",
    uses=[markov.at({"Z": DEVIATION, "u": "u", "lambda": "lambda"}), product],
)

hoeffding = partial(step, supports=[classics.hoeffding_lemma, classics.hoeffding, classics.hoeffding_two_sided])
centred = hoeffding("hoeffding/centred", "E[exp(lambda*Y)] <= exp(lambda^2*(b - a)^2/8)", "Y random, E[Y] == 0, a <= Y <= b")
lemma = hoeffding(
    "hoeffding/lemma",
    classics.hoeffding_lemma.statement(),
    uses=[centred.at(Y="X - E[X]", a="a - E[X]", b="b - E[X]")],
)
IN_A_RANGE = f"{TERMS}, a < b, all(a <= X[i] <= b, i, 1, n)"
CENTRED_SUM = "sum(X[i] - E[X[i]], i, 1, n)"
EACH = "lambda^2*(b - a)^2/8"
whole = hoeffding(
    "hoeffding/moment",
    f"E[exp(lambda*{CENTRED_SUM})] <= exp(n*{EACH})",
    IN_A_RANGE,
    uses=[product.at({"X[i]": "X[i]", "m[i]": "E[X[i]]", "g[i]": EACH}), lemma],
)
RATE = "4*t/(b - a)^2"
upper = step("chernoff/mean", "P[Z/n >= t] <= exp(-lambda*n*t)*E[exp(lambda*Z)]", "Z random, lambda >= 0, n > 0")
both = step(
    "chernoff/both_tails",
    "P[abs(Z/n) >= t] <= exp(-lambda*n*t)*(E[exp(lambda*Z)] + E[exp(-lambda*Z)])",
    "Z random, lambda >= 0, n > 0",
)
AT_THE_RATE = {"Z": CENTRED_SUM, "lambda": RATE, "n": "n", "t": "t"}
hoeffding("hoeffding/theorem", classics.hoeffding.statement(), uses=[upper.at(AT_THE_RATE), whole.at({"lambda": RATE})])
hoeffding(
    "hoeffding/two_sided",
    classics.hoeffding_two_sided.statement(),
    uses=[both.at(AT_THE_RATE), whole.at({"lambda": RATE}), whole.at({"lambda": f"-({RATE})"})],
)

bennett = partial(step, supports=[classics.bennett_lemma, classics.bennett, classics.bernstein])
lemma = bennett("bennett/lemma", classics.bennett_lemma.statement())
BOUNDED = f"{TERMS}, b > 0, all(E[X[i]] == 0, i, 1, n), all(X[i] <= b, i, 1, n)"
GROWTH = "(exp(lambda*b) - 1 - lambda*b)/b^2"
plain = step(
    "chernoff/plain_product",
    f"E[exp(lambda*{SUM})] <= exp(k*sum(g[i], i, 1, n))",
    f"{TERMS}, all(E[exp(lambda*X[i])] <= exp(k*g[i]), i, 1, n)",
)
one_term = bennett(
    "bennett/one_term",
    f"E[exp(lambda*X)] <= exp({GROWTH}*E[X^2])",
    "lambda >= 0, b > 0, X random, E[X] == 0, X <= b",
    uses=[lemma.at(v="E[X^2]")],
)
whole = bennett(
    "bennett/moment",
    f"E[exp(lambda*{SUM})] <= exp({GROWTH}*sum(E[X[i]^2], i, 1, n))",
    f"{BOUNDED}, lambda >= 0",
    uses=[plain.at({"g[i]": "E[X[i]^2]", "k": GROWTH}), one_term],
)
RATE = "log(1 + b*t/v)/b"
tuned = bennett(
    "bennett/tuned",
    f"chance <= {classics.bennett.formula}",
    f"{classics.bennett.where}, lambda == {RATE}, S <= v, chance <= exp(-lambda*t)*M, M <= exp({GROWTH}*S)",
)
theorem = bennett(
    "bennett/theorem",
    classics.bennett.statement(),
    uses=[
        markov.at({"Z": SUM, "u": "t", "lambda": RATE}),
        whole.at({"lambda": RATE}),
        tuned.at({"lambda": RATE, "S": "sum(E[X[i]^2], i, 1, n)", "M": f"E[exp({RATE}*{SUM})]", "chance": f"P[{SUM} >= t]"}),
    ],
)
weaker = bennett(
    "bernstein/exponent",
    f"chance <= {classics.bernstein.formula}",
    f"{classics.bennett.where}, chance <= {classics.bennett.formula}",
)
bennett(
    "bernstein/theorem",
    classics.bernstein.statement(),
    uses=[theorem.at(v="v", t="t", b="b"), weaker.at(v="v", t="t", b="b", chance=f"P[{SUM} >= t]")],
)

# Signs are sub-Gaussian, and so the largest of N sums is small, and so is each moment of one.
signs = partial(step, supports=[classics.massart, classics.khintchine])
SIGNS, SIGNED = "n integer, n >= 1, s[i] rademacher", "sum(s[i]*a[i], i, 1, n)"
exact = signs("signs/moment", f"E[exp(lambda*{SIGNED})] <= exp(lambda^2*sum(a[i]^2, i, 1, n)/2)", SIGNS)
gaussian = signs(
    "signs/sub_gaussian",
    f"E[exp(lambda*{SIGNED})] <= exp(lambda^2*r^2/2)",
    f"{SIGNS}, sum(a[i]^2, i, 1, n) <= r^2",
    uses=[exact],
)
LARGEST = "E[maxover(Z[k], k, 1, N)]"
SUB_GAUSSIAN = "N integer, N >= 1, Z[k] random, all(E[exp(lambda*Z[k])] <= exp(lambda^2*r^2/2), k, 1, N)"
soft = signs("massart/soft_maximum", f"{LARGEST} <= log(N)/lambda + lambda*r^2/2", f"lambda > 0, {SUB_GAUSSIAN}")
ROWS = f"{SIGNS}, r > 0, N integer, all(sum(a[k, i]^2, i, 1, n) <= r^2, k, 1, N)"
ROW = "sum(s[i]*a[k, i], i, 1, n)"
WANTED = f"E[maxover({ROW}, k, 1, N)] <= {classics.massart.formula}"
several = signs(
    "massart/several", WANTED, f"{ROWS}, N >= 2", uses=[soft.at({"Z[k]": ROW, "lambda": "sqrt(2*log(N))/r", "r": "r"}), gaussian]
)
single = signs("massart/single", WANTED, f"{ROWS}, 1 <= N <= 1")
signs("massart/theorem", classics.massart.statement(), uses=[several, single])

# A power lies below the exponentials that touch it. Up to p = 2 the variance is enough.
touching = signs("khintchine/touching", "x^p <= (p/(e*lambda))^p*exp(lambda*x)", "x >= 0, p >= 1, lambda > 0")
either = signs(
    "khintchine/either_sign",
    "abs(z)^p <= (p/(e*lambda))^p*(exp(lambda*z) + exp(-lambda*z))",
    "p >= 1, lambda > 0",
    uses=[touching.at(x="abs(z)")],
)
in_mean = signs(
    "khintchine/in_mean",
    "E[abs(Z)^p] <= (p/(e*lambda))^p*(E[exp(lambda*Z)] + E[exp(-lambda*Z)])",
    "Z random, p >= 1, lambda > 0",
    uses=[either],
)
RATE, NORM = "sqrt(p)/r", f"{SIGNS}, r > 0, sum(a[i]^2, i, 1, n) <= r^2"
MOMENT = f"E[abs({SIGNED})^p]"
tuned = signs(
    "khintchine/tuned",
    "M <= (r*sqrt(p))^p",
    f"p >= 2, r > 0, lambda == {RATE}, M <= (p/(e*lambda))^p*(up + down), up <= exp(p/2), down <= exp(p/2)",
)
ENDS = {"up": f"E[exp({RATE}*{SIGNED})]", "down": f"E[exp(-({RATE})*{SIGNED})]"}
large = signs(
    "khintchine/large_p",
    f"{MOMENT} <= (r*sqrt(p))^p",
    f"{NORM}, p >= 2",
    uses=[
        in_mean.at({"Z": SIGNED, "lambda": RATE, "p": "p"}),
        gaussian.at({"lambda": RATE}),
        gaussian.at({"lambda": f"-({RATE})"}),
        tuned.at({"lambda": RATE, "M": MOMENT, **ENDS}),
    ],
)
variance = signs("signs/variance", f"E[{SIGNED}^2] == sum(a[i]^2, i, 1, n)", SIGNS)
jensen = signs("khintchine/jensen", "E[abs(Z)^p] <= E[Z^2]^(p/2)", "Z random, 1 <= p <= 2")
grown = signs("khintchine/grown", "V^(p/2) <= (r*sqrt(p))^p", "p >= 1, r > 0, 0 <= V <= r^2")
small = signs(
    "khintchine/small_p",
    f"{MOMENT} <= (r*sqrt(p))^p",
    f"{NORM}, 1 <= p <= 2",
    uses=[variance, jensen.at(Z=SIGNED), grown.at(V=f"E[{SIGNED}^2]")],
)
any_p = signs("khintchine/any_p", f"{MOMENT} <= (r*sqrt(p))^p", f"{NORM}, p >= 1", uses=[large, small])
root = signs("khintchine/root", "M^(1/p) <= K", "p >= 1, K > 0, 0 <= M <= K^p")
signs("khintchine/theorem", classics.khintchine.statement(), uses=[any_p, root.at(M=MOMENT, K="r*sqrt(p)")])
