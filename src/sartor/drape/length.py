"""Make a panel longer or shorter, keeping its band or cuff and the proportions of its print."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from sartor.arrays import Array, blur, lightness, mix, pixel_grid, remap, resize, smoothstep, strongest
from sartor.drape.panel import Panel

# In torso lengths.
BAND = (0.06, 0.13)  # the least and most that is kept at the edge
JOIN = 0.02
REPEAT = (0.2, 0.45)  # the least and most that is repeated to lengthen a print
OVERLAP = 0.07  # within which two pieces are joined, along the line where they differ least

UNNOTICED = 0.12  # any cloth may stretch or shrink by this share
PLAIN_SHRINK, PLAIN_STRETCH = 0.6, 2.0
PLAIN_CONTRAST = 0.07  # between rows 0.01 torso lengths apart
DOWNWARD, STRIPED = 0.4, 0.15  # the most of that contrast to that between columns, and the least share of those


def with_length(panel: Panel, keep: float, edge: tuple[float, float], change: float) -> Panel:
    """Move the lower edge, which lies between the two levels of `edge`, by `change`. Nothing above `keep` moves."""
    sheet, layers = panel.sheet, panel.layers
    shift = round(change * sheet.density)
    end = sheet.row(edge[0])
    band = min(int(BAND[0] * sheet.density), max((end + min(shift, 0) - sheet.row(min(keep, 0))) // 3, 1))
    first = max(min(sheet.row(keep), end - band - 2, end + shift - band - 2), 0)
    last = max(end - band, first + 1)
    rows = np.arange(len(layers), dtype=float)
    free = (rows >= first) & (rows < last)
    plain = gaussian_filter1d((free & _plain_rows(panel)).astype(float), 0.01 * sheet.density) * free
    give = UNNOTICED * free + plain * (PLAIN_STRETCH if shift > 0 else PLAIN_SHRINK)
    if abs(shift) > give.sum():
        return panel.with_layers(_spliced(layers, first, last, shift, sheet.density))
    source = np.interp(np.arange(len(layers) + shift), rows + shift * give.cumsum() / max(give.sum(), 1e-9), rows)
    return panel.with_layers(_rows(layers, source[:, None]))


def slanted(panel: Panel, edge: float, raised: Array) -> Panel:
    """Raise the lower edge, whose highest point is at `edge`, by `raised` at each column."""
    sheet, layers = panel.sheet, panel.layers
    y, top = sheet.y[:, None], edge - BAND[0] - raised
    rows = np.arange(len(layers))[:, None]
    if np.abs(raised).max() < 1.5 * UNNOTICED:
        return panel.with_layers(_rows(layers, rows + raised * sheet.density * smoothstep(top - 0.45, top, y)))
    band = _rows(layers, rows + raised * sheet.density)
    return panel.with_layers(mix(layers, band, smoothstep(top - JOIN, top, y).astype(np.float32)))


def _rows(layers: Array, source: Array) -> Array:
    points = pixel_grid((len(source), layers.shape[1]))
    points[..., 1] = source
    return remap(layers, points)


def _plain_rows(panel: Panel) -> Array:
    apart = max(int(0.01 * panel.sheet.density), 1)
    colour, step = blur(panel.colour, apart / 3), max(apart // 2, 2)
    columns, left = colour[:, apart::step], colour[:, :-apart:step]
    down, across = (strongest(np.abs(columns - other)) for other in (np.roll(columns, apart, 0), left))
    # Stripes that run down the cloth stretch as plain cloth does.
    runs_down = np.less(*(gaussian_filter1d(each.mean(1), 3 * apart) for each in (down, DOWNWARD * across)))
    runs_down &= (across > PLAIN_CONTRAST).mean(1) > STRIPED
    return runs_down | (maximum_filter1d(np.quantile(down, 0.98, axis=1), 5 * apart) < PLAIN_CONTRAST)


def _spliced(layers: Array, first: int, last: int, shift: int, density: float) -> Array:
    """Cut out or repeat rows, and join the band on where the cloth matches it best, so that stripes stay even."""
    rows = np.arange(len(layers) + shift)
    reach = int(REPEAT[0] * density)
    body = _repeated(layers[:last], first, len(rows), density) if shift > 0 else layers[: len(rows)]
    band = _rows(layers, rows[:, None] - float(shift))

    join = max(int(JOIN * density), 1)
    latest = max(last + shift, 1)
    earliest = max(latest - int((BAND[1] - BAND[0]) * density), min(first + shift + join, latest - 1), 0)
    mismatch = gaussian_filter1d(np.abs(lightness(body[..., :3] - band[..., :3])).mean(1), join / 2)
    at = earliest + int(mismatch[earliest:latest].argmin())
    # The two sides were lit differently in the product photo; the body's light eases into the band's.
    near = slice(max(at - 3 * join, 0), at + 1)
    step = gaussian_filter1d((band[near] - body[near]).mean(0), 0.08 * density, axis=0) * [1, 1, 1, 0]
    body = (
        body
        + np.clip(step, -0.06, 0.06).astype(np.float32)
        * smoothstep(at - reach, at, rows).astype(np.float32)[:, None, None]
    )
    return mix(body, band, smoothstep(at - join, at, rows).astype(np.float32)[:, None, None])


def _repeated(layers: Array, first: int, height: int, density: float) -> Array:
    """`layers` run on to `height` rows with its own from `first` on. A mirror image would show as a kaleidoscope."""
    overlap = max(min(int(OVERLAP * density), (len(layers) - first) // 3), 1)
    most = min(int(REPEAT[1] * density), len(layers) - first - overlap)
    if most < 2:
        return _rows(layers, np.arange(height, dtype=float)[:, None])
    end, grey = layers[-overlap:], lightness(layers[:, ::3, :3])
    step = min(
        range(min(int(REPEAT[0] * density), most // 2), most + 1),
        key=lambda step: float(np.square(grey[-overlap:] - grey[-overlap - step : -step]).mean()),
    )
    start = layers[-overlap - step : -step]
    unlike = strongest(np.abs(end - start))
    # Whatever the join still shows of the photo's light is spread over the repeat.
    drift = gaussian_filter1d((end - start).mean(0), 0.08 * density, axis=0).clip(-0.06, 0.06)
    drift[:, 3] = 0
    joined = mix(end, start + drift, blur(np.arange(overlap)[:, None] >= _cheapest_path(unlike), 0.002 * density))
    between = (
        layers[-step:-overlap] + drift * np.linspace(1, 0, max(step - overlap, 0), dtype=np.float32)[:, None, None]
    )
    period = np.concatenate([joined, between])
    return np.concatenate([layers[:-overlap], *[period] * (height // len(period) + 1)])[:height]


def _cheapest_path(costs: Array) -> Array:
    """The row in each column of a line from left to right."""
    totals = costs.T.copy()
    for column in range(1, len(totals)):
        totals[column] += minimum_filter1d(totals[column - 1], 3)
    path = [int(totals[-1].argmin())]
    for total in totals[-2::-1]:
        low = max(path[-1] - 1, 0)
        path.append(low + int(total[low : path[-1] + 2].argmin()))
    return np.array(path[::-1])


def swatch(panel: Panel, levels: tuple[float, float]) -> Array:
    """A square of the panel's cloth from between two levels, with no motif on it if there is such a square."""
    sheet = panel.sheet
    side, middle = int(0.2 * sheet.density), sheet.shape[1] // 2
    usual = np.median(panel.colour[panel.cover > 0.5][::17], 0)
    tiles = [
        panel.colour[row : row + side, column : column + side]
        for row in np.linspace(sheet.row(levels[0]), max(sheet.row(levels[1]) - side, sheet.row(levels[0])), 6).astype(
            int
        )
        for column in (middle - side - side // 4, middle - side // 2, middle + side // 4)
    ]
    return min(tiles, key=lambda tile: float(np.square(resize(tile, (12, 12)) - usual).mean()))
