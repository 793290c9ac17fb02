import os
from pathlib import Path

import pytest
from guest import Guest

CONFIG = """checkpoint_interval = "2s";
streams = (
  { name = "gallery"; scene = "still"; width = 640; height = 480; },
  { name = "life"; scene = "life"; width = 160; height = 120; fps = 5; speed = 5; },
  { name = "tall"; scene = "still"; width = 600; height = 800; },
  { name = "wall"; scene = "still"; width = 1300; height = 480; }
);"""


@pytest.fixture(scope="session")
def machine(tmp_path_factory):
    with Guest(Path(os.environ["SHIMMER_TEST_GUEST"]), tmp_path_factory.mktemp("screens")) as guest:
        guest.await_boot()
        guest.run("dpkg --install /packages/*.deb")
        yield guest


@pytest.fixture
def guest(machine):
    """The packages are installed, with small streams, and nothing runs."""
    machine.write("/etc/shimmer/shimmer.conf", CONFIG)
    machine.write("/etc/shimmer/kms.conf", "")
    since = machine.run("date +%s")
    yield machine
    units = "--unit 'shimmer*' --unit 'desktop-*'"
    print(machine.run(f"journalctl --since @{since} {units} --output short-monotonic"))
    machine.run("systemctl stop 'shimmer*'; rm -f /var/lib/shimmer/*")
