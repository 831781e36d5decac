import code
import sys
from types import SimpleNamespace

import pytest

from boundcheck.cli import repl


@pytest.mark.parametrize(("library", "binding"), [("GNU readline", "tab: complete"), ("libedit readline", "bind ^I rl_complete")])
def test_tab_is_bound_in_the_line_editors_own_words(monkeypatch, library, binding):
    bound = []
    readline = SimpleNamespace(__doc__=f"editing using {library}.", set_completer=lambda _: None, parse_and_bind=bound.append)
    monkeypatch.setitem(sys.modules, "readline", readline)
    monkeypatch.setattr(code.InteractiveConsole, "interact", lambda *_, **__: None)
    repl._python({})
    assert bound == [binding]
