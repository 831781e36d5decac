"""After "is it true?": from which n, with which constant, on which range, and which bound is better."""

import boundcheck as bc

# How many coin flips estimate a bias to within 0.05, at confidence 99%?
flips = bc.smallest("n", "2*exp(-2*n*t^2) <= delta", "n integer, n >= 1", at={"t": 0.05, "delta": 0.01})
print("flips:", flips.value, flips.status)

# The least c that trades a logarithm for a square root.
constant = bc.best("c", "log(x) <= c*sqrt(x)", "x > 0")
print(f"constant: {float(constant.high):.6f}", constant.status)

# "For small x": how small?
print(bc.holds_on("exp(x) <= 1 + 2*x", "x >= 0"))

# From which horizon does the regret bound beat the trivial one?
comparison = bc.compare(bc.bound("operators.regret_upper").at(c=1, p=3), "T", "T >= 1")
print("crossovers:", [round(float(T), 6) for T in comparison.crossovers])

# A claim that fails comes with nearby ones that hold.
print(bc.check("sqrt(a + b) >= sqrt(a) + sqrt(b)", "a, b > 0").suggest())
