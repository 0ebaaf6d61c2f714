"""Random groups to prescribe, and subgroups that may fix a round."""

from random import Random

import numpy as np

from kirkman.designs._families.action import Action, generated
from kirkman.designs._families.algebra import addition_table
from kirkman.designs._fields import field_orders
from kirkman.designs._incidence import Indices
from kirkman.solvers._finding.groups import random_orders, unit_vectors


def translation_orders(points: int, block_size: int, rounds: int) -> list[int]:
    """The numbers of translations worth trying, given how many points each leaves fixed."""
    spare = points - 1 - rounds * (block_size - 1)
    return [
        order
        for order in range(max(block_size, points // (2 * block_size)), points + 1)
        # A fixed point meets the translates of a table mate in different rounds.
        if points % order == 0
        or (points % order <= spare + 1 and rounds * (block_size - 1) % order == 0)
        or (points % order == block_size and (rounds - 1) * (block_size - 1) % order == 0)
    ]


def field_action(points: int, block_size: int, order: int, random: Random) -> Action | None:
    """An abelian group on k − 1 copies, which the additive group of GF(k − 1) permutes.

    It permutes k − 1 fixed points likewise, if there are so many. None if the numbers do not fit.
    """
    copies, fixed = divmod(points, order)
    factors = field_orders(copies)
    if copies != block_size - 1 or factors is None:
        return None
    orders = random_orders(order, random)
    moves = np.tile(np.arange(copies + fixed), (copies, 1))
    moves[:, :copies] = addition_table(factors)
    if fixed >= copies:
        moves[:, copies : 2 * copies] = moves[:, :copies] + copies
    multipliers = [(unit_vectors(orders), moves[k].tolist()) for k in unit_vectors(factors)]
    return Action(orders, copies, fixed, multipliers)


def random_subgroups(action: Action, random: Random) -> list[Indices]:
    """The whole group, then some subgroups, each as all of its permutations."""
    translations = action.translations()
    points = translations.shape[1]
    multipliers = generated(action.multiplications(), points)

    def parts(group: Indices) -> list[Indices]:
        found = [group, group[:1]]
        for count in (1, 1, 1, 1, 2, 2):
            found.append(generated(random.choices(list(group), k=count), points))
        return list({frozenset(map(bytes, part)): part for part in found}.values())

    subgroups = []
    tops = parts(multipliers)
    for normal in parts(translations):
        shifts = np.zeros(points, dtype=bool)
        shifts[normal[:, 0]] = True
        for top in tops:
            if shifts[top[:, normal[:, 0]] % len(translations)].all():
                subgroups.append(normal[:, top].reshape(-1, points))
    return subgroups
