"""make install, and the script behind make run."""

import http.client
import json
import os
import re
import shutil
import signal
import subprocess

import pytest
from manual import examples
from rig import PATIENCE, ROOT, eventually
from terminal import CONTROLLING, Terminal


@pytest.fixture
def make(idle):
    """Runs make on the build under test, which it leaves as it is."""
    if not (idle.build / "obj").exists():
        pytest.skip("the programs were built elsewhere")

    def run(*arguments):
        command = ["make", "--old-file=all", f"BUILD={idle.build}", *arguments]
        done = idle.run(*command, cwd=ROOT)
        assert done.returncode == 0, done.stderr

    return run


def test_install_keeps_to_destdir_and_spares_the_configuration(idle, make):
    stage = idle.folder / "a stage"
    config = stage / "etc/shimmer/shimmer.conf"
    make("install", f"DESTDIR={stage}", "PREFIX=/usr")
    unit = (stage / "usr/lib/systemd/system/shimmerd.service").read_text()
    assert (
        "ExecStart=/usr/bin/shimmerd --instance default --config /etc/shimmer/shimmer.conf\n"
        in unit
    )
    assert idle.run(stage / "usr/bin/shimmerd", "--check", "--config", config).returncode == 0

    config.write_text("# mine")
    make("install", f"DESTDIR={stage}", "PREFIX=/usr")
    make("uninstall", f"DESTDIR={stage}", "PREFIX=/usr")
    assert [path for path in stage.rglob("*") if path.is_file() and path.name != "kms.conf"] == [
        config
    ]
    assert config.read_text() == "# mine"


def test_the_unit_and_udev_run_the_installed_device_script(idle, make):
    make("install", f"PREFIX={idle.folder}")
    script = idle.folder / "libexec/shimmer/create-nvidia-devices"
    assert os.access(script, os.X_OK)
    for unit in "shimmerd.service", "shimmerd@.service":
        text = (idle.folder / "lib/systemd/system" / unit).read_text()
        assert f"\nExecStartPre=-+{script}\n" in text
    assert f'RUN+="{script}"' in (idle.folder / "lib/udev/rules.d/70-shimmer.rules").read_text()


def test_systemd_accepts_the_units(idle, make):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd is not installed")
    if not os.path.isdir("/run/systemd") and os.geteuid() != 0:
        pytest.skip("systemd-analyze needs /run/systemd")
    make("install", f"PREFIX={idle.folder}")
    folder = idle.folder / "lib/systemd/system"
    daemon = folder / "shimmerd.service"
    done = idle.run("systemd-analyze", "security", "--offline=true", "--threshold=25", daemon)
    assert done.returncode == 0, done.stdout
    done = idle.run(
        "systemd-analyze", "verify", "--recursive-errors=no", "--man=no", *folder.iterdir()
    )
    assert done.returncode == 0, done.stderr


def test_the_console_is_confined_as_tightly_as_shimmer_web(idle, make):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd is not installed")
    make("install", f"PREFIX={idle.folder}")
    units = [
        idle.folder / f"lib/systemd/system/shimmer-{name}.service" for name in ("console", "web")
    ]
    if not all(unit.exists() for unit in units):
        pytest.skip("this build lacks one of the two")

    def protections(unit):
        done = idle.run("systemd-analyze", "security", "--offline=true", "--json=short", unit)
        return {row["name"] for row in json.loads(done.stdout) if row["set"]}

    console, web = map(protections, units)
    assert console >= web >= {"PrivateDevices=", "NoNewPrivileges=", "ProtectSystem="}
    user = re.search(r"^User=(.*)", units[0].read_text(), re.MULTILINE)[1]
    assert f"User={user}\n" not in units[1].read_text()
    assert f"u {user} " in (idle.folder / "lib/sysusers.d/shimmer.conf").read_text()


