"""shimmerctl record: films of streams and zooms, their parts, loops and formats."""

import json
import re
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from known_views import known_views
from PIL import Image
from rig import PATIENCE, ROOT, eventually

SEAHORSE = "--center=-0.743643887037158704752191506114774,0.131825904205311970493132056385139"
PLAYLIST = """scene = "playlist"; duration = 1; fade = 0.4; items = ({ scene = "life"; },
    { scene = "fractal"; mode = "zoom"; speed = 3; }, { scene = "water"; }, { scene = "pi"; });"""
SCENES = {
    "ripple": 'scene = "ripple";',
    "water": 'scene = "water"; rain = 20;',
    "life": 'scene = "life"; speed = 45;',
    "fast-life": 'scene = "life"; speed = 20000;',
    "pi": 'scene = "pi"; speed = 10; radius = 1e7;',
    "julia": 'scene = "fractal"; mode = "julia"; speed = 20;',
    "zooms": 'scene = "fractal"; mode = "zoom"; speed = 20; start_span = "1e-15";',
    "playlist": PLAYLIST,
}
MATRICES = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722)}

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")


@pytest.fixture
def filmed(idle):
    """A function that starts the daemon with a stream called "filmed"."""

    def start(keys):
        idle.add_stream("filmed", f"width = 64; height = 36; fps = 10; {keys}")
        return idle.start()

    return start


