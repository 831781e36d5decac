"""Three classics, proved for every length and dimension. Where one is too much for the prover, a lemma shows the way."""

import boundcheck as bc

# Online gradient descent: the prover finds the potential by itself.
descent = bc.check(
    "sum(f[t](w[t]) - f[t](u), t, 1, T) <= norm(w[1] - u)^2/(2*eta) + eta*G^2*T/2",
    "T integer, T >= 1, eta > 0, f[t] convex, w[t] vector, u vector, all(norm(grad(f[t], w[t])) <= G, t, 1, T), "
    "all(w[t + 1] == w[t] - eta*grad(f[t], w[t]), t, 1, T)",
    budget=60,
)
print("gradient descent:", descent.standing)

# Hoeffding's lemma: prove it for a centred variable, and shift.
centred = bc.Lemma("centred", "E[exp(s*Y)] <= exp(s^2*(b - a)^2/8)", "Y random, E[Y] == 0, a <= Y <= b", budget=60)
shifted = centred.at(Y="X - E[X]", a="a - E[X]", b="b - E[X]")
hoeffding = bc.check("E[exp(s*(X - E[X]))] <= exp(s^2*(b - a)^2/8)", "X random, a <= X <= b", uses=[shifted], budget=60)
print("Hoeffding's lemma:", hoeffding.standing)

# The sum in Sauer's lemma, with its proof in words.
sauer = bc.check("sum(binomial(n, i), i, 0, d) <= (e*n/d)^d", "n integer, d integer, 1 <= d <= n", budget=60)
print("Sauer's sum:", sauer.standing)
print(sauer.explain())
