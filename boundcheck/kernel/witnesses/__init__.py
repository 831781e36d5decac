"""What a structured claim says at one exact instance. Only this refutes such a claim, or shows it undefined."""
