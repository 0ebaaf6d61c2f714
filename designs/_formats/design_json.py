"""The JSON form of a design."""

import re
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from numbers import Integral
from typing import Any

from kirkman import InputError
from kirkman._arguments import shown
from kirkman.designs._costs import Cost

FORMAT = "kirkman-design"
VERSION = 1
SCHEDULE_FORMAT = "kirkman-schedule"
SCHEDULE_VERSION = 1

_FRACTION = re.compile(r"[0-9]{1,30}/[1-9][0-9]{0,30}")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def fields_to_json(
    name: str,
    points: Sequence[Hashable],
    blocks: Sequence[Sequence[Hashable]],
    rounds: Sequence[Sequence[Sequence[Hashable]]] | None,
    costs: Mapping[Hashable, Cost] | None,
) -> dict[str, Any]:
    """The parts of a design as plain values."""
    labels = {point: int(point) if isinstance(point, Integral) else point for point in points}
    _check_labels(list(labels.values()), 1, ["the points"])
    value: dict[str, Any] = {"format": FORMAT, "version": VERSION, "name": name}
    value["points"] = list(labels.values())
    if rounds is None:
        value["blocks"] = [list(map(labels.get, block)) for block in blocks]
    else:
        value["rounds"] = [[list(map(labels.get, block)) for block in group] for group in rounds]
    if costs is not None:
        value["costs"] = [str(c) if _is_ratio(c) else _number(c) for c in costs.values()]
    return value


def _is_ratio(cost: Cost) -> bool:
    return isinstance(cost, Fraction) and cost.denominator > 1


def _number(cost: Cost) -> int | float:
    return int(cost) if isinstance(cost, Fraction) else cost


def json_to_fields(value: object) -> dict[str, Any]:
    """The arguments of `Design` that a parsed JSON value stands for."""
    if isinstance(value, list):
        first = next((item for item in value if item), None)
        nested = isinstance(first, list) and isinstance(first[0], list)
        value = {"rounds" if nested else "blocks": value}
    if not isinstance(value, dict):
        raise InputError(f'expected {{"rounds": ...}} or {{"blocks": ...}}, not {shown(value)}')
    given = {key.strip().lower(): item for key, item in value.items() if item is not None}
    _check_version(given.get("format"), given.get("version"))
    if ("rounds" in given) == ("blocks" in given):
        raise InputError('a design has exactly one of the keys "rounds" and "blocks"')
    fields = {key: given[key] for key in ("points", "blocks", "rounds") if key in given}
    levels = {"points": [], "blocks": ["block"], "rounds": ["round", "block"]}
    for key, lists in fields.items():
        _check_labels(lists, len(levels[key]) + 1, [f'"{key}"'], levels[key])
    if "costs" in given:
        fields["costs"] = _costs(given["costs"], fields)
    name = given.get("name")
    return {**fields, "name": _SURROGATE.sub("\ufffd", name) if isinstance(name, str) else ""}


def _check_version(format: object, version: object) -> None:
    for known, newest in (FORMAT, VERSION), (SCHEDULE_FORMAT, SCHEDULE_VERSION):
        if format == known and version != newest:
            kind = known.removeprefix("kirkman-")
            raise InputError(
                f"this {kind} has version {shown(version)}; this kirkman reads version {newest}"
            )


def _check_labels(value: object, depth: int, place: list[str], levels: Sequence[str] = ()) -> None:
    """Refuse anything but lists, `depth` deep, of integers and strings."""
    if not isinstance(value, list):
        raise InputError(f"{', '.join(place)} must be a list, not {shown(value)}")
    if depth > 1:
        for number, item in enumerate(value, 1):
            _check_labels(item, depth - 1, [*place, f"{levels[0]} {number}"], levels[1:])
    elif set(map(type, value)) != {int}:
        for label in value:
            if type(label) is not int and (not isinstance(label, str) or _SURROGATE.search(label)):
                rule = "in JSON a point is an integer or a string"
                raise InputError(f"{', '.join(place)}: {rule}, not {shown(label)}")


def _costs(costs: object, fields: Mapping[str, Any]) -> dict[Hashable, Any]:
    """Costs from a list beside "points", or from an object whose keys spell the points."""
    if isinstance(costs, list) and len(costs) == len(fields.get("points", ())):
        pairs = list(zip(fields.get("points", ()), costs, strict=True))
    elif isinstance(costs, dict):
        groups = fields.get("rounds", [fields.get("blocks", [])])
        points = fields.get("points") or {p for group in groups for block in group for p in block}
        spelled = {str(point): point for point in points}
        if len(spelled) < len(points):
            raise InputError('two points are spelled alike; give "costs" as a list by "points"')
        pairs = [(spelled.get(key, key), cost) for key, cost in costs.items()]
    else:
        raise InputError('"costs" must be an object, or a list as long as "points"')
    return {
        point: Fraction(cost) if isinstance(cost, str) and _FRACTION.fullmatch(cost) else cost
        for point, cost in pairs
    }
