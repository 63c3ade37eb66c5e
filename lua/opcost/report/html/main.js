// Fills in the page.
document.title = `${data.model} - opcost`;
document.body.classList.toggle("unitless", data.unitless);
$("model").textContent = data.model;
$("setting").textContent = `on ${data.device} with ${data.rules.join(" + ")}, ${asExact(count)} nodes`;
$("headlines").append(...data.headlines.map(({ label, figure, detail }) => element("div", "headline",
  element("span", "", label),
  element("b", figure.startsWith("~") ? "marked" : "", figure),
  element("span", "", detail.replace(/: |; /g, "\n")))));
$("notes").append(...data.notes.map((note) => element("li", "", note)));
$("legend").append(...BOUNDS.filter((bound) => nodes.bound.words.includes(bound)).map(boundKey));
for (const span of document.querySelectorAll(".measure")) span.textContent = data.unitless ? "Cost" : "Time";
choose({ module: 0 });

if (!data.unitless) {
  const drawPlots = () => { drawRoofline(); drawMemory(); };
  drawPlots();
  addEventListener("resize", drawPlots);
  matchMedia("(prefers-color-scheme: dark)").onchange = drawPlots;
}
