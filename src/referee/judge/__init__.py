"""From an answer to a verdict: the one place where a prover's output meets a checker."""
