"""LaTeX documents, read by TeX's rules and never run. This layer knows no mathematics."""
