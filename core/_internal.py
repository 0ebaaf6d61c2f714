"""What this package lends to the others, beside its public names. Users should not import it."""

from kirkman._arguments import one_of, seconds_allowed, shown, whole_number
from kirkman._clock import Clock, OutOfTime
from kirkman._compiling import compiled, compiled_in_place, inlined, jit_switched_on
from kirkman._digits import digits
from kirkman._files import (
    MAX_FILE_BYTES,
    STANDARD_INPUT,
    as_text,
    check_distinct,
    check_writable,
    located,
    make_folder,
    parse_json,
    read_bytes,
    read_text,
    write_file,
)

__all__ = [
    "MAX_FILE_BYTES",
    "STANDARD_INPUT",
    "Clock",
    "OutOfTime",
    "as_text",
    "check_distinct",
    "check_writable",
    "compiled",
    "compiled_in_place",
    "digits",
    "inlined",
    "jit_switched_on",
    "located",
    "make_folder",
    "one_of",
    "parse_json",
    "read_bytes",
    "read_text",
    "seconds_allowed",
    "shown",
    "whole_number",
    "write_file",
]
