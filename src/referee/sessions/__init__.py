"""`referee session`: generated and mutated sessions, their planted faults, probes and plan."""
