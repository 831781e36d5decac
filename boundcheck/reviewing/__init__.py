"""The review of a paper that no one has marked up: what each relation says, what it may use, and whether it follows."""
