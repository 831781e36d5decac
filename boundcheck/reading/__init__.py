"""What people type, paste and write in papers, as terms and claims. Nothing is ever evaluated as Python.

A text is scanned into tokens (scan_text, scan_latex), its lines are joined (layout) and its brackets paired (brackets).
One grammar parses the tokens and one builder makes terms of them, refusing whatever has two readings.
"""

from .ways_in import read, read_expression, read_value, read_where

__all__ = ["read", "read_expression", "read_value", "read_where"]
