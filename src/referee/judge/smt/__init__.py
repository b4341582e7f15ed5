"""Verdicts on SMT answers."""
