"""What the geometry and Schatten libraries share: checked arrays and arguments, sampling, and exact numbers as measurements."""
