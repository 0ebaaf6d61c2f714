"""`schedule` for tests: its search is bounded by counted work, and never by the clock."""

from unittest.mock import patch

from kirkman import tournaments
from kirkman.tournaments._engine import annealing, search

BRIEF = 4_000_000


def schedule(*arguments, longest_run=150_000_000, time_limit=None, **options):
    def run_lengths(event):
        most = longest_run // annealing.sweep_work(event)
        return [sweeps for sweeps in annealing.run_lengths(event) if sweeps <= most]

    with patch.object(search, "run_lengths", run_lengths):
        return tournaments.schedule(*arguments, time_limit=time_limit, **options)