def frames_of(y4m):
    """Returns the frames as rows of bytes, and the width and the height."""
    header, _, body = y4m.partition(b"\n")
    width, height = map(int, re.match(rb"YUV4MPEG2 W(\d+) H(\d+) ", header).groups())
    size = width * height + 2 * ((width + 1) // 2) * ((height + 1) // 2)
    frames = np.frombuffer(body, np.uint8).reshape(-1, 6 + size)
    assert all(bytes(frame[:6]) == b"FRAME\n" for frame in frames)
    return frames[:, 6:].astype(int), width, height


def record(daemon, *arguments):
    done = daemon.run("shimmerctl", "record", *arguments, "-o", "-", text=False)
    assert done.returncode == 0, done.stderr
    return frames_of(done.stdout)[0]


def steps(frames):
    """How much each frame differs from the one before; the first is compared with the last."""
    return abs(frames - np.roll(frames, 1, axis=0)).mean(axis=1)


def picture(daemon, *command):
    daemon.json(*command, "-o", "picture.png")
    return np.array(Image.open(daemon.folder / "picture.png").convert("RGB"), float)


def luma_of(rgb, matrix="bt601"):
    red, blue = MATRICES[matrix]
    return 16 + 219 / 255 * rgb @ [red, 1 - red - blue, blue]


def refusal(daemon, *arguments, **options):
    done = daemon.run("shimmerctl", "record", *arguments, **options)
    assert done.returncode in (1, 2)
    return done.stderr


@pytest.mark.parametrize("loop", [[], ["--loop"]], ids=["once", "loop"])
@pytest.mark.parametrize("scene", SCENES)
def test_a_part_equals_the_same_part_of_the_whole(filmed, scene, loop):
    daemon = filmed(SCENES[scene])
    film = "filmed", "--duration=5s", *loop
    whole = record(daemon, *film)
    assert len(whole) == 50
    assert np.count_nonzero(steps(whole)) > 25
    for first, last in (0, 2), (11, 23), (41, 99):
        part = record(daemon, *film, f"--frames={first}-{last}")
        assert np.array_equal(part, whole[first : last + 1])


def test_a_part_of_a_deep_zoom_equals_the_whole(daemon):
    place, _ = known_views("hard.tsv")["mini-16514"]
    film = f"--center={place['center']}", f"--span={place['span']}", "--size=32x18", "--fps=2"
    whole = record(daemon, *film)
    assert len(whole) == 20
    assert steps(whole).all()
    for first in 3, 11, 19:
        assert np.array_equal(record(daemon, *film, f"--frames={first}-{first}")[0], whole[first])


def test_a_tour_goes_through_an_interlude_to_an_explored_place(filmed):
    daemon = filmed('scene = "fractal"; speed = 20; start_span = "1e-15";')
    whole = record(daemon, "filmed", "--duration=2s", "--size=32x18")
    assert steps(whole).all()
    assert np.array_equal(
        record(daemon, "filmed", "--duration=2s", "--size=32x18", "--frames=17-19"), whole[17:]
    )


@pytest.mark.parametrize(
    ("keys", "duration", "kind"),
    [
        ('scene = "ripple"; speed = 0.3;', "3s", "period"),
        ('scene = "pi"; speed = 10;', "5s", "period"),
        ('scene = "fractal"; mode = "julia"; speed = 20;', "10s", "period"),
        ('scene = "ripple"; speed = 0.03;', "4s", "fade"),
        ('scene = "water";', "4s", "fade"),
        ('scene = "life"; speed = 30;', "4s", "fade"),
    ],
)
def test_a_loop_joins_with_a_step_like_any_other(filmed, keys, duration, kind):
    daemon = filmed(keys)
    film = "filmed", f"--duration={duration}", "--fps=30"
    assert daemon.json("record", *film, "--loop", "-o", "loop.y4m")["loop"] == kind
    looped = steps(frames_of((daemon.folder / "loop.y4m").read_bytes())[0])
    assert looped[0] <= 1.5 * max(*looped[1:4], *looped[-3:])
    assert steps(record(daemon, *film))[0] > 1.5 * looped[0]


def test_a_loop_lasts_one_period_unless_told(daemon):
    reply = daemon.json("record", "ripple", "--loop", "-o", "/dev/null")
    assert reply["frames"] == round(14 * np.pi)


@pytest.mark.parametrize("view", [[], ["--stretch=1.5", "--stretch-angle=20", "--rotate=35"]])
def test_a_zoom_has_no_pop_and_ends_on_its_view(daemon, view):
    view = SEAHORSE, "--span=0.05", "--size=96x54", *view
    frames = record(daemon, *view, "--duration=4s")[:, : 96 * 54]
    changes = steps(frames)[30:-30]
    assert (changes[1:-1] < 1.2 * (changes[:-2] + changes[2:]) / 2).all()
    still = luma_of(picture(daemon, "fractal", *view, "--samples=4")).ravel()
    assert np.corrcoef(frames[-1], still)[0, 1] > 0.95
    assert np.corrcoef(frames[-60], still)[0, 1] < 0.9


@pytest.mark.parametrize("matrix", MATRICES)
@pytest.mark.parametrize(("width", "height"), [(1, 1), (33, 7), (64, 36)])
def test_colours_follow_the_matrix(daemon, matrix, width, height):
    daemon.json("set", "gallery", f"width={width}", f"height={height}", "palette=ember")
    eventually(lambda: picture(daemon, "snapshot", "gallery").shape == (height, width, 3))
    rgb = picture(daemon, "snapshot", "gallery")
    [frame] = record(daemon, "gallery", "--frames=0-0", f"--matrix={matrix}")
    even = np.pad(rgb, ((0, height % 2), (0, width % 2), (0, 0)), "edge")
    mean = even.reshape(len(even) // 2, 2, -1, 2, 3).mean(axis=(1, 3))
    red, blue = MATRICES[matrix]
    grey = mean @ [red, 1 - red - blue, blue]
    cb = 128 + 112 / 255 * (mean[..., 2] - grey) / (1 - blue)
    cr = 128 + 112 / 255 * (mean[..., 0] - grey) / (1 - red)
    expected = np.concatenate([plane.ravel() for plane in (luma_of(rgb, matrix), cb, cr)])
    assert abs(frame - expected).max() < 0.52


@needs_ffmpeg
@pytest.mark.parametrize("ending", ["y4m", "mp4", "mov", "mkv", "webm"])
def test_each_format_decodes_to_the_scene_s_colours(daemon, ending):
    daemon.json("set", "gallery", "palette=ember")
    name = f"-a: b%d.{ending}"
    daemon.json("record", "gallery", "--duration=1s", "--fps=5", "-o", f"./{name}")
    source = "-v", "error", "-i", f"file:{name}"
    decoding = "-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", "rgb24", "-f", "rawvideo"
    decoded = daemon.run("ffmpeg", *source, *decoding, "-", text=False).stdout
    frames = np.frombuffer(decoded, np.uint8).reshape(5, 90, 160, 3)
    error = frames[0] - picture(daemon, "snapshot", "gallery")
    assert abs(error.mean(axis=(0, 1))).max() < 1
    assert abs(error).mean() < 2

    [tags] = json.loads(daemon.run("ffprobe", *source, "-show_streams", "-of", "json").stdout)[
        "streams"
    ]
    assert (tags["color_range"], tags["r_frame_rate"]) == ("tv", "5/1")
    if ending != "y4m":
        named = tags["color_space"], tags["color_primaries"], tags["color_transfer"]
        assert named == ("bt709", "bt709", "iec61966-2-1")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "not installed"),
        ("exit 1", "could not"),
        ("/bin/cat >/dev/fd/3; exit 1", "could not"),
    ],
)
def test_a_missing_or_failing_ffmpeg_leaves_the_old_file(daemon, script, message):
    (folder := daemon.folder / "out").mkdir()
    (folder / "f.mp4").write_text("good")
    if script:
        (daemon.folder / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (daemon.folder / "ffmpeg").chmod(0o755)
    env = daemon.env | {"PATH": f"{daemon.build / 'bin'}:{daemon.folder}"}
    assert message in refusal(daemon, "life", "-o", "out/f.mp4", env=env)
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("f.mp4", "good")]


