"""Generated SMT problems, planted faults, and the shrinker of scripts."""
