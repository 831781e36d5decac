"""The normal form against NumPy: a tree and its polynomial have one value, whatever the unknowns are."""

import random
from fractions import Fraction

import numpy as np
import pytest

from boundcheck.reviewing.normalising.normal_forms import Normaliser
from boundcheck.reviewing.normalising.word_polynomials import tree_of
from boundcheck.reviewing.notation.nodes import NOTHING, ONE, TWO, node, number, sym

N = sym("n")


def value(tree, point):
    op, args = tree.op, tree.args
    if op == "sum":
        first, last = (round(value(end, point)) for end in args[0].args[1:])
        return sum(value(args[1], point | {args[0].args[0].text: index}) for index in range(first, last + 1))
    if op == "sub":
        return point[args[0].text][round(value(args[1], point)) + 5]
    if op in ("num", "sym"):
        return float(Fraction(tree.text)) if op == "num" else point[tree.text]
    parts = [value(argument, point) for argument in args if argument is not NOTHING]
    if op == "mul":
        product = 1.0
        for part in parts:
            product = np.dot(product, part)
            product = product.item() if np.size(product) == 1 else product
        return product
    if op == "pow" and np.ndim(parts[0]):
        return np.linalg.matrix_power(parts[0], round(parts[1]))
    rules = {"add": lambda *terms: sum(terms), "neg": np.negative, "div": np.divide, "pow": np.power, "transpose": np.transpose}
    rules |= {"norm": np.linalg.norm, "inner": np.vdot, "trace": np.trace, "exp": np.exp, "ln": np.log, "abs": abs}
    return parts[0] if op in ("vec", "mat", "number") else rules[tree.text or op](*parts)


def draw(rng, sort, depth, indices=()):
    def of(sort, more=()):
        return draw(rng, sort, depth - 1, (*indices, *more))

    def entry(name):
        index = node("add", rng.choice([*indices, N]), number(rng.randint(-1, 1)))
        return node("sub", sym(name), index)

    def summed():
        index = sym("ijk"[len(indices)])
        ends = number(rng.randint(0, 2)), node("add", N, number(rng.randint(-1, 1)))
        return node("sum", node("range", index, *ends), of(sort, [index]), text="sum")

    leaves = {
        "positive": lambda: rng.choice([sym("p"), sym("q"), TWO, number(6), entry("w")]),
        "real": lambda: rng.choice([sym("r"), entry("a"), ONE]),
        "vector": lambda: node("vec", rng.choice([sym("x"), sym("y"), entry("g")])),
        "matrix": lambda: node("mat", sym(rng.choice("AB"))),
    }
    shared = [lambda: node("add", of(sort), of(sort)), lambda: node("mul", of("positive"), of(sort))]
    shared += [lambda: node("div", of(sort), of("positive")), summed]
    signed = [lambda: node("add", of(sort), node("neg", of(sort)))]
    own = {
        "positive": [
            lambda: node("pow", of(sort), rng.choice([node("div", ONE, TWO), number(-2), sym("r")])),
            lambda: node("fn", node("div", sym("r"), of(sort)), text="exp"),
        ],
        "real": [
            *signed,
            lambda: node("inner", of("vector"), of("vector"), NOTHING),
            lambda: node("pow", node("norm", of("vector"), NOTHING), rng.choice([ONE, TWO])),
            lambda: node("mul", node("transpose", of("vector")), of("matrix"), of("vector")),
            lambda: node("trace", of("matrix")),
            lambda: node("fn", of("positive"), text="ln"),
            lambda: node("pow", node("fn", of(sort), text="abs"), rng.choice([ONE, TWO])),
        ],
        "vector": [*signed, lambda: node("mul", of("matrix"), of(sort))],
        "matrix": [
            *signed,
            lambda: node("mul", of(sort), of(sort)),
            lambda: node("transpose", of(sort)),
            lambda: node("mul", of("vector"), node("transpose", of("vector"))),
        ],
    }
    return leaves[sort]() if depth == 0 else rng.choice(shared + own[sort])()


@pytest.mark.parametrize("sort", ["positive", "real", "vector", "matrix"])
def test_a_tree_and_its_normal_form_have_one_value(sort):
    rng, normal = random.Random(sort), np.random.default_rng(0).normal
    point = {"p": 0.7, "q": 1.9, "r": -0.6, "n": 4, "w": np.exp(normal(size=20) / 3), "a": normal(size=20)}
    point |= {"g": normal(size=(20, 3, 1))} | {name: normal(size=(3, 1 if name in "xy" else 3)) for name in "xyAB"}
    for _ in range(150):
        tree = draw(rng, sort, 3)
        np.testing.assert_allclose(value(tree_of(Normaliser().poly(tree)), point), value(tree, point), rtol=1e-7, atol=1e-7)
