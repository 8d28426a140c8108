// Keeps the picture in step with the photos and the fit.
import { call, callWith } from "./api.js";
import { $, save, title } from "./dom.js";
import { Fit } from "./fit.js";
import { Handles } from "./handles.js";
import { calm, complain, during } from "./notices.js";
import { acceptDropsAndPastes, Slot } from "./photos.js";
import { showCommand, showReport } from "./report.js";
import { centreSizesOn, Sizes } from "./sizes.js";
import { sliders } from "./sliders.js";

// The picture's longer side in pixels. A download has the photo's own size.
const DRAGGING = 512;
const AT_REST = 1280;

const offer = await call("/v1/controls").catch((error) => {
  complain(error, () => location.reload());
  throw error;
});
const [person, garment] = ["person", "garment"].map((role) => new Slot(role, offer, photoChanged));
const fit = new Fit(offer.fits, (settled) => want(settled ? AT_REST : DRAGGING));
const [handles, updateSliders] = [new Handles(fit), sliders(fit)];
const sizes = new Sizes(offer, () => fit.category, compareSizes);

let pairing = 0; // counts the pairs of photos, so that an answer about an earlier pair is dropped
let wanted = null; // the side of the next picture
let drawing = false;
const shown = { fit: null, sizes: null }; // each view's request, and its answer

const view = () => ($("#stage").dataset.view === "sizes" ? "sizes" : "fit");
const choices = () => ({ person_index: person.menu.value, category: garment.menu.value });
const ask = (path, fields, accept) => callWith({ person: person.photo, garment: garment.photo }, path, fields, accept);

function photoChanged(slot) {
  pairing++;
  shown.fit = shown.sizes = fit.report = null;
  sizes.show([]);
  $("#after").hidden = true;
  if (slot === garment) {
    fit.clear();
    const kinds = offer.categories.map((name) => [name, title(name)]);
    if (garment.menu.hidden) garment.choose("Kind of garment", [["", "Auto"], ...kinds]);
  } else {
    $("#before").src = person.photo.preview;
    $("#frame").style.setProperty("--ratio", person.photo.width / person.photo.height);
    handles.place(null);
  }
  $("[name=view][value=fit]").click();
  want(AT_REST);
}

// One request at a time. Of the changes made meanwhile, only the last is drawn.
async function want(side) {
  wanted = person.photo && garment.photo ? side : null;
  update();
  if (drawing) return;
  for (drawing = true; wanted; update()) {
    const [next, mine] = [wanted, pairing];
    wanted = null;
    await draw(next, mine).catch((error) => mine === pairing && refused(error));
  }
  drawing = false;
}

async function draw(side, mine) {
  const asked = { ...fit.asked };
  const fields = { ...choices(), fit: JSON.stringify(asked) };
  if (shown.fit?.fields.fit === fields.fit && shown.fit.side >= side) return calm();
  if (!shown.fit) {
    const who = { person_index: fields.person_index, max_side: AT_REST };
    const seen = await during("Finding the person…", () => callWith({ person: person.photo }, "/v1/measure", who));
    if (mine !== pairing) return;
    handles.place(seen);
    centreSizesOn(seen);
  }
  const task = side === DRAGGING ? "Previewing…" : "Draping and measuring…";
  const result = await during(task, () => ask("/v1/try-on", { ...fields, max_side: side, measured: side === AT_REST }));
  if (mine !== pairing) return;
  calm();
  // The server reads the small photo now, and not when the first drag begins.
  if (!shown.fit && Math.max(result.width, result.height) > DRAGGING) ask("/v1/try-on", { ...fields, max_side: DRAGGING, measured: false }).catch(() => {});
  if (!fields.category) garment.menu.options[0].text = `Auto: ${result.category}`;
  shown.fit = { path: "/v1/try-on", fields, side, result };
  Object.assign(fit, { report: result.report, category: result.category });
  Object.assign($("#after"), { src: result.image, hidden: false });
  handles.showing(asked);
  if (side === AT_REST) showReport(result);
}

function refused(error) {
  const people = +error.message.match(/shows (\d+) people/)?.[1];
  if (!people) return complain(error, () => want(AT_REST));
  person.choose("Which person", [["", "Choose who…"], ...Array.from({ length: people }, (_, index) => [index, `No. ${index + 1} from the left`])]);
  person.menu.focus();
  complain(new Error(`The photo shows ${people} people. Choose one in the menu under it.`));
}

async function compareSizes() {
  const [mine, button] = [pairing, $("#sizing .primary")];
  calm();
  button.disabled = true;
  try {
    const fields = { ...choices(), ...sizes.fields };
    $("#stage").scrollIntoView({ behavior: "smooth" });
    const result = await during("Draping each size…", () => ask("/v1/sizes", { ...fields, max_side: AT_REST }));
    if (mine === pairing) {
      shown.sizes = { path: "/v1/sizes", fields, result };
      sizes.show(result.sizes);
    }
  } catch (error) {
    complain(error, compareSizes);
  }
  button.disabled = false;
  update();
}

async function download() {
  const { path, fields, result } = shown[view()];
  await during("Making the full-size picture…", () => ask(path, fields, "image/jpeg")).then(
    (picture) => save(picture, result.command.split(" ").at(-1)),
    (error) => complain(error, download),
  );
}

function update() {
  const current = shown[view()];
  const stale = view() === "fit" && (current?.fields.fit !== JSON.stringify(fit.asked) || current.side < AT_REST);
  $("#welcome").hidden = !($("#frame").hidden = !person.photo);
  $("#views").disabled = $("#fit").disabled = $("#facts").hidden = !shown.fit;
  $("#fit").hidden = $("#measured").hidden = view() === "sizes";
  $("#sizing").hidden = view() !== "sizes";
  $("#facts").classList.toggle("stale", stale);
  $("#download").disabled = !current || stale;
  $("#reset").disabled = !Object.keys(fit.asked).length;
  showCommand(current?.result.command);
  updateSliders();
  handles.update();
}

acceptDropsAndPastes([person, garment]);
$("#use-samples").onclick = () => [person, garment].forEach((slot) => slot.photo || slot.sample());
$("#download").onclick = download;
$("#wipe input").oninput = ({ target }) => $("#frame").style.setProperty("--wipe", `${target.value}%`);
$("#reset").onclick = () => {
  fit.clear();
  want(AT_REST);
};
$("#views").onchange = ({ target }) => {
  $("#stage").dataset.view = target.value;
  calm();
  update();
};
update();
