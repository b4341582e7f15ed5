"""Checks certificates in VIPR format, and that one is about a given problem."""
