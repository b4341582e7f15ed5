"""A file per theory: its operators, with the sort rule and the meaning of each."""
