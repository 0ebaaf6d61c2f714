"""Resolvable designs, their minimum covers, and proofs that anyone can check."""

from kirkman._errors import (
    InputError,
    Interrupted,
    KirkmanError,
    NoCoverError,
    NoDesignError,
    TimeLimitError,
    UnknownDesignError,
)
from kirkman._files import FilePath
from kirkman._progress import Progress, Reporter

__version__ = "0.1.0"

__all__ = [
    "FilePath",
    "InputError",
    "Interrupted",
    "KirkmanError",
    "NoCoverError",
    "NoDesignError",
    "Progress",
    "Reporter",
    "TimeLimitError",
    "UnknownDesignError",
]
