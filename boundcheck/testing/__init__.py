"""The engine behind `test` and the properties of a bound: draw instances, climb toward the tightest, shrink a failure."""
