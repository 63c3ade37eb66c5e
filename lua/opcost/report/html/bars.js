// Time by op type and by scope. A click narrows the table of nodes.
const MOST_BARS = 200;

const paths = nodes.name.map((name, i) => (word("prefix", i) + name).replace(/\/+/g, "/").replace(/^\/|\/$/g, ""));
const prefixOf = (scope) => scope.map((part) => part + "/").join("");

function inScope(members) {
  const prefix = prefixOf(state.scope);
  return members.filter((i) => paths[i].startsWith(prefix));
}

function sumsBy(members, keyOf) {
  const sums = new Map();
  for (const i of members) {
    const key = keyOf(i), bound = boundOf(i);
    const sum = sums.get(key) ?? sums.set(key, { key, first: i, spent: 0, bounds: {}, guess: false }).get(key);
    sum.spent += spent[i];
    sum.bounds[bound] = (sum.bounds[bound] ?? 0) + spent[i];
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

function drawBars(panel, sums, onClick) {
  panel.replaceChildren(...sums.slice(0, MOST_BARS).map((sum) => Object.assign(button("bar", () => onClick(sum),
    element("span", "", sum.key), track(sum, sums[0].spent),
    element("span", sum.guess ? "number marked" : "number", marked(asCost(sum.spent), sum.guess)),
    element("span", "number faint", asShare(sum.spent))), { title: sum.key })));
  if (sums.length > MOST_BARS) panel.append(element("div", "faint", `and ${asExact(sums.length - MOST_BARS)} more`));
  panel.scrollTop = 0;
}

function drawScope() {
  const members = inScope(everyNode), start = prefixOf(state.scope).length;
  drawBars($("ops"), sumsBy(members, (i) => word("op", i)), (sum) => choose({ op: sum.key }));

  const entryOf = (i) => paths[i].slice(start, paths[i].indexOf("/", start) + 1 || undefined);
  drawBars($("scopes"), sumsBy(members, entryOf), (sum) =>
    (sum.key.endsWith("/") ? choose({ scope: [...state.scope, sum.key.slice(0, -1)] }) : revealNode(sum.first)));
  $("crumbs").replaceChildren(...["model", ...state.scope].map((part, k) =>
    button("", () => choose({ scope: state.scope.slice(0, k) }), part)));
}

// The scope that holds every node, so that the first view has more than one bar.
function commonScope() {
  const scope = count ? paths[0].split("/").slice(0, -1) : [];
  const holdsAll = (prefix) => paths.every((path) => path.startsWith(prefix));
  while (!holdsAll(prefixOf(scope))) scope.pop();
  return scope;
}

redraws.push((change) => "scope" in change && drawScope());
