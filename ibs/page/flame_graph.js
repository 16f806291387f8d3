// The flame graph, which zooms, searches and shows callers.

/**
 * What flame_graph.cc writes. Each frame follows its parent, and one of depth 0 is an event. A
 * number in `frames` is a place in `names`. `links` has the ids of the code of those in `linked`.
 * A file whose tree is cut has `totals`: under each event, every function with all its stacks.
 * @typedef {{names: string[], depths: number[], frames: number[], periods: number[],
 *   periods_unit: number, latency: number[], latency_unit: number}} Tree
 * @typedef {Tree & {aliases: {name: string, others: string[]}[], linked: string[], links: string[],
 *   clocks: string[], is_served: boolean, totals?: Tree}} Data
 * @typedef {{name: string, depth: number, periods: number, latency: number, parent?: Frame,
 *   children: Frame[]}} Frame
 * @typedef {{matching: Set<string>, callers: Frame[]}} Found
 */

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
const graph = element("flame");
const search = /** @type {HTMLInputElement} */ (element("flame-search"));
const weights = /** @type {HTMLSelectElement} */ (element("flame-weight"));
const callersButton = /** @type {HTMLButtonElement} */ (element("flame-callers"));
/** @type {Data} */
const data = JSON.parse(element("flame-data").textContent);

/** @type {(tree: Tree) => Frame[]} */
function eventsOf(tree) {
  /** @type {Frame[]} */
  const roots = [];
  /** @type {Frame[]} */
  const path = [];
  tree.depths.forEach((depth, i) => {
    const parent = path[depth - 1];
    const periods = (tree.periods[i] ?? 0) * tree.periods_unit;
    const latency = (tree.latency[i] ?? 0) * tree.latency_unit;
    path[depth] = {
      name: tree.names[tree.frames[i]],
      depth,
      periods,
      latency,
      parent,
      children: [],
    };
    (parent?.children ?? roots).push(path[depth]);
  });
  return roots;
}

const events = eventsOf(data);
const totals = data.totals && eventsOf(data.totals);
const choices = /** @type {const} */ (["latency", "periods"]).flatMap((weight) =>
  events.filter((root) => root[weight] > 0).map((root) => ({ root, weight })),
);
// A clock tells time best, so it comes first.
const isTime = (/** @type {Frame} */ root) => Number(data.clocks.includes(root.name));
choices.sort((a, b) => isTime(b.root) - isTime(a.root));
for (const { root, weight } of choices) {
  const label = weight === "latency" ? "miss latency" : "sampled periods";
  weights.add(new Option(`${label} of ${root.name}`));
}

let choice = choices[0];
/** @type {Found | undefined} */
let found;
let showsCallers = false;
let zoomed = choice.root;
/** @type {Map<Frame, HTMLElement>} */
const boxes = new Map();

const size = (/** @type {Frame} */ frame) => frame[choice.weight];
const share = (/** @type {number} */ weight) =>
  `${((100 * weight) / size(choice.root)).toFixed(1)}%`;
// Callers are added up from the boxes, and a cut tree lacks some.
const summary = (/** @type {Frame} */ frame) =>
  `${frame.name}: ${totals && showsCallers ? "at least " : ""}${share(size(frame))}`;
const callers = () => found?.callers[events.indexOf(choice.root)];
const root = () => (showsCallers && callers()) || choice.root;
// The tree of callers has no threads.
const isFunction = (/** @type {Frame} */ { depth }) => depth > (showsCallers ? 0 : 1);
const withoutVersion = (/** @type {string} */ name) => name.replace(/@@?[A-Z][^ /:@]*$/, "");
const patternOf = (/** @type {string} */ name) =>
  `^${withoutVersion(name).replace(/[\\.^$|?*+()[\]{}]/g, "\\$&")}$`;

/**
 * A file has no server to ask, so this does what CallTree::Matching and CallersOf do.
 * @type {(text: string) => Found}
 */
function searchFile(text) {
  const pattern = new RegExp(text, "i");
  const passes = (/** @type {string} */ name) =>
    pattern.test(name) || name.toLowerCase().includes(text.toLowerCase());
  const { names } = data.totals ?? data;
  const matching = new Set(names.filter((name) => passes(withoutVersion(name))));
  for (const { name, others } of data.aliases) if (others.some(passes)) matching.add(name);

  /** @type {Map<Frame, Map<string, Frame>>} */
  const known = new Map();
  /** @type {(parent: Frame, name: string) => Frame} */
  const childOf = (parent, name) => {
    const children = known.get(parent) ?? new Map();
    known.set(parent, children);
    if (!children.has(name)) {
      children.set(name, {
        name,
        depth: parent.depth + 1,
        periods: 0,
        latency: 0,
        parent,
        children: [],
      });
      parent.children.push(children.get(name));
    }
    return children.get(name);
  };
  const callersOf = (/** @type {Frame} */ event) => {
    /** @type {Frame} */
    const top = { ...event, periods: 0, latency: 0, children: [] };
    const waiting = [event];
    for (let frame; (frame = waiting.pop());) {
      if (frame.depth < 2 || !matching.has(frame.name)) {
        for (const child of frame.children) waiting.push(child);
        continue;
      }
      for (let sum = top, from = frame; ; from = from.parent ?? event) {
        sum.periods += frame.periods;
        sum.latency += frame.latency;
        if (from.depth < 2) break;
        sum = childOf(sum, from.name);
      }
    }
    return top;
  };
  return { matching, callers: events.map(callersOf) };
}

