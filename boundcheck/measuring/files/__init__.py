"""Arrays from data files."""
