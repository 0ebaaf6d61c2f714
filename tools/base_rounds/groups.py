"""Random groups to prescribe, and subgroups that may fix a round."""

from math import gcd, prod
from random import Random

import numpy as np

from kirkman.designs._families.action import Action, generated
from kirkman.designs._families.algebra import addition_table, divisors, field_orders, linear_map
from kirkman.designs._incidence import Indices

MAX_MULTIPLIERS = 64
MAX_ORDER = 2000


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


def random_action(points: int, block_size: int, order: int, random: Random) -> Action:
    """An abelian group of this order, with up to three multipliers."""
    copies, fixed = divmod(points, order)
    action = Action(random_orders(order, random), copies, fixed)
    count = random.choice([0, 1, 1, 1, 2, 2, 2, 3])
    size = 1
    for _ in range(20):
        if len(action.multipliers) == count:
            break
        moves = _random_moves(copies, random) + [copies + i for i in _random_moves(fixed, random)]
        multiplier = _random_automorphism(list(action.orders), random), moves
        larger = action._replace(multipliers=[*action.multipliers, multiplier])
        most = min(MAX_MULTIPLIERS, MAX_ORDER // order)
        elements = generated(larger.multiplications(), points, most)
        unmoved = (elements[1:] == elements[0]).sum(axis=1)
        if size < len(elements) <= most and unmoved.max() <= 4 * block_size:
            action, size = larger, len(elements)
    return action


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
    multipliers = [(_generators(orders), moves[k].tolist()) for k in _generators(factors)]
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


def random_orders(order: int, random: Random) -> list[int]:
    """The cyclic factors of an abelian group, most often one with many automorphisms."""
    orders = []
    while order > 1:
        prime = divisors(order)[1]
        powers = [d for d in divisors(order) if d % prime == 0 and field_orders(d)]
        orders.append(random.choice([prime, random.choice(powers)]))
        order //= orders[-1]
    return orders


def _random_automorphism(orders: list[int], random: Random) -> list[int]:
    """A random power of a random automorphism, as the images of the generators."""
    size = prod(orders)
    while True:
        digits = [[random.randrange(0, n, n // gcd(m, n)) for m in orders] for n in orders]
        images = np.ravel_multi_index(tuple(np.array(digits)), orders)
        automorphism = linear_map(orders, images.tolist())
        if np.count_nonzero(automorphism) == size - 1:
            break
    powers = generated([automorphism], size)
    power = powers[random.choice(divisors(len(powers))) % len(powers)]
    return [int(power[generator]) for generator in _generators(orders)]


def _generators(orders: list[int]) -> list[int]:
    return [prod(orders[place + 1 :]) for place in range(len(orders))]


def _random_moves(count: int, random: Random) -> list[int]:
    """A permutation whose cycles have one length, apart from some fixed points."""
    length = random.randint(1, max(count, 1))
    moves = list(range(count))
    shuffled = random.sample(moves, count)
    for start in range(0, count - length + 1, length):
        cycle = shuffled[start : start + length]
        for source, target in zip(cycle, cycle[1:] + cycle[:1], strict=True):
            moves[source] = target
    return moves
