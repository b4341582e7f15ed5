"""Trusted: reads linear problems and answers, and checks points and certificates."""
