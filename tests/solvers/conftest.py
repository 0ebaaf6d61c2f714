import pytest

from kirkman.solvers import _methods
from kirkman.solvers._exact import cpsat
from kirkman.solvers._exact.bitset import search


@pytest.fixture
def hard(monkeypatch):
    """Treat small problems as big ones: start from a poor cover, split fully, and slice jobs."""
    monkeypatch.setattr(_methods, "_find_good_cover", lambda run: None)
    monkeypatch.setattr(_methods, "_walk_briefly", lambda *_, **__: None)
    monkeypatch.setattr(_methods, "_is_large_orbit", lambda size, problem: True)
    monkeypatch.setattr(cpsat, "optimise", lambda *_, **__: None)
    monkeypatch.setattr(cpsat, "EASY_PICKS", 1)
    monkeypatch.setattr(search, "EASY_STEPS", 0)
    monkeypatch.setattr(search, "SLICE", 0)
    monkeypatch.setattr(search, "WORK_PER_CALL", 0)
