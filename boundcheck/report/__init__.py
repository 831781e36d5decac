"""Many results as tables, JSON, CSV, a page and plots."""
