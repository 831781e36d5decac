"""The exit codes that no verdict gives."""

BAD_INPUT, OUR_FAULT, INTERRUPTED = 2, 4, 130
