"""A learner is anything with predict(x) and update(x, y). Its regret is measured against the best operator in hindsight."""

import numpy as np

import boundcheck as bc


class Ridge:
    def __init__(self, dimension):
        self.inputs, self.cross = np.eye(dimension), np.zeros((dimension, dimension))

    def predict(self, x):
        return self.cross @ np.linalg.solve(self.inputs, x)

    def update(self, x, y):
        self.inputs += np.outer(x, x)
        self.cross += np.outer(y, x)


# Every round brings a new direction with a random sign, so that nothing learnt is of any use.
T = 16
xs = np.eye(T)
ys = xs * np.random.default_rng(0).choice([-1, 1], T)

regret = bc.schatten.regret(Ridge(T), xs, ys, c=1, p=4)
lower, upper = (bc.bound(f"operators.regret_{side}").at(c=1, T=T, p=4) for side in ("lower", "upper"))
print(f"regret {regret.value:.3f}, between the bounds {lower} and {upper}")
