// A slider for each numeric control, and buttons for each style. The server says which there are.
import { $, element, figure, title } from "./dom.js";

const STEP = 0.01;

// Gives the function that brings them up to date with `fit`. Each category of garment has its own.
export function sliders(fit) {
  let [category, updates] = [null, []];
  return () => {
    if (category !== fit.category) [category, updates] = [fit.category, build(fit)];
    updates.forEach((update) => update());
  };
}

function build(fit) {
  const updates = [];
  $("#sliders").replaceChildren();
  $("#styles").replaceChildren();
  for (const [name, control] of Object.entries(fit.controls)) {
    const sides = control.rows.length > 1 ? control.rows : [];
    const box = element("div", { className: "control" });
    for (const field of [name, ...sides]) {
      const slider = sliderFor(fit, field, updates);
      if (sides.length && field !== sides[1]) $("label", slider).after(sidesButton(fit, name, field === name));
      updates.push(() => (slider.hidden = !fit.fields(name).includes(field)));
      box.append(slider);
    }
    box.append(chips(fit, name, () => fit.fields(name), Object.entries(control.names), updates));
    $("#sliders").append(box);
  }
  for (const [name, values] of Object.entries(fit.styles)) {
    const options = values.map((value) => [value === true ? "yes" : value, value]);
    $("#styles").append(element("div", { className: "control" }, title(name), chips(fit, name, () => [name], options, updates)));
  }
  return updates;
}

function sliderFor(fit, field, updates) {
  const { least, most, unit } = fit.control(field);
  const input = element("input", { id: field, type: "range", min: least, max: most, step: STEP, title: title(unit) });
  const output = element("output", { ariaHidden: true });
  const undo = element("button", { className: "link", ariaLabel: `Reset ${title(field).toLowerCase()}` }, "Reset");
  const label = element("label", { htmlFor: field }, title(field));
  const slider = element("div", { className: "slider" }, element("div", {}, label, undo, output), input);
  input.oninput = () => fit.set(field, input.valueAsNumber, false);
  input.onchange = () => fit.set(field, input.valueAsNumber);
  undo.onclick = () => {
    fit.set(field, null);
    input.focus();
  };
  updates.push(() => {
    const [value, own, isSet] = [fit.value(field), fit.own(field), field in fit.asked];
    input.value = value ?? (least + most) / 2;
    input.style.setProperty("--own", own == null ? "" : (own - least) / (most - least));
    output.value = figure(value, fit.report ? "as made" : "");
    slider.classList.toggle("set", isSet);
    slider.classList.toggle("unknown", value == null);
    undo.hidden = !isSet;
  });
  return slider;
}

function sidesButton(fit, name, joined) {
  const text = joined ? "Each side" : "Both sides";
  const onclick = () => {
    fit.toggleSides(name);
    $(`#${fit.fields(name)[0]}`).focus();
  };
  return element("button", { className: "link", ariaLabel: `${title(name)}: ${text.toLowerCase()}`, onclick }, text);
}

// Pressing the chip that is on turns it off.
function chips(fit, name, fields, options, updates) {
  const buttons = options.map(([text, value]) => {
    const isOn = () => fields().every((field) => fit.asked[field] === value);
    const button = element("button", {}, title(text).replace("-", " "));
    button.onclick = () => {
      const next = isOn() ? null : value;
      fields().forEach((field) => fit.set(field, next));
    };
    updates.push(() => (button.ariaPressed = isOn()));
    return button;
  });
  return element("div", { className: "chips", role: "group", ariaLabel: `${title(name)} choices` }, ...buttons);
}
