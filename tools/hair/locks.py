"""Hair that hangs over a shoulder, drawn strand by strand, so that its matte is exact."""

import cv2
import numpy as np

from sartor.arrays import Array, as_bytes, blur, resize, smoothstep

SIDE = 256  # pixels, with 380 to a torso length
FINER = 2
# The swing and the length of a wave in pixels, for straight, wavy and curly hair.
WAVES = ((2.5, 260), (7.0, 95), (7.0, 28))


def drawn_hair(rng: np.random.Generator) -> Array:
    """uint8, multiplied by the matte: brightness, a second dye's share, and the matte."""
    swing, wave = np.array(WAVES[rng.choice(3, p=[0.45, 0.37, 0.18])]) * np.exp(rng.normal(0, 0.25, 2))
    middle, half, length = rng.uniform(0.25, 0.75) * SIDE, rng.uniform(8, 80), rng.uniform(0.45, 0.95) * SIDE
    ragged, frizz, bend = rng.uniform(5, 45), rng.uniform(0.2, 1) ** 2, rng.normal(0, 30)
    gathers, shine, streaks = rng.uniform(0.4, 1.15), rng.uniform(0.1, 0.45), rng.uniform(0.08, 0.35)
    layers, count = np.zeros((SIDE, SIDE, 3), np.float32), int(4 + half * rng.uniform(0.3, 0.6))
    for number in range(count):
        stray = rng.random() < 0.15
        across = half * (rng.uniform(-1, 1) + stray * rng.normal(0, 0.4))
        end = length - abs(rng.normal(0, ragged)) - 30 * (across / half) ** 2 * rng.random()
        share = np.linspace(0, 1, 70)
        y = -20 + share * (max(end, 30) + 20)
        phase = 2 * np.pi * y / (wave * rng.uniform(0.85, 1.2)) + rng.normal(0, 1.8)
        x = middle + across * (1 + (gathers - 1) * share) + bend * (y / SIDE - 0.5) ** 2 * 2
        x += swing * np.sin(phase) * (0.5 + share) + rng.normal(0, 7 + 8 * stray) * share**4
        y += swing * np.cos(phase) * (wave < 45)
        width = rng.uniform(1, 3) if stray else rng.uniform(4, 11)
        lock = _lock(rng, np.column_stack([x, y]), width, frizz, streaks)
        gleam = 1 + shine * np.sin(np.interp(np.arange(SIDE), np.sort(y), phase) + np.arange(SIDE) / 25)
        lock[..., 0] *= gleam[:, None] * rng.uniform(0.8, 1.15) * (0.55 + 0.45 * number / count)
        layers[..., 0] *= 1 - 0.35 * blur(lock[..., 2], 2.5)
        layers = lock + layers * (1 - lock[..., 2:])
    return as_bytes(layers)


def _lock(rng: np.random.Generator, line: Array, width: float, frizz: float, streaks: float) -> Array:
    canvas, share = np.zeros((FINER * SIDE, FINER * SIDE, 3), np.uint8), np.linspace(0, 1, len(line))
    taper, dyed, wisp = rng.uniform(0.2, 1), rng.random(), rng.uniform(0.6, 1)
    for _ in range(int(width * rng.uniform(2, 8))):
        flies = rng.random() < 0.12 * frizz
        wander = rng.normal(0, 14 if flies else 0.5 + 1.5 * frizz) * np.sin(
            rng.uniform(2, 9) * share + 6 * rng.random()
        )
        strand = line + np.outer(rng.uniform(-1, 1) * width * (1 - taper * share**4) + wander, [1, 0])
        strand = strand[: len(line) - min(int(rng.exponential(9)), len(line) // 2)]
        cover = rng.uniform(0.3, 0.7) if flies else 1.0
        colour = 255 * cover * np.array([min(0.5 * np.exp(rng.normal(0, streaks)), 1), dyed, 1])
        cv2.polylines(canvas, [(8 * FINER * strand).astype(np.int32)], False, colour.tolist(), 1, cv2.LINE_AA, 3)
    # Tips are finer than a pixel.
    thinned = 1 - (1 - wisp**2) * smoothstep(line[-1, 1] - 50, line[-1, 1], np.arange(SIDE))
    return resize(canvas, (SIDE, SIDE)) * (thinned / 255).astype(np.float32)[:, None, None]
