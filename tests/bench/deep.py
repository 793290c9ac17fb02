"""Times the hard deep views in single precision, beside doubles, once the two have been compared.

Usage: deep.py BUILD [--backend cuda|cpu]

Times are the job's own, in milliseconds. The first of each view includes its reference orbit, and
the others find that kept. "Rough" counts the pixels that differ by more than 1 where their
neighbours do not. The picture has a limit of its own choosing.
"""

from statistics import median

import numpy as np
from bench import daemons, parse_options
from known_views import is_smooth, known_views

GALLERY = 'streams = ({ name = "gallery"; scene = "still"; width = 16; height = 9; });'
SEAHORSE = "-0.743643887037158704752191506114774,0.131825904205311970493132056385139"


def views():
    for name, (request, _) in (known_views("hard.tsv") | known_views("deep-kinds.tsv")).items():
        yield name, request
    yield "seahorse-1e-15", {"center": SEAHORSE, "span": "1e-15", "iterations": 4096000}
    yield "seahorse-1e-6", {"center": SEAHORSE, "span": "1e-6", "iterations": 10000}


def counts(daemon, request):
    flags = [f"--{key}={value}" for key, value in request.items() if key != "kind"]
    reply = daemon.json("fractal", request.get("kind", "mandelbrot"), *flags, "-o", "f.npy")
    return np.load(daemon.folder / "f.npy").astype(np.int64), 1e3 * reply["seconds"]


def picture(daemon, request):
    with daemon.connect() as client:
        reply = client.call("Fractal", **request)["parameters"]
    return reply, 1e3 * reply["seconds"]


def measure(daemon, name, request):
    exact, exact_ms = counts(daemon, request)
    request = request | {"precision": "deep-single"}
    single, first_ms = counts(daemon, request)
    again_ms = median(counts(daemon, request)[1] for _ in range(3))
    limit = int(request.pop("iterations"))
    reply, picture_ms = picture(daemon, request)
    print(
        f"  {name:19} {exact_ms:8.1f} {first_ms:7.1f} {again_ms:7.1f}"
        f" {np.mean(single == exact):7.1%} {np.mean((single == limit) == (exact == limit)):9.3%}"
        f" {np.count_nonzero(abs(single - exact)[is_smooth(exact)] > 1):7}"
        f" {picture_ms:8.1f} {reply['iterations']:10.3g}"
    )


def main():
    sizes = {"cuda": "3840x2160", "cpu": "640x360"}
    for daemon in daemons(parse_options(), **{key: (sizes[key], GALLERY) for key in sizes}):
        print(f"  {'':19} {'doubles':>8} {'single':>7} {'again':>7} {'equal':>7}", end="")
        print(f" {'in or out':>9} {'rough':>7} {'picture':>8} {'its limit':>10}")
        for name, request in views():
            measure(daemon, name, request | {"size": sizes[daemon.backend]})


if __name__ == "__main__":
    main()
