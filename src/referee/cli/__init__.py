"""The `referee` command: a file per subcommand."""
