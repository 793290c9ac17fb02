"""Shimmer's frames and results as numpy arrays, and the methods of its socket as calls."""

from . import replies
from .client import Client, JobProgress
from .errors import (
    BadRequest,
    Cancelled,
    Error,
    Failed,
    Forbidden,
    NoDaemon,
    NoSuchJob,
    NoSuchStream,
    ProtocolError,
    Timeout,
)
from .film import FilmFrame
from .input import Input
from .reader import Frame, frame, frames

__all__ = [
    "BadRequest",
    "Cancelled",
    "Client",
    "Error",
    "Failed",
    "FilmFrame",
    "Forbidden",
    "Frame",
    "Input",
    "JobProgress",
    "NoDaemon",
    "NoSuchJob",
    "NoSuchStream",
    "ProtocolError",
    "Timeout",
    "frame",
    "frames",
    "replies",
]
