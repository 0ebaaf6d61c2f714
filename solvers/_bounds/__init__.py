"""Lower bounds that need no cases."""
