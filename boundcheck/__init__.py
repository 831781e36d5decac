"""How far can this bound be believed? Proofs that replay, exact counterexamples and honest tests.

>>> import boundcheck as bc
>>> bc.check("log(1+x) >= x - x^2/2", "x > -1").status
'refuted'

Each name is loaded on first use, so importing the package costs next to nothing.
"""

from importlib import import_module

TYPE_CHECKING = False  # typing itself takes longer to import than this whole package
if TYPE_CHECKING:
    from . import geometry, papers, schatten, strategies
    from .checking.chaining import chain
    from .checking.check import check
    from .checking.replaying import replay
    from .checking.using import use
    from .entries.bound import Bound
    from .entries.lemma import Lemma
    from .papers import bound
    from .questions import best, compare, holds_on, smallest
    from .reading import read
    from .report.review import review
    from .report.sweeps import sweep
    from .report.verify import verify
    from .results import Measurement, Verdict
    from .terms import CertificateError, InputError
    from .testing.blackbox import test
    from .version import __version__ as __version__

__all__ = [
    "Bound", "CertificateError", "InputError", "Lemma", "Measurement", "Verdict", "best", "bound", "chain", "check", "compare",
    "geometry", "holds_on", "papers", "read", "replay", "review", "schatten", "smallest", "strategies", "sweep", "test", "use",
    "verify",
]  # fmt: skip

_SUBPACKAGES = ("geometry", "papers", "schatten", "strategies")
_HOMES = {
    "Bound": "entries.bound",
    "CertificateError": "terms",
    "InputError": "terms",
    "Lemma": "entries.lemma",
    "Measurement": "results",
    "Verdict": "results",
    "__version__": "version",
    "best": "questions",
    "bound": "papers",
    "chain": "checking.chaining",
    "check": "checking.check",
    "compare": "questions",
    "holds_on": "questions",
    "read": "reading",
    "replay": "checking.replaying",
    "review": "report.review",
    "smallest": "questions",
    "sweep": "report.sweeps",
    "test": "testing.blackbox",
    "use": "checking.using",
    "verify": "report.verify",
}

if not TYPE_CHECKING:  # hidden from type checkers, which then flag a misspelt name

    def __getattr__(name: str) -> object:
        if name in _SUBPACKAGES:
            return import_module(f".{name}", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module 'boundcheck' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f".{_HOMES[name]}", __name__), name)
        return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
