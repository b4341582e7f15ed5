"""Reads and prints SMT-LIB: tokens, sorts, terms, scripts and transcripts."""
