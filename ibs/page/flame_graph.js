// The flame graph, which zooms and searches.

/**
 * What flame_graph.cc writes. A row follows its parent, and one of depth 0 is an event. Its `name`
 * is a place in `names`, and in `links`, which has the ids of the functions' code.
 * @typedef {{depth: number, name: number, periods: number, latency: number}} Row
 * @typedef {{names: string[], links: string[], clocks: string[], frames: Row[]}} Data
 * @typedef {Row & {parent?: Frame, children: Frame[]}} Frame
 */

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
const graph = element("flame");
const search = /** @type {HTMLInputElement} */ (element("flame-search"));
const weights = /** @type {HTMLSelectElement} */ (element("flame-weight"));
/** @type {Data} */
const { names, links, clocks, frames } = JSON.parse(element("flame-data").textContent);

/** @type {Frame[]} */
const events = [];
/** @type {Frame[]} */
const path = [];
for (const row of frames) {
  const parent = path[row.depth - 1];
  path[row.depth] = { ...row, parent, children: [] };
  (parent?.children ?? events).push(path[row.depth]);
}

const choices = /** @type {const} */ (["latency", "periods"]).flatMap((weight) =>
  events.filter((root) => root[weight] > 0).map((root) => ({ root, weight })),
);
// A clock tells time best, so it comes first.
const isTime = (/** @type {Frame} */ root) => Number(clocks.includes(names[root.name]));
choices.sort((a, b) => isTime(b.root) - isTime(a.root));
for (const { root, weight } of choices) {
  const label = weight === "latency" ? "miss latency" : "sampled periods";
  weights.add(new Option(`${label} of ${names[root.name]}`));
}

let choice = choices[0];
let zoomed = choice.root;
/** @type {Map<Frame, HTMLElement>} */
const boxes = new Map();

const size = (/** @type {Frame} */ frame) => frame[choice.weight];
const share = (/** @type {number} */ amount) =>
  `${((100 * amount) / size(choice.root)).toFixed(1)}%`;
const summary = (/** @type {Frame} */ frame) => `${names[frame.name]}: ${share(size(frame))}`;

/** @param {Frame} frame */
function matches({ depth, name }) {
  const wanted = search.value.toLowerCase();
  return wanted !== "" && depth > 0 && names[name].toLowerCase().includes(wanted);
}

/** @type {(frame: Frame) => number} */
function found(frame) {
  return matches(frame) ? size(frame) : frame.children.reduce((sum, one) => sum + found(one), 0);
}

/** @param {Frame} frame */
function describe(frame) {
  element("flame-status").textContent = `${summary(frame)} `;
  if (!links[frame.name]) return;
  const link = { href: `#${links[frame.name]}`, textContent: "Show its code" };
  element("flame-status").append(Object.assign(document.createElement("a"), link));
}

/** @type {(frame: Frame, event: KeyboardEvent) => void} */
function move(frame, event) {
  if (event.key === "Escape") return zoom(choice.root);
  const row = [...boxes.keys()].filter((one) => one.depth === frame.depth);
  /** @type {Record<string, Frame | undefined>} */
  const neighbours = {
    ArrowUp: frame.parent,
    ArrowLeft: row[row.indexOf(frame) - 1],
    ArrowRight: row[row.indexOf(frame) + 1],
    ArrowDown: frame.children.filter((one) => boxes.has(one)).sort((a, b) => size(b) - size(a))[0],
  };
  if (!(event.key in neighbours)) return;
  event.preventDefault();
  boxes.get(neighbours[event.key] ?? frame)?.focus();
}

/** @type {(frame: Frame, left: number, width: number) => void} */
function addBox(frame, left, width) {
  const name = names[frame.name];
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 997, 0) % 45;
  const box = document.createElement("button");
  box.textContent = name;
  box.title = summary(frame);
  box.tabIndex = frame === zoomed ? 0 : -1;
  box.style.left = `${100 * left}%`;
  box.style.width = `${100 * width}%`;
  box.style.top = `${20 * frame.depth}px`;
  box.style.background = `hsl(${8 + hue} 85% 70%)`;
  box.classList.toggle("match", matches(frame));
  box.classList.toggle("above", frame.depth < zoomed.depth);
  box.onclick = () => zoom(frame);
  box.onfocus = () => describe(frame);
  box.onkeydown = (event) => move(frame, event);
  boxes.set(frame, box);
}

/** @type {(frame: Frame, left: number) => void} */
function place(frame, left) {
  const width = size(frame) / size(zoomed);
  if (width < 0.001) return;
  addBox(frame, left, width);
  for (const child of frame.children) {
    place(child, left);
    left += size(child) / size(zoomed);
  }
}

function draw() {
  boxes.clear();
  for (let frame = zoomed.parent; frame; frame = frame.parent) addBox(frame, 0, 1);
  place(zoomed, 0);
  graph.replaceChildren(...boxes.values());
  graph.style.height = `${20 * (1 + Math.max(...[...boxes.keys()].map(({ depth }) => depth)))}px`;
  element("flame-found").textContent = search.value ? `${share(found(choice.root))} match` : "";
  describe(zoomed);
}

/** @param {Frame} frame */
function zoom(frame) {
  zoomed = frame;
  draw();
  boxes.get(frame)?.focus();
}

element("flame-reset").onclick = () => zoom(choice.root);
search.oninput = draw;
weights.onchange = () => {
  choice = choices[weights.selectedIndex];
  zoomed = choice.root;
  draw();
};
draw();
