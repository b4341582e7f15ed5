"""Generated problems, planted faults and shrinkers."""
