import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from design_oracle import FANO, as_sets, generators_text, moorhouse_text, small_blocks
from hypothesis import given, settings
from hypothesis import strategies as st

from kirkman import InputError
from kirkman.designs import (
    Design,
    affine_plane,
    projective_completion,
    read_design,
    read_generators,
)

SAMPLES = Path(__file__).parents[1] / "samples"
SINGER = [[(point + 1) % 7 for point in range(7)], [2 * point % 7 for point in range(7)]]
PLANE = Design(FANO, points=range(7))
TEXTS = {
    "json": '{"points": [1, "b", 3], "rounds": [[[1, "b"], [3]]], "costs": {"b": 2.5}}\n',
    "hgr": "c a comment\np hs 5 3\n1 2\nc another\n2 3 4\n4\n",
    "stn": "5 3\n1 2 3\n1 4 5\n2 3 5\n",
    "orlib": "2 3\n5 7\n1000\n2\n1 2\n2 3\n2\n",
    "moorhouse": moorhouse_text(PLANE),
    "generators": generators_text(PLANE, SINGER),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "input.txt"

    def read(text, format):
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return read_generators(path, PLANE) if format == "generators" else read_design(path, format)

    return read


def test_the_sample_of_version_1_is_read_and_written():
    design = read_design(SAMPLES / "design-v1.json")
    assert design.rounds == ((("Björn", 7), ("7",)), ((7, "7"),))
    assert design.costs == {"Björn": 2, 7: 0.5, "7": Fraction(1, 3), "idle": 1}
    assert design.to_json() + "\n" == (SAMPLES / "design-v1.json").read_text(encoding="utf-8")


@given(small_blocks, st.lists(st.integers() | st.text(), min_size=6, max_size=6, unique=True))
def test_json_gives_back_what_went_in(blocks, labels):
    named = [[labels[point] for point in block] for block in blocks]
    costs = dict(zip(labels, [0, 0.1, Fraction(2, 7), Fraction(4), 10**12], strict=False))
    for design in Design(named, points=labels, costs=costs), Design(rounds=[[b] for b in named]):
        again = Design.from_json(design.to_json())
        assert (again, again.points) == (design, design.points)


def test_json_may_be_a_bare_list_or_a_schedule():
    assert Design.from_json("[[1, 2], [2, 3]]") == Design([[1, 2], [2, 3]])
    assert Design.from_json("[[], [[1, 2]]]") == Design(rounds=[[], [[1, 2]]])
    assert Design.from_json('{" Blocks": [[1]], "rounds": null}') == Design([[1]])
    assert len(read_design(SAMPLES / "schedule-v1.json").rounds) == 2


def test_a_label_that_json_cannot_hold_is_not_written():
    with pytest.raises(InputError, match=r"integer or a string, not \(1, 2\)"):
        Design([[(1, 2)]]).to_json()


def test_each_format_of_numbers(read):
    assert read(TEXTS["hgr"], "hgr") == Design([[1, 2], [2, 3, 4], [4]], points=range(1, 6))
    assert read(TEXTS["stn"], "stn") == Design([[1, 2, 3], [1, 4, 5], [2, 3, 5]])
    assert read(TEXTS["orlib"], "orlib") == Design([[1, 2], [3, 2]], costs={1: 5, 2: 7, 3: 1000})
    assert read(TEXTS["generators"], "generators").order() == 21
    assert read("p hs 3 2\n3 1 3\n1 1\n", "hgr").blocks == ((3, 1), (1,))
    assert read("p hs 0 0", "hgr") == read("0 0", "stn") == Design([])


def test_a_record_of_moorhouse_is_a_point(read):
    plane = projective_completion(affine_plane(9, "hall"))
    found = read(moorhouse_text(plane), "moorhouse")
    assert list(as_sets(found.blocks)) == list(as_sets(plane.blocks))


@given(small_blocks)
def test_random_instances_are_read_as_written(read, blocks):
    blocks = [[point + 1 for point in block] for block in blocks]
    rows = [" ".join(map(str, block)) for block in blocks]
    assert read("\n".join([f"p hs 6 {len(rows)}", *rows]), "hgr") == Design(
        blocks, points=range(1, 7)
    )
    counted = [f"{len(block)}\n{row}" for block, row in zip(blocks, rows, strict=True)]
    assert read(" ".join([f"{len(rows)} 6 1 1 1 1 1 9", *counted]), "orlib") == Design(
        blocks, points=range(1, 7), costs={6: 9}
    )


@pytest.mark.parametrize("format", TEXTS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\t"),
        lambda text: "\n " + text.replace("\n", "  \n\n "),
        str.rstrip,
    ],
)
def test_the_way_a_file_is_saved_makes_no_difference(read, format, save):
    assert read(save(TEXTS[format]), format) == read(TEXTS[format], format)


@pytest.mark.parametrize("format", ["json", "hgr", "stn", "orlib"])
def test_the_extension_picks_the_format(read, format, tmp_path):
    path = tmp_path / f"design.{format.upper()}"
    path.write_text(TEXTS[format])
    assert read_design(path) == read(TEXTS[format], format)


