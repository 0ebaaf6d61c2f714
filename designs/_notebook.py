"""The table that a notebook shows for a design."""

from collections.abc import Callable, Container, Hashable, Sequence
from html import escape

import numpy as np

from kirkman.designs._incidence import Incidence, Indices

_SHOWN = 12


def table(
    blocks: Incidence,
    labels: Sequence[Hashable],
    round_sizes: Sequence[int] | None,
    caption: str,
    marked: Container[Hashable],
) -> str:
    """The first rounds or blocks as HTML, with the `marked` points highlighted."""

    def point(number: int) -> str:
        text = escape(str(labels[number]))
        return f"<mark><b>{text}</b></mark>" if labels[number] in marked else text

    def block(number: int) -> str:
        return "{" + ", ".join(_abridged(blocks[number], point)) + "}"

    def row(number: int) -> str:
        cells = _abridged(range(starts[number], starts[number + 1]), block)
        head = f"{'round' if round_sizes else 'block'} {number + 1}"
        return f"<th>{head}</th><td>{'</td><td>'.join(cells)}</td>"

    starts = np.cumsum([0, *(round_sizes or [1] * len(blocks))])
    body = "</tr><tr>".join(_abridged(range(len(starts) - 1), row, "<th>…</th>"))
    heading = f'<caption style="text-align: left">{escape(caption)}</caption>'
    return f'<table style="white-space: nowrap">{heading}<tr>{body}</tr></table>'


def _abridged(items: range | Indices, show: Callable[[int], str], more: str = "…") -> list[str]:
    texts = [show(item) for item in items[:_SHOWN]]
    return [*texts, more] if len(items) > _SHOWN else texts
