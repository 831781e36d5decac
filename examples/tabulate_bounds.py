"""A bound from the catalogue as exact numbers, and as a table for a paper."""

import boundcheck as bc

regret = bc.bound("operators.regret_upper")
print(regret)

print("exact:", regret.at(c=1, T=200, p=2))
print("with T left free:", regret.at(c=1, p=4))
print("at p = oo:", regret.at(c=1, T=200, p="oo"))

# In floats 0.7**2 / 0.1**2 is 48.99..., and the floor would be off by one.
print("floor(R^2/Delta^2) + 1:", bc.bound("margins.vc_hilbert").at(R=0.7, Delta=0.1))

print(bc.sweep(regret, {"c": 1, "T": [10**2, 10**4], "p": [2, 4]}, digits=8).to_csv())
