"""Generators, planted faults, cross-checks and the shrinker for LP and MILP."""
