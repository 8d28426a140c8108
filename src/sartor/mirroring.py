"""Run a picture on past the part of it that is known."""

import cv2
import numpy as np

from sartor.arrays import Array, local_mean, nearest_in, pixel_grid, remap, resize, spread, weighted

FINEST_GRAIN = 6  # pixels that the grain keeps when the picture is reduced


def _mirrored_into(known: Array) -> Array:
    """For each pixel, the (x, y) of its mirror image in the edge of what is `known`."""
    nearest, source = nearest_in(known), pixel_grid(known.shape)
    last = np.full_like(source, np.array(known.shape[::-1]) - 1)
    # One that falls outside what is known is mirrored again.
    for _ in range(3):
        source = 2 * remap(nearest, source, cv2.INTER_NEAREST) - source
        source = cv2.subtract(last, cv2.absdiff(np.abs(source), last))  # and so is one that leaves the picture
    return source


def continued(picture: Array, known: Array, grain: float) -> Array:
    """`picture` run on from `known`: smoothly in the large, and mirrored in details finer than `grain` pixels."""
    if not known.any():
        return picture
    # Neither the large forms nor the mirror's geometry need every pixel of a large picture.
    step = max(int(grain / FINEST_GRAIN), 1)
    shape = tuple(max(side // step, 1) for side in known.shape)
    small, sure = resize(picture, shape), resize(known.astype(np.float32), shape) > 0.99
    if not sure.any():
        shape, small, sure = known.shape, picture, known
    zoom = np.divide(known.shape, shape)[::-1].astype(np.float32)
    source = resize(cv2.transform(_mirrored_into(sure), np.column_stack([np.diag(zoom), (zoom - 1) / 2])), known.shape)
    detail = weighted(picture - resize(local_mean(small, sure, grain / zoom.mean()), known.shape), known)
    run_on = resize(spread(small, sure), known.shape) + remap(detail, source, cv2.INTER_NEAREST)
    # The detail beside a bright mark is a dark halo, and would be darker than anything that is known.
    if len(seen := picture[::7, ::7][known[::7, ::7]]):
        darkest = np.quantile(seen, 0.01, axis=0).astype(run_on.dtype)
        np.maximum(run_on, np.tile(darkest, (known.shape[1], 1)), out=run_on)
    return cv2.copyTo(picture.astype(run_on.dtype, copy=False), known.view(np.uint8), run_on)
