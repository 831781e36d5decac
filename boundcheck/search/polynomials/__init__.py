"""Evidence for polynomial steps: the identities and subdivisions that the rules `combine` and `subdivide` check."""
