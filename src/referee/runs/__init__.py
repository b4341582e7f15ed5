"""Drives a solver over many inputs and keeps the run folder."""
