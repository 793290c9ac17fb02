"""Measures Life through shimmerctl, in runs of two seconds or more.

Usage: life.py BUILD [--backend cuda|cpu]
"""

import os
import shutil
import time

from bench import daemons, parse_options

BOARDS = ["65536x65536", "16384x16384", "16000x9000", "16001x9001", "4096x4096", "1024x1024"]
RULES = ["B36/S23", "345/2/4", "B3/S2-i34q"]
CASES = [("B3/S23", "torus"), ("B3/S23", "dead"), *((rule, "torus") for rule in RULES)]
ONE_STILL = 'streams = ({ name = "still"; scene = "still"; width = 16; height = 16; });'


def rate(daemon, board, rule, edges):
    """Cell updates a second. The shorter runs that find the length also get the rule compiled."""
    soup = ["--board", board, "--rule", rule, "--edges", edges, "--density", "0.5"]
    generations, seconds = 512, 0
    while seconds < 2:
        if seconds:
            generations = int(generations * (2.2 / seconds if seconds > 0.1 else 0.2 / seconds))
        reply = daemon.json("life", "run", *soup, "--generations", str(generations))
        seconds = reply["seconds"]
    return reply["width"] * reply["height"] * generations / seconds


def golly_rate(daemon, generations=400):
    """QuickLife's rate on the same soup, less the time that it takes to read it."""
    soup = ["--board", "4096x4096", "--density", "0.5", "--generations", "0"]
    daemon.json("life", "run", *soup, "-o", "soup.rle")
    seconds = []
    for count in (0, generations):
        start = time.monotonic()
        daemon.run("bgolly", "-q", "-q", "-a", "QuickLife", "-m", str(count), "soup.rle")
        seconds.append(time.monotonic() - start)
    return 4096**2 * generations / (seconds[1] - seconds[0])


def report(daemon, boards):
    print(f"  {'cells a second':>14}", *(f"{rule + ' ' + edges:>14}" for rule, edges in CASES))
    for board in boards:
        print(f"  {board:>14}", *(f"{rate(daemon, board, *case):14.3e}" for case in CASES))


def main():
    options = parse_options()
    for daemon in daemons(options, cuda=("beside the default streams", "")):
        report(daemon, BOARDS)
        for stream in daemon.json("status")["streams"][:2]:
            print("  {name} missed {missed} of {frames} frames".format(**stream))

    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for daemon in daemons(options, cpu=("one core", ONE_STILL)):
        report(daemon, ["4096x4096"])
        if shutil.which("bgolly"):
            print(f"  {'QuickLife':>14} {golly_rate(daemon):14.3e}")


if __name__ == "__main__":
    main()
