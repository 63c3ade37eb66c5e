// The parts of the chosen module: its children, and its own nodes. A click goes into a child or shows a node.
const modules = data.modules.list;

// The modules from the root down to this one.
function pathTo(module) {
  const path = [];
  for (let at = module; at !== undefined; at = modules[at].parent) path.unshift(at);
  return path;
}
const modulePaths = modules.map((_, module) => pathTo(module));
const modulePathOf = (i) => modulePaths[data.modules.of[i]];
const chosenLevel = () => modulePaths[state.module].length - 1;

function inModule(members) {
  const level = chosenLevel();
  return members.filter((i) => modulePathOf(i)[level] === state.module);
}

function figuresOf(sum) {
  if (data.unitless) return [];
  const once = (field) => sum.members.reduce((soFar, i) => soFar + nodes[field][i], 0);
  const overRuns = (field) => sum.members.reduce((soFar, i) => soFar + nodes[field][i] * nodes.runs[i], 0);
  return [
    figureCell(asCount(overRuns("ops")), sum.guess),
    figureCell(asCount(once("params"))),
    figureCell(asBytes(once("param_bytes"))),
    figureCell(asBytes(overRuns("output_bytes")), sum.guess),
  ];
}

function describePart(sum) {
  const child = modules[sum.key];
  const node = sum.members[0];
  const kind = child ? child.class ?? "" : word("op", node);
  return {
    label: child ? child.name + " ›" : nodes.name[node],
    onClick: child ? () => choose({ module: sum.key }) : () => revealNode(node),
    before: [element("span", "faint", kind)],
    after: figuresOf(sum),
  };
}

function drawModule() {
  const childLevel = chosenLevel() + 1;
  const partOf = (i) => modulePathOf(i)[childLevel] ?? `node ${i}`;
  drawBars($("parts"), sumsBy(inModule(everyNode), partOf), describePart);
  $("crumbs").replaceChildren(...modulePaths[state.module].map((module) =>
    button("", () => choose({ module }), modules[module].name)));
}

redraws.push((change) => "module" in change && drawModule());
