// Starts a page, and asks for its views whenever its state changes.

import { listen } from "./actions.js";
import { Channel } from "./channel.js";
import { readControls, restoreControls, showState } from "./controls.js";
import { nextFrame, setProps } from "./dom.js";
import * as files from "./files.js";
import { geometryKeys } from "./map/geometry.js";
import * as maps from "./map/maps.js";
import * as player from "./player.js";
import * as state from "./state.js";
import { act, applyUpdate, changesOf, holds, markPressed, restoreTab } from "./update.js";
import * as library from "./library.js";
import * as uploads from "./uploads.js";

const TAB_LAG_MS = 500; // the most that the charts trail a slider that keeps moving
const dash = (window.dash_clientside ??= {});
const triggered = () => dash.callback_context.triggered.map((each) => each.value).filter(Boolean);

let chosenRow;

const started = (async () => {
  while (!document.querySelector("[data-page]")) await nextFrame();
  start(JSON.parse(document.querySelector("[data-page]").dataset.page));
})();

dash.city = {
  address: () => ({ path: location.pathname, query: location.search }),
  controlChanged() {
    const inputs = dash.callback_context.inputs_list.flat();
    started.then(() => readControls(inputs));
    return dash.no_update;
  },
  chartClicked() {
    const action = triggered()[0]?.points[0].customdata;
    // Dash reports only changes, so forget the click, or a second one would go unheard.
    if (triggered().length) setProps(dash.callback_context.triggered_id, { clickData: null });
    if (action) act(action);
  },
  rowSelected() {
    const action = triggered()[0]?.[0]?.action;
    if (!action) return;
    chosenRow = { table: dash.callback_context.triggered_id, changes: changesOf(action) };
    state.set(chosenRow.changes);
  },
};

function start(page) {
  document.title = `${page.title} · City Patterns`;
  page.arrivedWith = location.hash.slice(1);
  state.start(page);
  maps.start();
  listen(page);
  player.start();
  files.start(page);
  library.start(page);
  uploads.start();

  const settings = () =>
    Object.fromEntries(Object.entries(state.query()).filter(([key]) => !state.isMapView(key)));
  const tab = new Channel("tab", page.path, {
    apply: applyUpdate,
    staleNote: "Anything shown below is from earlier settings.",
  });
  let tabAskedAt = 0;
  const askTab = () => {
    tabAskedAt = performance.now();
    if (page.defaults.tab) tab.ask(state.get("tab"), settings());
  };
  const result = new Channel("result", page.path, {
    have: geometryKeys,
    applyPart: applyUpdate,
    staleNote: "The map and the charts show the last good result.",
    async apply(answer, query) {
      await applyUpdate(answer, query);
      if (!result.wish || performance.now() - tabAskedAt > TAB_LAG_MS) askTab();
    },
  });

  state.onChange((changed, origin) => {
    // The request goes first, so that the server works while the controls redraw.
    const asking = changed.filter((key) => key !== "basemap" && !state.isMapView(key));
    if (asking.some((key) => key !== "tab")) result.ask("result", settings());
    else if (asking.length && !result.busy) askTab();
    showState(changed);
    if (changed.includes("tab")) restoreTab(state.get("tab")).then(restoreControls);
    markPressed();
    if (chosenRow && !holds(chosenRow.changes)) {
      setProps(chosenRow.table, { selectedRows: [] });
      chosenRow = null;
    }
    maps.followState(changed, origin);
  });
  result.ask("result", settings());
}
