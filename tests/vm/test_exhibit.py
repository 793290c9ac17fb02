"""What an exhibit needs of the units: the console's, and the daemon's work within its sandbox."""

import json
import shlex

from guest import eventually

CONSOLE = "http://127.0.0.1:8081"


def post(guest, path, fields):
    """Returns the HTTP status."""
    return guest.attempt(
        "curl -s -o /dev/null -w '%{http_code}' -b /tmp/cookies -c /tmp/cookies "
        f"--json {shlex.quote(json.dumps(fields))} {CONSOLE}/api/{path}"
    )[1].decode()


def test_a_caption_kept_from_the_console_outlasts_the_daemon(guest):
    password, options = (
        "/etc/shimmer/console.password",
        "/run/systemd/system/shimmer-console.service.d",
    )
    guest.run(
        f"echo 'a long password' | shimmer-console --set-password {password}; mkdir -p {options}"
    )
    guest.write(
        f"{options}/phone.conf",
        f'[Service]\nEnvironment="OPTIONS=--listen 0.0.0.0:8081 --password-file {password}"',
    )
    guest.run("systemctl daemon-reload; systemctl start shimmer-console")
    eventually(lambda: guest.attempt(f"curl -sf {CONSOLE}/")[0] == 0)
    bare = guest.frame("gallery")

    change = {"stream": "gallery", "values": {"caption": "Welcome"}, "keep": True}
    assert post(guest, "call/Set", change) == "401"
    assert post(guest, "sign-in", {"password": "a long password"}) == "200"
    assert post(guest, "call/Set", change) == "200"
    assert "Welcome" in guest.run("journalctl --unit shimmer-console")
    guest.run("systemd-analyze security --threshold=25 shimmer-console")

    guest.run("systemctl kill --signal KILL shimmerd; systemctl restart shimmerd")
    assert guest.json("get gallery")["values"]["caption"] == "Welcome"
    eventually(lambda: (guest.frame("gallery") != bare).any())


def test_the_sandbox_allows_an_unbounded_universe_and_a_film(guest):
    # The default budget, a quarter of the guest's memory, has no room for a stream's universe.
    guest.run("echo 'job_memory_mib = 512;' >>/etc/shimmer/shimmer.conf; systemctl start shimmerd")
    assert guest.json("life run acorn --edges unbounded --generations 5206")["population"] == 633
    guest.run("shimmerctl record life --duration 1s -o /tmp/life.y4m")
    assert guest.run("head -c 9 /tmp/life.y4m") == "YUV4MPEG2"
    guest.json("set life pattern=gosper-gun edges=unbounded speed=1000")
    eventually(lambda: guest.json("status")["streams"][1]["step"] > 1000)
    warnings = guest.run("journalctl --quiet --priority warning _PID=$(pidof shimmerd)")
    assert [line for line in warnings.splitlines() if "CUDA is unavailable" not in line] == []