@pytest.mark.parametrize(
    ("text", "format"),
    [
        *((TEXTS[format], format) for format in ("stn", "orlib", "moorhouse")),
        ("9 12\n1 2 3\n4 5 6\n", "stn"),
    ],
)
def test_a_file_of_numbers_named_txt_asks_for_its_format(read, text, format):
    with pytest.raises(InputError, match=f"--format {format}"):
        read(text, None)


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("json", '{"blocks": [[1, 2]\n', "malformed JSON at line 2"),
        ("json", "[" * 100_000 + "]" * 100_000, "nested too deeply"),
        ("json", f"[[{'9' * 5000}]]", "too many digits"),
        ("json", "7", 'expected {"rounds"'),
        ("json", "{}", 'exactly one of the keys "rounds" and "blocks"'),
        ("json", '{"rounds": [[[1], [2, 1.5]]]}', "round 1, block 2: in JSON a point is"),
        ("json", "[[1, true]]", "an integer or a string, not true"),
        ("json", '{"rounds": [[1, 2]]}', "round 1, block 1 must be a list"),
        ("json", "[[[1, 2], [2]]]", "round 1 holds 2 twice"),
        ("json", '{"blocks": [[1]], "costs": [1]}', 'a list as long as "points"'),
        ("json", '{"blocks": [[1, "1"]], "costs": {"1": 2}}', "spelled alike"),
        ("json", '{"format": "kirkman-design", "version": 2}', "design has version 2"),
        ("json", '{"format": "kirkman-schedule", "version": 2}', "schedule has version 2"),
        ("hgr", "c\n\n1 2\n", "line 3: expected 'p hs POINTS BLOCKS', not '1 2'"),
        ("hgr", "p ds 2 1\n1 2\n", "line 1: expected 'p hs"),
        ("hgr", "p hs 100000000000 1\n1\n", "line 1: the number of points is 100000000000, past"),
        ("hgr", "p hs 1 100000000000\n1\n", "the number of blocks is 100000000000, past"),
        ("hgr", "c\np hs 2 2\n1 2\n", "line 2 announces 2 blocks, but 1 follow"),
        ("hgr", "p hs 2 2\n1\nc\n0 1\n", "line 4: a point must be at least 1, not 0"),
        ("hgr", "p hs 2 1\n1,2\n", "line 2: expected a whole number from 0, not '1,2'"),
        ("stn", "100000000000 1\n1 2 3", "past the limit of 1,000,000"),
        ("stn", "3 6000000\n1 2 3", "the numbers end at line 2, where a point should follow"),
        ("stn", "```\n```", "where the number of points should follow"),
        ("hgr", "c only a comment", "expected 'p hs POINTS BLOCKS'"),
        ("stn", "3 1\n1 2 4", "line 2: a point is 4, past the limit of 3"),
        ("stn", "3 1\n1 2 3\n1", "line 3: 1 is more than the header announces"),
        ("stn", "3 1\n1 2 " + "9" * 30, "line 2: a number is past the limit of 18 digits"),
        ("orlib", "1 100000000000\n1", "past the limit of 1,000,000"),
        ("orlib", "1 1\n-1\n1 1", "line 2: expected a whole number from 0, not '-1'"),
        ("orlib", "1 1\n1\n0", "line 3: a block's size must be at least 1"),
        ("orlib", "20000000 1\n1\n1 1", "where a block's size should follow"),
        ("moorhouse", "0 1 2\n", "(n²+n+1)(n+1) numbers, not 3"),
        ("moorhouse", "0 1 7\n" * 7, "line 1: a line's number is 7, past the limit of 6"),
        ("moorhouse", "0 1 2\n" * 6 + "3 4 3", "line 7: a record repeats a number"),
        ("moorhouse", "0 1 2\n" * 7, "not a projective plane: among the lines, 0 and 1 share 7"),
        ("generators", "0 1 2", "each generator has 14 numbers, but there are 3"),
        ("generators", "0 " * 14, "generator 1 is not a permutation"),
        ("generators", "1 0 2 3 4 5 6 7 8 9 10 11 12 13", "does not map block 2 to a block"),
        *((format, " \n", "the file is empty") for format in TEXTS),
        *((format, b"1\n\xff", "line 2 is not UTF-8") for format in TEXTS),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_bad_file_is_refused_with_its_name_and_fault(read, format, text, message):
    with pytest.raises(InputError, match=r"input\.txt: .*" + re.escape(message)):
        read(text, format)


def test_a_missing_file_a_folder_and_an_unknown_format(tmp_path):
    for path in tmp_path / "absent.json", tmp_path:
        with pytest.raises(InputError, match="cannot read"):
            read_design(path)
    with pytest.raises(InputError, match="the format must be one of"):
        read_design(tmp_path, "xml")


def outcome(read, text, format):
    """A reader either refuses a text or gives something well formed."""
    try:
        found = read(text, format)
    except InputError as error:
        assert "input.txt" in str(error)
        return
    if format == "generators":
        for generator in found.generators:
            assert as_sets(FANO, dict(enumerate(generator.array_form))) == as_sets(FANO)
    else:
        assert Design.from_json(found.to_json()) == found


PIECES = st.sampled_from(
    [*'0123456789 \n\r\t\0\x1c\xa0-.,c²٣"[]{}', "", "p hs", "9" * 12, "9" * 19]
)


@pytest.mark.parametrize("format", TEXTS)
@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 80), st.integers(0, 3), PIECES), min_size=1, max_size=3))
def test_fuzzed_files(read, format, edits):
    text = TEXTS[format]
    for place, length, piece in edits:
        place %= len(text) + 1
        text = text[:place] + piece + text[place + length :]
    outcome(read, text, format)


KEYS = st.sampled_from(["blocks", "rounds", "points", "costs", "name", "format", "version", "1"])
VALUES = st.recursive(
    st.sampled_from([0, 1, 2, "1", "1/2", "1/0", "\ud800", "kirkman-design", None, True, 1e999]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=8,
)


@given(VALUES, st.dictionaries(KEYS, VALUES, max_size=2))
def test_fuzzed_json_values(read, value, changes):
    outcome(read, json.dumps(value), "json")
    outcome(read, json.dumps({"blocks": [[1, 2]], **changes}), "json")


def test_a_code_block_from_a_forum_is_read(read):
    assert read("```json\n[[1, 2]]\n```\n", "json") == Design([[1, 2]])
