"""Terms without variables: their exact or enclosed values, integrals included."""
