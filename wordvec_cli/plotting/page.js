"use strict";
// Words reach the page only through fillText and textContent, so they are never markup.
const data = JSON.parse(document.getElementById("data").textContent);
const [search, color, legend, heading, list, reset] =
  ["search", "color", "legend", "heading", "list", "reset"].map((id) => document.getElementById(id));
const canvas = document.querySelector("canvas");
const pen = canvas.getContext("2d");

const CELL = 4, LINE = 16, MARGIN = 50, REACH = 12, MOST_MATCHES = 30;
const FONT = "13px system-ui, sans-serif";
const count = data.words.length;
const folded = data.words.map((word) => word.toLowerCase());
const screenX = new Float32Array(count), screenY = new Float32Array(count);
const textWidths = new Float32Array(count);
const view = { x: 0, y: 0, scale: 1, fitted: 1 };
let selected = -1, hovered = -1, marked = [], labels = [], isQueued = false;

const shade = (group) => data.palette[group % data.palette.length];
const colorOf = (word) => shade(data.groups[color.value][word]);

function redraw() {
  if (!isQueued) requestAnimationFrame(draw);
  isQueued = true;
}

function draw() {
  isQueued = false;
  const width = canvas.clientWidth, height = canvas.clientHeight;
  const size = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  const visible = [];
  for (let word = 0; word < count; word++) {
    const x = (screenX[word] = width / 2 + (data.x[word] - view.x) * view.scale);
    const y = (screenY[word] = height / 2 - (data.y[word] - view.y) * view.scale);
    if (x >= 0 && y >= 0 && x < width && y < height) visible.push(word);
  }
  const first = [selected, ...marked].filter((word) => word >= 0);
  pen.globalAlpha = first.length ? 0.2 : 0.55;
  drawDots(visible, visible.length > 5000 ? 1 : 2);
  pen.globalAlpha = 1;
  if (selected >= 0) for (const word of marked) drawLine(selected, word, "#99a", false);
  for (const [tail, head] of data.arrows) drawLine(tail, head, "#333", true);
  drawDots(first, 3.5);
  drawLabels(first, visible, width, height);
  if (hovered >= 0) drawTip(hovered, width);
}

function drawDots(words, radius) {
  const byColor = data.palette.map(() => []), groups = data.groups[color.value];
  for (const word of words) byColor[groups[word] % byColor.length].push(word);
  byColor.forEach((members, group) => {
    pen.fillStyle = shade(group);
    // Squares are several times cheaper than discs, and look the same when they are this small.
    for (const word of members) {
      pen.fillRect(screenX[word] - radius, screenY[word] - radius, 2 * radius, 2 * radius);
    }
  });
}

function drawLine(tail, head, style, isArrow) {
  const x = screenX[head], y = screenY[head];
  const angle = Math.atan2(y - screenY[tail], x - screenX[tail]);
  pen.strokeStyle = style;
  pen.beginPath();
  pen.moveTo(screenX[tail], screenY[tail]);
  pen.lineTo(x, y);
  for (const turn of isArrow ? [-0.4, 0.4] : []) {
    pen.moveTo(x, y);
    pen.lineTo(x - 11 * Math.cos(angle + turn), y - 11 * Math.sin(angle + turn));
  }
  pen.stroke();
}

// Labels claim the cells of a grid in order of rank, and one that finds a cell taken is left out.
function drawLabels(first, others, width, height) {
  const columns = Math.ceil(width / CELL) + 1;
  const taken = new Uint8Array(columns * (Math.ceil(height / CELL) + 1));
  const cell = (x, y) => Math.floor(y / CELL) * columns + Math.floor(x / CELL);

  function claim(x, y, length) {
    if (x < 0 || y < 0 || x + length > width || y + LINE > height) return false;
    const start = cell(x, y), end = cell(x, y + LINE), span = cell(x + length + 4, y) - start;
    for (let row = start; row <= end; row += columns) {
      for (let at = row; at <= row + span; at++) if (taken[at]) return false;
    }
    for (let row = start; row <= end; row += columns) taken.fill(1, row, row + span + 1);
    return true;
  }

  function place(word, tries) {
    const length = (textWidths[word] ||= pen.measureText(data.words[word]).width);
    const spots = [[5, -LINE / 2], [-5 - length, -LINE / 2], [-length / 2, -LINE - 4], [-length / 2, 4]];
    for (const [right, down] of spots.slice(0, tries)) {
      const x = screenX[word] + right, y = screenY[word] + down;
      if (!claim(x, y, length)) continue;
      pen.fillStyle = word === selected ? "#000" : colorOf(word);
      pen.fillText(data.words[word], x, y + LINE / 2);
      labels.push({ word, x, y, length });
      return;
    }
  }

  labels = [];
  pen.font = FONT;
  pen.textBaseline = "middle";
  for (const word of first) place(word, 4);
  pen.globalAlpha = first.length ? 0.3 : 1;
  const isPlaced = new Set(first), isSparse = others.length < 1000;
  for (const word of others) {
    const isCrowded = !isSparse && taken[cell(screenX[word] + 5, screenY[word])];
    if (!isCrowded && !isPlaced.has(word)) place(word, isSparse ? 4 : 1);
  }
  pen.globalAlpha = 1;
}

