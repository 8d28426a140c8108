// The person's build, the garment's size chart, and each size on that person.
import { call } from "./api.js";
import { $, element, title } from "./dom.js";
import { calm, complain } from "./notices.js";

const CARD_SHAPE = 1 / 2; // width over height, as in studio.css
const BLANK = ["S", "M", "L", "XL"].map((name) => ({ name }));
// In centimetres: the figures of S, and how each grows from one size to the next.
const EXAMPLES = {
  top: { length: [60, 3], chest: [88, 10] },
  dress: { length: [94, 3], chest: [88, 8] },
  bottom: { length: [98, 2], waist: [68, 7], hip: [94, 7] },
};

export class Sizes {
  constructor(offer, category, onSubmit) {
    this.figures = offer.size_figures;
    const inputs = offer.build.map((name) => element("input", { type: "text", name, required: name === "height" }));
    $("#build").append(...inputs.map((input) => element("label", {}, title(input.name), input)));
    this.#fill(BLANK);
    $("#example-chart").onclick = () => this.#fill(example(category()), "cm", "girth");
    $("#add-size").onclick = () => this.#addSize({}).focus();
    $("#import-chart").onclick = () => $("#chart-file").click();
    $("#chart-file").onchange = ({ target }) => {
      this.#import(target.files[0]);
      target.value = "";
    };
    $("#sizing").onsubmit = (event) => {
      event.preventDefault();
      onSubmit();
    };
  }

  // As /v1/sizes takes them.
  get fields() {
    const [names, ...rows] = [...$("#chart").rows].map((row) => [...row.querySelectorAll("input")].map((each) => each.value.trim()));
    const size = names.flatMap((name, column) => {
      const cells = this.figures.map((figure, row) => [figure, rows[row][column].replace(",", ".")]).filter(([, cell]) => cell);
      return cells.length ? [`${name}:${cells.map((cell) => cell.join("=")).join()}`] : [];
    });
    if (!size.length) throw new Error("The size chart is empty. Type a figure for each size, import a CSV file, or try the example.");
    return { ...Object.fromEntries(new FormData($("#sizing"))), size };
  }

  show(results) {
    $("#rack").replaceChildren(...results.map(card));
  }

  async #import(chart) {
    const { chart_unit, chart_widths } = Object.fromEntries(new FormData($("#sizing")));
    calm();
    await call("/v1/chart", { fields: { chart, chart_unit, chart_widths } }).then(({ sizes }) => this.#fill(sizes, "cm", "girth"), complain);
  }

  #fill(sizes, unit = "", widths = "") {
    const headings = ["size", ...this.figures].map((name) => element("th", { scope: "row" }, title(name)));
    $("#chart").replaceChildren(...headings.map((heading) => element("tr", {}, heading)));
    sizes.forEach((size) => this.#addSize(size));
    $("#sizing").chart_unit.value = unit;
    $("#sizing").chart_widths.value = widths;
  }

  // Gives the box for its name.
  #addSize(size) {
    const { rows } = $("#chart");
    const number = rows[0].cells.length;
    const inputs = ["name", ...this.figures].map((figure) =>
      element("input", { type: "text", value: size[figure] ?? "", ariaLabel: `${title(figure)} of size ${number}` }),
    );
    inputs.forEach((input, row) => rows[row].insertCell().append(input));
    return inputs[0];
  }
}

// The cards are narrower than most photos, so they show the part with the person. `seen` is from /v1/measure.
export function centreSizesOn({ keypoints, width, height }) {
  const across = Object.values(keypoints).map(([x]) => x);
  const [middle, shown] = [(Math.min(...across) + Math.max(...across)) / 2, height * CARD_SHAPE];
  const share = width > shown ? (middle - shown / 2) / (width - shown) : 0.5;
  $("#rack").style.setProperty("--middle", `${100 * Math.min(Math.max(share, 0), 1)}%`);
}

function example(category) {
  const figures = (step) => Object.entries(EXAMPLES[category] ?? EXAMPLES.top).map(([name, [first, grade]]) => [name, first + step * grade]);
  return BLANK.map((size, step) => ({ ...size, ...Object.fromEntries(figures(step)) }));
}

function card({ image, size, notes }) {
  const facts = Object.entries(notes).flatMap(([name, text]) => [element("dt", {}, title(name)), element("dd", {}, text)]);
  const verdict = element("p", { className: { true: "good", false: "bad" }[size.fits] ?? "" }, title(size.verdict));
  return element(
    "figure",
    {},
    element("img", { src: image, alt: `The person in size ${size.name}` }),
    element("figcaption", {}, element("h3", {}, size.name), verdict, element("dl", {}, ...facts)),
  );
}
