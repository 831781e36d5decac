"""The engine of the proof search, and what its tactics share. Every move is spelt out in kernel rules."""
