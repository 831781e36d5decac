"""What people type, paste and write in papers, as terms and claims. Nothing is ever evaluated as Python.

A text is scanned into tokens (scan_text, scan_latex), its lines are joined (layout) and its brackets paired (brackets).
One grammar parses the tokens and one builder makes drafts of them, refusing whatever has two readings. If a name then
turns out to be a sequence, all is read again. Last, `meaning` settles what each name is, and makes terms of the drafts.
"""

from .ways_in import read, read_expression, read_value, read_where

__all__ = ["read", "read_expression", "read_value", "read_where"]
