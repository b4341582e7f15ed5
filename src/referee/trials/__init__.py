"""Asks one solver one problem and judges the answer. `Trial.run` gives one `Record`."""
