"""Finding a schedule: starts, annealing, bounds and hosts."""
