"""Deciding one labeling."""
