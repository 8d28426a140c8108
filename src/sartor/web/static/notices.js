// What the studio is doing, and what went wrong.
import { $ } from "./dom.js";

const SLOW_SECONDS = 15;
const tasks = new Set();

function showTasks() {
  $("#status").textContent = [...tasks].at(-1)?.text ?? "";
  $("#stage").ariaBusy = tasks.size > 0;
}

export async function during(text, work) {
  const task = { text };
  const slow = setTimeout(() => {
    task.text += " The first picture and large photos take longer.";
    showTasks();
  }, 1000 * SLOW_SECONDS);
  tasks.add(task);
  showTasks();
  try {
    return await work();
  } finally {
    clearTimeout(slow);
    tasks.delete(task);
    showTasks();
  }
}

// A second try is offered only where it could end differently.
export function complain(error, retry) {
  const passing = retry && ["Unreachable", "Busy", "Timeout", "Unavailable"].includes(error.name);
  $("#problem").hidden = false;
  $("#problem p").textContent = error.message;
  $("#problem button").textContent = passing ? "Try again" : "Dismiss";
  $("#problem button").onclick = () => {
    calm();
    if (passing) retry();
  };
}

export function calm() {
  $("#problem").hidden = true;
}
