"""The water scene against the laws of waves. The gray palette shows heights, and lengths here are
fractions of the frame's height."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scene import Scene, png, stroke, tap

SPEED, WAVELENGTH, SHALLOW_SPEED = 0.125, 0.055, 0.6
WIDTH, HEIGHT = 640, 360
ASPECT = WIDTH / HEIGHT


def water(tank="open", **keys):
    return Scene("water", **{"tank": tank, "palette": "gray"} | keys)


def at(field, x, y):
    """Interpolates a frame's values at places."""
    column, row = np.asarray(x) * len(field) - 0.5, np.asarray(y) * len(field) - 0.5
    left, top = np.floor(column).astype(int), np.floor(row).astype(int)
    right, down = column - left, row - top
    upper = field[top, left] * (1 - right) + field[top, left + 1] * right
    return upper * (1 - down) + down * (
        field[top + 1, left] * (1 - right) + field[top + 1, left + 1] * right
    )


def phasor(scene, wavelength=WAVELENGTH):
    """The complex amplitude of steady waves at each pixel, from one period."""
    period = wavelength / SPEED
    return sum(scene.heights(period / 8) * np.exp(2j * np.pi * i / 8) for i in range(8)) / 4


def wave_vector(amplitudes):
    """The mean gradient of the phase, in radians for each height."""
    across = np.angle(np.sum(amplitudes[:, 1:] * amplitudes[:, :-1].conj()))
    down = np.angle(np.sum(amplitudes[1:] * amplitudes[:-1].conj()))
    return np.array([across, down]) * HEIGHT


def crest_radius(heights, angle, near):
    """The radius of the highest ring within a third of a wavelength of `near`."""
    radii = np.linspace(near - 0.02, near + 0.02, 81)
    ray = at(heights, ASPECT / 2 + radii * np.cos(angle), 0.5 + radii * np.sin(angle))
    weights = np.maximum(ray - ray.max() / 2, 0)
    return np.average(radii, weights=weights)


def highest_ring(heights, beyond):
    radii = np.arange(beyond, 0.48, 0.001)
    return radii[np.argmax(at(heights, ASPECT / 2 + radii, 0.5 + 0 * radii))]


def test_a_ring_stays_round_and_travels_at_the_wave_speed():
    with water() as scene:
        scene.frame(0, tap(0.5, 0.5))
        early, late = scene.run(2.5).heights(), scene.run(1.5).heights()
    first = crest_radius(early, 0, highest_ring(early, 0.05))
    radii = [crest_radius(late, angle, first + 1.5 * SPEED) for angle in np.arange(0, 6.28, 0.1)]
    assert np.ptp(radii) < 0.005 * np.mean(radii)
    assert (np.mean(radii) - first) / 1.5 == pytest.approx(SPEED, rel=0.02)


@pytest.mark.parametrize("wavelength", [0.03, WAVELENGTH, 0.2])
def test_steady_waves_have_their_wavelength_in_every_direction(wavelength):
    with water(sources="0.5,0.5", wavelength=wavelength) as scene:
        amplitudes = phasor(scene.run(8), wavelength)
    radii = np.linspace(0.2, 0.48, 200)
    for angle in np.radians([0, 22, 45, 90, 200]):
        ray = at(amplitudes, ASPECT / 2 + radii * np.cos(angle), 0.5 + radii * np.sin(angle))
        measured = 2 * np.pi / np.polyfit(radii, np.unwrap(np.angle(ray)), 1)[0]
        assert measured == pytest.approx(wavelength, rel=0.01)


def test_two_sources_cancel_where_their_distances_differ_by_odd_half_wavelengths():
    with water(sources="0.5,0.4,0.5,0.6") as scene:
        strength = abs(phasor(scene.run(8)))
    y = np.linspace(0.05, 0.95, 901)
    line = at(strength, ASPECT / 2 + 0.45 + 0 * y, y)
    difference = (np.hypot(0.45, y - 0.4) - np.hypot(0.45, y - 0.6)) / WAVELENGTH
    for node in (-1.5, -0.5, 0.5, 1.5):
        near = abs(difference - node) < 0.4
        assert difference[near][np.argmin(line[near])] == pytest.approx(node, abs=0.05)
        assert line[near].min() < 0.15 * line.max()


@pytest.mark.parametrize(
    ("tank", "spacing", "orders"), [("double-slit", 0.2, (-1, 0, 1)), ("grating", 0.1, (-1, 1))]
)
def test_slits_are_bright_where_the_grating_equation_says(tank, spacing, orders):
    with water(tank, width=360, height=360, wavelength=WAVELENGTH) as scene:
        amplitudes = phasor(scene.run(12))
    # The far field is the Fourier transform of the waves along a line behind the slits.
    line = amplitudes[:, round(0.16 * 360) + 20]
    sines = np.linspace(-0.9, 0.9, 901)
    y = (np.arange(360) + 0.5) / 360
    far = abs(np.exp(-2j * np.pi * np.outer(sines, y) / WAVELENGTH) @ line)
    for order in orders:
        expected = order * WAVELENGTH / spacing
        near = abs(sines - expected) < 0.4 * WAVELENGTH / spacing
        found = sines[near][np.argmax(far[near])]
        assert np.degrees(np.arcsin(found)) == pytest.approx(np.degrees(np.arcsin(expected)), abs=1)
        between = abs(sines - (order + 0.5) * WAVELENGTH / spacing) < 0.03
        assert far[between].min() < 0.3 * far[near].max()


