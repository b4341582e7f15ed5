"""Solvers under test and outside validators, each in a limited child process."""
