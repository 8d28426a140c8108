"""A random fit for a synthetic figure, and the truth about it."""

import numpy as np

from sartor.arrays import connected_to, pixel_grid
from sartor.drape.form import Styling
from sartor.figures.cuts import Cut
from sartor.figures.dressed import Figure
from sartor.fit import MEASUREMENTS
from sartor.measure import sleeve_class
from sartor.measure.arms import SHOULDER_RADIUS
from sartor.measure.neckline import CHIN
from sartor.perception.person import REGION
from sartor.skeleton import SIDES
from sartor.vocabulary import Labels

EASES = {"tight": (0.0, 0.03), "regular": (0.08, 0.14), "relaxed": (0.22, 0.45)}
OVERSIZED = 0.35  # ease
LEAST_SHOWN = 0.5  # of the disc on a shoulder
TUCKED, SLANTED, BARE_SHOULDER = 0.25, 0.25, 0.3  # chances
HEMS, TUCKED_HEMS = (-0.45, 0.3), (-0.38, -0.15)


def random_fit(rng: np.random.Generator) -> tuple[dict[str, float], Styling]:
    styling = Styling(rng.uniform(*EASES[rng.choice(list(EASES))]), bool(rng.random() < TUCKED))
    hem = rng.uniform(*(TUCKED_HEMS if styling.tucked else HEMS))
    slant = rng.uniform(-0.1, 0.1) * (not styling.tucked and rng.random() < SLANTED)
    asked = {
        "hem_left": max(hem + slant, HEMS[0]),
        "hem_right": max(hem - slant, HEMS[0]),
        "neck_depth": rng.uniform(-0.06, 0.22),
        "neck_width": rng.uniform(0.48, 0.8),
        "sleeve": rng.choice([0.0, rng.uniform(0.15, 1), 1.0], p=[0.15, 0.7, 0.15]),
    }
    if rng.random() < BARE_SHOULDER:
        for side in [["left"], ["right"], list(SIDES)][rng.integers(3)]:
            asked[f"shoulder_{side}"] = max(rng.uniform(-0.4, 0.8), 0)
    return {name: float(value) for name, value in asked.items()}, styling


def true_measurements(asked: dict[str, float], figure: Figure) -> dict[str, float | None]:
    """Hems, cuffs and the neckline's depth are where they were sewn. The rest is counted on the body's own parts."""
    truth: dict[str, float | None] = {name: asked.get(name) for name in MEASUREMENTS}
    skeleton, grid = figure.pose.skeleton, pixel_grid(figure.regions.shape)
    across, down = np.moveaxis(skeleton.locate(grid), -1, 0)
    throat = connected_to(figure.bare_trunk, (np.abs(across) < 0.1) & (down < 0)) & (down > CHIN)
    truth["neck_width"] = (
        float(np.ptp(across[throat])) * skeleton.torso / skeleton.shoulder_width if throat.any() else None
    )
    if any(name.startswith("shoulder") for name in asked):  # that cuts the neckline again
        truth["neck_width"] = None
        truth["neck_depth"] = asked["neck_depth"] if asked["neck_depth"] > 0.02 else None
    for side in SIDES:
        disc = np.linalg.norm(grid - skeleton[f"{side}_shoulder"], axis=-1) < SHOULDER_RADIUS * skeleton.torso
        cloth, skin = int((figure.regions[disc] == REGION["top"]).sum()), int(figure.bare_trunk[disc].sum())
        truth[f"shoulder_{side}"] = cloth / (cloth + skin) if cloth + skin > LEAST_SHOWN * disc.sum() else None
    return truth


def true_labels(cut: Cut, asked: dict[str, float], styling: Styling, truth: dict[str, float | None]) -> Labels:
    """The questions of Table 1 that the rendering settles. Buttons, cuffs and collars are left open."""
    ease, sleeved = styling.ease or 0.0, asked["sleeve"] > 0
    fit = next(name for name, (_, most) in EASES.items() if ease <= most)
    hem = (asked["hem_left"] + asked["hem_right"]) / 2
    covered = sum((truth[f"shoulder_{side}"] or 0) > 0.5 for side in SIDES)
    lengths = {"crop": -0.36 - styling.tucked, "waist": -0.12, "hip": 0.2, "thigh": np.inf}
    length = next(name for name, lowest in lengths.items() if hem < lowest)
    kind = "long-sleeve" if asked["sleeve"] > 0.6 else "t-shirt" if sleeved else "tank-top"
    return {
        "arm_fit": fit if sleeved else "none",
        "chest_fit": fit,
        "waist_fit": "tight" if styling.tucked and fit == "regular" else fit,
        "sleeve_end": sleeve_class(asked["sleeve"]),
        "oversized": "yes" if ease > OVERSIZED else "no",
        "cuff_fit": "none" if not sleeved else "loose" if fit == "relaxed" else "snug",
        "tuck": "out" if not styling.tucked else "bloused" if fit == "relaxed" else "in",
        "shoulders": ("neither", "one", "both")[covered],
        "sleeve_style": "sleeveless" if not sleeved else "full-length" if asked["sleeve"] > 0.97 else "plain",
        "scrunched": "no",
        "type": "crop-top" if length == "crop" else "shirt" if cut.collar == "shirt" else kind,
        "length": length,
    }