/** @type {(text: string) => Promise<Found>} */
async function searchServer(text) {
  const query = new URLSearchParams(location.search);
  query.set("find", text);
  const answer = await fetch(`search?${query}`);
  if (!answer.ok) throw new Error(await answer.text());
  const result = await answer.json();
  return { matching: new Set(result.matching), callers: eventsOf(result) };
}

/** @param {boolean} wantsCallers */
async function runSearch(wantsCallers) {
  const text = search.value;
  let result;
  let failure = "";
  element("flame-found").ariaBusy = "true";
  try {
    if (text) result = data.is_served ? await searchServer(text) : searchFile(text);
  } catch (error) {
    failure = error instanceof Error ? error.message : "The search failed";
  }
  if (text !== search.value) return; // A later search is on its way.
  found = result;
  showCallers(wantsCallers);
  if (failure) element("flame-found").textContent = failure;
  element("flame-found").ariaBusy = "false";
}

/** @param {boolean} wanted */
function showCallers(wanted) {
  const stays = !showsCallers && !wanted;
  showsCallers = wanted && found !== undefined;
  if (!stays) zoomed = root();
  draw();
}

/** @type {(text: string, href: string) => HTMLAnchorElement} */
const linkOf = (text, href) =>
  Object.assign(document.createElement("a"), { textContent: text, href });

/** @type {(text: string, option: string, pattern: string) => HTMLAnchorElement} */
function linkThatChooses(text, option, pattern) {
  const query = new URLSearchParams(location.search);
  query.set(option, pattern);
  return linkOf(text, `?${query}#chosen-code`);
}

/** @param {Frame} frame */
function describe(frame) {
  const status = element("flame-status");
  status.replaceChildren(
    Object.assign(document.createElement("span"), { textContent: summary(frame) }),
  );
  if (!isFunction(frame)) return;
  const pattern = patternOf(frame.name);
  const code = data.links[data.linked.indexOf(frame.name)];
  if (data.is_served) {
    status.append(linkThatChooses("Choose its own code", "symbol", pattern));
    status.append(linkThatChooses("Choose it and all that it calls", "on-stack", pattern));
  } else if (code) {
    status.append(linkOf("Show its code", `#${code}`));
  }
  status.appendChild(linkOf("Show its callers", "#flame-graph")).onclick = () => {
    search.value = pattern;
    runSearch(true);
  };
}

/** @type {(frame: Frame, event: KeyboardEvent) => void} */
function move(frame, event) {
  if (event.key === "Escape") return zoom(root());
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
  const hue = [...frame.name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 997, 0);
  const box = document.createElement("button");
  // A few letters of a name say nothing.
  if (width > 0.015) box.textContent = frame.name;
  box.title = summary(frame);
  box.tabIndex = frame === zoomed ? 0 : -1;
  box.style.left = `${100 * left}%`;
  box.style.width = `${100 * width}%`;
  box.style.top = `${20 * frame.depth}px`;
  box.style.setProperty("--hue", String(12 + (hue % 34)));
  box.classList.toggle("outer", !isFunction(frame));
  box.classList.toggle("match", isFunction(frame) && found?.matching.has(frame.name) === true);
  box.classList.toggle("above", frame.depth < zoomed.depth);
  box.onclick = () => zoom(frame);
  box.onfocus = () => describe(frame);
  box.onkeydown = (event) => move(frame, event);
  boxes.set(frame, box);
}

/** @type {(frame: Frame, left: number) => void} */
function place(frame, left) {
  const width = size(frame) / size(zoomed);
  if (!(width >= 0.001)) return;
  addBox(frame, left, width);
  for (const child of frame.children) {
    place(child, left);
    left += size(child) / size(zoomed);
  }
}

/**
 * The share of the stacks that match. If the tree is cut, the totals do not tell how often two
 * functions are on one stack, so they give bounds.
 * @param {Frame} matched
 */
function shareOfMatches(matched) {
  if (!totals) return share(size(matched));
  let least = size(matched);
  let sum = 0;
  for (const total of totals[events.indexOf(choice.root)].children) {
    if (!found?.matching.has(total.name)) continue;
    least = Math.max(least, size(total));
    sum += size(total);
  }
  const most = Math.min(sum, size(choice.root));
  return share(least) === share(most) ? share(least) : `${share(least)} to ${share(most)}`;
}

function draw() {
  boxes.clear();
  for (let frame = zoomed.parent; frame; frame = frame.parent) addBox(frame, 0, 1);
  place(zoomed, 0);
  graph.replaceChildren(...boxes.values());
  graph.style.height = `${20 * (1 + Math.max(0, ...[...boxes.keys()].map(({ depth }) => depth)))}px`;
  const matched = callers();
  element("flame-found").textContent = matched ? `${shareOfMatches(matched)} match` : "";
  callersButton.disabled = !matched;
  callersButton.ariaPressed = String(showsCallers);
  describe(zoomed);
}

/** @param {Frame} frame */
function zoom(frame) {
  zoomed = frame;
  draw();
  boxes.get(frame)?.focus();
}

element("flame-reset").onclick = () => zoom(root());
search.oninput = () => runSearch(showsCallers);
callersButton.onclick = () => showCallers(!showsCallers);
weights.onchange = () => {
  choice = choices[weights.selectedIndex];
  zoomed = root();
  draw();
};
draw();
