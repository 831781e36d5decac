"""Limits on input, well above real use. docs/limits.md lists them."""

MAX_TEXT_LENGTH = 20_000
MAX_DEPTH = 200
MAX_VARIABLES = 64
MAX_DIGITS = 10_000
