"""The marked displays of a .tex file, as steps."""
