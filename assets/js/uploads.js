// Sending files: chosen or dropped, alone or several that belong together.

import { prefix } from "./dom.js";
import { fail, intake, read, reveal } from "./library.js";

const LIMIT = Number(document.documentElement.dataset.uploadLimit);
const SIDE_FILE = /\.(shp|shx|dbf|prj|cpg|qpj|qmd|qix|sbn|sbx|shp\.xml)$/i;
let queue = Promise.resolve();

export function start() {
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
    send([...event.dataTransfer.files], "");
  });
}

export function chooseFiles(input) {
  const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  chooser.onchange = () => send([...chooser.files], input);
  chooser.click();
}

/** A Shapefile's parts, a feed's tables, and nodes with their links each make one data set. */
function bundles(files) {
  const has = (pattern) => files.some((file) => pattern.test(file.name));
  if (has(/^stops\./i) && has(/^routes\./i)) return [["Feed", files]];
  if (files.length === 2 && has(/nodes?\./i) && has(/(link|edge)s?\./i)) return [["Network", files]];
  return [...Map.groupBy(files, (file) => (SIDE_FILE.test(file.name) ? file.name.replace(SIDE_FILE, "") : file))];
}

function send(files, input) {
  for (const [name, own] of bundles(files)) {
    queue = queue.then(async () => {
      const id = await upload(own.length > 1 ? `${name}.zip` : own[0].name, own);
      if (id) await read(id, input);
    });
  }
}

// Not fetch, which cannot report an upload's progress.
function upload(name, files) {
  if (files.reduce((sum, file) => sum + file.size, 0) > LIMIT) {
    return fail(`${name}: It is larger than the limit of ${LIMIT / 1e9} GB.`);
  }
  const request = new XMLHttpRequest();
  const show = (done) => intake.status.progress(`Sending ${name}`, done, () => request.abort());
  request.open("PUT", `${prefix}api/datasets`);
  request.setRequestHeader("X-File-Name", encodeURIComponent(name));
  request.responseType = "json";
  request.upload.onprogress = (event) => show(event.loaded / (event.total || 1));
  document.body.classList.add("awaiting-upload");
  show(0);
  reveal();
  const parts = new FormData();
  files.forEach((file) => parts.append("part", file));
  request.send(files.length > 1 ? parts : files[0]);
  return new Promise((resolve) => {
    let isCancelled = false;
    request.onabort = () => (isCancelled = true);
    request.onloadend = () => {
      const { id, message = "The upload failed. Try again." } = request.response ?? {};
      if (isCancelled) intake.status.clear();
      else if (!id) fail(`${name}: ${message}`);
      resolve(id);
      setTimeout(() => document.body.classList.remove("awaiting-upload"));
    };
  });
}
