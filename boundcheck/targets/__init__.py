"""From what a user names to what there is to verify."""