def test_the_packages_agree_with_the_project(idle):
    listed = (ROOT / "debian/packages").read_text()
    to_build = set(re.findall(r"^build (\S+)", listed, re.MULTILINE))
    to_package = set(re.findall(r"^deb (\S+)", listed, re.MULTILINE))
    control = re.search(r"= 13\),(.*?)\n\S", (ROOT / "debian/control").read_text(), re.DOTALL)
    declared = {dependency.split()[0] for dependency in control[1].split(",")}
    assert declared - to_package == to_build - {"gcc", "libc6-dev", "make", "fonts-inter"}
    version = idle.run("shimmerd", "--version").stdout.split()[1]
    assert (ROOT / "debian/changelog").read_text().startswith(f"shimmer ({version})")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("shimmerctl res", "reset resume"),
        ("shimmerctl pause g", "gallery"),
        ("shimmerctl life s", "save"),
        ("shimmerctl fractal --sa", "--samples"),
        ("shimmer-cat l", "life"),
    ],
)
def test_bash_completes(daemon, line, expected):
    script = (
        'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
        ' _shimmer "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"'
    )
    done = daemon.run("bash", "-c", script, ROOT / "scripts/completion.bash", *line.split())
    assert done.stdout == f"{expected}\n"


def assert_builds_and_reads(daemon, command):
    strict = 'cc() { command cc -std=c11 -Wall -Werror $CFLAGS "$@"; }'
    done = daemon.run("sh", "-c", f"{strict}; {command}")
    assert len(re.findall(r"^frame \d+: 161x91", done.stdout, re.MULTILINE)) == 10, done.stderr


def test_the_manuals_reader_builds_from_an_install(daemon, make):
    make("install", f"PREFIX={daemon.folder}")
    shutil.copy(ROOT / "docs/reader.c", daemon.folder)
    daemon.env |= {"PKG_CONFIG_PATH": "lib/pkgconfig", "LD_LIBRARY_PATH": "lib"}
    assert_builds_and_reads(daemon, examples("frames.md", "sh")[0])


def test_the_manuals_reader_builds_from_a_checkout(daemon):
    (daemon.folder / "build").mkdir()
    (daemon.folder / "build/lib").symlink_to(daemon.build / "lib")
    for name in ("docs", "include"):
        (daemon.folder / name).symlink_to(ROOT / name)
    assert_builds_and_reads(daemon, examples("frames.md", "sh")[1])


def test_the_installed_python_module_and_gstreamer_plugin_are_where_debian_looks(idle, make):
    make("install", f"DESTDIR={idle.folder}", "PREFIX=/usr")
    installed = idle.folder / "usr/lib/python3/dist-packages/shimmer"
    source = ROOT / "clients/python/shimmer"
    assert {path.name for path in installed.iterdir()} == {path.name for path in source.glob("*.*")}
    plugin = idle.folder / "usr/lib/gstreamer-1.0/libgstshimmer.so"
    assert plugin.exists() == (idle.build / "lib/libgstshimmer.so").exists()


@pytest.fixture
def demo(idle):
    """The command behind make run, with no display."""
    idle.env |= {"TERM": "xterm", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    idle.env["STATE_DIRECTORY"] = str(idle.state)
    yield ["env", "--default-signal", ROOT / "scripts/run", idle.build / "bin"]
    assert not idle.socket.exists()


def test_run_prints_statistics_until_it_is_interrupted(spawn, demo):
    script = spawn(*demo, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, start_new_session=True)
    for _ in range(2):
        assert re.match(rb"ripple \d+x\d+: frame \d+, .* \| life ", script.stdout.readline())
    os.killpg(script.pid, signal.SIGINT)
    assert script.wait(PATIENCE) == 0


def test_run_prints_the_address_of_a_console_that_stops_with_it(idle, spawn, demo):
    if not (idle.build / "bin/shimmer-console").exists():
        pytest.skip("this build has no shimmer-console")
    script = spawn(*demo, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    url = next(line for line in script.stderr if line.startswith("The console is at ")).split()[-1]
    connection = http.client.HTTPConnection(url.split("/")[2], timeout=PATIENCE)
    connection.request("GET", "/api/state", headers={"Connection": "close"})
    status = json.load(connection.getresponse())["status"]
    assert (status["instance"], status["can_keep"]) == (idle.instance, True)
    script.terminate()
    assert script.wait(PATIENCE) == 0
    with pytest.raises(ConnectionRefusedError):
        connection.connect()


def test_run_draws_in_a_terminal_until_ctrl_c(spawn, demo):
    with Terminal(40, 12) as terminal:
        script = spawn(*CONTROLLING, *demo, **terminal.streams)
        eventually(lambda: b"\033[H" in terminal.read())
        terminal.type(b"\x03")
        assert terminal.finish(script) == 0
