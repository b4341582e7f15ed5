"""Searches for the optimum of a linear problem, and for a certificate of it."""
