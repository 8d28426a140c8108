// The public API, with the key, a full queue and expired photos taken care of.
import { $, closed, pause } from "./dom.js";

const BUSY_TRIES = 4;

export class Refusal extends Error {
  constructor({ name, message }) {
    super(message);
    this.name = name;
  }
}

export async function call(path, { fields, method = fields ? "POST" : "GET", accept = "application/json" } = {}) {
  for (let busy = 0; ; ) {
    const response = await send(path, method, accept, fields);
    if (response.ok) return accept === "application/json" ? response.json() : response.blob();
    if (response.status === 401) await askForKey();
    else if (response.status === 429 && ++busy < BUSY_TRIES) await pause(+response.headers.get("Retry-After"));
    else throw new Refusal(await response.json().catch(() => ({ message: `The server answered ${response.status}.` })));
  }
}

// `photos` holds, by role, each photo's file and its id on the server.
export async function callWith(photos, path, fields, accept) {
  const attempt = () => {
    const ids = Object.entries(photos).map(([role, photo]) => [`${role}_id`, photo.id]);
    return call(path, { fields: { ...Object.fromEntries(ids), ...fields }, accept });
  };
  return attempt().catch(async (error) => {
    if (error.name !== "NotFound") throw error;
    for (const photo of Object.values(photos)) {
      forget(photo);
      photo.id = (await keep(photo.file)).id;
    }
    return attempt();
  });
}

export const keep = async (file) => ({ file, ...(await call("/v1/photos", { fields: { photo: file } })) });

// If this fails, the photo is gone already or will expire.
export const forget = (photo) => send(`/v1/photos/${photo.id}`, "DELETE", "*/*").catch(() => {});

function send(path, method, accept, fields) {
  const key = sessionStorage.getItem("key");
  const headers = { Accept: accept, ...(key && { Authorization: `Bearer ${key}` }) };
  return fetch(path, { method, headers, body: fields && form(fields), keepalive: method === "DELETE" }).catch(() => {
    throw new Refusal({ name: "Unreachable", message: "The studio cannot reach Sartor. Is it still running?" });
  });
}

function form(fields) {
  const body = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) if (value != null && value !== "") body.append(name, value);
  }
  return body;
}

async function askForKey() {
  const dialog = $("#unlock");
  $("p", dialog).hidden = !sessionStorage.getItem("key");
  if (!dialog.open) dialog.showModal();
  await closed(dialog);
  if ($("input", dialog).validity.valid) sessionStorage.setItem("key", $("input", dialog).value);
}
