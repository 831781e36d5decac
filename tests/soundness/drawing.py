"""Seeded random terms, domains and points, rich in the places where provers slip: 0, 1, negative bases and empty sums.

BOUNDCHECK_SOAK=20 makes every property run twenty times as long, and BOUNDCHECK_SOAK_SEED draws other cases.
"""

import os
import random
from fractions import Fraction

from boundcheck.terms import FUNCTIONS, PI, E, Relation, apply, num, read_domain, var

from . import oracle

SOAK = float(os.environ.get("BOUNDCHECK_SOAK", "1"))
SEED = os.environ.get("BOUNDCHECK_SOAK_SEED", "0")
NAMES = ("x", "y", "n")
NUMBERS = [Fraction(n) for n in (0, 0, 1, 1, 1, -1, -1, 2, 2, -2, 3, -3, 4)]
NUMBERS += [Fraction(a, b) for a, b in ((1, 2), (1, 2), (-1, 2), (1, 3), (3, 2), (-3, 2), (2, 3), (5, 2))]
UNARY = [name for name, (least, _) in FUNCTIONS.items() if least == 1]
COMMON = ["exp", "log", "log", "sqrt", "sqrt", "abs", "abs", "floor", "ceil", "neg"]
CONDITIONS = {
    "x": [
        "x > 0",
        "x >= 0",
        "x >= 0",
        "x < 0",
        "x <= 0",
        "0 < x < 1",
        "0 <= x <= 1",
        "x >= 1",
        "-1 <= x <= 2",
        "x != 0",
        "x real",
    ],
    "y": ["y > 0", "y >= 0", "y <= 0", "y >= x", "y < x", "x*y >= 0", "0 <= y <= 2", "y > 1", "x + y == 1", "y real", "y real"],
    "n": [
        "n integer",
        "n integer, n >= 0",
        "n integer, n >= 0",
        "n integer, n >= 1",
        "n integer, n <= 2",
        "n integer, -2 <= n <= 3",
    ],
}


def cases(label, count):
    """A generator of random numbers for each case, so that a failing one repeats by itself."""
    return (random.Random(f"{label}/{SEED}/{number}") for number in range(max(1, round(count * SOAK))))


def term(rng, depth, names=NAMES, made=None):
    """Earlier parts are used again, since most laws of the normal form need a repeated part to fire."""
    made = [] if made is None else made

    def part():
        return term(rng, depth - rng.choice((1, 1, 2)), names, made)

    if made and rng.random() < 0.2:
        return rng.choice(made)
    if depth <= 0:
        if names and rng.random() < 0.62:
            return var(rng.choice(names))
        return num(rng.choice(NUMBERS)) if rng.random() < 0.93 else rng.choice((PI, E))
    kind = rng.choices(("arithmetic", "power", "common", "rare", "pair", "fold"), (46, 17, 23, 6, 5, 4))[0]
    if kind == "arithmetic":
        found = apply(rng.choice(("add", "sub", "mul", "mul", "div")), part(), part())
    elif kind == "power":
        found = part() ** (num(rng.choice(NUMBERS)) if rng.random() < 0.55 else term(rng, min(depth - 1, 1), names, made))
    elif kind == "pair":
        found = apply(rng.choice(("min", "max", "min", "max", "log", "binomial")), part(), part())
    elif kind == "fold":
        found = fold(rng, depth, names)
    else:
        found = apply(rng.choice(COMMON if kind == "common" else UNARY), part())
    made.append(found)
    return found


def product(rng, depth):
    """Products, powers, sizes and logs of a few bases: where the normal form reasons most about signs."""
    if depth == 0:
        x, y = var("x"), var("y")
        return rng.choice((x, x, x, -x, y, x - 1, x + y, num(rng.choice((2, -2, Fraction(1, 2))))))
    inner, kind = product(rng, depth - 1), rng.choice(("mul", "mul", "mul", "div", "add", "sub", "pow", "pow", "call", "call"))
    if kind == "pow":
        return inner ** rng.choice((*map(num, NUMBERS[5:]), var("n"), var("n") + 1, 2 * var("n"), var("y"), var("y") - 1))
    if kind == "call":
        return apply(rng.choice(("abs", "abs", "sqrt", "log", "exp")), inner)
    return apply(kind, inner, product(rng, rng.randrange(depth)))


