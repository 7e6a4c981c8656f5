// The viewer's data sets: reading a new one, its preview, sharing and deleting.

import { Channel } from "./channel.js";
import { call, prefix, toast } from "./dom.js";
import * as state from "./state.js";
import { applyUpdate } from "./update.js";

export let intake;
let page, library, whenRead;

export function start(description) {
  page = description;
  const apply = async (answer, query) => {
    if (answer.open) return location.assign(prefix + answer.open);
    await applyUpdate(answer, query);
    whenRead?.();
  };
  intake = new Channel("data", page.path, { apply });
  if (!page.inputs.length) return;
  library = new Channel("library", page.path, { apply: applyUpdate });
  refresh();
  if (page.arrivedWith) describe(page.arrivedWith);
  state.onChange((changed) => changed.includes("tab") && closePreview());
  addEventListener("submit", (event) => {
    if (!event.target.matches(".place-search")) return;
    event.preventDefault();
    findPlace({ place: event.target.elements.place.value });
  });
  document.getElementById("preview").addEventListener("change", ({ target }) => {
    const key = target.name === "name" ? "name" : `answer_${target.name}`;
    describe(target.closest("[data-dataset]").dataset.dataset, { [key]: target.value });
  });
}

const refresh = () => library.ask("library", state.query());
const ask = (view, query) => intake.ask(view, { ...state.query(), ...query }, { failed: ({ message }) => fail(message) });

export const reveal = () => document.getElementById("status-data").scrollIntoView({ block: "nearest" });
export const closePreview = () => applyUpdate({ html: { preview: "" }, props: [], goto: {} });
export const fetchEntry = (entry) => ask("fetch", { entry });
export const findPlace = (where) => ask("place", where);

export function fail(message) {
  intake.status.failure(message);
  reveal();
}

/** Read an upload, asking whatever the file leaves open. It resolves once that has ended. */
export function read(id, input) {
  return new Promise((resolve) => {
    const cancelled = async () => {
      await call("DELETE", `datasets/${id}`);
      resolve(intake.status.clear());
    };
    whenRead = resolve;
    settle("intake", { upload: id, input }, cancelled, resolve);
  });
}

/** Show a data set's preview, with any changes to its name or columns. */
export function describe(id, changes = {}) {
  whenRead = () => Object.keys(changes).length && state.refresh();
  settle("describe", { upload: id, ...changes }, () => intake.status.clear(), () => closePreview());
}

function settle(view, query, cancelled, gaveUp) {
  const failed = ({ message, option, choices }) => {
    if (!option) return gaveUp(fail(message));
    const answer = (value) => settle(view, { ...query, [`answer_${option}`]: value }, cancelled, gaveUp);
    intake.status.question(message, choices, answer, cancelled);
  };
  intake.ask(view, { ...state.query(), ...query }, { failed, cancelled });
}

async function change(method, id, body) {
  const { message } = await call(method, `datasets/${id}`, body);
  if (message) fail(message);
  return !message;
}

export async function share(id, shared) {
  if (await change("PATCH", id, { shared })) {
    toast(shared ? "Shared. Anyone with a link to it can now open it." : "Private again.");
  }
  refresh();
}

export async function remove(id, name) {
  if (!confirm(`Delete “${name}” from the server? Links to it will stop working.`)) return;
  if (await change("DELETE", id)) {
    const without = (key) => state.get(key).split(",").filter((each) => each !== id).join(",");
    const using = page.inputs.filter((key) => without(key) !== state.get(key));
    state.set(Object.fromEntries(using.map((key) => [key, without(key) || page.defaults[key]])));
    closePreview();
  }
  refresh();
}
