// The two places for photos, and every way to fill them.
import { forget, keep } from "./api.js";
import { photograph } from "./camera.js";
import { $, element, title } from "./dom.js";
import { calm, complain, during } from "./notices.js";

export class Slot {
  photo = null;
  #turn = 0;

  constructor(role, offer, onChange) {
    Object.assign(this, { role, offer, onChange, box: $("#slot").content.firstElementChild.cloneNode(true) });
    const { box } = this;
    box.id = role;
    box.ariaLabel = $("h2", box).textContent = title(role);
    $(".drop", box).ariaLabel = `Choose a photo of the ${role}`;
    $(".drop", box).onclick = () => $(".file", box).click();
    $(".camera", box).ariaLabel = $(".camera", box).title = `Photograph the ${role}`;
    $(".camera", box).onclick = () => this.#photograph();
    for (const input of box.querySelectorAll("input")) {
      input.onchange = () => {
        this.take(input.files[0]);
        input.value = "";
      };
    }
    for (const [name, path] of Object.entries(offer.samples[role])) {
      const properties = { title: name, ariaLabel: `Sample: ${name}`, onclick: () => this.sample(path) };
      $(".samples", box).append(element("button", properties, element("img", { src: path, alt: "" })));
    }
    this.menu = Object.assign($("select", box), { onchange: () => onChange(this) });
    $("#photos").append(box);
  }

  // A phone's own camera app takes better photos, and a page that is not secure gets no other.
  #photograph() {
    if (!navigator.mediaDevices || matchMedia("(pointer: coarse)").matches) $(".capture", this.box).click();
    else photograph(this.role).then((file) => this.take(file), complain);
  }

  async sample(path = Object.values(this.offer.samples[this.role])[0]) {
    const blob = await fetch(path).then((response) => response.blob()).catch(complain);
    if (blob) await this.take(new File([blob], path.split("/").at(-1)));
  }

  async take(file) {
    if (!file) return;
    const turn = ++this.#turn;
    calm();
    this.box.classList.add("loading");
    try {
      const most = this.offer.most_megabytes;
      if (file.size > most * 2 ** 20) throw new Error(`${file.name} is larger than ${most} MB; save a smaller copy.`);
      const photo = await during(`Reading the ${this.role}’s photo…`, () => keep(file));
      if (turn === this.#turn) this.#show(photo);
      else forget(photo);
    } catch (error) {
      complain(error, () => this.take(file));
    }
    if (turn === this.#turn) this.box.classList.remove("loading");
  }

  #show(photo) {
    if (this.photo) forget(this.photo);
    this.photo = photo;
    this.box.classList.add("filled");
    Object.assign($(".drop img", this.box), { src: photo.preview, hidden: false });
    const link = $(`#${this.role}-file`);
    URL.revokeObjectURL(link.href);
    const copy = new Blob([photo.file], { type: "application/octet-stream" });
    Object.assign(link, { href: URL.createObjectURL(copy), download: photo.file.name, textContent: photo.file.name });
    this.choose("", []);
    this.onChange(this);
  }

  // `options` are pairs of a value and its text.
  choose(label, options) {
    this.menu.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
    Object.assign(this.menu, { ariaLabel: label, hidden: !options.length });
  }
}

// A photo goes to the slot that it is aimed at, or else to the first empty one, or else it is a new garment.
export function acceptDropsAndPastes(slots) {
  const aimed = (target) => slots.find((slot) => slot.box.contains(target));
  const slotFor = (target) => aimed(target) ?? slots.find((slot) => !slot.photo) ?? slots.at(-1);
  const mark = (chosen) => slots.forEach((slot) => slot.box.classList.toggle("over", slot === chosen));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    mark(slotFor(event.target));
  });
  addEventListener("dragleave", () => mark());
  addEventListener("drop", (event) => {
    event.preventDefault();
    mark();
    const [file] = event.dataTransfer.files;
    if (file) slotFor(event.target).take(file);
    else complain(new Error("That is not a file. Save the picture first, or copy and paste it."));
  });
  addEventListener("paste", (event) => {
    const [file] = event.clipboardData.files;
    const slot = slotFor($(".slot:hover") ?? document.activeElement);
    // Browsers give every pasted picture the same name.
    if (file) slot.take(file.name === "image.png" ? new File([file], `${slot.role}.png`) : file);
  });
  addEventListener("pagehide", () => slots.forEach((slot) => slot.photo && forget(slot.photo)));
}
