"""Writing the proofs that `kirkman.proofs` checks."""
