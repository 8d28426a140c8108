"""Hair and skin each have one hue for each brightness. What departs from it was lent by something else."""

import numpy as np

from sartor.arrays import Array, lightness

LEAST_SAMPLES = 200  # pixels


def off_hue(colours: Array, samples: Array) -> tuple[Array, Array]:
    """How far `colours` are from those of `samples` of the same brightness, and how far those usually are."""
    if len(samples) < LEAST_SAMPLES:
        return np.zeros_like(colours), np.ones(3, np.float32)

    def terms(pixels: Array) -> Array:
        grey = lightness(pixels)
        return np.stack([grey, np.square(grey), np.ones_like(grey)], -1)

    dye = np.linalg.lstsq(terms(samples[::3]), samples[::3], rcond=None)[0]
    return colours - terms(colours) @ dye, (samples - terms(samples) @ dye).std(0) + 0.003
