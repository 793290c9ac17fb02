"""Opening hours with dates, opening and closing by hand, and what a playlist shows when."""

import calendar
import itertools
import json
import time

import pytest
from checks import assert_refused, snapshot
from rig import eventually

MUSEUM = "Tu-Su 10:00-18:00; Dec 24-26 off; 2027 Mar 05 18:00-23:00"
GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n"
PAST = "2001 Jan 01"


def start_before_noon(idle, seconds):
    """Starts the daemon in a time zone where it is so many seconds before noon."""
    ahead = (12 * 3600 - seconds - int(time.time())) % 86400
    idle.env["TZ"] = f"SOON-{ahead // 3600}:{ahead // 60 % 60:02}:{ahead % 60:02}"
    return idle.start()


def configure(idle, keys):
    idle.config.write_text(f'streams = ({{ name = "a"; width = 16; height = 8; {keys} }});')


def playlist(idle, *items, keys='duration = "1h"; fade = 0;'):
    groups = ", ".join(f'{{ scene = "still"; {item} }}' for item in items)
    configure(idle, f'scene = "playlist"; {keys} items = ({groups});')


def item_of(daemon):
    return daemon.stream("a")["item"]


def skip(daemon, count):
    return [daemon.json("next", "a")["stream"]["item"] for _ in range(count)]


def plain(colour):
    return f'palette = "{colour},{colour}";'


def colour_of(daemon):
    return "#{2:02x}{1:02x}{0:02x}".format(*snapshot(daemon, "a")[0][0, 0])


# Opening hours


def test_hours_says_what_holds_at_a_time(idle):
    idle.env["TZ"] = "CET-1CEST,M3.5.0,M10.5.0/3"
    configure(idle, f'scene = "still"; hours = "{MUSEUM}";')
    idle.start()
    for at, is_open, next_change in [
        ("2026-12-24T12:00", False, "2026-12-27T10:00"),
        ("2027-03-05 22:59", True, "2027-03-05T23:00"),
        ("2027-03-28T02:30", False, "2027-03-28T10:00"),
    ]:
        reply = idle.json("hours", "a", "--at", at)
        assert (reply["open"], reply["next_change"]) == (is_open, next_change)
    assert idle.run("shimmerctl", "hours", "a", "--at", "2027-03-05").stdout == (
        "Friday 2027-03-05 00:00: closed, until Friday 2027-03-05 18:00\n"
    )
    trial = idle.json("hours", "a", "--hours", "24/7")
    assert (trial["open"], trial["next_change"]) == (True, None)
    assert idle.json("get", "a")["values"]["hours"] == MUSEUM


def test_hours_are_asked_about_now_by_default(idle):
    idle.env["TZ"] = "UTC0"
    before = time.time()
    at = idle.start().json("hours", "life")["at"]
    assert before - 60 < calendar.timegm(time.strptime(at, "%Y-%m-%dT%H:%M")) <= time.time()


def test_a_mistake_names_its_part_and_changes_nothing(daemon):
    done = daemon.run("shimmerctl", "set", "life", "hours=Tu-Su 10:00-18:00; Feb 30 off")
    assert_refused(done, 2, 'hours: "Feb 30"')
    assert daemon.stream("life")["state"] == "running"
    for at in ("2027-02-29T10:00", "2027-03-05T25:00", "05/03/2027", "tomorrow"):
        assert_refused(daemon.run("shimmerctl", "hours", "life", "--at", at), 2, at)


def test_an_operator_opens_early_and_the_hours_take_over(idle):
    configure(idle, 'scene = "ripple"; hours = "12:00-13:00";')
    start_before_noon(idle, 3600)
    opened = idle.json("open", "a")["stream"]
    assert (opened["state"], opened["overridden"]) == ("running", True)
    reply = idle.json("hours", "a")
    assert (reply["open"], reply["overridden"], reply["next_change"][11:]) == (True, True, "13:00")
    assert not idle.json("hours", "a", "--at", "14:00")["open"]

    assert idle.json("set", "a", "speed=2")["stream"]["state"] == "running"
    idle.json("reload")
    assert idle.stream("a")["state"] == "running"
    closed = idle.json("close", "a")["stream"]
    assert (closed["state"], "overridden" in closed) == ("closed", False)

    idle.json("open", "a")
    assert idle.json("set", "a", "hours=12:00-14:00")["stream"]["state"] == "closed"


def test_an_override_ends_at_the_next_change(idle):
    configure(idle, 'scene = "ripple"; hours = "11:00-12:00";')
    start_before_noon(idle, 3)
    assert idle.json("close", "a")["stream"]["state"] == "closed"
    eventually(lambda: "overridden" not in idle.stream("a"))
    assert idle.stream("a")["state"] == "closed"
    assert idle.json("hours", "a")["next_change"][11:] == "11:00"


def test_a_stream_without_hours_stays_closed_until_it_is_opened(daemon):
    daemon.json("close", "life")
    assert snapshot(daemon, "life")[0][..., :3].max() == 0
    assert daemon.json("hours", "life")["next_change"] is None
    assert_refused(daemon.run("shimmerctl", "resume", "life"), 0, "shimmerctl open life")
    assert daemon.json("open", "life")["stream"]["state"] == "running"
    daemon.await_frames("life")


# What a playlist shows when


def test_items_outside_their_hours_are_left_out(idle):
    playlist(idle, f'hours = "{PAST}";', "", f'hours = "{PAST}";', 'hours = "24/7";')
    assert item_of(idle.start()) == 2
    assert skip(idle, 3) == [4, 2, 4]
    assert idle.json("hours", "a")["items"] == [2, 4]
    assert idle.json("hours", "a", "--at", "2001-01-01T12:00")["items"] == [1, 2, 3, 4]


