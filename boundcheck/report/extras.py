"""Optional libraries, and the command that installs a missing one."""

import shlex
import sys
from importlib import import_module
from types import ModuleType

from ..terms import InputError

_REQUIREMENTS = {"plot": "matplotlib", "cluster": "dask[distributed]"}


class MissingExtra(InputError, ImportError):
    """An optional library is not installed."""


def import_extra(module: str, *, extra: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        install = f"{shlex.quote(sys.executable)} -m pip install"
        raise MissingExtra(
            f"{purpose} needs the extra boundcheck[{extra}] ({error}). Install it with\n"
            f'    {install} "{_REQUIREMENTS[extra]}"\n'
            f'  or, in a clone of boundcheck, with pip install ".[{extra}]"'
        ) from None
