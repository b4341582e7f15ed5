"""Reads the models and values that solvers print, each in its own way."""
