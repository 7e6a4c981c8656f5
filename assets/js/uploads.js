// Sending, sharing and deleting data sets.

import { Channel } from "./channel.js";
import { button, call, element, prefix, toast } from "./dom.js";
import * as state from "./state.js";
import { applyUpdate } from "./update.js";

const LIMIT = Number(document.documentElement.dataset.uploadLimit);
let page, intake, library;

export function start(description) {
  page = description;
  intake = new Channel("data", page.path, { apply: applyUpdate });
  library = new Channel("library", page.path, { apply: applyUpdate });
  refresh();

  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const { files } = event.dataTransfer;
    if (files.length === 1) upload(files[0], page.inputs[0]);
    else fail("Drop one file at a time. A Shapefile's files go together in a .zip.");
  });
}

const refresh = () => library.ask("library", state.query());

export function fetchEntry(entry) {
  intake.ask("fetch", { ...state.query(), entry }, { failed: ({ message }) => fail(message) });
}

export function chooseFile(input, accept) {
  const chooser = element("input", { type: "file", accept });
  chooser.onchange = () => upload(chooser.files[0], input);
  chooser.click();
}

function fail(message) {
  intake.status.problem("error", message, "", button("Dismiss", () => intake.status.clear()));
  reveal();
}

const reveal = () => document.getElementById("status-data").scrollIntoView({ block: "nearest" });

// Not fetch, which cannot report an upload's progress.
function upload(file, input) {
  if (document.body.matches(".awaiting-upload, .awaiting-data")) {
    return toast("Wait for the present upload, or cancel it.");
  }
  if (file.size > LIMIT) return fail(`${file.name}: It is larger than the limit of ${LIMIT / 1e9} GB.`);
  const request = new XMLHttpRequest();
  const show = (done) => intake.status.progress(`Sending ${file.name}`, done, () => request.abort());
  request.open("PUT", `${prefix}api/datasets`);
  request.setRequestHeader("X-File-Name", encodeURIComponent(file.name));
  request.responseType = "json";
  request.upload.onprogress = (event) => show(event.loaded / (event.total || 1));
  request.onabort = () => intake.status.clear();
  request.onerror = request.onload = () => {
    const { id, message = "The upload failed. Try again." } = request.response ?? {};
    if (id) read(id, input, {});
    else fail(`${file.name}: ${message}`);
  };
  request.onloadend = () => document.body.classList.remove("awaiting-upload");
  document.body.classList.add("awaiting-upload");
  show(0);
  reveal();
  request.send(file);
}

function read(id, input, answers) {
  const cancelled = async () => {
    await call("DELETE", `datasets/${id}`);
    intake.status.clear();
  };
  const failed = ({ message, option, choices }) => {
    if (!option) return fail(message);
    const answer = (value) => read(id, input, { ...answers, [`answer_${option}`]: value });
    intake.status.question(message, choices, answer, cancelled);
  };
  intake.ask("intake", { ...state.query(), ...answers, upload: id, input }, { failed, cancelled });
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
  }
  refresh();
}
