"""Runs luckstone and its peers, and times them."""

import csv
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
# A race ends early once it has taken this many seconds.
PATIENCE = 8.0


@dataclass(frozen=True)
class Timed:
    seconds: float
    mean: float = 0.0
    # The standard deviation of one trial, where it is known.
    spread: float = 0.0


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=BENCHES.parent).stdout


@cache
def luckstone() -> str:
    """Builds the release binary, and gives its path."""
    said = output_of("cargo", "build", "--release", "--quiet", "--message-format", "json-render-diagnostics")
    return next(path for line in said.splitlines() if (path := json.loads(line).get("executable")))


def time_command(*arguments: str, under: Sequence[str] = ()) -> Timed:
    """Times luckstone as a whole process."""
    command = [*under, luckstone(), *arguments]
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return Timed(time.perf_counter() - start)


def time_scenario(text: str, *flags: str, under: Sequence[str] = ()) -> Timed:
    """Times a scenario from start-up to its files of results. It may name the rules in `workloads/`."""
    with tempfile.TemporaryDirectory() as folder:
        for rules in BENCHES.glob("workloads/*.rules"):
            shutil.copy(rules, folder)
        scenario = Path(folder, "race.toml")
        scenario.write_text(f"seed = 1\n{text}\n")
        timed = time_command("run", str(scenario), "--out", folder, "--quiet", *flags, under=under)
        with next(Path(folder).rglob("*summary.csv")).open(encoding="utf-8-sig") as summary:
            row = next(csv.DictReader(summary))
    return Timed(timed.seconds, float(row["exact_mean"] or row["mean"]), float(row["sd"] or 0))


def time_peer(peer: str, *arguments: str) -> Timed:
    """A peer reports the seconds of its own work, without its start-up or its compiling."""
    seconds, mean = output_of(sys.executable, BENCHES / "peers" / f"with_{peer}.py", *arguments).split()[-2:]
    return Timed(float(seconds), float(mean))


def best_of(rounds: int, *sides: Callable[[], Timed]) -> list[Timed]:
    """The sides take turns, so that other load on the machine falls on all alike."""
    results: list[list[Timed]] = []
    while len(results) < rounds and sum(timed.seconds for turn in results for timed in turn) < PATIENCE:
        results.append([side() for side in sides])
    return [min(side, key=lambda timed: timed.seconds) for side in zip(*results, strict=True)]
