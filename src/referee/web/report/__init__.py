"""Run folders as one HTML page, or as JUnit XML."""
