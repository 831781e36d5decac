"""What `verify` returns: its results, ready for a terminal or a page."""

from __future__ import annotations

import os

from .tally import Tally


class Report(Tally):
    """Every result beside what was declared of it. It is true if all is as declared, and `report[name]` is one verdict."""

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """One page that works offline, also written to `path` if there is one."""
        from .html.page import page
        from .whole_files import write_file

        html = page(self)
        if path is not None:
            write_file(path, html)
        return html

    def __repr__(self) -> str:
        from .terminal.report_tables import report_text

        return report_text(self, width=120, colour=False)
