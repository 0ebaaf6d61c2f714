"""The search that found the stored base rounds; `python -m tools.base_rounds` runs it."""
