"""What each head predicts. Left and right are the wearer's."""

from sartor.perception.head import HeadLayout
from sartor.skeleton import both_sides

# The person head learns MediaPipe's hips, which lie by the crotch. The joint, as COCO has it, is higher by this
# share of the torso.
HIP_RISE = 0.09

PERSON = HeadLayout(
    name="person",
    regions=("background", "hair", "skin", "top", "bottom", "dress", "shoes", "other"),
    points=("nose", *both_sides("eye", "ear", "mouth", "shoulder", "elbow", "wrist", "hand", "hip", "knee", "ankle")),
    kinds=("nobody", "somebody"),
    width=160,
)

# The points belong to the invisible wearer, so a camisole has them too: `neck` is where the neck meets the
# shoulder, and `tip` is the shoulder's outer end. `cuff` is the middle of a sleeve's opening.
GARMENT = HeadLayout(
    name="garment",
    regions=("background", "front", "left_sleeve", "right_sleeve", "inside"),
    points=both_sides("neck", "tip", "armpit", "hip", "cuff"),
    kinds=("nothing", "top", "bottom", "dress", "flat top"),
    width=128,
)
