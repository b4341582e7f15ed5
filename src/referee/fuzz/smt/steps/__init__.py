"""The steps of the shrinker, and what they know of a script."""
