"""The local page of `referee serve`."""
