"""The HTML report and the local page."""
