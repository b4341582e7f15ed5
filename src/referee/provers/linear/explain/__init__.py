"""Suggestions for an explanation: which rows conflict, and how an optimum moves."""