def fold(rng, depth, names=NAMES):
    """The index often shadows a variable, or has a name that the kernel picks for its own."""
    index = rng.choice(("i", "i", "n", "x", "j", "i_", "h"))
    ends = [num(k) for k in (-1, 0, 1, 1, 3)] + [end for end in (var("n"), var("n") + 1) * 3 if "n" in names]
    body = term(rng, depth - 1, (*names, index, index))
    return apply(rng.choice(("sum", "sum", "prod")), body, var(index), rng.choice(ends[:6]), rng.choice(ends))


def relation(rng, depth, names=NAMES):
    made = []
    ops = ("<", "<=", "<=", ">", ">=", ">=", "==", "!=")
    return Relation(term(rng, depth, names, made), rng.choice(ops), term(rng, rng.randrange(depth + 1), names, made))


def domain(rng):
    """Of x, y and the integer n; sometimes with a random condition, from which the kernel may learn too much."""
    where = [rng.choice(CONDITIONS[name]) for name in NAMES]
    return read_domain(", ".join(where + [str(relation(rng, 2)) for _ in range(rng.choice((0, 0, 1)))]))


def number(rng, integer=False):
    if integer:
        return Fraction(rng.choice((0, 0, 1, 1, 2, 2, 3, -1, -2, rng.randint(-6, 12))))
    if rng.random() < 0.5:
        return rng.choice(NUMBERS)
    return Fraction(rng.randint(-200, 400), 97) * rng.choice((1, 1, 1, 10, Fraction(1, 4), Fraction(1, 100)))


def points(rng, conditions, integers, names, count):
    """At most `count` points of the domain. Equations are met by solving for one name, or by luck."""
    found = []
    names = sorted(names)
    for _ in range(12 * count):
        point = {name: number(rng, name in integers) for name in names}
        for condition in conditions:
            if condition.op == "==" and condition.left.op == "var" and condition.left.name not in condition.right.variables:
                point[condition.left.name] = _exact(condition.right, point, point[condition.left.name])
            elif str(condition) == "x + y == 1":
                point["y"] = 1 - point["x"]
        if oracle.inside(conditions, integers, point):
            found.append(point)
        if len(found) == count:
            break
    return found


def _exact(wanted, point, otherwise):
    try:
        found = oracle.value(wanted, point)
    except (oracle.Undefined, oracle.Unsure):
        return otherwise
    return found if isinstance(found, Fraction) else otherwise


def failing_point(rng, relations, conditions, integers, count=40):
    names = set(integers).union(*(r.variables for r in (*relations, *conditions)))
    drawn = points(rng, conditions, integers, names, count if names else 1)
    return next((point for point in drawn if any(oracle.fails(r, point) for r in relations)), None)


def barely_false(rng, domain, depth=3):
    """A relation that fails where its left side is least among some points, and that point; or None."""
    left, values = rng.choice((term, term, product))(rng, depth), []
    for point in points(rng, domain.conditions, domain.integers, NAMES, 25):
        try:
            values.append((oracle.value(left, point), point))
        except oracle.Undefined:
            return rng.choice((left + 1 > left, left**2 >= 0)), point
        except oracle.Unsure:
            continue
    if not values or not left.variables:
        return None
    direction = rng.choice((1, -1))
    least, point = min(values, key=lambda pair: direction * oracle.real(pair[0]))
    if isinstance(least, Fraction) and rng.random() < 0.6:
        return Relation(left, ">" if direction > 0 else "<", num(least)), point
    nudged = Fraction(int(oracle.mp.nint(oracle.real(least) * 10**4)) + direction, 10**4)
    return Relation(left, ">=" if direction > 0 else "<=", num(nudged)), point
