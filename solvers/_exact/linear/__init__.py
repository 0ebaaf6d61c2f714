"""Branch and bound on the linear relaxation, with symmetry and cuts."""
