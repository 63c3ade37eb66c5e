// The roofline and the memory along the schedule. They are canvases, so that 100,000 nodes cost no elements.
const MARGIN = { left: 84, right: 12, top: 12, bottom: 24 };
const NS_PER_SECOND = 1e9;
const color = (name) => getComputedStyle(document.body).getPropertyValue("--" + name);

function surface(canvas) {
  const { width, height } = canvas.getBoundingClientRect();
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return { pen, left: MARGIN.left, right: width - MARGIN.right, top: MARGIN.top, bottom: height - MARGIN.bottom };
}

function stroke(pen, style, width, points) {
  Object.assign(pen, { strokeStyle: style, lineWidth: width });
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

function label(pen, words, x, y, align, style = color("faint")) {
  Object.assign(pen, { textAlign: align, fillStyle: style });
  pen.fillText(words, x, y);
}

// A tick is a position and its words.
function grid({ pen, left, right, top, bottom }, xTicks, yTicks) {
  for (const [x, words] of xTicks) {
    stroke(pen, color("line"), 1, [[x, top], [x, bottom]]);
    label(pen, words, x, bottom + 13, x > right - 16 ? "right" : "center");
  }
  for (const [y, words] of yTicks) {
    stroke(pen, color("line"), 1, [[left, y], [right, y]]);
    label(pen, words, left - 7, y, "right");
  }
}

// A scale of whole decades that holds some figures.
function decades(figures, from, to, unit) {
  let low = Infinity, high = -Infinity;
  for (const figure of figures) {
    low = Math.min(low, figure);
    high = Math.max(high, figure);
  }
  [low, high] = [Math.floor(Math.log10(low / 1.2)), Math.ceil(Math.log10(high * 1.2))];
  const at = (figure) => from + (to - from) * (Math.log10(figure) - low) / (high - low);
  const ticks = [];
  for (let power = low; power <= high; power += Math.ceil((high - low) / 8)) {
    ticks.push([at(10 ** power), power < 0 ? String(+(10 ** power).toPrecision(1)) : unit(10 ** power)]);
  }
  return { at, ticks, least: 10 ** low };
}

// Round steps from 0 that reach a figure.
function steps(most, from, to, unit) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most / 5, 1)));
  const step = [1, 2, 5, 10].map((n) => n * power).find((size) => size * 5 >= most);
  const at = (figure) => from + (to - from) * figure / most;
  return { at, ticks: Array.from({ length: Math.floor(most / step) + 1 }, (_, k) => [at(k * step), unit(k * step)]) };
}

// `find` gives the node under a point of the canvas, if any.
function pointAt(canvas, find, describe) {
  const tip = $("tip");
  canvas.onmouseleave = () => { tip.hidden = true; };
  canvas.onmousemove = (event) => {
    const i = find(event.offsetX, event.offsetY);
    tip.hidden = i === undefined;
    if (tip.hidden) return;
    tip.textContent = `${nodes.name[i]} (${word("op", i)})\n${marked(describe(i), word("reason", i))}`;
    tip.style.left = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20) + "px";
    tip.style.top = event.clientY + 14 + "px";
  };
  canvas.onclick = (event) => {
    const i = find(event.offsetX, event.offsetY);
    if (i !== undefined) revealNode(i);
  };
}

const intensity = (i) => nodes.ops[i] / traffic(i);
const speed = (i) => NS_PER_SECOND * nodes.ops[i] / nodes.once[i];

// Nodes that fall on one pixel become one dot with all their time; its slowest node stands for it.
function dotsOf(plotted, x, y) {
  const dots = new Map();
  for (const i of plotted) {
    const at = { x: x.at(intensity(i)), y: y.at(speed(i)) };
    const pixel = `${Math.round(at.x)},${Math.round(at.y)}`;
    if (!dots.has(pixel)) dots.set(pixel, { ...at, node: i, spent: 0 });
    const dot = dots.get(pixel);
    dot.spent += spent[i];
    if (spent[i] > spent[dot.node]) dot.node = i;
  }
  return [...dots.values()].sort((a, b) => b.spent - a.spent);
}

