"""The guess that every affine plane of order n needs 2n−1 points in a cover."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from kirkman import FilePath, InputError, Interrupted, KirkmanError, Progress, Reporter
from kirkman._internal import Clock, make_folder, one_of, shown
from kirkman.designs import affine_plane, plane_kinds
from kirkman.solvers._cover import minimum_cover
from kirkman.solvers._methods import METHODS
from kirkman.solvers._result import Cover

ORDERS = (2, 3, 4, 5, 7, 8, 9)

# Above this order a search does not end in a sitting, so a plane gets only so many seconds.
_REACH, _SECONDS_BEYOND_REACH = 11, 30
_LEAST_SECONDS = 0.001


@dataclass(frozen=True)
class Finding:
    """The best `cover` found for the affine plane of this `order` and `kind`."""

    order: int
    kind: str
    cover: Cover

    @property
    def conjectured(self) -> int:
        """The size that the conjecture gives, 2n−1."""
        return 2 * self.order - 1

    @property
    def holds(self) -> bool | None:
        """Whether the conjecture holds on this plane, or None if that is still open."""
        if self.cover.size < self.conjectured:
            return False
        return self.cover.optimal or None

    def to_dict(self) -> dict[str, Any]:
        """The finding as plain values for JSON."""
        plane = {"order": self.order, "kind": self.kind, "conjectured": self.conjectured}
        return plane | self.cover.to_dict()


def check_conjecture(
    orders: Iterable[int] = ORDERS,
    *,
    kind: str | None = None,
    method: str | None = None,
    time_limit: float | None = None,
    proofs: FilePath | None = None,
    progress: Reporter | None = None,
) -> tuple[Finding, ...]:
    """The minimum cover of each affine plane of these orders, or of those of one `kind`.

    The default `method` is "search" up to order 9, which assumes no theorem, and "auto" above.
    The planes share `time_limit`; without one, each plane above order 11 gets 30 seconds.
    `proofs` names a folder for the certificates. On Ctrl-C, `kirkman.Interrupted` holds the
    findings so far.
    """
    clock, planes = Clock(time_limit), _planes(orders, kind)
    if method is not None:
        one_of("the method", method, METHODS)
    if proofs is not None:
        make_folder(proofs)
    findings: list[Finding] = []
    try:
        for order, kind in planes:
            plane = affine_plane(order, kind)
            try:
                cover = minimum_cover(
                    plane,
                    method=method or ("search" if order <= max(ORDERS) else "auto"),
                    time_limit=_share(clock, order, len(planes) - len(findings)),
                    proof=None if proofs is None else Path(proofs, f"{kind}-{order}.json"),
                    progress=progress and partial(_report, progress, plane.name),
                )
            except (Interrupted, KirkmanError) as stop:
                if isinstance(stop.best, Cover):
                    findings.append(Finding(order, kind, stop.best))
                raise
            findings.append(Finding(order, kind, cover))
    except KeyboardInterrupt:
        raise Interrupted(tuple(findings)) from None
    except KirkmanError as error:
        error.best = tuple(findings)
        raise
    return tuple(findings)


def _planes(orders: Iterable[int], kind: str | None) -> list[tuple[int, str]]:
    if isinstance(orders, str) or not isinstance(orders, Iterable):
        raise InputError(f"the orders must be a list, such as [7, 9], not {shown(orders)}")
    planes = list(dict.fromkeys((int(n), name) for n in orders for name in plane_kinds(n)))
    if not planes:
        raise InputError("the list of orders is empty")
    if kind is None:
        return planes
    kind = one_of("at these orders, the kind", kind, dict.fromkeys(name for _, name in planes))
    return [plane for plane in planes if plane[1] == kind]


def _share(clock: Clock, order: int, planes_left: int) -> float:
    """A plane that can be settled may take half of the time left; others take equal parts."""
    if order <= _REACH:
        return max(clock.left / min(planes_left, 2), _LEAST_SECONDS)
    if math.isinf(clock.left):
        return _SECONDS_BEYOND_REACH
    return max(clock.left / planes_left, _LEAST_SECONDS)


def _report(progress: Reporter, plane: str, step: Progress) -> None:
    progress(step._replace(stage=f"{plane}: {step.stage}"))
