"""The types of the dictionaries that Client returns. io.shimmer.Daemon.varlink explains the keys.

A key that the interface marks as optional may be absent.
"""

from __future__ import annotations

from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray


class Zoom(TypedDict):
    interlude: bool
    depth: float
    speed: float
    sharpness: float


class Stream(TypedDict, total=False):
    name: str
    scene: str
    showing: str
    state: str
    width: int
    height: int
    fps: float
    frames: int
    missed: int
    frame_ms: float
    step: float
    staged: bool
    touch: bool
    fingers: int
    playing: bool
    zoom: Zoom
    item: int
    overridden: bool


class Job(TypedDict, total=False):
    id: int
    kind: str
    state: str
    progress: float
    stage: str
    iterations: int
    seconds_left: float
    seconds: float


class StreamState(TypedDict, total=False):
    name: str
    scene: str
    showing: str
    state: str
    item: int
    overridden: bool
    values: dict[str, Any]
    sources: dict[str, str]
    undo_steps: int


class JobState(TypedDict):
    id: int
    kind: str
    state: str


class Parameter(TypedDict, total=False):
    name: str
    type: str
    default: Any
    default_help: str
    help: str
    range: dict[str, float]
    choices: list[str]
    file: str
    required: bool


class Scene(TypedDict):
    name: str
    keys: list[Parameter]


class Method(TypedDict):
    name: str
    fields: list[Parameter]


class Status(TypedDict, total=False):
    version: str
    instance: str
    backend: str
    device: str
    fallback: str
    problem: str
    streams: list[Stream]
    removed: list[str]
    can_keep: bool


class Get(TypedDict):
    values: dict[str, Any]
    sources: dict[str, str]
    undo_steps: int


class Import(TypedDict):
    streams: list[Stream]
    ignored: list[str]


class Snapshot(TypedDict, total=False):
    frame: int
    step: float
    width: int
    height: int
    request: dict[str, Any]
    data: NDArray[np.uint8]


class Describe(TypedDict):
    scenes: list[Scene]
    methods: list[Method]


class Subscribe(TypedDict):
    streams: list[StreamState]
    jobs: list[JobState]
    removed: list[str]


class Hours(TypedDict, total=False):
    at: str
    open: bool
    next_change: str | None
    overridden: bool
    items: list[int]


class Bounds(TypedDict):
    x: int
    y: int
    width: int
    height: int


class LifeSave(TypedDict, total=False):
    generation: int
    population: int
    bounds: Bounds | None
    width: int
    height: int
    rule: str
    states: int
    edges: str
    topology: str
    colours: list[str]
    data: NDArray[np.uint8]


class Fractal(TypedDict, total=False):
    job: int
    progress: float
    stage: str
    seconds_left: float
    width: int
    height: int
    iterations: int
    precision: str
    request: dict[str, Any]
    points: int
    seconds: float
    shown: str
    data: NDArray[Any]


class Minibrot(TypedDict, total=False):
    job: int
    progress: float
    stage: str
    seconds_left: float
    center: str
    span: str
    period: int
    request: dict[str, Any]
    seconds: float


class Pi(TypedDict, total=False):
    job: int
    progress: float
    stage: str
    seconds_left: float
    radius: str
    count: str
    estimate: str
    lower: str
    upper: str
    proven: str
    seconds: float
    shown: str


class LifeRun(TypedDict, total=False):
    job: int
    progress: float
    stage: str
    seconds_left: float
    generation: int
    population: int
    bounds: Bounds | None
    reached_edge: int
    width: int
    height: int
    rule: str
    states: int
    edges: str
    topology: str
    colours: list[str]
    seconds: float
    data: NDArray[np.uint8]


class FrameRing(TypedDict):
    fd: int
    slots: int
    offset: int
    slot_bytes: int
    frame_bytes: int


class Record(TypedDict, total=False):
    job: int
    progress: float
    stage: str
    seconds_left: float
    ring: FrameRing
    ready: int
    width: int
    height: int
    fps: float
    first: int
    frames: int
    film_frames: int
    matrix: str
    loop: str
    seconds: float
