"""Programs for contributors. They are not installed."""
