"""Measures rule tables and Larger than Life through shimmerctl, beside Golly on the same cells.

Usage: life_tables.py BUILD [--backend cuda|cpu]
"""

import os
import resource
import shutil
from pathlib import Path

from bench import daemons, parse_options
from rig import ROOT, processor_seconds

ONE_STILL = 'streams = ({ name = "still"; scene = "still"; width = 16; height = 16; });'
GOLLY = Path("/usr/share/golly")


def majority(reach, shape):
    """A rule that keeps about half of a soup alive, so that no part of the board can be skipped."""
    span = range(-reach, reach + 1)
    inside = {
        "M": lambda x, y: True,
        "N": lambda x, y: abs(x) + abs(y) <= reach,
        "C": lambda x, y: x * x + y * y <= reach * (reach + 1),
    }[shape]
    cells = sum(inside(x, y) for x in span for y in span)
    return f"R{reach},C0,M1,S{cells // 2 + 1}..{cells},B{cells // 2 + 1}..{cells},N{shape}"


def cases(daemon, board):
    """Yields a label, a pattern file and Golly's algorithm for it."""
    shutil.copy(ROOT / "tests/data/rule_files/Parity.rule", daemon.folder)
    rules = [(f"R{r} N{n}", majority(r, n), "Larger than Life") for n in "MNC" for r in (5, 50)]
    rules.append(("R500 NM", majority(500, "M"), "Larger than Life"))
    for label, rule, algorithm in [*rules, ("Parity.rule", "Parity", "RuleLoader")]:
        soup = ["--rule", rule, "--board", board, "--density", "0.5", "--generations", "0"]
        daemon.json("life", "run", *soup, "-o", "soup.rle")
        yield label, "soup.rle", algorithm
    if GOLLY.exists():
        yield "Wireworld's primes", GOLLY / "Patterns/WireWorld/primes.mc", "RuleLoader"


def rate(seconds_for):
    """Generations a second over a run of a second or more, less the time to read the pattern."""
    reading, generations = seconds_for(0), 2
    while (seconds := seconds_for(generations) - reading) < 1:
        generations = int(generations * min(1.3 / max(seconds, 0.01), 20)) + 1
    return generations / seconds


def our_rate(daemon, pattern):
    def seconds_for(generations):
        start = processor_seconds(daemon.process.pid)
        reply = daemon.json("life", "run", pattern, "--generations", str(generations))
        spent = processor_seconds(daemon.process.pid) - start
        return spent if daemon.backend == "cpu" else reply["seconds"]

    return rate(seconds_for)


def golly_rate(daemon, pattern, algorithm):
    """Golly takes one generation at a time, as it does to show them."""

    def seconds_for(generations):
        rules = f"{daemon.folder if pattern == 'soup.rle' else GOLLY / 'Rules'}/"
        steps = ["-i", "1", "-m", str(generations)]
        start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        daemon.run("bgolly", "-q", "-q", "-a", algorithm, "-s", rules, *steps, pattern, check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start

    return rate(seconds_for)


def report(daemon, board):
    print(f"  generations a second; soups are {board}")
    for label, pattern, algorithm in cases(daemon, board):
        line = f"  {label:>22} {our_rate(daemon, pattern):10.1f}"
        if daemon.backend == "cpu" and shutil.which("bgolly"):
            line += f"   Golly {golly_rate(daemon, pattern, algorithm):10.1f}"
        print(line, flush=True)


def main():
    options = parse_options()
    for daemon in daemons(options, cuda=("alone", ONE_STILL)):
        report(daemon, "4096x4096")
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for daemon in daemons(options, cpu=("one core, in processor time", ONE_STILL)):
        report(daemon, "2048x2048")


if __name__ == "__main__":
    main()
