"""Plots of bounds and claims."""
