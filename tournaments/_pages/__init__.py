"""A schedule as text, Markdown, CSV, JSON and HTML."""
