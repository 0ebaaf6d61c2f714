"""The `kirkman` command: arguments and presentation only.

Commands import the library inside their bodies, so that `--help` loads no solver.
"""

from kirkman.cli import (  # noqa: F401, I001 (each adds its commands, in the order of --help)
    _conjecture,
    _covers,
    _designs,
    _block_designs,
    _estimators,
    _proofs,
    _tournaments,
)
from kirkman.cli._app import main

__all__ = ["main"]
