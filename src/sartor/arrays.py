"""Small array and picture operations that every stage shares. Points are (x, y) with y down."""

from functools import reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def smoothstep(low: float | Array, high: float | Array, value: float | Array) -> Array:
    """0 at `low`, easing to 1 at `high`."""
    share = np.clip((value - low) / (high - low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def bump(distance: Array, width: float) -> Array:
    return np.exp(-np.square(distance / width))


def for_channels(share: Array, like: Array) -> Array:
    """`share` with a last axis that suits the picture `like`. NumPy is slow to spread one value over a few."""
    if share.ndim == 2 and like.shape[-1] > 1 and share.dtype == np.float32:
        return cv2.merge([share] * like.shape[-1])
    return share[..., None]


def weighted(image: Array, weight: Array) -> Array:
    return image * for_channels(weight.astype(np.float32, copy=False), image)


def mix(start: Array, end: Array, share: Array) -> Array:
    """`start` where `share` is 0 and `end` where it is 1. `share` may lack the last axis."""
    change = end - start
    return start + change * (for_channels(share, change) if share.ndim < change.ndim else share)


def nearest_on_segment(points: Array, start: Array, end: Array) -> tuple[Array, Array]:
    """For each of `points` (..., 2), how far the segment is, and the share of the way along it that is nearest."""
    x, y, (across, down) = points[..., 0] - start[0], points[..., 1] - start[1], end - start
    share = np.clip((x * across + y * down) / max(across**2 + down**2, 1e-9), 0, 1)
    return np.sqrt(np.square(x - share * across) + np.square(y - share * down)), share


def as_bytes(picture: Array) -> Array:
    """From 0 to 1, as uint8."""
    return np.clip(255 * picture + 0.5, 0, 255).astype(np.uint8)


def pick(image: Array, points: Array) -> Array:
    """The pixels nearest to `points` (..., 2), held to the image."""
    x = np.clip(np.rint(points[..., 0]).astype(int), 0, image.shape[1] - 1)
    y = np.clip(np.rint(points[..., 1]).astype(int), 0, image.shape[0] - 1)
    return image[y, x]


def in_frame(shape: tuple[int, ...], points: Array) -> Array:
    x, y = points[..., 0], points[..., 1]
    return np.asarray((x > -0.5) & (y > -0.5) & (x < shape[1] - 0.5) & (y < shape[0] - 0.5))


def pixel_grid(shape: tuple[int, ...]) -> Array:
    """(height, width, 2): each pixel's own (x, y)."""
    return cv2.merge(np.meshgrid(np.arange(shape[1], dtype=np.float32), np.arange(shape[0], dtype=np.float32)))


def remap(image: Array, points: Array, interpolation: int = cv2.INTER_LINEAR) -> Array:
    """`image` read at `points` (height, width, 2), its border repeated."""
    points = np.ascontiguousarray(points, np.float32)
    return cv2.remap(image, points, None, interpolation, borderMode=cv2.BORDER_REPLICATE)


def resize(image: Array, shape: tuple[int, ...]) -> Array:
    shrinks = shape[0] < image.shape[0] and image[0, 0].size <= 4  # OpenCV averages at most four channels
    return cv2.resize(image, (shape[1], shape[0]), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def blur(image: Array, sigma: float) -> Array:
    """A Gaussian blur whose cost does not grow with `sigma` (pixels)."""
    image = image.astype(np.float32, copy=False)
    step = int(sigma / 2.5)
    if step < 2:
        return cv2.GaussianBlur(image, (0, 0), max(sigma, 0.01))
    small = resize(image, (max(image.shape[0] // step, 1), max(image.shape[1] // step, 1)))
    return resize(cv2.GaussianBlur(small, (0, 0), sigma / step), image.shape)


def matte(mask: Array, sigma: float = 1.5) -> Array:
    """`mask` with its stair steps smoothed over `sigma` pixels, and an edge as soft as a photo's."""
    return (
        smoothstep(0.5 - 0.55 / sigma, 0.5 + 0.55 / sigma, blur(mask, sigma)).astype(np.float32)
        if sigma > 1.1
        else blur(mask, sigma)
    )


def local_mean(image: Array, weight: Array, sigma: float) -> Array:
    """The mean of `image` near each pixel, counting pixels by `weight`."""
    weight = weight.astype(np.float32)
    total = blur(weight, sigma) + 1e-6
    if image.ndim == 2:
        return blur(image * weight, sigma) / total
    return weighted(blur(weighted(image, weight), sigma), 1 / total)


def spread(image: Array, known: Array) -> Array:
    """`image` where it is `known` (0 to 1), continued smoothly over the rest."""
    known = known.astype(np.float32)
    if image.ndim == 2:
        return spread(image[..., None].repeat(2, 2), known)[..., 0]
    levels: list[tuple[Array, Array]] = [(np.asarray(weighted(image, known), np.float32), known)]
    while max(levels[-1][1].shape) > 1:
        levels.append((cv2.pyrDown(levels[-1][0]), cv2.pyrDown(levels[-1][1])))
    filled = levels[-1][0] / np.maximum(levels[-1][1], 1e-12)[..., None]
    for depth in reversed(range(len(levels) - 1)):
        summed, weight = levels[depth]
        trust = np.minimum(weight * (3 if depth else 1), 1)
        coarse = cv2.pyrUp(filled, dstsize=weight.shape[::-1])
        filled = weighted(summed, trust / np.maximum(weight, 1e-12)) + weighted(coarse, 1 - trust)
    return filled


def distance_to(mask: Array) -> Array:
    """Pixels from each pixel to the nearest one in `mask`."""
    return np.minimum(cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5), 1e6)


def _around(mask: Array, margin: float) -> tuple[slice, slice]:
    """Most masks fill little of their picture, and need no work on the rest."""
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    reach = int(margin) + 1
    return np.s_[max(top - reach, 0) : top + height + reach, max(left - reach, 0) : left + width + reach]


def _grown(mask: Array, pixels: float) -> Array:
    if pixels > 12:  # past this, measuring distances is the quicker way
        return distance_to(mask) <= pixels
    reach = np.arange(-int(pixels), int(pixels) + 1)
    return cv2.dilate(mask.astype(np.uint8), (np.hypot(reach, reach[:, None]) <= pixels).astype(np.uint8)) > 0


def grow(mask: Array, pixels: float) -> Array:
    grown, box = np.zeros(mask.shape, bool), _around(mask, pixels)
    grown[box] = _grown(mask[box], pixels)
    return grown


def shrink(mask: Array, pixels: float) -> Array:
    shrunk, box = np.zeros(mask.shape, bool), _around(mask, 0)
    shrunk[box] = ~_grown(~mask[box], pixels)
    return shrunk


def bridged(mask: Array, pixels: float) -> Array:
    """`mask`, with its gaps and notches of up to this radius filled."""
    return shrink(grow(mask, pixels), pixels) | mask


def convex(mask: Array) -> Array:
    hull = np.zeros(mask.shape, np.uint8)
    if mask.any():
        cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(mask.view(np.uint8))), (1,))
    return hull > 0


def numbered_pieces(mask: Array) -> Array:
    return cv2.connectedComponents(mask.astype(np.uint8))[1]


def connected_to(mask: Array, seeds: Array) -> Array:
    """The pieces of `mask` that touch `seeds`."""
    found, box = np.zeros(mask.shape, bool), _around(mask, 0)
    pieces = numbered_pieces(mask[box])
    touched = np.zeros(pieces.max() + 1, bool)
    touched[pieces[(seeds & mask)[box]]] = True
    found[box] = touched[pieces]
    return found


def large_pieces(mask: Array, least_pixels: float) -> Array:
    found, box = np.zeros(mask.shape, bool), _around(mask, 0)
    pieces = numbered_pieces(mask[box])
    found[box] = mask[box] & (np.bincount(pieces.ravel()) >= least_pixels)[pieces]
    return found


def strongest(channels: Array) -> Array:
    """The greatest value along a short last axis, where NumPy's own `max` is many times slower."""
    return reduce(np.maximum, np.moveaxis(channels, -1, 0))


def lightness(rgb: Array) -> Array:
    return rgb @ np.array([0.299, 0.587, 0.114], np.float32)


def nearest_in(mask: Array) -> Array:
    """(height, width, 2): for each pixel, the (x, y) of the nearest one in `mask`, which must not be empty."""
    _, labels = cv2.distanceTransformWithLabels(
        (~mask).astype(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return np.take(
        cv2.findNonZero(mask.astype(np.uint8)).reshape(-1, 2).astype(np.float32), np.asarray(labels, np.int32) - 1, 0
    )


def extended(image: Array, known: Array) -> Array:
    """`image`, with each pixel outside `known` copied from the nearest inside."""
    return remap(image, nearest_in(known), cv2.INTER_NEAREST) if known.any() else image


def folded(value: Array, low: float | Array, high: float | Array) -> Array:
    """`value` reflected to and fro between `low` and `high`."""
    span = np.maximum(high - low, 1e-6)
    turns = (value - low) / (2 * span)
    return low + 2 * span * np.abs(turns - np.rint(turns))  # many times quicker than a remainder


def tiled(tile: Array, shape: tuple[int, ...]) -> Array:
    return remap(tile, folded(pixel_grid(shape), 0, np.array(tile.shape[1::-1]) - 1))


def row_ends(mask: Array) -> tuple[Array, Array]:
    """The first and last set column of each row; an empty row takes them from its neighbours."""
    rows, filled = np.arange(len(mask)), np.flatnonzero(mask.any(1))
    first, last = mask[filled].argmax(1), mask.shape[1] - 1 - mask[filled, ::-1].argmax(1)
    return np.interp(rows, filled, first), np.interp(rows, filled, last)
