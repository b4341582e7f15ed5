"""The untrusted search for SMT refutations and models."""
