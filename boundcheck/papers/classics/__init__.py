"""The bounds that every paper cites. Each has a theorem with nothing assumed, on which `uses=` can draw."""

from .concentration import bennett, bennett_lemma, bernstein, hoeffding, hoeffding_lemma, hoeffding_two_sided
from .finite_classes import khintchine, massart, sauer
from .online_learning import elliptical_potential, hedge, online_gradient_descent, perceptron, sgd

TITLE = "The classics"
BOUNDS = (
    hoeffding_lemma,
    hoeffding,
    hoeffding_two_sided,
    bennett_lemma,
    bennett,
    bernstein,
    massart,
    khintchine,
    sauer,
    perceptron,
    online_gradient_descent,
    hedge,
    elliptical_potential,
    sgd,
)
