"""Runs Golly's HashLife patterns through shimmerctl and bgolly, and compares their CPU time.

Each pattern runs to the first power of two that takes Shimmer --least seconds, or to 2^60. Both
programs take that in one step, may use the same memory, and must find the same population.

Usage: hashlife.py BUILD [--patterns FOLDER] [--only TEXT] [--least SECONDS] [--rule RULE]
"""

import resource
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from bench import daemons, option_parser
from rig import processor_seconds

MEMORY_MIB = 2048
EXPONENT_MAX = 60
# Shimmer keeps results in half of its budget.
CONFIG = f"""job_memory_mib = {2 * MEMORY_MIB}; user_memory_mib = {2 * MEMORY_MIB};
streams = ({{ name = "still"; scene = "still"; width = 16; height = 16; }});"""


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_shimmer(daemon, pattern, generations, flags):
    """The population, and the seconds of the daemon and shimmerctl together."""
    before = processor_seconds(daemon.process.pid) + children_seconds()
    run = ["life", "run", pattern, "--edges", "unbounded", "--generations", str(generations)]
    reply = daemon.json(*run, *flags, timeout=None)
    seconds = processor_seconds(daemon.process.pid) + children_seconds() - before
    return int(reply["population"]), seconds


def run_golly(pattern, generations, flags):
    before, count = children_seconds(), str(generations)
    run = ["bgolly", "-a", "HashLife", "-M", str(MEMORY_MIB), "-m", count, "-i", count, *flags]
    printed = subprocess.run([*run, pattern], capture_output=True, text=True, check=True).stdout
    generation, population = printed.splitlines()[-1].replace(",", "").split(": ")
    assert int(generation) == generations, printed
    return int(population), children_seconds() - before


def compare(daemon, pattern, options):
    """Prints a row, and returns how many times as fast Shimmer is, or None if it is too quick."""
    flags = ["--rule", options.rule] if options.rule else []
    for exponent in range(4, EXPONENT_MAX + 1):
        population, seconds = run_shimmer(daemon, pattern, 2**exponent, flags)
        if seconds >= options.least:
            break
    wanted, golly_seconds = run_golly(pattern, 2**exponent, flags)
    if population != wanted:
        sys.exit(f"{pattern.name}: {population} cells at 2^{exponent}, and bgolly has {wanted}")
    ratio = golly_seconds / seconds if seconds >= 0.05 else None  # The clock ticks in 0.01 s.
    print(
        f"  {pattern.name:40} 2^{exponent:<3} {population:10.3e} {seconds:8.2f}"
        f" {golly_seconds:8.2f} {f'{ratio:.1f}' if ratio else '-':>6}"
    )
    return ratio


def main():
    parser = option_parser(seconds=0)
    parser.add_argument("--patterns", type=Path, default="/usr/share/golly/Patterns/HashLife")
    parser.add_argument("--only", default="")
    parser.add_argument("--least", type=float, default=0.5)
    parser.add_argument("--rule")
    options = parser.parse_args()
    if not shutil.which("bgolly") or not options.patterns.is_dir():
        print("hashlife: skipped: the golly package is not installed")
        return
    for daemon in daemons(options, cpu=("seconds of CPU time", CONFIG)):
        print(f"  {'pattern':40} {'gens':5} {'population':>10} {'Shimmer':>8} {'bgolly':>8}  ratio")
        patterns = [
            each for each in sorted(options.patterns.iterdir()) if options.only in each.name
        ]
        ratios = [ratio for each in patterns if (ratio := compare(daemon, each, options))]
        if ratios:
            mean = statistics.geometric_mean(ratios)
            print(f"  {min(ratios):.1f} to {max(ratios):.1f} times as fast; {mean:.1f} on average")


if __name__ == "__main__":
    main()
