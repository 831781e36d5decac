import subprocess
import sys

import pytest

import boundcheck as bc


def test_importing_loads_no_other_module_of_ours_and_no_library():
    program = "import sys; before = set(sys.modules); import boundcheck; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names] == ["boundcheck"]


@pytest.mark.parametrize("name", bc.__all__)
def test_every_public_name_loads_and_is_documented(name):
    assert getattr(bc, name).__doc__ and name in dir(bc)


def test_a_misspelt_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="chek"):
        bc.chek  # noqa: B018
