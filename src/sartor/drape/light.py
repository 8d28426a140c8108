"""The photo's light, and what it does to cloth."""

from dataclasses import dataclass

import numba
import numpy as np

from sartor.arrays import Array, blur, extended, grow, lightness, shrink, strongest, unit
from sartor.drape.wearer import Wearer
from sartor.view import View

USUAL_SLOPE = np.array([0.0, -0.2])  # brightness for a unit of the normal's x and y: light from above
SLOPE_PRIOR = 0.06  # the weight of the usual light against what the skin shows
# Two hardnesses; and at each, how much darker cloth is where it turns from the camera, and the share of the slope from
# above that it shows. A studio lights from the front.
HARDNESSES, TURN_AWAY, FROM_ABOVE = (1.0, 1.7), (0.2, 0.39), (0.3, 1.0)
KEY_ASIDE, KEY_ABOVE = 0.13, 0.04  # how far the key light, which folds catch, lies beyond the mean of all light
FROM_SKY, FROM_SIDES, FROM_FRONT = 0.2, 0.35, 0.18  # the last keeps the cloth as bright on the whole
NEAR_SIDE, FAR_SIDE, DARKEST_FOLD = 0.55, 2.0, 0.35
CREASES = ((0.01, 17.0), (0.035, 6.5))  # widths in torso lengths, and darkening for each torso length sunk
STUDIO_CONTRAST = 0.125  # the deviation of skin's log brightness under soft light
SKIN_SHINE = 0.35  # added to that brightness: highlights do not darken with the skin, and say nothing of the light
# A background's upper brightness from dull to well lit, and white cloth in the first.
DIM_SCENE, DIMMEST = (0.6, 0.9), 0.86
NEARLY_GREY, MOST_TINT, TINT_SAY = 0.1, 0.035, 0.7  # two log ratios, and the share of a grey's hue that is the light's
LIT_GREY, LEAST_GREY = (0.35, 0.99), 0.03  # its brightness, and its share of the picture
EDGE_SIZES = (0.7, 1.6)  # pixels
SHARPENING = ((0.4, 0.8), (0.0, 3.0))  # the ratio of the finer detail to the coarser, and the sharpening for it
BOUNCE, MOST_BOUNCE = 2.8, 0.22
SHINES_THROUGH = 0.45  # of a shadow on white cloth, which lets light in from behind
SHEEN = 0.1  # light that cloth of any colour gives back, without which black shows no form


@dataclass(frozen=True)
class Light:
    slope: Array
    white: float  # how bright white cloth is in this photo
    black: float  # how dark black cloth is
    hardness: float = 1.0  # how much deeper shadows are than in a studio
    tint: Array | float = 1.0  # what white cloth is multiplied by
    sharpening: float = 0.0  # how many times what a soft lens takes from a rendering is put back

    def on(self, normals: Array) -> Array:
        """Brightness: 1 for a surface that faces the camera, as in the product photo."""
        turn_away, from_above = (np.interp(self.hardness, HARDNESSES, each) for each in (TURN_AWAY, FROM_ABOVE))
        slope = self.slope * np.array([1, from_above], np.float32)
        return 1 + normals[..., :2] @ slope - float(turn_away) * np.maximum(1 - np.abs(normals[..., 2]), 0) ** 1.3

    @property
    def _key(self) -> Array:
        return self.slope + np.array([np.copysign(KEY_ASIDE * self.hardness, self.slope[0]), -KEY_ABOVE], np.float32)

    def on_cloth(self, normals: Array, unfolded: Array, in_creases: Array) -> Array:
        toward = (normals - unfolded)[..., :2] @ self._key
        # A fold's far side loses more light than its near side gains.
        folds = np.minimum(toward, NEAR_SIDE * toward) - FAR_SIDE * np.minimum(toward, 0) ** 2
        # Outdoors the sky lights what faces up, and little comes from the sides or the ground.
        outdoors = max(self.hardness - 1.25, 0) * (
            FROM_SKY * unfolded[..., 1] + FROM_SIDES * unfolded[..., 0] ** 2 - FROM_FRONT
        )
        return (self.on(unfolded) - outdoors + np.maximum(folds, -DARKEST_FOLD)) * (
            1 - self.hardness * np.clip(np.maximum(in_creases, 0.3 * in_creases), -0.05, DARKEST_FOLD)
        )

    def on_relief(self, height: Array, density: float) -> Array:
        """The change in brightness that a map of small heights makes."""
        down, across = np.gradient(height * density)
        toward = -self._key
        change = toward[0] * across + toward[1] * down
        for width, darkening in CREASES:
            sunk = blur(height, width * density) - height
            change -= self.hardness * darkening * np.where(sunk > 0, sunk, 0.35 * sunk)
        return np.clip(change, -0.4, 0.15).astype(np.float32)

    def shadow(self, caster: Array, softness: float) -> Array:
        """Where `caster` (0 to 1) shades what lies just behind it. `softness` is in pixels."""
        x, y = np.rint(-0.8 * softness * unit(self.slope + USUAL_SLOPE / 2)).astype(int)
        soft = np.pad(blur(caster, softness), ((abs(y), abs(y)), (abs(x), abs(x))), mode="edge")
        return soft[abs(y) - y :, abs(x) - x :][: caster.shape[0], : caster.shape[1]]

    def exposed(self, colour: Array) -> Array:
        """A product photo's `colour` within this photo's range."""
        return colour * np.float32((self.white - self.black) * self.tint) + np.float32(self.black)


