"""Incidence matrices, with points as rows, and their ranks."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kirkman import InputError
from kirkman._internal import jit_switched_on, shown, whole_number
from kirkman.designs._fields import import_galois
from kirkman.designs._incidence import Incidence

MAX_ENTRIES = 50_000_000
MAX_ELIMINATION = 4 * 10**9
MAX_PRIME = 2**31 - 1


def matrix_of(blocks: Incidence) -> NDArray[np.int64]:
    """A 1 where the point of the row lies in the block of the column."""
    _check_size(blocks.point_count, len(blocks))
    # A narrower type would overflow in the products that people take of this matrix.
    matrix = np.zeros((blocks.point_count, len(blocks)), dtype=np.int64)
    matrix[blocks.members, blocks.owners] = 1
    return matrix


def columns_of(matrix: ArrayLike) -> Incidence:
    """The blocks of a matrix of zeros and ones."""
    try:
        entries = np.asarray(matrix)
    except ValueError:
        raise InputError("the rows of an incidence matrix must have one length") from None
    if entries.ndim != 2 or entries.dtype.kind not in "biufO":
        raise InputError(f"an incidence matrix is a table of zeros and ones, not {shown(matrix)}")
    _check_size(*entries.shape)
    if (wrong := (entries != 0) & (entries != 1)).any():
        row, column = np.argwhere(wrong)[0].tolist()
        value = shown(entries.item(row, column))
        raise InputError(f"row {row + 1}, column {column + 1} holds {value}, not 0 or 1")
    owners, members = np.nonzero(entries.T)
    sizes = np.bincount(owners, minlength=entries.shape[1])
    if not sizes.all():
        raise InputError(f"column {sizes.argmin() + 1} is all zeros, and a block cannot be empty")
    return Incidence(len(entries), members, np.append(0, np.cumsum(sizes)))


def p_rank(blocks: Incidence, prime: int) -> int:
    """The rank of the incidence matrix over the integers modulo `prime`."""
    prime = whole_number("the prime", prime, 2, MAX_PRIME)
    short, long = sorted([blocks.point_count, len(blocks)])
    if short * short * long > MAX_ELIMINATION:
        raise InputError(
            f"the rank of a {short:,} × {long:,} matrix is past the limit of "
            f"{MAX_ELIMINATION:,} steps"
        )
    galois = import_galois()
    if not galois.is_prime(prime):
        raise InputError(f"the p-rank needs a prime, not {prime}")
    with jit_switched_on():
        return int(np.linalg.matrix_rank(galois.GF(prime)(matrix_of(blocks)))) if short else 0


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_ENTRIES:
        raise InputError(
            f"a {rows:,} × {columns:,} matrix is past the limit of {MAX_ENTRIES:,} entries"
        )
