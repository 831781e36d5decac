"""Reports and listings for a terminal."""
