"""A finished proof, in words. Nothing here bears on a verdict."""
