"""Groups, invariants and canonical forms."""
