"""Exhaustive proof: cases, the engines that decide them, and running those as jobs."""