def shaded(colour: Array, brightness: Array) -> Array:
    """`colour` is RGB, for each `brightness` or for all."""
    colour, brightness = np.broadcast_arrays(colour, brightness[..., None])
    pixels, levels = (np.array(each, np.float32, order="C") for each in (colour, brightness[..., 0]))
    _shade(pixels.reshape(-1, 3), levels.ravel())
    return pixels


@numba.njit(cache=True, fastmath=True, nogil=True)
def _shade(pixels: Array, brightness: Array) -> None:
    for index in range(len(pixels)):
        change, grey = brightness[index] - 1, (pixels[index, 0] + pixels[index, 1] + pixels[index, 2]) / 3
        for channel in range(3):
            colour = pixels[index, channel]
            if change > 0:  # pale cloth has little room above it
                room = min(colour + SHEEN, 1.05 - colour)
            else:  # light that bounced off the cloth deepens its colour
                room = (
                    colour
                    * (1 - min(max(BOUNCE * (colour - grey), -MOST_BOUNCE), MOST_BOUNCE))
                    * (1 - SHINES_THROUGH * grey * grey)
                    + SHEEN
                )
            pixels[index, channel] = colour + change * room


def estimate_light(wearer: Wearer) -> Light:
    person, torso = wearer.person, wearer.torso
    normals = blur(extended(wearer.whole.spread(wearer.body.normals), wearer.whole.covered), 0.01 * torso)
    brightness = np.log(lightness(person.picture) + 0.1)
    on_body = wearer.whole.covered & (wearer.down < 1.5)
    skin, top = (shrink(region, 0.01 * torso) & on_body for region in (person.regions["skin"], wearer.upper))
    slope, hardness = USUAL_SLOPE, 1.0
    if skin.sum() > 100:
        # Hair and the chin shade the skin from above, so only the sideways part can be read.
        sideways = np.mean([_sideways(normals[part], brightness[part]) for part in (skin, top) if part.sum() > 100])
        hardness = float(
            np.clip(np.log(lightness(person.picture[skin]) + SKIN_SHINE).std() / STUDIO_CONTRAST, *HARDNESSES)
        )
        slope = np.array([np.clip(1.3 * sideways + np.copysign(0.05, sideways), -0.4, 0.4), hardness * USUAL_SLOPE[1]])
    white, black = np.quantile(lightness(person.picture[::4, ::4]), [0.99, 0.002])
    around = strongest(person.picture[::4, ::4][person.regions["background"][::4, ::4]])
    # A patch of sky is white in the dullest photo. A dark wall is no sign of one, if the person has highlights.
    lit = max(np.quantile(around, 0.8) if around.size else 1, np.quantile(lightness(person.picture[on_body]), 0.9))
    white = min(white + 0.1, np.interp(lit, DIM_SCENE, [DIMMEST, 1]))
    black = np.clip(black - 0.08, 0, 0.08)
    return Light(
        slope.astype(np.float32),
        float(max(white, DIMMEST)),
        float(black),
        hardness,
        _tint(person.picture),
        _sharpening(wearer),
    )


def _sharpening(wearer: Wearer) -> float:
    """Most photos were sharpened, which shows in how much of each of the person's edges is finer than a pixel."""
    figure = grow(~wearer.person.regions["background"], 2)
    box = View.of_mask(figure).box
    grey = lightness(wearer.person.picture[box])
    soft, softer = (blur(grey, sigma) for sigma in EDGE_SIZES)
    fine, coarse = (each[figure[box]][::3] for each in (grey - soft, soft - softer))
    contrast = np.abs(coarse) + np.abs(fine)
    edges = contrast >= np.quantile(contrast, 0.9)
    return float(np.interp(fine[edges].std() / (coarse[edges].std() + 1e-6), *SHARPENING))


def _tint(picture: Array) -> Array | float:
    """Pavements, walls and white clothes are grey but for the light on them."""
    logs = np.log(picture[::4, ::4].reshape(-1, 3) + 0.01)
    hues = logs - logs.mean(1, keepdims=True)
    grey = (
        (strongest(np.abs(hues)) < NEARLY_GREY)
        & (logs[:, 1] > np.log(LIT_GREY[0]))
        & (strongest(logs) < np.log(LIT_GREY[1]))
    )
    if grey.mean() < LEAST_GREY:
        return 1.0
    return np.exp(np.clip(TINT_SAY * np.median(hues[grey], 0), -MOST_TINT, MOST_TINT))


def _sideways(normals: Array, brightness: Array) -> float:
    """The slope of log `brightness` against the normals' x, distrusted where the surface is patterned."""
    across, brightness = normals[:, 0] - normals[:, 0].mean(), brightness - brightness.mean()
    return float((across * brightness).mean() / (across.var() + SLOPE_PRIOR + brightness.var()))
