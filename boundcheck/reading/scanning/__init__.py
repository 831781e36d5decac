"""Text in any notation, as tokens."""
