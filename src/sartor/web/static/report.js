// What was asked beside what was achieved, and the command that repeats the picture.
import { $, element, figure, pause, title } from "./dom.js";

export function showReport({ report, altered }) {
  const rows = Object.entries(report).map(([name, row]) =>
    element(
      "tr",
      { className: row.altered ? "altered" : "" },
      element("th", { scope: "row" }, title(name)),
      ...[figure(row.own), figure(row.asked), figure(row.achieved, "hidden")].map((text) => element("td", {}, text)),
    ),
  );
  $("#report").replaceChildren(...rows);
  $("#altered").hidden = !altered;
}

export function showCommand(command) {
  $("#repeat").hidden = !command;
  if (!command || command === $("#command").textContent) return;
  // A span for each word keeps a line from breaking inside a flag.
  $("#command").replaceChildren(...command.split(/( )/).map((word) => (word === " " ? word : element("span", {}, word))));
}

// A page that is not secure has no clipboard, so the command is selected too.
$("#copy").onclick = async ({ target }) => {
  getSelection().selectAllChildren($("#command"));
  const copied = await navigator.clipboard?.writeText($("#command").textContent).then(() => true, () => false);
  target.textContent = copied ? "Copied" : "Selected: now copy it";
  await pause(2);
  target.textContent = "Copy command";
};
