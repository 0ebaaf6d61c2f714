"""Checking certificates. All that decides a verdict is in one file on the standard library."""

from kirkman.proofs._verify import (
    HasBlocks,
    HasClasses,
    HasProof,
    Unreadable,
    Verification,
    verify,
)

__all__ = ["HasBlocks", "HasClasses", "HasProof", "Unreadable", "Verification", "verify"]
