"""`boundcheck repl`."""

from __future__ import annotations

import contextlib
import sys
from typing import Any

import click

from .options import Command
from .output import complain

SYMBOLS = "a b c d k m n p q r t u v x y z C L R T alpha beta delta eps ell sigma Delta"
FUNCTIONS = (
    "Abs Max Min Rational Sum Symbol binomial ceiling cos cosh exp factorial floor log oo pi sin sinh sqrt symbols tan tanh"
)
BANNER = f"""\
boundcheck is bc, and its names are loaded: check, chain, best, smallest, holds_on, compare, test, ...
  bounds    operators.regret_upper, margins.vc_hilbert, ... (Tab completes)
  modules   g (geometry), s (schatten), np, st (Hypothesis strategies)
  symbols   {SYMBOLS}, all real
Try check("log(1+x) <= x", "x > -1") or margins.vc_hilbert.at(R=0.3, Delta=0.1)."""


@click.command(cls=Command)
def repl() -> None:
    """Start Python with the catalogue and common symbols loaded.

    It is IPython if that is installed.
    """
    from importlib.util import find_spec

    (_ipython if find_spec("IPython") else _python)(_namespace())


def _namespace() -> dict[str, Any]:
    import numpy
    import sympy
    from hypothesis import strategies

    import boundcheck as bc

    return {
        "__name__": "__main__",
        **{name: sympy.Symbol(name, real=True) for name in SYMBOLS.split()},
        **{name: getattr(sympy, name) for name in FUNCTIONS.split()},
        **{name: getattr(bc, name) for name in bc.__all__},
        **{name: getattr(bc.papers, name) for name in bc.papers.CATALOGUES},
        "bc": bc,
        "g": bc.geometry,
        "s": bc.schatten,
        "np": numpy,
        "st": strategies,
        "sympy": sympy,
        "e": sympy.E,
    }


def _ipython(namespace: dict[str, Any]) -> None:
    from IPython.terminal.ipapp import TerminalIPythonApp

    from ..terms import InputError

    app = TerminalIPythonApp.instance(user_ns=namespace, display_banner=False)
    app.initialize([])
    assert app.shell is not None
    app.shell.set_custom_exc((InputError,), lambda shell, kind, error, *_, **__: complain(f"error: {error}"))
    complain(BANNER)
    app.start()


def _python(namespace: dict[str, Any]) -> None:
    import code

    from ..terms import InputError

    class Console(code.InteractiveConsole):
        def showtraceback(self) -> None:
            if isinstance(error := sys.exception(), InputError):
                complain(f"error: {error}")
            else:
                super().showtraceback()

    with contextlib.suppress(ImportError):  # Windows has no readline
        import readline
        import rlcompleter

        readline.set_completer(rlcompleter.Completer(namespace).complete)
        # macOS and uv's builds of Python have libedit in place of GNU readline.
        readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
    Console(namespace).interact(BANNER, exitmsg="")
