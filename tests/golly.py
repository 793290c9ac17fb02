#!/usr/bin/python3
"""Runs each pattern of Debian's golly package in Shimmer and in bgolly, and compares populations.

A pattern matches if they agree at the start and after --generations. It is misread if Shimmer opens
it and they do not. Exits with 1 if any is misread, or if fewer than --least match.

Usage: golly.py BUILD [--patterns FOLDER] [--only TEXT] [--generations N] [--least COUNT]
"""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "bench"))
from bench import daemons, option_parser

RULES = "/usr/share/golly/Rules/"
ALGORITHMS = ["HashLife", "QuickLife", "Generations", "Larger than Life", "JvN", "RuleLoader"]
# A small budget sends large two-state patterns to an unbounded universe, which is quicker.
CONFIG = """job_memory_mib = {0}; user_memory_mib = {0};
streams = ({{ name = "still"; scene = "still"; width = 16; height = 16; }});"""
SMALL_MIB, LARGE_MIB = 64, 4096


class Refused(Exception):
    pass


def shimmer_population(daemon, pattern, generations):
    run = ["--json", "life", "run", pattern, "--generations", str(generations)]
    done = daemon.run("shimmerctl", *run, timeout=None)
    if done.returncode != 0:
        raise Refused(done.stderr.strip().removeprefix("shimmerctl: ").removeprefix(f"{pattern}: "))
    return int(json.loads(done.stdout)["population"])


def live_cells(rle):
    """Golly's population of a LifeHistory pattern includes its marks, whose states are even."""
    body = "".join(line for line in rle.splitlines() if not line.startswith(("#", "x")))
    return sum(int(count or 1) for count in re.findall(r"(\d*)[ACE]", body))


def run_golly(folder, pattern, algorithm, *options):
    """Returns the last generation and its population, or None if the algorithm lacks the rule."""
    history = re.search(rb"rule *= *LifeHistory", pattern.read_bytes())
    saving = ["-o", folder / "out.rle"] if history else []
    run = ["bgolly", "-a", algorithm, "-s", RULES, *map(str, options), *saving, pattern]
    done = subprocess.run(run, capture_output=True, text=True, errors="replace")
    counts = re.findall(r"^(\d+): (\d+)", done.stdout.replace(",", ""), re.M)
    if done.returncode != 0 or not counts:
        return None
    generation, population = map(int, counts[-1])
    return generation, live_cells((folder / "out.rle").read_text()) if history else population


def golly_populations(folder, pattern, generations):
    """Uses the first algorithm that takes the rule, as Golly does. A file may start at any
    generation."""
    for algorithm in ALGORITHMS:
        if first := run_golly(folder, pattern, algorithm, "-m", 0):
            goal = first[0] + generations
            last = run_golly(folder, pattern, algorithm, "-m", goal, "-i", generations)
            assert last[0] == goal, pattern
            return [first[1], last[1]]
    return None


def judge(daemon, pattern, generations):
    """Returns the verdict, and its reason."""
    try:
        ours = [shimmer_population(daemon, pattern, each) for each in (0, generations)]
    except Refused as refusal:
        return "refused", str(refusal)
    theirs = golly_populations(daemon.folder, pattern, generations)
    return "matched" if ours == theirs else "misread", f"{ours}, and bgolly has {theirs}"


def main():
    parser = option_parser(seconds=0)
    parser.add_argument("--patterns", type=Path, default="/usr/share/golly/Patterns")
    parser.add_argument("--only", default="")
    parser.add_argument("--generations", type=int, default=100)
    parser.add_argument("--least", type=int, default=320)
    options = parser.parse_args()
    files = sorted(path for path in options.patterns.rglob("*.*") if path.suffix != ".lua")
    waiting, verdicts = [path for path in files if options.only in str(path)], {}
    for memory in (SMALL_MIB, LARGE_MIB):
        setup = {options.backend or "cpu": (f"{memory} MiB", CONFIG.format(memory))}
        for daemon in daemons(options, **setup):
            verdicts |= {path: judge(daemon, path, options.generations) for path in waiting}
        waiting = [path for path in waiting if "job_memory_mib" in verdicts[path][1]]

    for path, (verdict, reason) in verdicts.items():
        if verdict != "matched":
            print(f"{verdict}: {path.relative_to(options.patterns)}: {reason}")
    counts = Counter(verdict for verdict, _ in verdicts.values())
    print(", ".join(f"{counts[each]} {each}" for each in ("matched", "misread", "refused")))
    return counts["misread"] > 0 or (not options.only and counts["matched"] < options.least)


if __name__ == "__main__":
    sys.exit(main())
