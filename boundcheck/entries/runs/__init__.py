"""Entries as tasks, and whether each verdict is as declared."""
