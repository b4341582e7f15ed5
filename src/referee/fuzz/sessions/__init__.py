"""Incremental SMT sessions: generated ones, mutations of real ones, and planted faults."""
