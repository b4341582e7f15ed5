"""Puts what the rules decided into words and facts. Nothing here changes an outcome."""
