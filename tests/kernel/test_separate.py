import copy
import random

import pytest

from boundcheck.kernel.queries import sign_of
from boundcheck.kernel.rules.separation import Points, replay_separation
from boundcheck.terms import CertificateError, num, read_term

# Written by hand, and kept as it is: later versions must still replay it.
SEGMENT = {
    "format": 1,
    "kind": "separation",
    "claim": "every labeling of 2 points has a hyperplane with margin >= 1 in l_1",
    "where": "the points are (1, 0), (0, 1)",
    "points": [["1", "0"], ["0", "1"]],
    "gram": False,
    "affine": True,
    "p": "1",
    "Delta": "1",
    "functionals": [["1", "-1"]],
}
TRIANGLE = {
    "format": 1,
    "kind": "separation",
    "claim": "every labeling of 3 points has a hyperplane with margin >= 3/4 in l_2",
    "where": "the points are (sqrt(3)/2, 1/2), (-sqrt(3)/2, 1/2), (0, -1)",
    "points": [["sqrt(3)/2", "1/2"], ["-sqrt(3)/2", "1/2"], ["0", "-1"]],
    "gram": False,
    "affine": True,
    "p": "2",
    "Delta": "3/4",
    "functionals": [["1", "1", "-2"], ["1", "-2", "1"], ["2", "-1", "-1"]],
}


def restated(certificate, old, new, **changes):
    """With the words changed to match, so that the refusal is for the mathematics."""
    words = {key: certificate[key].replace(old, new) for key in ("claim", "where")}
    return certificate | words | changes


def test_certificates_replay():
    assert replay_separation(SEGMENT) == SEGMENT["claim"] and replay_separation(TRIANGLE) == TRIANGLE["claim"]


@pytest.mark.parametrize(
    "certificate, message",
    [
        ([], "not a separation certificate"),
        (SEGMENT | {"format": 2}, "not a separation certificate"),
        (SEGMENT | {"kind": "proof"}, "not a separation certificate"),
        (SEGMENT | {"affine": 1}, "true or false"),
        (SEGMENT | {"points": [[1, 0], [0, 1]]}, "written as text"),
        (SEGMENT | {"points": []}, "not a table"),
        (SEGMENT | {"points": [["1", "0"], ["0"]]}, "not a table"),
        (SEGMENT | {"points": [["1"]] * 17}, "more than 16"),
        *[(SEGMENT | {"Delta": text}, "not a real number") for text in ("x", "1/0", "log(0)", "1 +", "oo", 1, None)],
        (SEGMENT | {"functionals": [["sqrt(-1)", "1"]]}, "not a real number"),
        (SEGMENT | {"Delta": "-1"}, "negative"),
        (SEGMENT | {"p": "1/2"}, "at least 1"),
        (SEGMENT | {"gram": True}, "inner products need"),
        (SEGMENT | {"gram": True, "p": "2", "points": [["1", "2"], ["2", "1"]]}, "inner products need"),
        (SEGMENT | {"gram": True, "p": "2", "points": [["1", "0"], ["1", "1"]]}, "inner products need"),
        (SEGMENT | {"gram": True, "p": "2", "points": [["1", "0"]]}, "inner products need"),
        (SEGMENT | {"claim": SEGMENT["claim"].replace(">= 1", ">= 2")}, "stated `claim`"),
        (SEGMENT | {"Delta": "1/2"}, "stated `claim`"),
        (SEGMENT | {"where": ""}, "stated `where`"),
        (SEGMENT | {"functionals": []}, "1 functionals are needed"),
        (SEGMENT | {"functionals": [["1"]]}, "of 2 numbers each"),
        (SEGMENT | {"functionals": [["0", "0"]]}, "does not have the margin"),
        (SEGMENT | {"functionals": [["-1", "1"]]}, "does not have the margin"),
        (TRIANGLE | {"functionals": [["-1", "-1", "2"], *TRIANGLE["functionals"][1:]]}, "does not have the margin"),
        (restated(SEGMENT, "l_1", "l_3/2", p="3/2"), "does not have the margin"),
        (restated(SEGMENT, "l_1", "l_oo", p="oo"), "does not have the margin"),
        (restated(TRIANGLE, "3/4", "3/4 + 1e-60", Delta="3/4 + 1e-60"), "does not have the margin"),
        (restated(SEGMENT, "a hyperplane", "a hyperplane through 0", affine=False), "2 functionals are needed"),
        (
            restated(SEGMENT, "a hyperplane", "a hyperplane through 0", affine=False, functionals=[["1", "0"], ["1", "-1"]]),
            r"labeling \(1, 1\)",
        ),
    ],
)
def test_each_refusal(certificate, message):
    with pytest.raises(CertificateError, match=message):
        replay_separation(certificate)


def test_weights_bound_the_margin_only_if_they_are_weights():
    points = Points([[num(0)], [num(2)], [num(6)]], num(2), affine=True, gram=False)

    def at_most(*weights):
        return points.margin_at_most([1, -1, -1], list(map(read_term, weights)))

    assert sign_of(at_most("1/2", "1/4", "1/4") - 2) == 0
    for weights, message in [
        (("1/2", "3/4", "-1/4"), "nonnegative"),
        (("1/4", "1/4", "0"), "sum 1"),
        (("1", "0", "0"), "same weight"),
    ]:
        with pytest.raises(CertificateError, match=message):
            at_most(*weights)


def test_damage_is_refused_or_leaves_the_same_claim():
    rng = random.Random(0)
    junk = [
        None,
        True,
        0,
        1.5,
        "",
        "x",
        "2",
        "-1",
        "pi",
        "9^9^9^9",
        "0^(-1)",
        "(" * 999,
        "1e99999",
        [],
        [[]],
        {},
        [["1"]],
        [None],
    ]
    for _ in range(400):
        original = rng.choice([SEGMENT, TRIANGLE])
        damaged = place = copy.deepcopy(original)
        key = rng.choice([*damaged, "points", "functionals", "functionals"])
        while isinstance(place[key], list) and rng.random() < 0.8:
            place, key = place[key], rng.randrange(len(place[key]))
        place[key] = rng.choice(junk)
        try:
            assert replay_separation(damaged) == original["claim"]
        except CertificateError:
            continue
        assert (damaged["points"], damaged["Delta"]) == (original["points"], original["Delta"])
