"""The trusted part. Only code in this folder decides that a claim is proved, or that a point refutes it."""
