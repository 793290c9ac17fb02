"""Measures the running daemon: frames that another process gets, and the processor time spent.

Usage: streams.py BUILD [--seconds N] [--backend cuda|cpu] [--snapshots FOLDER]
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "system"))
from rig import Daemon, DaemonFailed

STREAMS = ("ripple", "life")
TWO_4K = """streams = (
  { name = "ripple"; scene = "ripple"; width = 3840; height = 2160; },
  { name = "life"; scene = "life"; width = 3840; height = 2160; }
);"""
JOBS = {
    "view B": "fractal --center -0.743643887037151,0.131825904205330 --span 1e-6"
    " --iterations 10000 --size 3840x2160",
    "pi at 1e12": "pi --radius 1e12",
}


def processor_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def loop_jobs(daemon, stop, timings):
    for name in itertools.cycle(JOBS):
        if stop.is_set():
            return
        timings.setdefault(name, []).append(daemon.json(*JOBS[name].split())["seconds"])


def measure(daemon, seconds, with_jobs):
    stop, timings = threading.Event(), {}
    client = threading.Thread(target=loop_jobs, args=(daemon, stop, timings))
    if with_jobs:
        client.start()
    start, spent = time.monotonic(), processor_seconds(daemon.process.pid)
    command = [daemon.build / "tests/bench-reader", "--seconds", str(seconds)]
    readers = [
        subprocess.Popen([*command, name], env=daemon.env, stdout=subprocess.PIPE)
        for name in STREAMS
    ]
    tallies = [json.loads(reader.communicate()[0]) for reader in readers]
    share = (processor_seconds(daemon.process.pid) - spent) / (time.monotonic() - start)
    after = {name: daemon.stream(name) for name in STREAMS}
    stop.set()
    if with_jobs:
        client.join()

    print(f"  {'with' if with_jobs else 'without'} jobs: the daemon used {share:.1%} of a core")
    for name, tally in zip(STREAMS, tallies, strict=True):
        print(
            f"    {name}: read {tally['read']} of {tally['due']} frames due,"
            f" {tally['missed']} missed by the daemon,"
            f" longest gap {tally['longest_gap_ms']} ms, {after[name]['frame_ms']} ms a frame"
        )
    for name, runs in timings.items():
        print(f"    {name}: {len(runs)} done, median {1e3 * sorted(runs)[len(runs) // 2]:.1f} ms")


def bench(options, backend, title, config):
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(options.build, Path(folder), config, backend)
        try:
            daemon.start()
        except DaemonFailed as failure:
            print(f"{backend}: skipped: {failure}")
            return
        with daemon:
            print(f"{backend}: {daemon.json('status')['device']}, {title}")
            for with_jobs in (False, True):
                measure(daemon, options.seconds, with_jobs)
            for name in STREAMS if options.snapshots else ():
                daemon.json("snapshot", name, "-o", options.snapshots / f"{backend}-{name}.png")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("build", type=Path)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--snapshots", type=Path)
    parser.add_argument("--backend", choices=("cuda", "cpu"))
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    if options.backend != "cpu":
        bench(options, "cuda", "two streams at 3840x2160", TWO_4K)
    if options.backend != "cuda":
        bench(options, "cpu", "the default configuration", "")


if __name__ == "__main__":
    main()
