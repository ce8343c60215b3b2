"""Times luckstone beside its peers, and prints the tables of docs/performance.md. Use a quiet machine."""

import argparse
import importlib.metadata
import importlib.util
import math
import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from timing import BENCHES, Timed, best_of, luckstone, output_of, time_command, time_peer, time_scenario

DOCUMENT = BENCHES.parent / "docs" / "performance.md"
GNU_TIME = Path("/usr/bin/time")

# The trials of each simulated workload. A peer plays a tenth as many, and its time is scaled up.
TRIALS = {
    "check": 2_000_000_000,
    "golem": 200_000_000,
    "fight": 2_000_000,
    "long_tail": 20_000_000,
    "rare_branches": 40_000_000,
}
PEER_SHARE = 10

DICE = {
    "fight": "rules = 'shapes.rules'\nevent = 'fight'",
    "100d20": "expr = '100d20'",
    "100d20kh50": "expr = '100d20kh50'",
}
CHAINS = {
    "duel": "rules = 'chains.rules'\nevent = 'duel'",
    "force": "rules = 'chains.rules'\nevent = 'force'",
    "nand": "rules = 'chains.rules'\nevent = 'nand'\nparams = { wires = 40, stages = 5 }",
    "ruin": "rules = 'chains.rules'\nevent = 'ruin'",
}
TACTICS = {
    name: f"rules = 'tactics.rules'\nevent = '{name}'" for name in ("hoard", "rally", "brawl", "wagers")
}

RESIST = "event = 'resist'\nparams = { monster = 'Archon' }\n"
SWEEP = "expr = 'rn2(n) < 30'\ntrials = 1000\n[params]\n"
JOBS = {
    "`resist`, a million trials and the exact answer": RESIST,
    "`resist`, 10^9 trials": RESIST + "trials = 1_000_000_000",
    "`resist`, 10^10 trials": RESIST + "trials = 10_000_000_000",
    "a sweep of 10,000 points of 1,000 trials": SWEEP + "n = '1..10000'",
    "a sweep of 100,000 points of 1,000 trials": SWEEP + "n = '1..100000'",
    "`1000d1000`, exact": "expr = '1000d1000'\nmethod = 'exact'",
    "`exercise` over 3,000 turns, exact": (
        "event = 'exercise'\nmethod = 'exact'\n"
        "params = { exercise_every = 10, abuse_every = 50, turns = 3000 }"
    ),
}


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---|" + "--:|" * (len(heads) - 1), *lines[1:]])


def figure(value: float) -> str:
    return f"{value:,.{2 if value < 2 else 1 if value < 20 else 0}f}"


def milliseconds(timed: Timed) -> str:
    return figure(timed.seconds * 1000)


def named(package: str) -> str | None:
    """A peer's name and version, if it is installed."""
    return f"{package} {importlib.metadata.version(package)}" if importlib.util.find_spec(package) else None


def assert_same(workload: str, ours: Timed, theirs: Timed, tolerance: float) -> None:
    """A race means nothing unless both sides answer the same question."""
    if not abs(ours.mean - theirs.mean) <= tolerance:
        sys.exit(f"{workload}: luckstone's mean is {ours.mean}, but the peer's is {theirs.mean}")


def simulate(workload: str, threads: int) -> Timed:
    scenario = f"rules = 'shapes.rules'\nevent = '{workload}'\ntrials = {TRIALS[workload]}"
    return time_scenario(scenario, "--method", "simulate", "--threads", str(threads))


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return (
        f"The figures are for {output_of(luckstone(), '--version').strip()}, built with Rust "
        f"{output_of('rustc', '--version').split()[1]}, on {os.cpu_count()} cores "
        f"({model[1] if model else platform.machine()}) under {platform.system()}."
    )


def rust() -> str:
    return output_of("cargo", "bench", "--quiet", "--bench", "ratios").strip()


def python() -> str:
    def ratio(peer: str, workload: str) -> str:
        trials = TRIALS[workload] // PEER_SHARE
        ours, theirs = best_of(
            2, partial(simulate, workload, 1), partial(time_peer, peer, workload, str(trials))
        )
        assert_same(workload, ours, theirs, 5 * ours.spread / math.sqrt(trials))
        return figure(theirs.seconds * PEER_SHARE / ours.seconds)

    def row(peer: str) -> list[str]:
        if name := named(peer):
            return [name, *(ratio(peer, workload) for workload in TRIALS)]
        return [f"{peer}, which is not available", *("" for _ in TRIALS)]

    return table(["Times as fast as", *(f"`{name}`" for name in TRIALS)], map(row, ["numpy", "numba"]))