function drawRoofs({ pen, right, bottom }, x, y) {
  const bandwidth = data.roofs.bandwidth * NS_PER_SECOND;
  const start = Math.max(x.least, y.least / bandwidth);
  data.roofs.peaks.forEach((peak, k) => {
    const isHighest = k === 0; // it is solid and has the slope; the others are dashed
    const rate = peak.rate * NS_PER_SECOND;
    const ridge = [x.at(rate / bandwidth), y.at(rate)];
    const slope = isHighest ? [[x.at(start), y.at(start * bandwidth)]] : [];
    pen.setLineDash(isHighest ? [] : [4, 4]);
    stroke(pen, color("faint"), 1.25, [...slope, ridge, [right, ridge[1]]]);
    label(pen, `${peak.label} ${asRate(rate)}`, ridge[0] - 14, ridge[1] - 6, "right");
  });
  pen.setLineDash([]);
  label(pen, `slope: ${asBytes(bandwidth)}/s of main memory`, right - 8, bottom - 12, "right");
}

function drawRoofline() {
  const area = surface($("roofline")), pen = area.pen;
  const plotted = everyNode.filter((i) => nodes.ops[i] > 0 && traffic(i) > 0 && spent[i] > 0);
  if (!plotted.length) return label(pen, "No node both computes and moves data.", area.left, area.bottom / 2, "left");
  const rates = data.roofs.peaks.map((peak) => peak.rate);
  const ridges = rates.map((rate) => rate / data.roofs.bandwidth);
  const x = decades(plotted.map(intensity).concat(ridges), area.left, area.right, asCount);
  const peakSpeeds = rates.map((rate) => rate * NS_PER_SECOND);
  const y = decades(plotted.map(speed).concat(peakSpeeds), area.bottom, area.top, asRate);
  grid(area, x.ticks, y.ticks);
  if (rates.length) drawRoofs(area, x, y);

  const dots = dotsOf(plotted, x, y);
  const colors = Object.fromEntries(BOUNDS.map((bound) => [bound, color(bound)]));
  const radius = (dot) => 2 + 11 * Math.sqrt(dot.spent / dots[0].spent);
  pen.globalAlpha = 0.62;
  for (const dot of dots) {
    pen.fillStyle = colors[boundOf(dot.node)];
    pen.beginPath();
    pen.arc(dot.x, dot.y, radius(dot), 0, 2 * Math.PI);
    pen.fill();
  }
  const dotAt = (px, py) => dots.findLast((dot) => Math.hypot(dot.x - px, dot.y - py) <= radius(dot) + 2);
  pointAt($("roofline"), (px, py) => dotAt(px, py)?.node,
    (i) => `${asTime(nodes.once[i])}, ${asRate(speed(i))}, ${+intensity(i).toPrecision(3)} FLOPs a byte`);
}

// The node with most live bytes in each of so many equal parts of the schedule, so that no peak falls between pixels.
function peaksOf(parts) {
  const peaks = [];
  for (const i of everyNode) {
    const part = Math.floor(i * parts / count);
    if (peaks[part] === undefined || nodes.live_bytes[i] > nodes.live_bytes[peaks[part]]) peaks[part] = i;
  }
  return peaks;
}

function drawMemory() {
  const area = surface($("memory")), pen = area.pen;
  if (!count) return;
  const peaks = peaksOf(Math.min(count, Math.max(1, Math.floor(area.right - area.left))));
  const highest = peaks.reduce((a, b) => (nodes.live_bytes[b] > nodes.live_bytes[a] ? b : a));
  const x = steps(count, area.left, area.right, asExact);
  const y = steps(Math.max(nodes.live_bytes[highest], 1) * 1.12, area.bottom, area.top, asBytes);
  grid(area, x.ticks, y.ticks);

  const edge = (part) => x.at(part * count / peaks.length);
  const outline = peaks.flatMap((i, part) => [part, part + 1].map((k) => [edge(k), y.at(nodes.live_bytes[i])]));
  stroke(pen, color("memory"), 1.25, outline);
  pen.lineTo(area.right, area.bottom);
  pen.lineTo(area.left, area.bottom);
  Object.assign(pen, { fillStyle: color("memory"), globalAlpha: 0.18 });
  pen.fill();
  pen.globalAlpha = 1;
  const peak = marked(asBytes(nodes.live_bytes[highest]), data.totals.inaccurate);
  label(pen, `peak ${peak}, at node ${asExact(highest + 1)}`, x.at(highest), y.at(nodes.live_bytes[highest]) - 10,
    highest > count / 2 ? "right" : "left", color("ink"));
  $("peak").textContent = `live tensors, beside ${asBytes(data.totals.persistent_bytes)} that stays`;
  pointAt($("memory"), (px) => peaks[Math.floor((px - area.left) / (area.right - area.left) * peaks.length)],
    (i) => asBytes(nodes.live_bytes[i]) + " live");
}
