// The page's whole state: text by key, mirrored in the URL, which leaves out the defaults.

const SETTLE_MS = 300;
const listeners = [];
let page;
let values = {};
let timer;
let pointerIsDown = false;
let isNewStep = false;

const fromUrl = () => Object.fromEntries(new URLSearchParams(location.search));

export const get = (key) => values[key] ?? page.defaults[key] ?? "";
export const knows = (key) => key in page.defaults;
export const query = () => ({ ...values });
export const onChange = (listener) => listeners.push(listener);
/** For when the data behind the same state have changed. */
export const refresh = () => listeners.forEach((listener) => listener(["data"]));
export const isMapView = (key) => /^view\d+$/.test(key);

export function start(description) {
  page = description;
  values = { ...fromUrl(), ...page.opening };
  save();
  addEventListener("popstate", () => {
    clearTimeout(timer);
    replace(fromUrl(), "history");
  });
  addEventListener("pointerdown", () => (pointerIsDown = true), true);
  for (const type of ["pointerup", "pointercancel", "blur"]) {
    addEventListener(type, () => (pointerIsDown = false), true);
  }
}

/** Change some keys. `origin` lets the part that made the change pass over its own echo. */
export function set(changes, origin) {
  const changed = Object.keys(changes).filter((key) => changes[key] !== get(key));
  if (!changed.length) return;
  const next = { ...values };
  for (const [key, causes] of Object.entries(page.resets)) {
    if (causes.some((cause) => changed.includes(cause))) delete next[key];
  }
  for (const [key, text] of Object.entries(changes)) {
    if (text === (page.defaults[key] ?? "")) delete next[key];
    else next[key] = text;
  }
  isNewStep ||= origin !== "player" && !changed.every(isMapView);
  replace(next, origin);
  saveWhenSettled();
}

function replace(next, origin) {
  const changed = Object.keys({ ...values, ...next }).filter((key) => values[key] !== next[key]);
  values = next;
  if (changed.length) listeners.forEach((listener) => listener(changed, origin));
}

export function search() {
  const text = new URLSearchParams(values).toString().replaceAll("%2C", ",").replaceAll("%3A", ":");
  return text && `?${text}`;
}

// One drag of a slider is one step of the Back button.
function saveWhenSettled() {
  clearTimeout(timer);
  timer = setTimeout(() => (pointerIsDown ? saveWhenSettled() : save()), SETTLE_MS);
}

export function save() {
  const isStep = isNewStep && search() !== location.search;
  history[isStep ? "pushState" : "replaceState"](null, "", location.pathname + search());
  isNewStep = false;
}
