"""Small covers, greedily and by local search."""
