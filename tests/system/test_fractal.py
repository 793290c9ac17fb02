import numpy as np
import pytest
from checks import assert_refused, snapshot
from PIL import Image

FORMULAS = {
    "mandelbrot": lambda z, p: z**2 + p,
    "tricorn": lambda z, p: np.conj(z**2) + p,
    "burning-ship": lambda z, p: (abs(z.real) + 1j * abs(z.imag)) ** 2 + p,
    "multibrot": lambda z, p: z**3 + p,
    "multibrot --power 2.5": lambda z, p: z**2.5 + p,
    "multicorn --power 4": lambda z, p: np.conj(z**4) + p,
    "julia --c -0.4+0.6i": lambda z, p: z**2 - 0.4 + 0.6j,
    "mandelbrot --c-scale 0.5,-2": lambda z, p: z**2 + 0.5 * p.real - 2j * p.imag,
}


def numbers(daemon, options):
    daemon.json("fractal", *options.split(), "-o", "f.npy")
    return np.load(daemon.folder / "f.npy")


@pytest.mark.parametrize("kind", FORMULAS)
def test_counts_follow_the_definition(daemon, kind):
    got = numbers(daemon, f"{kind} --corners -2,-1.1,1,1.3 --size 60X40 --iterations 30")
    y, x = np.mgrid[:40, :60] + 0.5
    p = (-2 + 3 * x / 60) + 1j * (1.3 - 2.4 * y / 40)
    z, counts = p.copy(), np.zeros(p.shape, int)
    for _ in range(30):
        within = abs(z) <= 2
        z[within] = FORMULAS[kind](z[within], p[within])
        counts += within
    assert np.array_equal(got, counts)


def test_center_and_span_name_the_same_view_as_corners(daemon):
    by_corners = numbers(daemon, "--corners -2,-0.5,1,1.5 --size 96x64")
    assert np.array_equal(numbers(daemon, "--center -0.5,0.5 --span 2 --size 96x64"), by_corners)


@pytest.mark.parametrize(
    ("options", "dtype", "highest"),
    [
        ("--iterations 255", "uint8", 255),
        ("--iterations 256", "uint16", 256),
        ("--iterations 65536", "uint32", 65536),
        ("--iterations 99 --values log", "float64", np.log(100)),
        ("--iterations 99 --values smooth", "float64", 99),
    ],
)
def test_values_travel_in_the_narrowest_type(daemon, options, dtype, highest):
    values = numbers(daemon, f"--size 9x5 {options}")
    assert (values.dtype, values.shape, values.max()) == (dtype, (5, 9), pytest.approx(highest))


def test_iterations_are_chosen_to_suit_the_view(daemon):
    view = ["--center=-0.743643887037151,0.131825904205330", "--span=1e-11", "--size=64x36"]
    chosen = daemon.json("fractal", *view, "-o", "f.npy")["iterations"]
    assert np.mean(np.load(daemon.folder / "f.npy") == chosen) < 0.01
    assert 1000 == daemon.json("fractal", "--size", "8x8")["iterations"] < chosen < 100000


def test_points_are_counted_in_order(daemon):
    (daemon.folder / "p.csv").write_text("\ufeffre,im\r\n0,0\r\n\r\n1, 0\r\n3,0\r\n-0.75+0.1i")
    options = "--points p.csv --iterations 50"
    assert numbers(daemon, options).tolist() == [50, 2, 0, 32]
    assert daemon.run("shimmerctl", "fractal", *options.split()).stdout == "50\n2\n0\n32\n"
    logs = daemon.json("fractal", *options.split(), "--values", "log")["values"]
    assert logs == pytest.approx(np.log([51, 3, 1, 33]))
    sheet = '"Real";"Imaginary"\n# two points\n"1";"0";\n;;\n3;0\n'
    assert daemon.run("shimmerctl", "fractal", "--points", "-", input=sheet).stdout == "2\n0\n"


@pytest.mark.parametrize("row", ["1,one", "#N/A,0", ";0.5", "1,", '"1,000.5",2', "0,5;0,25"])
def test_a_row_that_is_no_point_is_refused_and_not_dropped(daemon, row):
    done = daemon.run("shimmerctl", "fractal", "--points", "-", input=f"0,0\n{row}\n1,1\n")
    assert_refused(done, 1, "line 2", row)


def test_show_puts_the_picture_on_the_gallery(daemon):
    reply = daemon.json("fractal", "julia", "--show", "-o", "j.png")
    assert (reply["width"], reply["height"], reply["precision"]) == (
        160,
        90,
        "double" if daemon.backend == "cpu" else "single",
    )
    picture = np.asarray(Image.open(daemon.folder / "j.png"))
    assert np.array_equal(snapshot(daemon, "gallery")[0][..., 2::-1], picture)
    assert len(np.unique(picture.reshape(-1, 3), axis=0)) > 100


@pytest.mark.parametrize(
    ("options", "status", "parts"),
    [
        ("mandelbrod", 2, ["did you mean mandelbrot?"]),
        ("--size 0x5", 2, ["--size:", "32768"]),
        ("--iterations 1.5", 2, ["--iterations:", "whole"]),
        ("--span nan", 2, ["--span:"]),
        ("multibrot --power 2.5 --span 1e-20", 2, ["--span:", "double precision", "whole powers"]),
        ("--span 1e-9 --precision single", 2, ["--span:", "single precision"]),
        ("julia --power -2 --precision deep", 2, ["--precision:", "whole power"]),
        ("multibrot --power 17 --precision deep-single", 2, ["--precision:", "use deep"]),
        ("--span 1e-10001", 2, ["--span:", "1e-10000"]),
        ("--iterations 4000000001", 2, ["--iterations:"]),
        ("--size 32769x1", 2, ["--size:", "32768"]),
        ("--samples 17", 2, ["--samples:"]),
        ("--for 3s", 2, ["--for:", "show"]),
        ("--corners 1,1,0,0", 2, ["--corners:"]),
        ("--corners 0,0,1,1 --span 2", 2, ["--corners:", "leave out"]),
        ("tricorn --power 3", 2, ["--power:", "multicorn"]),
        ("julia --c-scale 1,2", 2, ["--c-scale:"]),
        ("--show=life", 2, ["--show:", "--for", "still"]),
        ("--show=attic", 1, ["no stream", "gallery"]),
    ],
)
def test_a_bad_request_is_explained(daemon, options, status, parts):
    done = daemon.run("shimmerctl", "fractal", *options.split(), "-o", "f.png")
    assert_refused(done, status, *parts)
    assert not (daemon.folder / "f.png").exists()
