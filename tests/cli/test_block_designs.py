import json

import pytest
from design_oracle import FANO, coverage, is_resolution

from kirkman.designs import Design, read_design

pytestmark = pytest.mark.slow


def test_a_design_is_built_written_and_described(kirkman, tmp_path):
    run = kirkman("design", 15, 3, 1, "--resolvable", "--output", tmp_path / "kts.json", "--json")
    design = Design.from_json(run.out)
    assert (run.status, run.json["construction"]) == (0, design.name)
    assert read_design(tmp_path / "kts.json") == design
    bare = tmp_path / "bare.json"
    bare.write_text(json.dumps({"blocks": sorted(design.blocks)}))
    facts = kirkman(
        "describe", bare, "--p-rank", 2, "--output", tmp_path / "out.json", "--json"
    ).json
    assert (facts["strength"], facts["lambda"], facts["resolvable"]) == (2, 1, True)
    assert facts["p_ranks"] == {"2": design.p_rank(2)}
    assert is_resolution(read_design(tmp_path / "out.json"), design)
    assert "Round 7" in kirkman("describe", bare).out


def test_a_prescribed_group(kirkman):
    run = kirkman("design", 8, 4, 1, "--strength", 3, "--group", "(0,1,2,3,4,5,6)", "--json")
    assert coverage(Design.from_json(run.out), 3) == {1}
    assert "group of order 7" in run.json["construction"]
    run = kirkman("design", 7, 3, 1, "--group", "(1,2,3,4,5,6,7)")
    assert run.status == 2
    assert "on the points 0 to 6" in run.err


@pytest.mark.parametrize(
    ("arguments", "status", "answer"),
    [
        ((22, 7, 2), 1, {"exists": False, "scope": "parameters"}),
        ((7, 3, 1, "--resolvable"), 1, {"exists": False, "scope": "parameters"}),
        ((7, 3, 1, "--group", "(0,1)"), 1, {"exists": False, "scope": "group"}),
        ((51, 6, 1, "--time-limit", 0.1), 2, {"exists": None}),
        ((22, 7, 2, "--all"), 1, {"count": 0, "complete": True, "designs": []}),
    ],
)
def test_answers_without_a_design(kirkman, arguments, status, answer):
    run = kirkman("design", *arguments, "--json")
    assert run.status == status
    assert run.json == answer | {"reason": run.json["reason"]}
    run = kirkman("design", *arguments)
    assert run.status == status
    assert " design " in run.out + run.err


def test_all_designs(kirkman, tmp_path):
    run = kirkman("design", 8, 4, 3, "--all", "--output", tmp_path / "all", "--json")
    assert (run.status, run.json["count"], run.json["complete"]) == (0, 4, True)
    written = {read_design(path) for path in (tmp_path / "all").iterdir()}
    assert written == {Design.from_json(json.dumps(design)) for design in run.json["designs"]}
    assert "Found 1 design up to" in kirkman("design", 8, 4, 3, "--all", "--resolvable").out
    run = kirkman("design", 19, 3, 1, "--all", "--time-limit", 0.01)
    assert run.status == 0
    assert "There may be more" in run.out


def test_describe_leaves_its_input_alone(kirkman, tmp_path):
    (file := tmp_path / "fano.json").write_text(json.dumps(FANO))
    assert kirkman("describe", file, "--output", file).status == 2
    run = kirkman("describe", file, "--output", tmp_path / "rounds.json")
    assert "Automorphisms: 168\nResolvable: no" in run.out
    assert list(tmp_path.iterdir()) == [file]
