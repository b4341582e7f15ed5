"""Finds the instances of the theories' laws that an assignment calls for."""
