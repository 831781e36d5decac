"""What the rest of the paper says of a step: the kinds of its symbols, and the relations that it may use."""
