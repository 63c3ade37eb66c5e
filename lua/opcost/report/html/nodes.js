// The table of nodes. Only the rows in view exist.
const ROW_PIXELS = 28; // --row in page.css
const ROWS_IN_VIEW = 16;
const MOST_PIXELS = 8e6; // browsers cap an element's height, so a longer list scrolls faster

const textColumn = (id, title, width, get) => ({ id, title, width, key: get, show: get });
const figureColumn = (id, title, key, unit) => ({ id, title, width: "76px", key, number: true, unit });
const COLUMNS = [
  { id: "order", title: "#", width: "58px", key: (i) => i, show: (i) => asExact(i + 1), className: "number faint" },
  textColumn("name", "Node", "minmax(0, 3fr)", (i) => nodes.name[i]),
  textColumn("op", "Op", "minmax(0, 1.5fr)", (i) => word("op", i)),
  textColumn("outputs", "Outputs", "minmax(0, 1.7fr)", (i) => word("outputs", i)),
  figureColumn("time", data.unitless ? "Cost" : "Time", (i) => spent[i], asCost),
  { ...figureColumn("share", "Share", (i) => spent[i]), width: "56px", show: (i) => asShare(spent[i]) },
  ...(data.unitless ? [] : [
    figureColumn("ops", "FLOPs", (i) => nodes.ops[i] * nodes.runs[i], asCount),
    figureColumn("traffic", "Traffic", (i) => traffic(i) * nodes.runs[i], asBytes),
    { ...textColumn("bound", "Bound", "100px", boundOf), show: (i) => boundKey(boundOf(i)) },
  ]),
  { ...textColumn("rule", "Rule", "minmax(0, 2.9fr)", (i) => word("rule", i) || "none"), className: "faint path" },
];

let ordered; // every node, sorted
let listed = []; // those of them that the reader has chosen

function matcher(search) {
  const has = (words) => words.toLowerCase().includes(search);
  const fields = ["op", "scope", "rule", "outputs", "reason"].map((field) => nodes[field]);
  const wordMatches = fields.map((field) => field.words.map(has)); // each distinct word is searched once
  return (i) => fields.some((field, f) => wordMatches[f][field.of[i]]) || has(nodes.name[i]);
}

function sortNodes() {
  const keys = everyNode.map(COLUMNS.find((column) => column.id === state.sort).key);
  const sign = state.descending ? -1 : 1;
  ordered = [...everyNode].sort((a, b) => {
    if (keys[a] === keys[b]) return a - b;
    return keys[a] < keys[b] ? -sign : sign;
  });
}

function listNodes() {
  const matches = matcher(state.search.trim().toLowerCase());
  listed = inModule(ordered).filter((i) => (state.op === null || word("op", i) === state.op) && matches(i));

  const sum = listed.reduce((soFar, i) => soFar + spent[i], 0);
  const guess = listed.some((i) => word("reason", i));
  $("found").textContent = `${asExact(listed.length)} of ${asExact(count)}, ${marked(asCost(sum), guess)}`;
  $("spacer").style.height = Math.min(listed.length * ROW_PIXELS, MOST_PIXELS) + "px";
  $("scroller").scrollTop = 0;
}

function cell(column, i) {
  const guess = column.unit && word("reason", i);
  const className = column.className ?? (column.number ? "number" : "");
  const content = column.unit ? marked(column.unit(column.key(i)), guess) : column.show(i);
  const made = element("span", className, content);
  if (guess) made.classList.add("marked");
  return Object.assign(made, { role: "cell", title: guess || made.textContent });
}

function row(i) {
  const cells = COLUMNS.map((column) => cell(column, i));
  const made = element("div", i === state.node ? "row chosen" : "row", ...cells);
  return Object.assign(made, { role: "row", onclick: () => choose({ node: i }) });
}

const scrollRange = () => Math.max($("scroller").scrollHeight - $("scroller").clientHeight, 1);
const hiddenRows = () => Math.max(listed.length - ROWS_IN_VIEW, 0);

function drawRows() {
  const scrolled = Math.min($("scroller").scrollTop / scrollRange(), 1);
  const first = Math.round(scrolled * hiddenRows());
  $("rows").replaceChildren(...listed.slice(first, first + ROWS_IN_VIEW).map(row));
}

function drawHead() {
  $("table").style.setProperty("--columns", COLUMNS.map((column) => column.width).join(" "));
  $("head").replaceChildren(...COLUMNS.map((column) => {
    const sorted = column.id === state.sort;
    const sort = () => choose({ sort: column.id, descending: sorted ? !state.descending : !!column.number });
    const head = button(column.number || column.id === "order" ? "number" : "", sort, column.title);
    if (sorted) head.setAttribute("aria-sort", state.descending ? "descending" : "ascending");
    return Object.assign(head, { role: "columnheader" });
  }));
}

// A button for each choice that narrows the list. A click takes the choice back.
function drawChips() {
  const chip = (words, change) => button("", () => choose(change), words + " ×");
  const chips = [];
  if (state.op) chips.push(chip(state.op, { op: null }));
  if (state.module > 0) chips.push(chip(modules[state.module].name, { module: 0 }));
  $("chips").replaceChildren(...chips);
}

function detailsOf(i) {
  const term = (name) => `${name} ${asTime(nodes[name + "_ns"][i])}`;
  const terms = data.unitless ? [] : [
    ["Terms", ["compute", "memory", "intermediate"].map(term).join(", ")],
    ["FLOPs", `${asExact(nodes.ops[i])}, with ${asExact(nodes.macs[i])} MACs counted as two each`],
    ["Bytes", `${asExact(nodes.read_bytes[i])} read, ${asExact(nodes.written_bytes[i])} written`],
  ];
  return [
    ["Node", nodes.name[i]], ["Op", `${word("op", i)}: ${word("inputs", i)} → ${word("outputs", i)}`],
    ["Scope", word("scope", i)], ["Device", word("device", i)], ["Phase", word("phase", i)],
    ["One run", marked(asCost(nodes.once[i]), word("reason", i))],
    ["Runs", nodes.runs[i] !== 1 && asExact(nodes.runs[i])],
    ...terms,
    ["Fused into", word("fused_into", i)], ["Rule", word("rule", i) || "none"], ["A guess", word("reason", i)],
  ].filter(([, words]) => words);
}

function drawDetail() {
  const details = state.node === null ? [] : detailsOf(state.node);
  $("detail").replaceChildren(...details.flatMap(([term, words]) =>
    [element("dt", "", term), element("dd", "", words)]));
}

function revealNode(i) {
  if (!listed.includes(i)) {
    $("search").value = "";
    choose({ search: "", op: null, module: 0 });
  }
  $("scroller").scrollTop = scrollRange() * listed.indexOf(i) / Math.max(hiddenRows(), 1);
  choose({ node: i });
  $("nodes").scrollIntoView({ block: "nearest" });
}

redraws.push((change) => {
  if (!ordered || "sort" in change) sortNodes();
  if (!("node" in change)) listNodes();
  drawHead();
  drawChips();
  drawRows();
  drawDetail();
});
$("scroller").onscroll = drawRows;
$("search").oninput = (event) => choose({ search: event.target.value });
