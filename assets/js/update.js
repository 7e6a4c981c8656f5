// Puts a view's answer on the page.

import { all, nextFrame, setProps } from "./dom.js";
import { showScenes } from "./map/maps.js";
import { showPosition } from "./player.js";
import * as state from "./state.js";

const shownProps = new Map();
const shownHtml = new WeakMap();

export async function applyUpdate({ status, scenes, html, props, goto }, query) {
  for (const [id, markup] of Object.entries(html)) await showHtml(id, markup);
  // After the text, whose height decides how much room the maps have.
  if (scenes) await showScenes(scenes, query.select, status !== "done");
  for (const [id, values] of props) {
    const [key, text] = [JSON.stringify(id), JSON.stringify(values)];
    if (shownProps.get(key)?.text !== text) setProps(id, values);
    shownProps.set(key, { id, values, text });
  }
  markPressed();
  showPosition();
  document.body.classList.toggle("previewing", Boolean(scenes) && status !== "done");
  state.set(goto);
}

/** Dash puts a tab's components back to their first properties each time that it is opened. */
export async function restoreTab(name) {
  const panel = () => document.querySelector(`[role=tabpanel][id$="-${CSS.escape(name)}"]`);
  for (let wait = 0; !panel()?.firstChild && wait < 60; wait++) await nextFrame();
  await nextFrame();
  for (const { id, values } of shownProps.values()) setProps(id, values);
}

/** The server has escaped all text in `markup`. */
async function showHtml(id, markup) {
  // A tab's elements appear a moment after it is chosen, and go when it is left.
  for (let wait = 0; !document.getElementById(id) && wait < 10; wait++) await nextFrame();
  const place = document.getElementById(id);
  if (!place || shownHtml.get(place) === markup) return;
  const nameOf = ({ dataset }) => dataset.set ?? dataset.key;
  const focused = place.contains(document.activeElement) && nameOf(document.activeElement);
  place.innerHTML = markup;
  shownHtml.set(place, markup);
  if (focused) all("button, select", place).find((each) => nameOf(each) === focused)?.focus();
}

export const changesOf = (action) => Object.fromEntries(new URLSearchParams(action));
export const holds = (changes) => Object.entries(changes).every(([key, text]) => state.get(key) === text);

/** Apply an action such as "select=motif:2". Selecting the same again selects nothing. */
export function act(action) {
  const changes = changesOf(action);
  state.set("select" in changes && holds(changes) ? { select: "" } : changes);
}

export function markPressed() {
  for (const each of all("button[data-set]:not([data-plain])")) {
    each.ariaPressed = holds(changesOf(each.dataset.set));
  }
}
