// Draws a report's charts. It follows images.js in the same module.

const figures = JSON.parse(document.getElementById("figures").textContent);
document.querySelectorAll(".plot").forEach((place, index) => {
  const { data, layout } = figures[index];
  Plotly.newPlot(place, data, layout, { displayModeBar: false, showTips: false });
  const key = Object.assign(document.createElement("p"), { className: "chart-key" });
  for (const [label, colour] of layout.meta?.key ?? []) {
    const entry = key.appendChild(document.createElement("span"));
    entry.append(Object.assign(document.createElement("span"), { className: "swatch", style: `--colour: ${colour}` }), ` ${label}`);
  }
  place.after(key);
});
listenForImages(() => document.getElementById("credits")?.textContent);