function drawTip(word, width) {
  const file = data.fileNames.length > 1 ? `  (${data.fileNames[data.groups.file[word]]})` : "";
  const text = data.words[word] + file, length = pen.measureText(text).width + 12;
  const x = Math.min(screenX[word] + 6, width - length), y = Math.max(0, screenY[word] - 26);
  drawDots([word], 4);
  pen.fillStyle = "#222";
  pen.fillRect(x, y, length, 22);
  pen.fillStyle = "#fff";
  pen.fillText(text, x + 6, y + 11);
}

function wordAt(x, y) {
  const label = labels.find((one) => x >= one.x && x <= one.x + one.length && y >= one.y && y <= one.y + LINE);
  if (label) return label.word;
  let nearest = -1, least = REACH * REACH;
  for (let word = 0; word < count; word++) {
    const square = (screenX[word] - x) ** 2 + (screenY[word] - y) ** 2;
    if (square < least) [nearest, least] = [word, square];
  }
  return nearest;
}

function element(tag, text, style) {
  const made = document.createElement(tag);
  made.textContent = text;
  if (style) made.style.color = style;
  return made;
}

function showList(title, notes = []) {
  heading.textContent = title;
  list.replaceChildren(...marked.map((word, place) => {
    const button = element("button", "");
    button.append(element("span", data.words[word], colorOf(word)), element("span", notes[place] ?? ""));
    button.onclick = () => select(word, true);
    return button;
  }));
  redraw();
}

function select(word, centres) {
  selected = word;
  marked = word < 0 ? [] : data.neighbors[word];
  if (word < 0) return showList("");
  if (centres) {
    const zoom = Math.max(1, Math.sqrt(count / 300));
    Object.assign(view, { x: data.x[word], y: data.y[word], scale: Math.max(view.scale, zoom * view.fitted) });
  }
  showList(`Nearest to ${data.words[word]}, by ${data.measure}`, data.closeness[word].map((x) => x.toFixed(2)));
}

function fit() {
  const room = (size, values) =>
    Math.max(size / 2 - MARGIN, size / 4) / values.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-6);
  view.x = view.y = 0;
  view.scale = view.fitted = Math.min(room(canvas.clientWidth, data.x), room(canvas.clientHeight, data.y));
  redraw();
}

function zoom(factor, x, y) {
  const scale = Math.min(Math.max(view.scale * factor, view.fitted / 4), view.fitted * 1e4);
  view.x += (x - canvas.clientWidth / 2) * (1 / view.scale - 1 / scale);
  view.y -= (y - canvas.clientHeight / 2) * (1 / view.scale - 1 / scale);
  view.scale = scale;
  redraw();
}

const pointers = new Map();
let travelled = 0;

canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  travelled = 0;
};
canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
  if (!pointers.has(pointerId)) {
    const word = wordAt(x, y);
    if (word !== hovered) redraw();
    hovered = word;
    return;
  }
  const [oldX, oldY] = pointers.get(pointerId);
  pointers.set(pointerId, [x, y]);
  travelled += Math.hypot(x - oldX, y - oldY);
  const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
  if (other) {
    const apart = (fromX, fromY) => Math.max(1, Math.hypot(fromX - other[0], fromY - other[1]));
    return zoom(apart(x, y) / apart(oldX, oldY), ...other);
  }
  view.x -= (x - oldX) / view.scale;
  view.y += (y - oldY) / view.scale;
  redraw();
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
  pointers.delete(event.pointerId);
  if (event.type === "pointerup" && travelled < 4) select(wordAt(event.offsetX, event.offsetY), false);
};
canvas.onpointerleave = () => {
  hovered = -1;
  redraw();
};
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
}, { passive: false });

search.oninput = () => {
  const wanted = search.value.trim().toLowerCase();
  const rank = (word) => (folded[word] === wanted ? 0 : folded[word].startsWith(wanted) ? 1 : 2);
  const found = wanted ? [...folded.keys()].filter((word) => folded[word].includes(wanted)) : [];
  selected = -1;
  marked = found.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_MATCHES);
  showList(wanted ? `${found.length} found` : "");
};
search.onkeydown = (event) => {
  if (event.key === "Enter" && marked.length && selected < 0) select(marked[0], true);
};
color.onchange = () => {
  const names = color.value === "file" ? data.fileNames : [];
  legend.replaceChildren(...names.map((name, file) => element("div", `\u25a0 ${name}`, shade(file))));
  select(selected, false);
};
reset.onclick = fit;
addEventListener("resize", redraw);

color.value = data.color;
color.onchange();
fit();
