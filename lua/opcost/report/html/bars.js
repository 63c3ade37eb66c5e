// Sums of nodes as bars, and the panel of op types. A click narrows the table of nodes.
const MOST_BARS = 200;

// The most expensive comes first.
function sumsBy(members, keyOf) {
  const sums = new Map();
  for (const i of members) {
    const key = keyOf(i);
    if (!sums.has(key)) sums.set(key, { key, members: [], spent: 0, bounds: {}, guess: false });
    const sum = sums.get(key);
    sum.members.push(i);
    sum.spent += spent[i];
    sum.bounds[boundOf(i)] = (sum.bounds[boundOf(i)] ?? 0) + spent[i];
    sum.guess ||= word("reason", i) !== "";
  }
  return [...sums.values()].sort((a, b) => b.spent - a.spent);
}

function track(sum, widest) {
  return element("div", "track", ...BOUNDS.filter((bound) => sum.bounds[bound] > 0).map((bound) => {
    const part = element("i");
    Object.assign(part.style, { width: 100 * sum.bounds[bound] / widest + "%", background: `var(--${bound})` });
    return part;
  }));
}

const figureCell = (figure, guess) => element("span", guess ? "number marked" : "number", marked(figure, guess));

// `describe` gives a sum's `label`, its `onClick`, and any cells to put `before` and `after` those of its time.
function drawBars(panel, sums, describe) {
  panel.replaceChildren(...sums.slice(0, MOST_BARS).map((sum) => {
    const { label, onClick, before = [], after = [] } = describe(sum);
    const share = element("span", "number faint", asShare(sum.spent));
    const time = [track(sum, sums[0].spent), figureCell(asCost(sum.spent), sum.guess), share];
    const bar = button("bar", onClick, element("span", "", label), ...before, ...time, ...after);
    return Object.assign(bar, { title: label });
  }));
  if (sums.length > MOST_BARS) panel.append(element("div", "faint", `and ${asExact(sums.length - MOST_BARS)} more`));
  panel.scrollTop = 0;
}

function drawOps() {
  const sums = sumsBy(inModule(everyNode), (i) => word("op", i));
  drawBars($("ops"), sums, (sum) => ({ label: sum.key, onClick: () => choose({ op: sum.key }) }));
}

redraws.push((change) => "module" in change && drawOps());
