"""Small covers by local search."""
