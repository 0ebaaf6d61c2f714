"""Writing out numbers that are too long for `str`, such as the order of a large group.

Python refuses to convert over 4,300 digits either way. That limit stays, as it guards our readers.
"""

from decimal import Decimal
from numbers import Rational


def digits(number: Rational | int, *, commas: bool = False) -> str:
    """An integer or a fraction in full."""
    top, bottom = (
        format(Decimal(int(part)), "," if commas else "")
        for part in (number.numerator, number.denominator)
    )
    return top if bottom == "1" else f"{top}/{bottom}"
