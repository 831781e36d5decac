"""How far can this bound be believed? Proofs that replay, exact counterexamples and honest tests."""
