"""Plain loops compiled by numba, on one thread.

Usage: with_numba.py WORKLOAD TRIALS. It prints the seconds taken, without compiling, and the mean.
"""

import sys
import time

import numpy as np
from numba import njit
from numpy.random import Generator
from numpy.typing import NDArray

BINS = 1001


@njit(inline="always")
def uniform(rng: Generator, sides: int) -> int:
    """Scaling a float is very slightly biased, but much faster than `np.random.randint`."""
    return int(rng.random() * sides)


def check(rng: Generator, parameters: tuple[int, ...]) -> int:
    sides, mr = parameters
    return int(uniform(rng, sides) < mr)


def golem(rng: Generator, parameters: tuple[int, ...]) -> int:
    sides, odds, luck = parameters
    roll = uniform(rng, sides)
    if uniform(rng, odds) != 0:
        roll = min(max(roll - luck, 0), 100)
    return 200 - roll


def fight(rng: Generator, parameters: tuple[int, ...]) -> int:
    hp, spell_ac, period, cap, base_ac, to_hit, die = parameters
    timer = period
    for turn in range(cap):
        ac = base_ac - spell_ac
        for attack in range(2):
            target = to_hit + (ac if ac >= 0 else -(1 + uniform(rng, -ac)))
            if target > 1 + uniform(rng, 20 + attack):
                damage = 2 + uniform(rng, die) + uniform(rng, die)
                if ac < 0:
                    damage = max(1, damage - (1 + uniform(rng, -ac)))
                hp -= damage
        timer -= 1
        if timer == 0:
            timer = period
            spell_ac = max(0, spell_ac - 1)
        if hp <= 0:
            return turn
    return cap


def long_tail(rng: Generator, parameters: tuple[int, ...]) -> int:
    sides, needed, cap = parameters
    for attempt in range(1, cap):
        if uniform(rng, sides) >= needed:
            return attempt
    return cap


def rare_branches(rng: Generator, parameters: tuple[int, ...]) -> int:
    gates, odds, dice, die = parameters
    total = 0
    for _ in range(gates):
        if uniform(rng, odds) == 0:
            for _ in range(dice):
                total += 1 + uniform(rng, die)
    return total


PARAMETERS = {
    check: (107, 30),
    golem: (101, 42, 5),
    fight: (80, 9, 10, 200, 3, 16, 4),
    long_tail: (100, 95, 1000),
    rare_branches: (12, 20, 6, 6),
}


def main(name: str, trials: int) -> None:
    workload = next(workload for workload in PARAMETERS if workload.__name__ == name)
    trial = njit(workload)

    @njit
    def tally(rng: Generator, parameters: tuple[int, ...], trials: int) -> NDArray[np.int64]:
        counts = np.zeros(BINS, dtype=np.int64)
        for _ in range(trials):
            counts[trial(rng, parameters)] += 1
        return counts

    tally(np.random.default_rng(1), PARAMETERS[workload], 1)
    start = time.perf_counter()
    counts = tally(np.random.default_rng(1), PARAMETERS[workload], trials)
    print(time.perf_counter() - start, counts @ np.arange(BINS) / trials)


main(sys.argv[1], int(sys.argv[2]))
