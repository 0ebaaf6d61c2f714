"""From parameters to a design, to its minimum cover, to a checked proof."""

from kirkman.proofs import verify
from kirkman.solvers import describe, find_design, minimum_cover

# A Steiner triple system on 19 points that the turn x -> x + 1 maps to itself.
design = find_design(19, 3, 1, group=[[range(19)]])
print(design)
print(design.parameters(), f"with {describe(design).automorphisms} automorphisms")

cover = minimum_cover(design, time_limit=60, proof="triples-19.json")
print(cover)
print(verify("triples-19.json").statement)
