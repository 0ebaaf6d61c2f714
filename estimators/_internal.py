"""What this package lends to the others, beside its public names. Users should not import it."""

from kirkman.estimators._distribution import visible_values
from kirkman.estimators._simulation import ENOUGH_SIMULATIONS

__all__ = [
    "ENOUGH_SIMULATIONS",
    "visible_values",
]
