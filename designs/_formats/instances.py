"""Readers for the files of numbers in which hitting-set instances and planes are published."""

import re
from math import isqrt

import numpy as np

from kirkman import InputError
from kirkman._arguments import shown, whole_number
from kirkman.designs._costs import MAX_COST
from kirkman.designs._design import MAX_INCIDENCES, MAX_POINTS, Design
from kirkman.designs._incidence import Incidence, Indices

_MOST_DIGITS = 18
_COMMENT = re.compile(r"^ *+c.*", re.IGNORECASE | re.MULTILINE)
_HEADER = re.compile(r"\s*+(p +hs) +\S+ +\S+ *$", re.IGNORECASE | re.MULTILINE)


def _spaced(text: str) -> str:
    """The text with newlines and spaces as its only white space."""
    return re.sub(r"[^\S\n ]", " ", text.replace("\r\n", "\n").replace("\r", "\n"))


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


class _Numbers:
    """The whole numbers of a text, however they wrap over lines, checked as they are taken."""

    def __init__(self, text: str) -> None:
        text = _spaced(text)
        if stray := re.search(r"[^0-9 \n]", text):
            start = max(text.rfind(space, 0, stray.start()) for space in " \n") + 1
            word = text[start : start + 100].split()[0]
            raise InputError(
                f"line {_line_at(text, start)}: expected a whole number from 0, not {shown(word)}"
            )
        codes = np.frombuffer(f" {text} ".encode(), dtype=np.uint8)
        starts, ends = np.flatnonzero(np.diff(codes >= ord("0"))).reshape(-1, 2).T
        self.lines = np.searchsorted(np.flatnonzero(codes == ord("\n")), starts, side="right") + 1
        if (long := ends - starts > _MOST_DIGITS).any():
            line = self.lines[long.argmax()]
            raise InputError(f"line {line}: a number is past the limit of {_MOST_DIGITS} digits")
        self.values = np.fromstring(text, dtype=np.intp, count=len(starts), sep=" ")
        self.taken = 0

    @property
    def left(self) -> int:
        return len(self.values) - self.taken

    def take(self, name: str, least: int, most: int) -> int:
        return int(self.row(1, name, least, most)[0])

    def row(self, count: int, name: str, least: int, most: int) -> Indices:
        row = self.values[self.taken : self.taken + count]
        if len(row) and not least <= row.min() <= row.max() <= most:
            wrong = ((row < least) | (row > most)).argmax()
            whole_number(f"line {self.lines[self.taken + wrong]}: {name}", row[wrong], least, most)
        if len(row) < count:
            line = self.lines.max(initial=1)
            raise InputError(f"the numbers end at line {line}, where {name} should follow")
        self.taken += count
        return row

    def finish(self) -> None:
        if self.left:
            line, value = self.lines[self.taken], self.values[self.taken]
            raise InputError(f"line {line}: {value} is more than the header announces")


def parse_hgr(text: str) -> Design:
    """PACE 2025: comments after `c`, the header `p hs POINTS BLOCKS`, then a block a line."""
    text = _COMMENT.sub("", _spaced(text))
    top = _line_at(text, len(text) - len(text.lstrip()))
    if not (header := _HEADER.match(text)):
        first = text.lstrip().partition("\n")[0]
        raise InputError(f"line {top}: expected 'p hs POINTS BLOCKS', not {shown(first)}")
    numbers = _Numbers(text[: header.start(1)] + text[header.end(1) :])
    points = numbers.take("the number of points", 0, MAX_POINTS)
    count = numbers.take("the number of blocks", 0, MAX_INCIDENCES)
    _, sizes = np.unique(numbers.lines[numbers.taken :], return_counts=True)
    if count != len(sizes):
        raise InputError(f"line {top} announces {count} blocks, but {len(sizes)} follow")
    return _numbered_design(points, numbers.row(numbers.left, "a point", 1, points), sizes)


def parse_stn(text: str) -> Design:
    """Steiner triple covering: `POINTS BLOCKS`, then the triples."""
    numbers = _Numbers(text)
    points = numbers.take("the number of points", 0, MAX_POINTS)
    count = numbers.take("the number of triples", 0, MAX_INCIDENCES // 3)
    members = numbers.row(3 * count, "a point", 1, points)
    numbers.finish()
    return _numbered_design(points, members, np.full(count, 3))


def parse_orlib(text: str) -> Design:
    """OR-Library: `BLOCKS POINTS`, the costs, then each block as a size and its points."""
    numbers = _Numbers(text)
    count = numbers.take("the number of blocks", 0, MAX_INCIDENCES)
    points = numbers.take("the number of points", 0, MAX_POINTS)
    costs = numbers.row(points, "a cost", 0, MAX_COST)
    blocks = [
        numbers.row(numbers.take("a block's size", 1, MAX_POINTS), "a point", 1, points)
        for _ in range(count)
    ]
    numbers.finish()
    members, sizes = np.concatenate([costs[:0], *blocks]), np.fromiter(map(len, blocks), np.intp)
    return _numbered_design(points, members, sizes, dict(enumerate(costs.tolist(), 1)))


def _numbered_design(
    points: int, members: Indices, sizes: Indices, costs: dict[int, int] | None = None
) -> Design:
    """A design on the points 1 to `points`, from its blocks laid end to end."""
    whole_number("the number of places in blocks", len(members), 0, MAX_INCIDENCES)
    # These formats list sets, so a point named twice in a block is there once.
    owners = np.repeat(np.arange(len(sizes)), sizes)
    kept = np.sort(np.unique(owners * (points + 1) + members, return_index=True)[1])
    starts = np.searchsorted(owners[kept], np.arange(len(sizes) + 1))
    blocks = Incidence(points, members[kept] - 1, starts)
    return Design._from_incidence(blocks, tuple(range(1, points + 1)), costs=costs)


def parse_moorhouse(text: str) -> Design:
    """A projective plane: for each of its n²+n+1 points, the n+1 lines through it, from 0."""
    numbers = _Numbers(text)
    whole_number("the number of places in blocks", numbers.left, 0, MAX_INCIDENCES)
    sizes = ((n * n + n + 1, n + 1) for n in range(2, isqrt(numbers.left) + 1))
    count, width = next((size for size in sizes if size[0] * size[1] == numbers.left), (0, 0))
    if count == 0:
        raise InputError(
            f"in Moorhouse's format a plane of order n has (n²+n+1)(n+1) numbers, "
            f"not {numbers.left}"
        )
    records = numbers.row(numbers.left, "a line's number", 0, count - 1).reshape(count, width)
    if (twice := (np.diff(np.sort(records)) == 0).any(axis=1)).any():
        raise InputError(f"line {numbers.lines[twice.argmax() * width]}: a record repeats a number")
    pencils = Design._from_array(records, "", tuple(range(count)))
    if not (verdict := pencils.is_projective_plane()):
        raise InputError(f"not a projective plane: among the lines, {verdict.reason}")
    name = f"projective plane of order {width - 1}"
    return Design._from_incidence(pencils._incidence.dual, pencils.points, name)


def parse_generators(text: str, count: int) -> Indices:
    """Permutations of `count` points and then as many lines; the rows act on the points."""
    numbers = _Numbers(text)
    if numbers.left % (2 * count):
        raise InputError(f"each generator has {2 * count} numbers, but there are {numbers.left}")
    return numbers.row(numbers.left, "an image", 0, 2 * count - 1).reshape(-1, 2 * count)[:, :count]
