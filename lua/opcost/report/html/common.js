// The report's data, and what every panel needs. A model's text reaches the page through textContent only.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const nodes = data.nodes;
const count = nodes.name.length;
const everyNode = Array.from({ length: count }, (_, i) => i);
const spent = Float64Array.from(everyNode, (i) => nodes.once[i] * nodes.runs[i]);
const total = data.unitless ? data.totals.cost : data.totals.time_ns + data.totals.overlapped_ns;
const BOUNDS = ["compute", "memory", "intermediate", "latency", "link", "measured"];

const word = (field, i) => nodes[field].words[nodes[field].of[i]];
const traffic = (i) => nodes.read_bytes[i] + nodes.written_bytes[i];
const boundOf = (i) => word("bound", i) || "compute";

// As in report/units.lua.
function scaled(suffixes) {
  return (figure) => {
    let step = 0;
    while (Math.abs(figure) >= 999.5 && step < suffixes.length - 1) {
      figure /= 1000;
      step++;
    }
    const whole = Number.isInteger(figure) || Math.abs(figure) >= 1000;
    return (whole ? Math.round(figure) : figure.toPrecision(3)) + suffixes[step];
  };
}
const asTime = scaled([" ns", " µs", " ms", " s"]);
const asBytes = scaled([" B", " kB", " MB", " GB", " TB", " PB", " EB"]);
const asCount = scaled(["", " k", " M", " G", " T", " P", " E"]);
const asRate = scaled([" FLOP/s", " kFLOP/s", " MFLOP/s", " GFLOP/s", " TFLOP/s", " PFLOP/s", " EFLOP/s"]);
const asExact = new Intl.NumberFormat("en-US").format;
const asCost = data.unitless ? asExact : asTime;
const asShare = (part) => (total ? (100 * part / total).toFixed(1) + "%" : "-");
const marked = (figure, guess) => (guess ? "~" : "") + figure;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(className, onClick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick: onClick });
}

function boundKey(bound) {
  const key = element("span", "key", bound);
  key.style.setProperty("--key", `var(--${bound})`);
  return key;
}

// What the reader has chosen. Each panel adds a function to `redraws`, which draws it from this.
const state = { search: "", op: null, module: 0, sort: "time", descending: true, node: null };
const redraws = [];

function choose(change) {
  Object.assign(state, change);
  for (const redraw of redraws) redraw(change);
}
