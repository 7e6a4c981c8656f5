// Downloads. The server makes a file as it does a view, with progress, and then hands it over once.

import { Channel } from "./channel.js";
import { all, prefix } from "./dom.js";
import { listenForImages, saveFrom, saveImage } from "./images.js";
import * as state from "./state.js";
import { applyUpdate } from "./update.js";

const dialog = () => document.getElementById("files");
let channel;

export function start(page) {
  channel = new Channel("file", page.path, { apply });
  listenForImages(() => all("#data-credit > *").map((each) => each.textContent.replace("Data: ", "")).join("; "));
  dialog().addEventListener("click", ({ target }) => target === dialog() && dialog().close());
}

function ask(view, query) {
  const failed = ({ message }) => channel.status.failure(message);
  channel.ask(view, { ...state.query(), ...query }, { failed, cancelled: () => channel.status.clear() ?? true });
}

export const listFiles = () => ask("files", {});

export function download(name) {
  dialog().close();
  ask("file", { file: name.replace(/\.png$/, ".svg"), saved: name });
}

async function apply(answer, { saved }) {
  if (!answer.download) return applyUpdate(answer).then(() => dialog().showModal());
  const address = `${prefix}api/${answer.download}`;
  if (saved.endsWith(".png")) await saveImage(await (await fetch(address)).text(), saved);
  else saveFrom(address, saved);
}
