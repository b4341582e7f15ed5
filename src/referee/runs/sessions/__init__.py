"""`referee session`: one live solver for each incremental script, and a row for each query."""
