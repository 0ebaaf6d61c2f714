"""The points that make a Swiss top cut, and the KOs that win a battle royale."""

from kirkman.estimators._distribution import Distribution
from kirkman.estimators._exact import ExactCut, exact_cut
from kirkman.estimators._knockouts import Extinction, Knockouts, knockouts
from kirkman.estimators._normal import NormalCut, normal_cut
from kirkman.estimators._outlook import Outlook
from kirkman.estimators._simulation import RecordChance, SimulatedCut, simulated_cut
from kirkman.estimators._swiss import Record, Swiss

__all__ = [
    "Distribution",
    "ExactCut",
    "Extinction",
    "Knockouts",
    "NormalCut",
    "Outlook",
    "Record",
    "RecordChance",
    "SimulatedCut",
    "Swiss",
    "exact_cut",
    "knockouts",
    "normal_cut",
    "simulated_cut",
]
