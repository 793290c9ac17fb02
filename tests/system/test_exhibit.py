"""The walk-through in docs/exhibit.md, from the point where Shimmer is installed."""

import re

from manual import examples
from PIL import Image
from rig import ROOT


def test_the_walk_through_ends_in_an_exhibit_that_outlasts_a_power_cut(idle):
    idle.config.write_text((ROOT / "conf/examples/museum.conf").read_text())
    idle.edit_config("width = 1920; height = 1080;", "width = 160; height = 90; fps = 5;")
    Image.new("RGBA", (30, 10), "red").save(idle.folder / "logo.png")
    idle.env["HOME"] = str(idle.folder)
    idle.keep_state()
    idle.start()

    done = idle.run("bash", "-ec", "".join(examples("exhibit.md", "sh")))
    assert done.returncode == 0, done.stderr
    assert re.search(
        r"2027-03-05 19:00: open.*\nItems due: 7\n.*2027-12-25 11:00: closed", done.stdout
    )

    idle.kill()
    values = idle.start().json("get", "exhibit")["values"]
    assert values["logo"].startswith("<file")
    assert values["items"][0]["caption"] == "Welcome\nTouch the water, and watch the rings spread."
    assert values["hours"].startswith("Tu-Su 10:00-17:00")

    page = (ROOT / "docs/exhibit.md").read_text()
    daily = re.findall(r"`(shimmerctl \w+ exhibit[^`]*)` \|", page)
    assert len(daily) == 5
    done = idle.run("bash", "-ec", "\n".join(daily))
    assert done.returncode == 0, done.stderr
    assert idle.json("get", "exhibit")["values"]["logo"] is None
