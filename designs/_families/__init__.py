"""Families of designs. A construction never searches."""