def test_the_first_item_shows_when_none_is_due(idle):
    playlist(idle, f'hours = "{PAST}"; {plain("#ff0000")}', f'hours = "{PAST}";')
    assert idle.start().stream("a")["state"] == "running"
    assert skip(idle, 2) == [1, 1]
    assert colour_of(idle) == "#ff0000"


@pytest.mark.parametrize(
    "items",
    [('hours = "11:00-12:00";', ""), ("", 'hours = "12:00-13:00"; exclusive = true;')],
    ids=["its hours end", "an exclusive item's begin"],
)
def test_an_item_gives_way_on_time(idle, items):
    playlist(idle, items[0], items[1] + plain("#0000ff"))
    start_before_noon(idle, 2)
    eventually(lambda: colour_of(idle) == "#0000ff")
    assert skip(idle, 2) == [2, 2]


def test_a_shuffle_shows_every_item_once_in_a_round(idle):
    playlist(idle, *[""] * 6, f'hours = "{PAST}";', keys='duration = "1h"; shuffle = true;')
    order = [item_of(idle.start()), *skip(idle, 29)]
    rounds = [tuple(order[start : start + 6]) for start in range(0, 30, 6)]
    assert all(sorted(each) == [1, 2, 3, 4, 5, 6] for each in rounds)
    assert len(set(rounds)) > 1
    assert all(a != b for a, b in itertools.pairwise(order))


def test_jump_goes_to_any_item_even_while_paused(idle):
    playlist(idle, plain("#ff0000"), plain("#00ff00"), f'hours = "{PAST}"; {plain("#0000ff")}')
    assert idle.start().json("jump", "a", "3")["stream"]["item"] == 3
    eventually(lambda: colour_of(idle) == "#0000ff")
    idle.json("set", "a", "--item", "3", "offset=0.5")
    idle.await_frames("a")
    assert item_of(idle) == 3

    idle.json("pause", "a")
    idle.json("jump", "a", "2")
    assert colour_of(idle) == "#00ff00"
    assert_refused(idle.run("shimmerctl", "jump", "a", "4"), 2, "1 to 3")


def test_only_a_playlist_has_items(daemon):
    assert "item" not in daemon.stream("life")
    assert_refused(daemon.run("shimmerctl", "jump", "life", "1"), 2, "no items")
    assert_refused(daemon.run("shimmerctl", "set", "life", "--item", "1", "cell=2"), 2, "no items")


# Editing a playlist


def items_of(daemon):
    return daemon.json("get", "a")["values"]["items"]


def test_set_changes_the_keys_of_one_item(idle):
    playlist(idle, "", 'duration = "5min"; offset = 0.5; background = "#123";')
    idle.start().json("set", "a", "--item", "2", "palette=gold", "offset=")
    second = {"scene": "still", "duration": "5min", "background": "#123", "palette": "gold"}
    assert items_of(idle) == [{"scene": "still"}, second]

    idle.json("set", "a", "--item", "2", "scene=life")
    idle.json("set", "a", "--item", "3", "scene=pi", "hours=Sa,Su")
    assert items_of(idle)[1:] == [
        {"scene": "life", "duration": "5min"},
        {"scene": "pi", "hours": "Sa,Su"},
    ]


@pytest.mark.parametrize(
    ("item", "values", "field"),
    [
        (1, {"palete": "gold"}, "palete"),
        (1, {"hours": "Dez 24"}, "hours"),
        (1, {"exclusive": True}, "exclusive"),
        (1, {"fps": 3}, "fps"),
        (2, {"palette": "gold"}, "item"),
        (3, {"scene": "pi"}, "item"),
    ],
)
def test_a_refused_key_of_an_item_is_named(idle, item, values, field):
    playlist(idle, "")
    with idle.start().connect() as client:
        reply = client.call("Set", stream="a", item=item, values=values)
    assert reply["parameters"]["field"] == field
    assert items_of(idle) == [{"scene": "still"}]


def test_items_are_reordered_without_sending_their_files_again(idle):
    (idle.folder / "red.map").write_text("255 0 0\n" * 2)
    (idle.folder / "blue.map").write_text("0 0 255\n" * 2)
    playlist(idle, 'palette = "red.map";', 'palette = "blue.map";')
    red, blue = items_of(idle.start())
    idle.json("set", "a", f"items={json.dumps([blue, blue, red])}")
    assert items_of(idle) == [blue, blue, red]
    assert item_of(idle) == 3
    idle.json("jump", "a", "2")
    eventually(lambda: colour_of(idle) == "#0000ff")

    idle.json("set", "a", f"items={json.dumps([blue])}")
    done = idle.run("shimmerctl", "set", "a", f"items={json.dumps([red])}")
    assert_refused(done, 2, "palette", "send the file again")


def test_all_that_get_gives_can_be_set_again(daemon):
    (daemon.folder / "glider.rle").write_text(GLIDER)
    daemon.json("set", "life", "pattern=glider.rle")
    before = daemon.json("get", "life")["values"]
    daemon.json("set", "life", *daemon.run("shimmerctl", "get", "life").stdout.splitlines())
    assert daemon.json("get", "life")["values"] == before


def test_a_change_to_an_item_can_be_kept_with_the_files_of_the_others(idle):
    (idle.folder / "red.map").write_text("255 0 0\n" * 2)
    playlist(idle, 'palette = "red.map";', "")
    idle.keep_state()
    red, _ = items_of(idle.start())
    idle.json("set", "a", "--item", "2", f"palette={red['palette']}", "hours=Sa", "--keep")
    assert items_of(idle.restart()) == [red, red | {"hours": "Sa"}]