def test_waves_bend_over_the_shelf_by_snells_law():
    with water("refraction") as scene:
        amplitudes = phasor(scene.run(20))
    refracted = wave_vector(amplitudes[220:320, 260:380])
    wave_number = np.hypot(*refracted)
    assert 2 * np.pi / wave_number == pytest.approx(SHALLOW_SPEED * WAVELENGTH, rel=0.02)
    from_normal = 45 - np.degrees(np.arctan2(refracted[1], refracted[0]))
    expected = np.degrees(np.arcsin(SHALLOW_SPEED * np.sin(np.pi / 4)))
    assert from_normal == pytest.approx(expected, abs=1)


def strongest_place(scene, seconds, columns):
    peak = np.max([abs(scene.heights(0.1)) for _ in range(round(seconds * 10))], axis=0)[
        140:220, columns
    ]
    weights = np.maximum(peak - 0.9 * peak.max(), 0)
    rows, offsets = np.indices(peak.shape) + 0.5
    x, y = np.average(offsets, weights=weights), np.average(rows, weights=weights)
    return (columns.start + x) / HEIGHT, (140 + y) / HEIGHT


@pytest.mark.parametrize(
    ("tank", "wait", "seconds", "columns", "focus", "tolerance"),
    [
        ("lens", 18, 0.5, slice(300, 640), 0.38 * ASPECT + 0.62, 0.06),
        ("mirror", 13.5, 2, slice(330, 480), ASPECT / 2 + 0.25, 0.02),
        ("ellipse", 13.5, 0.3, slice(400, 585), ASPECT / 2 + np.sqrt(0.8**2 - 0.46**2), 0.03),
    ],
)
def test_waves_meet_at_the_focus(tank, wait, seconds, columns, focus, tolerance):
    with water(tank) as scene:
        x, y = strongest_place(scene.run(wait), seconds, columns)
    assert x == pytest.approx(focus, abs=tolerance)
    assert y == pytest.approx(0.5, abs=0.005)


def test_a_moving_source_shortens_the_waves_ahead_of_it():
    # After half a swing, the source is back in the middle, at 0.6 of the wave speed to the left.
    with water("doppler") as scene:
        row = scene.run(round(np.pi * 0.35 * ASPECT / (0.6 * SPEED), 1)).heights()[HEIGHT // 2]

    def wavelength(heights):
        rises = np.flatnonzero((heights[:-1] < 0) & (heights[1:] >= 0))
        return np.mean(np.diff(rises)) / HEIGHT

    assert wavelength(row[270:312]) == pytest.approx(0.4 * WAVELENGTH, rel=0.1)
    assert wavelength(row[330:430]) == pytest.approx(1.6 * WAVELENGTH, rel=0.05)


def test_reflecting_edges_return_the_waves_that_absorbing_ones_take():
    def strength(edges):
        with water(edges=edges, width=360) as scene:
            scene.frame(0, tap(0.5, 0.5))
            return abs(scene.run(9).heights()).max()

    assert strength("absorb") < 0.012 < 0.05 < strength("reflect")


def test_the_water_is_the_same_at_any_frame_rate_and_size():
    def pool(fps, scale):
        with Scene("water", 640 * scale, 360 * scale, rain=3) as scene:
            frame = scene.run(3, fps).frame().astype(float)
        return frame.reshape(90, 4 * scale, 160, 4 * scale, 3).mean((1, 3))

    usual = pool(60, 1)
    assert usual.std() > 30
    for fps in (1, 7, 144):
        assert abs(pool(fps, 1) - usual).max() <= 1
    assert abs(pool(60, 3) - usual).mean() < 3


def test_frames_between_two_steps_move_evenly():
    with water(sources="0.5,0.5", wavelength=0.03) as scene:
        scene.run(2)
        frames = np.array([scene.heights(1 / 250) for _ in range(12)])
    changes = np.sqrt((np.diff(frames, axis=0) ** 2).mean((1, 2)))
    assert changes.min() > 0.8 * changes.max()


def test_a_drag_leaves_a_wake_at_the_mach_angle():
    with water() as scene:
        for i in range(90):
            x = 0.1 + i * 3 * SPEED / 30 / ASPECT
            heights = scene.heights(1 / 30, stroke((x - 3 * SPEED / 30 / ASPECT, 0.5), (x, 0.5)))
    behind = np.array([0.4, 0.6, 0.8])
    y = np.arange(0.5, 0.95, 0.001)
    troughs = [y[np.argmin(at(heights, x * ASPECT - each + 0 * y, y))] for each in behind]
    assert np.polyfit(behind, troughs, 1)[0] == pytest.approx(np.tan(np.arcsin(1 / 3)), rel=0.1)


def test_a_picture_of_a_wall_stops_the_waves():
    bar = Image.new("L", (160, 90), 255)
    ImageDraw.Draw(bar).rectangle((80, 0, 81, 89), 0)
    with water(sources="0.3,0.5", walls=png(bar)) as scene:
        heights = scene.run(8).heights()
    assert abs(heights[:, 250:300]).max() > 0.1
    assert abs(heights[:, 345:]).max() < 0.012
