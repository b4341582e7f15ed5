"""Readers of solvers' solution files, one for each solver."""
