"""`check`, `chain` and `test`: budgets and the order of attempts."""
