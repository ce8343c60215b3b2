"""Vectorised numpy, on one thread.

Usage: with_numpy.py WORKLOAD TRIALS. It prints the seconds taken and the mean.

Trials run in cache-sized batches of 16-bit integers, finished trials are dropped,
and what is the same for every trial stays a Python integer.
"""

import sys
import time
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

BATCH = 1 << 16
BINS = 1001

Counts: TypeAlias = NDArray[np.int64]


def uniform(rng: Generator, sides: int, n: int) -> NDArray[np.int16]:
    return rng.integers(0, sides, n, dtype=np.int16)


def check(rng: Generator, n: int, counts: Counts, sides: int = 107, mr: int = 30) -> None:
    resisted = np.count_nonzero(uniform(rng, sides, n) < mr)
    counts[0] += n - resisted
    counts[1] += resisted


def golem(rng: Generator, n: int, counts: Counts, sides: int = 101, odds: int = 42, luck: int = 5) -> None:
    roll = uniform(rng, sides, n)
    roll = np.where(uniform(rng, odds, n) != 0, np.clip(roll - luck, 0, 100), roll)
    counts += np.bincount(200 - roll, minlength=BINS)


def fight(
    rng: Generator,
    n: int,
    counts: Counts,
    max_hp: int = 80,
    spell_ac: int = 9,
    period: int = 10,
    cap: int = 200,
) -> None:
    hp = np.full(n, max_hp, dtype=np.int16)
    timer = period
    for turn in range(cap):
        n = hp.size
        ac = 3 - spell_ac
        for attack in range(2):
            target = 16 + ac if ac >= 0 else 15 - uniform(rng, -ac, n)
            hit = target > 1 + uniform(rng, 20 + attack, n)
            damage = 2 + uniform(rng, 4, n) + uniform(rng, 4, n)
            if ac < 0:
                damage = np.maximum(1, damage - 1 - uniform(rng, -ac, n))
            hp -= damage * hit
        timer -= 1
        if timer == 0:
            timer = period
            spell_ac = max(0, spell_ac - 1)
        hp = hp[hp > 0]
        counts[turn] += n - hp.size
        if hp.size == 0:
            return
    counts[cap] += hp.size


def long_tail(
    rng: Generator, n: int, counts: Counts, sides: int = 100, needed: int = 95, cap: int = 1000
) -> None:
    for attempt in range(1, cap):
        done = np.count_nonzero(uniform(rng, sides, n) >= needed)
        counts[attempt] += done
        n -= done
        if n == 0:
            return
    counts[cap] += n


def rare_branches(
    rng: Generator, n: int, counts: Counts, gates: int = 12, odds: int = 20, dice: int = 6, die: int = 6
) -> None:
    total = np.zeros(n, dtype=np.int16)
    for _ in range(gates):
        lucky = np.flatnonzero(uniform(rng, odds, n) == 0)
        total[lucky] += dice + sum(uniform(rng, die, lucky.size) for _ in range(dice))
    counts += np.bincount(total, minlength=BINS)


WORKLOADS: list[Callable[[Generator, int, Counts], None]] = [check, golem, fight, long_tail, rare_branches]


def main(name: str, trials: int) -> None:
    workload = next(workload for workload in WORKLOADS if workload.__name__ == name)
    start = time.perf_counter()
    rng, counts = np.random.default_rng(1), np.zeros(BINS, dtype=np.int64)
    for done in range(0, trials, BATCH):
        workload(rng, min(BATCH, trials - done), counts)
    print(time.perf_counter() - start, counts @ np.arange(BINS) / trials)


main(sys.argv[1], int(sys.argv[2]))
