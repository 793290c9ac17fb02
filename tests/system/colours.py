"""Colour science for the tests, on arrays whose last axis is red, green and blue."""

import numpy as np

TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
TO_OKLAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)

# Machado, Oliveira and Fernandes (2009), at full severity. They apply to linear light.
DICHROMACIES = {
    "protanopia": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deuteranopia": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ],
    "tritanopia": [
        [1.255528, -0.076749, -0.178779],
        [-0.078411, 0.930809, 0.147602],
        [0.004733, 0.691367, 0.303900],
    ],
}


def rgb(*colours):
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours])


def oklab(pixels, seen_with=None):
    levels = np.asarray(pixels) / 255
    light = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    if seen_with:
        light = np.clip(light @ np.transpose(DICHROMACIES[seen_with]), 0, 1)
    return np.cbrt(light @ TO_CONES.T) @ TO_OKLAB.T


def share_near(frame, colour, distance=0.1):
    """The share of a frame's pixels that are within a distance, in Oklab, of a hex colour."""
    return (np.linalg.norm(oklab(frame) - oklab(rgb(colour)), axis=-1) < distance).mean()
