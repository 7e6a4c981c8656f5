// Keeps the Dash controls and the state in step, both ways.

import { all, setProps } from "./dom.js";
import { TILE_SETTINGS, tileSetting, setTileSetting } from "./map/tiles.js";
import * as state from "./state.js";

// What each control holds, as far as we know, so that an echo is not taken for a change.
const controls = new Map();
const spell = (value) => String(value ?? "");

/** Take Dash's list of every control's id and value. */
export function readControls(inputs) {
  const changes = {};
  for (const { id, property, value } of inputs) {
    const key = id.control ?? id.text ?? id.switch;
    const known = controls.get(key);
    controls.set(key, { id, property, value, example: known?.example ?? value ?? "" });
    if (TILE_SETTINGS.includes(key)) {
      if (known) setTileSetting(key, spell(value));
      else write(key, tileSetting(key));
    } else if (known && spell(known.value) !== spell(value)) changes[key] = spell(value);
  }
  state.set(changes, "control");
  describeControls();
}

export function showState(changed) {
  for (const key of changed) write(key, state.get(key));
  describeControls();
}

/** For when Dash has put controls back to their first values. */
export function restoreControls() {
  for (const { id, property, value } of controls.values()) setProps(id, { [property]: value });
  describeControls();
}

function write(key, text) {
  const control = controls.get(key);
  if (!control || spell(control.value) === text) return;
  const { id, property, example } = control;
  if (Array.isArray(example)) control.value = text.split(",").filter(Boolean);
  else if (typeof example === "boolean") control.value = text === "true";
  else if (typeof example === "number") control.value = Number(text);
  else control.value = text || (id.text ? "" : null);
  setProps(id, { [property]: control.value });
}

/** Show the controls that apply and each slider's value, and hatch the range that another setting makes useless. */
function describeControls() {
  for (const each of all("[data-when]")) {
    const among = each.dataset.among.split(" ");
    each.classList.toggle("applies", each.dataset.when.split(" ").some((key) => among.includes(state.get(key))));
  }
  const valueOf = (key) => Number(controls.get(key)?.value);
  for (const slider of all("[data-slider]")) {
    const { slider: key, unit, step, low, high, dead, blank } = slider.dataset;
    const digits = Math.max(0, -Math.floor(Math.log10(step)));
    const text = valueOf(key).toLocaleString("en", { minimumFractionDigits: digits });
    const spelled = unit === "%" ? `${text}%` : `${text} ${unit}`.trim();
    slider.querySelector("output").value = (!valueOf(key) && blank) || spelled;
    if (!dead) continue;
    const [side, other, factor] = dead.split(" ");
    const limit = valueOf(other) * factor;
    const share = `${Math.min(Math.max((limit - low) / (high - low), 0), 1) * 100}%`;
    slider.style.setProperty("--dead-from", side === "above" ? share : "0%");
    slider.style.setProperty("--dead-to", side === "above" ? "100%" : share);
    slider.classList.toggle("is-dead", (valueOf(key) - limit) * (side === "above" ? 1 : -1) > 1e-9);
  }
}
