// Handles on the picture's hem, cuffs and neckline, for a pointer or the arrow keys.
import { $, element, figure, title } from "./dom.js";
import { distance, edgesOf } from "./edges.js";

const STEP = 0.01;
const KEY_STEP = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Handles {
  #seen = null;
  #handles = new Map(); // by name, so that one that is held or focused outlives a new picture
  #moved = null; // the field whose guide shows
  #drawn = {}; // each field's value in the picture on show

  constructor(fit) {
    this.fit = fit;
  }

  // `seen` is the answer of /v1/measure.
  place(seen) {
    this.#seen = seen;
    if (seen) $("#guides").setAttribute("viewBox", `0 0 ${seen.width} ${seen.height}`);
  }

  showing(asked) {
    this.#drawn = asked;
  }

  update() {
    const edges = this.#seen && this.fit.report ? edgesOf(this.#seen.keypoints, this.fit) : [];
    const named = new Map(edges.map((edge) => [title(edge.name ?? edge.field), edge]));
    for (const [name, handle] of this.#handles) handle.hidden = !named.has(name);
    for (const [name, edge] of named) {
      if (!this.#handles.has(name)) this.#handles.set(name, this.#handle(name));
      this.#move(this.#handles.get(name), name, edge);
    }
    $("#guides").replaceChildren(...edges.flatMap((edge) => this.#guide(edge)));
  }

  #move(handle, name, edge) {
    const [value, { least, most }] = [this.fit.value(edge.field), this.fit.control(edge.field)];
    const [x, y] = edge.place(value);
    const percent = (share) => `${100 * Math.min(Math.max(share, 0.02), 0.98)}%`;
    Object.assign(handle, { edge, ariaValueNow: value, ariaValueMin: least, ariaValueMax: most });
    Object.assign(handle.style, { left: percent(x / this.#seen.width), top: percent(y / this.#seen.height) });
    handle.dataset.caption = `${name} ${figure(value)}`;
    handle.classList.toggle("set", edge.field in this.fit.asked);
  }

  // Until the picture catches up, a line shows where the edge is going, and a tint the cloth that comes or goes.
  #guide({ field, line }) {
    const [value, drawn] = [this.fit.value(field), this.#drawn[field] ?? this.fit.own(field)];
    if (field !== this.#moved && this.fit.asked[field] === this.#drawn[field]) return [];
    return [shape("polygon", [...line(value), ...line(drawn).reverse()]), shape("polyline", line(value))];
  }

  #handle(name) {
    const handle = element("div", { className: "handle", role: "slider", tabIndex: 0, ariaLabel: `${name} on the picture` });
    handle.onpointerdown = (down) => this.#drag(this.#closest(down), down);
    handle.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const { field, place } = handle.edge;
      const [value, arrow] = [this.fit.value(field), ARROWS[event.key]];
      const [from, to] = [place(value - STEP), place(value + STEP)];
      const along = arrow[0] * (to[0] - from[0]) + arrow[1] * (to[1] - from[1]);
      this.fit.set(field, value + Math.sign(along) * KEY_STEP);
    };
    $("#handles").append(handle);
    return handle;
  }

  // On a small picture the handles overlap.
  #closest({ clientX, clientY }) {
    const gap = (handle) => {
      const { x, y, width, height } = handle.getBoundingClientRect();
      return handle.hidden ? Infinity : distance([x + width / 2, y + height / 2], [clientX, clientY]);
    };
    return [...this.#handles.values()].reduce((best, handle) => (gap(handle) < gap(best) ? handle : best));
  }

  #drag(handle, down) {
    const { field, place } = handle.edge;
    const [start, scale] = [place(this.fit.value(field)), this.#seen.width / $("#frame").clientWidth];
    let value = null;
    handle.setPointerCapture(down.pointerId);
    handle.classList.add("held");
    this.#moved = field;
    handle.onpointermove = ({ clientX, clientY }) => {
      const target = [start[0] + scale * (clientX - down.clientX), start[1] + scale * (clientY - down.clientY)];
      this.fit.set(field, (value = nearest(place, this.fit.control(field), target)), false);
    };
    handle.onlostpointercapture = () => {
      handle.onpointermove = this.#moved = null;
      handle.classList.remove("held");
      if (value != null) this.fit.set(field, value);
    };
  }
}

function nearest(place, { least, most }, target) {
  const values = Array.from({ length: Math.round((most - least) / STEP) + 1 }, (_, step) => least + step * STEP);
  return values.reduce((best, value) => (distance(place(value), target) < distance(place(best), target) ? value : best));
}

function shape(tag, points) {
  const made = document.createElementNS($("#guides").namespaceURI, tag);
  made.setAttribute("points", points.join(" "));
  return made;
}
