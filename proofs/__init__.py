"""Checking certificates. All that decides a verdict is in one file on the standard library."""

from kirkman.proofs._verify import (
    CensusLike,
    CoverLike,
    DesignLike,
    Unreadable,
    Verification,
    verify,
)

__all__ = ["CensusLike", "CoverLike", "DesignLike", "Unreadable", "Verification", "verify"]
