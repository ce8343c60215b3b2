"""Exact distributions in icepool, which works in whole numbers where luckstone works in floats.

Usage: with_icepool.py WORKLOAD. It prints the seconds taken and the mean. icepool remembers its
results, so each round needs a fresh process.
"""

import sys
import time
from collections.abc import Callable

from icepool import Die, d, highest


def attack_damage(ac: int, attack: int) -> "Die[int]":
    target = 16 + ac if ac >= 0 else 16 - d(-ac)
    damage = 2 @ d(4)
    if ac < 0:
        damage = highest(damage - d(-ac), 1)
    return (d(20 + attack) < target).if_else(damage, 0)


def fight(most_hp: int = 80, spell_ac: int = 9, period: int = 10, cap: int = 200) -> "Die[int]":
    """Follows hit points alone, since armor class depends only on the turn."""
    hp = Die([most_hp])
    dead = []
    for turn in range(cap):
        ac = 3 - max(0, spell_ac - turn // period)
        hp = (hp - (attack_damage(ac, 0) + attack_damage(ac, 1))).clip(0, None)
        dead.append((hp.quantity(0), hp.denominator()))
    total = hp.denominator()
    by_turn = [0, *(ways * (total // denominator) for ways, denominator in dead), total]
    return Die({turn: by_turn[turn + 1] - by_turn[turn] for turn in range(cap + 1)})


WORKLOADS: dict[str, Callable[[], "Die[int]"]] = {
    "fight": fight,
    "100d20": lambda: 100 @ d(20),
    "100d20kh50": lambda: d(20).pool(100).highest(50).sum(),
}

start = time.perf_counter()
die = WORKLOADS[sys.argv[1]]()
print(time.perf_counter() - start, float(die.mean()))
