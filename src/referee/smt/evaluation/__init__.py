"""Gives terms their values under a model."""
