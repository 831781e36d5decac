import json
import pickle
from fractions import Fraction

import numpy as np
import pytest

from boundcheck.results import Evidence, Measurement


def test_it_prints_what_is_known():
    assert repr(Measurement(0.75, 0.75, 0.75, Evidence.RIGOROUS, Fraction(3, 4))) == "3/4 = 0.75 (rigorous)"
    assert repr(Measurement(186, 186, 256, Evidence.FLOATING)) == "186 in [186, 256] (floating)"


def test_details_are_attributes_and_survive_pickle_and_json():
    measured = pickle.loads(pickle.dumps(Measurement(1.0, 1.0, np.inf, Evidence.RIGOROUS, details={"functional": np.ones(2)})))
    assert measured.functional.tolist() == json.loads(json.dumps(measured.to_dict(), allow_nan=False))["functional"] == [1, 1]
    with pytest.raises(AttributeError, match="it has value, low, high, functional"):
        _ = measured.operator
