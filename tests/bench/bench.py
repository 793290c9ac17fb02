"""What the benchmarks of the running daemon share."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "system"))
from rig import Daemon, DaemonFailed

TWO_4K = """streams = (
  { name = "ripple"; scene = "ripple"; width = 3840; height = 2160; },
  { name = "life"; scene = "life"; width = 3840; height = 2160; }
);"""


def option_parser(seconds):
    parser = argparse.ArgumentParser()
    parser.add_argument("build", type=Path)
    parser.add_argument("--backend", choices=("cuda", "cpu"))
    parser.add_argument("--seconds", type=int, default=seconds)
    sys.stdout.reconfigure(line_buffering=True)
    return parser


def parse_options(seconds=60):
    return option_parser(seconds).parse_args()


def daemons(options, keep_state=False, **setups):
    """Yields a running daemon for each back end that is wanted and present.

    Each further keyword is a back end, and its value a title and a configuration.
    """
    for backend, (title, config) in setups.items():
        if options.backend not in (None, backend):
            continue
        with tempfile.TemporaryDirectory() as folder:
            daemon = Daemon(options.build, Path(folder), config, backend)
            if keep_state:
                daemon.keep_state()
            try:
                daemon.start()
            except DaemonFailed as failure:
                print(f"{backend}: skipped: {failure}")
                continue
            with daemon:
                print(f"{backend}: {daemon.json('status')['device']}, {title}")
                yield daemon
