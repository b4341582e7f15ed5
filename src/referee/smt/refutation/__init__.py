"""The trusted checker of `unsat` certificates. docs/smt-certificates.md specifies them."""
