"""The report's measurements, as pure functions of regions and joints."""

from sartor.measure.arms import shoulder, sleeve, sleeve_class
from sartor.measure.bottoms import leg_hem, rise
from sartor.measure.hem import hem
from sartor.measure.neckline import neckline
from sartor.measure.scene import Measurement, Scene

__all__ = ["Measurement", "Scene", "measure_all", "measure_bottom", "sleeve_class"]


def measure_all(scene: Scene) -> dict[str, Measurement]:
    depth, width = neckline(scene)
    return {
        "hem_left": hem(scene, "left"),
        "hem_right": hem(scene, "right"),
        "neck_depth": depth,
        "neck_width": width,
        "shoulder_left": shoulder(scene, "left"),
        "shoulder_right": shoulder(scene, "right"),
        "sleeve": sleeve(scene),
    }


def measure_bottom(scene: Scene) -> dict[str, Measurement]:
    return {"hem_left": leg_hem(scene, "left"), "hem_right": leg_hem(scene, "right"), "rise": rise(scene)}
