"""The engine that searches on sets of bits, with counting rules."""