@pytest.mark.parametrize("how", ["cancel", "interrupt"])
def test_a_cancelled_film_leaves_no_file(daemon, spawn, how):
    (folder := daemon.folder / "out").mkdir()
    client = spawn(
        "shimmerctl", "record", "life", "--size=2x2", "--duration=24h", "-o", "out/f.y4m"
    )
    eventually(lambda: any(path.stat().st_size > 1000 for path in folder.iterdir()))
    job = eventually(lambda: [job for job in daemon.json("jobs")["jobs"] if "seconds_left" in job])
    if how == "cancel":
        daemon.json("cancel", str(job[0]["id"]))
    else:
        client.send_signal(signal.SIGTERM)
    assert client.wait(PATIENCE) != 0
    eventually(lambda: not daemon.job_states())
    assert not list(folder.iterdir())


def test_a_stalled_client_holds_nothing_up(daemon, spawn):
    film = "ripple", "--duration=5s"
    stalled = spawn("shimmerctl", "record", *film, "-o", "-", stdout=subprocess.PIPE)
    eventually(lambda: any(job["progress"] > 0 for job in daemon.json("jobs")["jobs"]))
    whole = record(daemon, *film)
    daemon.await_frames("ripple")
    assert daemon.job_states() == ["running"]
    assert np.array_equal(frames_of(stalled.stdout.read())[0], whole)


def test_the_ring_fills_and_the_job_then_waits(daemon):
    with daemon.connect() as client:
        client.send("Record", {"stream": "ripple", "duration": "24h"}, more=True)
        replies = iter(lambda: client.receive()["parameters"], None)
        slots = next(reply["ring"]["slots"] for reply in replies if "ring" in reply)
        next(reply for reply in replies if reply.get("ready") == slots)
        assert [next(replies)["ready"] for _ in range(3)] == [slots] * 3
    eventually(lambda: not daemon.job_states())


def test_the_live_stream_is_left_alone(daemon):
    daemon.json("pause", "life")
    before = daemon.json("life", "save", "life", "-o", "a.rle"), daemon.json("get", "life")
    record(daemon, "life", "--duration=1s", "--size=32x32", "--fps=7")
    assert (
        daemon.json("life", "save", "life", "-o", "a.rle"),
        daemon.json("get", "life"),
    ) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o f.y4m", "name a stream"),
        ("nowhere -o f.y4m", "nowhere"),
        ("ripple -o f.avi", ".y4m or .mp4"),
        ("ripple -o f.mp4", "even width"),
        ("ripple --json -o -", "leave out --json"),
        ("ripple --span 1 -o f.y4m", "--span: it is for a zoom"),
        ("ripple --frames 5-4 -o f.y4m", "A-B"),
        ("ripple --frames 600-700 -o f.y4m", "frames 0-599"),
        ("ripple --size 9000x2 -o f.y4m", "at most 8192"),
        ("--span 1e-30 --precision single -o f.y4m", "too small for single"),
    ],
)
def test_refusals(daemon, arguments, message):
    assert message in refusal(daemon, *arguments.split())
    assert not list(daemon.folder.glob("f.*")) + list(daemon.folder.glob(".shimmerctl*"))


def test_a_film_is_held_to_the_budget(idle):
    idle.add_setting("job_memory_mib = 32;")
    assert "job_memory_mib" in refusal(idle.start(), "--span=1", "-o", "/dev/null")


def test_the_python_client_gets_the_same_frames(daemon):
    program = """if True:
        import shimmer, sys
        for n, frame in enumerate(shimmer.Client().record("ripple", frames=(5, 104)), 5):
            assert (frame.number, frame.y.shape, frame.cr.shape) == (n, (91, 161), (46, 81))
            sys.stdout.buffer.write(b"".join(plane.tobytes() for plane in frame[1:]))"""
    env = daemon.env | {"PYTHONPATH": str(ROOT / "clients/python")}
    done = daemon.run(sys.executable, "-B", "-c", program, env=env, text=False)
    assert done.stdout == record(daemon, "ripple", "--frames=5-104").astype(np.uint8).tobytes()


@pytest.mark.skipif(not shutil.which("parallel"), reason="GNU parallel is not installed")
def test_the_manual_s_recipes_give_the_whole_film(daemon):
    manual = (ROOT / "docs/films.md").read_text()
    recipe, slurm_task = re.findall(r"```(?:ba)?sh\n(.*?)```", manual, re.DOTALL)
    daemon.json("fractal", SEAHORSE, "--span=1e-3", "-o", "zoom.kfr")
    daemon.json("record", "--location=zoom.kfr", "--size=32x18", "-o", "whole.y4m")
    env = daemon.env | {"SIZE": "32x18", "HOME": str(daemon.folder)}
    assert daemon.run("sh", "-ec", recipe, env=env).returncode == 0
    assert (daemon.folder / "zoom.y4m").read_bytes() == (daemon.folder / "whole.y4m").read_bytes()

    part = daemon.folder / "part2.y4m"
    expected = part.read_bytes()
    part.unlink()
    env |= {"SLURM_ARRAY_TASK_ID": "2", "SLURM_JOB_ID": daemon.instance}
    slurm_task = slurm_task.replace("shimmerd ", f"shimmerd --backend {daemon.backend} ")
    assert daemon.run("bash", "-c", slurm_task, env=env).returncode == 0
    assert part.read_bytes() == expected
