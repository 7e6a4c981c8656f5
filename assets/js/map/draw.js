// Drawing an area on the first map: a click for each corner.

import { button, element, toast } from "../dom.js";
import { sceneMaps } from "./maps.js";

const CLOSING_PX = 10;

/** Hand what the user draws to `done`, as "lon,lat,lon,lat,…". */
export function drawArea(done) {
  const [shown] = sceneMaps;
  if (!shown || shown.takeClick) return;
  if (shown.scene.is_layout) return toast("This network is not on a map. Open a city first.");
  const { map, frame } = shown;
  const corners = [];
  const outline = L.polygon([], { className: "drawn", interactive: false }).addTo(map);
  const follow = ({ latlng }) => outline.setLatLngs([...corners, latlng]);
  const onKey = ({ key: pressed }) => ({ Enter: finish, Escape: stop })[pressed]?.();
  const hint = element("div", { className: "status drawing-hint" });
  hint.append(element("div", {}, "Click each corner. Two make a box."), button("Done", finish), button("Cancel", stop));

  function stop() {
    shown.takeClick = null;
    map.off("mousemove", follow).doubleClickZoom.enable();
    removeEventListener("keydown", onKey);
    [outline, hint].forEach((each) => each.remove());
    frame.classList.remove("outlining");
  }

  function finish() {
    stop();
    const numbers = corners.map((each) => each.wrap()).flatMap(({ lng, lat }) => [lng.toFixed(5), lat.toFixed(5)]);
    if (corners.length > 1) done(numbers.join(","));
  }

  shown.takeClick = (latlng) => {
    const isAt = (corner) => map.project(corner).distanceTo(map.project(latlng)) < CLOSING_PX;
    if (corners.length > 1 && [corners[0], corners.at(-1)].some(isAt)) return finish();
    if (!corners.some(isAt)) corners.push(latlng);
    follow({ latlng });
  };
  map.on("mousemove", follow).doubleClickZoom.disable();
  addEventListener("keydown", onKey);
  frame.classList.add("outlining");
  frame.append(hint);
  frame.scrollIntoView({ block: "nearest" });
  map.getContainer().focus();
}
