export const $ = (selector, within = document) => within.querySelector(selector);

// Children that are strings stay text, whatever they hold.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const title = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
export const figure = (value, missing = "–") => (value == null ? missing : (+value.toFixed(2) || 0).toFixed(2).replace("-", "−"));
export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
export const closed = (dialog) => new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));

export function save(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  pause(60).then(() => URL.revokeObjectURL(link.href));
}
