// Where each value of a control lies on the photo, in the units of docs/fit.md. Points are [x, y] in pixels.
export const mix = (from, to, share) => from.map((each, axis) => each + share * (to[axis] - each));
export const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

// Half the length of each guide line, and the level of the neckline's corners, in torso lengths.
const HEM_REACH = 0.38;
const CUFF_REACH = 0.13;
const NECK_CORNER = -0.13;
const TORSO_PER_SHOULDERS = 1.4; // for hips that are out of the picture

// Each edge has a field of the fit, and for any value a handle's `place` and a guide's `line`.
export function edgesOf(joints, fit) {
  const [right, left] = [joints.right_shoulder, joints.left_shoulder];
  if (!(right && left)) return [];
  const top = mix(right, left, 0.5);
  const hips = joints.left_hip && joints.right_hip && mix(joints.right_hip, joints.left_hip, 0.5);
  const down = hips
    ? [hips[0] - top[0], hips[1] - top[1]]
    : [right[1] - left[1], left[0] - right[0]].map((each) => TORSO_PER_SHOULDERS * each);
  const torso = Math.hypot(...down);
  const at = (across, level) => [top[0] + across * down[1] + level * down[0], top[1] - across * down[0] + level * down[1]];

  const level = (field, from, to, levelOf) => ({
    field,
    place: (value) => at(((from + to) / 2) * HEM_REACH, levelOf(value)),
    line: (value) => [from, to].map((end) => at(end * HEM_REACH, levelOf(value))),
  });
  const hems = { hem: [-1, 1], hem_left: [0, 1], hem_right: [-1, 0] };

  const corner = (width) => (width * distance(right, left)) / torso / 2;
  const neckline = (depth, width) =>
    Array.from({ length: 17 }, (_, step) => (step / 16) * Math.PI).map((angle) =>
      at(corner(width) * Math.cos(angle), NECK_CORNER + (depth - NECK_CORNER) * Math.sin(angle)),
    );

  return [
    ...fit.fields("hem").map((field) => level(field, ...hems[field], (value) => 1 + value)),
    level("rise", -0.8, 0.8, (value) => 1 - value),
    { field: "neck_depth", place: (value) => at(0, value), line: (value) => neckline(value, fit.value("neck_width")) },
    { field: "neck_width", place: (value) => at(corner(value), NECK_CORNER), line: (value) => neckline(fit.value("neck_depth"), value) },
    ...["right", "left"].filter((side) => joints[`${side}_elbow`]).map((side) => cuff(joints, side, torso)),
  ].filter((edge) => fit.control(edge.field) && fit.own(edge.field) != null);
}

function cuff(joints, side, torso) {
  const [shoulder, elbow] = [joints[`${side}_shoulder`], joints[`${side}_elbow`]];
  const wrist = joints[`${side}_wrist`] ?? mix(shoulder, elbow, 2);
  const bone = (value) => (value < 0.5 ? [shoulder, elbow, 2 * value] : [elbow, wrist, 2 * value - 1]);
  const place = (value) => mix(...bone(value));
  const line = (value) => {
    const [[from, to], [x, y]] = [bone(value), place(value)];
    const reach = (CUFF_REACH * torso) / Math.max(distance(from, to), 1);
    return [-reach, reach].map((way) => [x + way * (to[1] - from[1]), y - way * (to[0] - from[0])]);
  };
  return { field: "sleeve", name: `${side} cuff`, place, line };
}
