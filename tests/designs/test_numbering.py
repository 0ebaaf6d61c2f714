"""Scripts and certificates name points by number, so the numbering of 0.1.0 must stay."""

from hashlib import sha256

import pytest

from kirkman.designs import affine_plane, affine_space, projective_space, resolvable_design

RELEASED = [
    (affine_plane, (2, "field"), "f2f0e5d1f968"),
    (affine_plane, (4, "field"), "9597afe01736"),
    (affine_plane, (7, "field"), "4a31fcc6de59"),
    (affine_plane, (8, "field"), "de5e681e87bd"),
    (affine_plane, (9, "field"), "4d6014167f93"),
    (affine_plane, (9, "hall"), "22c1748aa7ae"),
    (affine_plane, (9, "hall-ordinary"), "cc6807abd269"),
    (affine_plane, (9, "dual-hall"), "c9e41f8908e2"),
    (affine_plane, (9, "dual-hall-ordinary"), "e2816573bdb9"),
    (affine_plane, (9, "hughes"), "5cf817fe36db"),
    (affine_plane, (9, "hughes-ordinary"), "981b827c5325"),
    (affine_plane, (16, "field"), "8736d9ba6b2f"),
    (affine_plane, (16, "hall"), "aaf8480ec2c3"),
    (affine_plane, (16, "hall-ordinary"), "a9074505b5a8"),
    (affine_plane, (16, "dual-hall"), "4a3bcabc72ce"),
    (affine_plane, (16, "dual-hall-ordinary"), "05f94c963897"),
    (affine_plane, (25, "field"), "babdd9f20354"),
    (affine_plane, (25, "hall"), "ad737799a1d3"),
    (affine_plane, (25, "hall-ordinary"), "e986845f3c53"),
    (affine_plane, (25, "dual-hall"), "ad6fd7a7b8dc"),
    (affine_plane, (25, "dual-hall-ordinary"), "4302e208c157"),
    (affine_plane, (25, "hughes"), "e5de7ab7f62e"),
    (affine_plane, (25, "hughes-ordinary"), "709028d7bd6d"),
    (affine_plane, (27, "field"), "b542f0696550"),
    (affine_space, (3, 2), "50c7bdf06d5b"),
    (affine_space, (3, 4), "a7cfef9ac63c"),
    (affine_space, (4, 3), "6e53add0c36e"),
    (affine_space, (3, 3, "hyperplanes"), "8e6f4cd12c5f"),
    (projective_space, (3, 4, "hyperplanes"), "08645ce76118"),
    (projective_space, (2, 9), "68062854e4cc"),
    (projective_space, (3, 3), "58838574f993"),
    (projective_space, (4, 2), "8a8c2fd5842f"),
    (resolvable_design, (8, 2), "ac331cdea709"),
    (resolvable_design, (12, 3), "adc51622f0cd"),
    (resolvable_design, (15, 3), "8dad2e2c69fb"),
    (resolvable_design, (21, 3), "3d8d954a46f5"),
    (resolvable_design, (27, 3), "409829976f5d"),
    (resolvable_design, (16, 4), "9597afe01736"),
    (resolvable_design, (28, 4), "271d6e697915"),
    (resolvable_design, (32, 4), "b7540393db24"),
    (resolvable_design, (40, 4), "176469d1ec7e"),
    (resolvable_design, (64, 4), "a7cfef9ac63c"),
    (resolvable_design, (45, 5), "646a63d68eb9"),
    (resolvable_design, (64, 8), "de5e681e87bd"),
    (resolvable_design, (81, 9), "4d6014167f93"),
    (resolvable_design, (100, 4), "13249ac1ad67"),
    # In GF(64) and GF(81) the schedules number the elements differently from the planes.
    (resolvable_design, (244, 4), "a2b121af1bc3"),
    (resolvable_design, (320, 5), "59e6de5f87cc"),
]


@pytest.mark.parametrize(("build", "arguments", "digest"), RELEASED)
def test_points_and_blocks_keep_their_numbers(build, arguments, digest):
    design = build(*arguments)
    assert sha256(repr((design.points, design.blocks)).encode()).hexdigest()[:12] == digest
