"""Verdicts on LP and MILP answers."""
