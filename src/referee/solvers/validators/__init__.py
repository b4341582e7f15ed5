"""Outside programs that check SMT models."""
