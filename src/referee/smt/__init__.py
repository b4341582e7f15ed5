"""Trusted: reads SMT-LIB, evaluates models and checks refutations."""