def threads() -> str:
    def gain(workload: str) -> str:
        one, two = best_of(5, partial(simulate, workload, 1), partial(simulate, workload, 2))
        return figure(one.seconds / two.seconds)

    heads = ["Times as fast as", *(f"`{name}`" for name in TRIALS)]
    return table(heads, [["one thread, on two", *map(gain, TRIALS)]])


def exact(peer: str, package: str, scenarios: dict[str, str], tolerance: float) -> str:
    def row(workload: str) -> list[str]:
        solve = partial(time_scenario, scenarios[workload], "--method", "exact", "--threads", "1")
        try:
            ours, theirs = best_of(3, solve, partial(time_peer, peer, workload))
        except subprocess.CalledProcessError as error:
            if error.cmd[0] != luckstone():
                raise
            return [f"`{workload}`", milliseconds(time_peer(peer, workload)), "no answer", ""]
        assert_same(workload, ours, theirs, tolerance * abs(ours.mean))
        return [
            f"`{workload}`",
            milliseconds(theirs),
            milliseconds(ours),
            figure(theirs.seconds / ours.seconds),
        ]

    if name := named(package):
        return table(["Workload", f"{name}, ms", "luckstone, ms", "Times as fast"], map(row, scenarios))
    return f"This race was not run, because {package} is not available."


def startup() -> str:
    commands = [["--version"], ["ask", "resist", "monster=Archon", "trials=1000"]]
    times = best_of(100, *(partial(time_command, *command) for command in commands))
    rows = (
        [f"`luckstone {' '.join(command)}`", milliseconds(timed), figure(timed.seconds / times[0].seconds)]
        for command, timed in zip(commands, times, strict=True)
    )
    return table(["Command", "Time, ms", "Times as long as `--version`"], rows)


def growth() -> str:
    def row(job: str) -> list[str]:
        with tempfile.NamedTemporaryFile("r") as peak:
            meter = (
                [str(GNU_TIME), "-f", "%M", "-o", peak.name]
                if sys.platform == "linux" and GNU_TIME.exists()
                else []
            )
            try:
                timed = time_scenario(JOBS[job], under=meter)
            except subprocess.CalledProcessError:
                return [job, "no answer", ""]
            return [job, milliseconds(timed), f"{int(peak.read()) / 1024:.0f}" if meter else "not measured"]

    return table(["Job", "Time, ms", "Memory, MB"], map(row, JOBS))


def diff() -> str:
    def timed(rows: int) -> Timed:
        with tempfile.TemporaryDirectory() as folder:
            scenario = Path(folder, "sweep.toml")
            scenario.write_text(f"expr = 'rn2(4) + n % 7'\ntrials = 1000\nparams.n = '1..{rows}'\n")
            sides = {str(Path(folder, method)): method for method in ("exact", "simulate")}
            for out, method in sides.items():
                time_command("run", str(scenario), "--out", out, "--method", method, "--quiet")
            return best_of(5, partial(time_command, "diff", *sides))[0]

    times = {rows: timed(rows) for rows in (10_000, 100_000)}
    least = min(taken.seconds for taken in times.values())
    cells = (
        [f"{rows:,}", milliseconds(taken), figure(taken.seconds / least)] for rows, taken in times.items()
    )
    return table(["Rows on each side", "Time, ms", "Times as long"], cells)


RACES: dict[str, Callable[[], str]] = {
    "machine": machine,
    "rust": rust,
    "python": python,
    "threads": threads,
    "icepool": partial(exact, "icepool", "icepool", DICE, 1e-9),
    "storm": partial(exact, "storm", "stormpy", CHAINS, 1e-5),
    "tactics": partial(exact, "storm", "stormpy", TACTICS, 1e-5),
    "startup": startup,
    "growth": growth,
    "diff": diff,
}


def write(race: str, result: str) -> None:
    """Replaces what stands between the race's two marks in the document."""
    before, start, rest = DOCUMENT.read_text().partition(f"<!-- {race} -->\n")
    _, end, after = rest.partition("<!-- end -->")
    if not end:
        sys.exit(f"{DOCUMENT} has no place for the race `{race}`")
    DOCUMENT.write_text(f"{before}{start}\n{result}\n\n{end}{after}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("races", nargs="*", metavar="RACE", help=f"any of {', '.join(RACES)}; all by default")
    parser.add_argument("--write", action="store_true", help="also put the tables into docs/performance.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.races) - set(RACES):
        parser.error(f"there is no race called {', '.join(sorted(unknown))}; choose from {', '.join(RACES)}")
    for race in arguments.races or RACES:
        result = RACES[race]()
        print(f"## {race}\n\n{result}\n", flush=True)
        if arguments.write:
            write(race, result)


if __name__ == "__main__":
    main()
