// The timeline of a trace. Each pixel asks running sums how busy its cycles were, so a redraw costs
// the same however many spans there are.

/**
 * What timeline_widget.cc writes. Its class Track says how pieces are packed.
 * @typedef {{name: string, kind: keyof COLOURS, grain: number, pieces: string}} PackedTrack
 * @typedef {{name: string, start: number, end: number, tracks: PackedTrack[]}} PackedUnit
 * @typedef {{clock: number, clock_is_assumed: boolean, units: PackedUnit[], links: string[]}} Data
 */
/** @typedef {ReturnType<typeof unpack>} Track */
/** @typedef {ReturnType<typeof addRow>} Row */
/** @typedef {ReturnType<typeof addUnit>} Unit */
/** @typedef {{unit: Unit, row: Row, piece?: number}} Place */

const FEWEST_CYCLES = 10;
// They show on a light page and on a dark one.
const COLOURS = {
  event: "#2f7fc9",
  stall: "#d9730b",
  port: "#2a9d6a",
  call: "#8e5bd0",
  gap: "#8a8a8a",
  early: "#d6336c",
};

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
const axis = /** @type {HTMLCanvasElement} */ (element("axis"));
/** @type {Data} */
const data = JSON.parse(element("timeline-data").textContent);
const total = data.units.reduce((most, unit) => Math.max(most, unit.end), FEWEST_CYCLES);
const count = (/** @type {number} */ number) => Math.round(number).toLocaleString("en");
const time = (/** @type {number} */ cycles) => `${+(cycles / data.clock).toFixed(4)} \u00b5s`;
const clamp = (/** @type {number} */ number, /** @type {number} */ least, most = Infinity) =>
  Math.min(Math.max(number, least), most);
const pageColour = (/** @type {string} */ name) => getComputedStyle(axis).getPropertyValue(name);
const units = data.units.map(addUnit);
let from = 0;
let cycles = total;
let width = 1;
/** @type {Place | undefined} */
let chosen;
/** @type {Place | undefined} */
let hovered;

/**
 * Gives its pieces' starts and ends, and the busy cycles before each.
 * @param {PackedTrack} track
 */
function unpack({ name, kind, grain, pieces }) {
  const bytes = atob(pieces);
  const [starts, ends, before] = [0, 0, 1].map(
    (more) => new Float64Array((bytes.length >> 1) + more),
  );
  let [at, size] = [0, 0];
  const next = () => {
    for (let number = 0, scale = 1; ; scale *= 128) {
      const byte = bytes.charCodeAt(at++);
      number += (byte & 127) * scale;
      if (!(byte > 127)) return number;
    }
  };
  for (let end = 0; at < bytes.length; ++size) {
    starts[size] = end + next();
    const twice = next();
    const length = Math.floor(twice / 2);
    ends[size] = end = starts[size] + length;
    before[size + 1] = before[size] + (twice % 2 ? next() : length);
  }
  return { name, kind, grain, starts, ends, before, size };
}

/**
 * @param {Track} track
 * @param {HTMLElement} box
 */
function addRow(track, box) {
  const line = box.appendChild(document.createElement("div"));
  const [label, name, share] = [0, 1, 2].map(() => document.createElement("span"));
  const canvas = document.createElement("canvas");
  line.className = "track";
  name.textContent = name.title = track.name;
  canvas.width = canvas.height = 0;
  label.append(name, share);
  line.append(label, canvas);
  return { track, line, share, canvas };
}

/**
 * @param {PackedUnit} unit
 * @param {number} number
 */
function addUnit({ name, start, end, tracks: packed }, number) {
  const box = element("units").appendChild(document.createElement("div"));
  const heading = box.appendChild(document.createElement("h3"));
  const link = heading.appendChild(document.createElement("a"));
  link.textContent = box.ariaLabel = name;
  link.href = `#${data.links[number]}`;
  box.tabIndex = 0;
  box.role = "group";
  const tracks = packed.map(unpack);
  const grain = Math.max(1, ...tracks.map((track) => track.grain));
  if (grain > 1) heading.append(` (its busiest rows join the spans within ${count(grain)} cycles)`);
  const [gaps, early] = ["gap", "early"].map((kind) => tracks.find((one) => one.kind === kind));
  if (early) heading.append(" (after damage, its spans are drawn too early)");
  const rows = tracks.filter((track) => track !== gaps).map((track) => addRow(track, box));
  return { name, start, end, box, rows, gaps, early, isStale: true };
}

/**
 * The number of pieces that start before a moment.
 * @type {(track: Track, moment: number) => number}
 */
function startedBefore({ starts, size }, moment) {
  let [low, high] = [0, size];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (starts[middle] < moment) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @type {(track: Track, moment: number) => number} */
function busyBefore(track, moment) {
  const { starts, ends, before } = track;
  const i = startedBefore(track, moment) - 1;
  if (i < 0 || moment >= ends[i]) return before[i + 1];
  return before[i] + ((before[i + 1] - before[i]) * (moment - starts[i])) / (ends[i] - starts[i]);
}

/** @type {(track: Track, start: number, end: number) => number} */
const busyBetween = (track, start, end) => busyBefore(track, end) - busyBefore(track, start);

/**
 * Leaves out the time before and after the unit's trace, between its runs, and in its overruns.
 * @type {(unit: Unit, start: number, end: number) => number}
 */
function tracedBetween(unit, start, end) {
  const [first, last] = [start, end].map((moment) => clamp(moment, unit.start, unit.end));
  return last - first - (unit.gaps ? busyBetween(unit.gaps, first, last) : 0);
}

/**
 * Of the traced cycles that are shown, or "" if there are none.
 * @type {(unit: Unit, track: Track) => string}
 */
function shareOf(unit, track) {
  const traced = tracedBetween(unit, from, from + cycles);
  if (traced < 1e-3 || track === unit.early) return "";
  return `${(100 * Math.min(busyBetween(track, from, from + cycles) / traced, 1)).toFixed(1)}%`;
}

/** @param {HTMLCanvasElement} canvas */
function cleared(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  return pen;
}

const hatching = document.createElement("canvas");
{
  hatching.width = hatching.height = 6;
  const pen = /** @type {CanvasRenderingContext2D} */ (hatching.getContext("2d"));
  pen.fillStyle = COLOURS.gap;
  for (let i = 0; i < 6; ++i) pen.fillRect(i, 5 - i, 1, 1);
}

/**
 * Shades each pixel by `busy(start, end)`, which counts some of its cycles.
 * @type {(pen: CanvasRenderingContext2D, y: number, height: number, busy: (start: number, end: number) => number) => void}
 */
function shadePixels(pen, y, height, busy) {
  const step = cycles / width;
  // Neighbouring pixels of one shade are filled at once.
  for (let x = 0, left = 0, shade = 0; x <= width; ++x) {
    const share = x < width ? busy(from + x * step, from + (x + 1) * step) / step : 0;
    const next = share > 1e-12 ? 0.35 + (0.65 * Math.round(16 * Math.min(share, 1))) / 16 : 0;
    if (next === shade) continue;
    pen.globalAlpha = shade;
    if (shade) pen.fillRect(left, y, x - left, height);
    [left, shade] = [x, next];
  }
  pen.globalAlpha = 1;
}

/** @type {(unit: Unit, row: Row) => void} */
function drawRow(unit, row) {
  const { track, canvas } = row;
  const pen = cleared(canvas);
  const height = canvas.height / devicePixelRatio;
  pen.fillStyle = pageColour("--band");
  pen.fillRect(0, 1, width, height - 2);
  pen.fillStyle = /** @type {CanvasPattern} */ (pen.createPattern(hatching, "repeat"));
  shadePixels(pen, 0, height, (start, end) => {
    const untraced = end - start - tracedBetween(unit, start, end);
    return untraced > (end - start) / 100 ? untraced : 0;
  });
  pen.fillStyle = COLOURS[track.kind];
  shadePixels(pen, 2, height - 4, (start, end) => {
    // Damage at the very end has no cycles after it.
    const isMarked =
      track === unit.early && startedBefore(track, end + 1e-6) > startedBefore(track, start);
    return isMarked ? end - start : busyBetween(track, start, end);
  });
  if (chosen?.row !== row || chosen.piece === undefined) return;
  const [left, right] = [track.starts[chosen.piece], track.ends[chosen.piece]].map((moment) =>
    clamp(((moment - from) / cycles) * width, -4, width + 4),
  );
  pen.strokeStyle = pageColour("--text");
  pen.lineWidth = 2;
  pen.strokeRect(left - 1, 1, right - left + 2, height - 2);
}

function drawAxis() {
  const pen = cleared(axis);
  const least = Math.max((cycles * 100) / width, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  pen.fillStyle = pageColour("--text");
  for (let i = 0, first = Math.ceil(from / step); i * step <= cycles; ++i) {
    const tick = (first + i) * step;
    const x = ((tick - from) / cycles) * width;
    pen.fillRect(x, 2, 1, 32);
    [count(tick), time(tick)].forEach((text, line) => {
      if (x + 4 + pen.measureText(text).width <= width) pen.fillText(text, x + 4, 13 + 17 * line);
    });
  }
}

// Only the units near the window are drawn, and each once for a range.
function drawVisible() {
  const due = units.filter(({ box, isStale }) => {
    const { top, bottom } = box.getBoundingClientRect();
    return isStale && bottom > -innerHeight / 2 && top < 1.5 * innerHeight;
  });
  for (const unit of due) {
    unit.isStale = false;
    for (const row of unit.rows) drawRow(unit, row);
  }
}

/** @type {(unit: Unit, moment: number) => boolean} */
function isEarly({ early }, moment) {
  return !!early && moment < early.ends[startedBefore(early, moment + 0.5) - 1];
}

/** @param {Place} place */
function describe({ unit, row: { track }, piece }) {
  const subject = `${unit.name}: ${track.name}`;
  const share = shareOf(unit, track);
  const overall = share ? `${share} of the traced cycles shown` : "no traced cycle is shown";
  if (track === unit.early) {
    const since = count(track.starts[piece ?? 0]);
    return `${unit.name}: cycles are missing at cycle ${since}, so what follows is drawn too early.`;
  }
  if (piece === undefined) return `${subject}: ${overall}.`;
  const start = track.starts[piece];
  const length = track.ends[piece] - start;
  const busy = track.before[piece + 1] - track.before[piece];
  const extent = `${count(length)} ${length === 1 ? "cycle" : "cycles"} (${time(length)})`;
  const when = `from cycle ${count(start)}${isEarly(unit, start) ? " or later" : ""}`;
  const which =
    track.grain > 1
      ? `: joined spans fill ${count(busy)} of`
      : ` ${count(piece + 1)} of ${count(track.size)}:`;
  return `${subject}${which} ${extent} ${when}. The row takes ${overall}.`;
}

function tell() {
  const place = hovered ?? chosen;
  element("pointed").textContent = place
    ? describe(place)
    : "Choose a span to read its length here.";
}

/** @type {(start: number, length: number) => void} */
function show(start, length) {
  cycles = clamp(length, FEWEST_CYCLES, total);
  from = clamp(start, 0, total - cycles);
  width = Math.max(axis.clientWidth, 1);
  element("range").textContent =
    `Cycles ${count(from)} to ${count(from + cycles)} (${time(cycles)})`;
  for (const unit of units) {
    unit.isStale = true;
    for (const { share, track } of unit.rows) share.textContent = shareOf(unit, track);
  }
  tell();
  drawAxis();
  drawVisible();
}

/**
 * What is at that share of the width stays there. By default it is the chosen span, if that is shown.
 * @type {(factor: number, share?: number) => void}
 */
function zoom(factor, share) {
  const start = chosen?.row.track.starts[chosen.piece ?? -1] ?? -1;
  share ??= start >= from && start < from + cycles ? (start - from) / cycles : 0.5;
  const length = clamp(cycles * factor, FEWEST_CYCLES, total);
  show(from + (cycles - length) * share, length);
}

const pan = (/** @type {number} */ share) => show(from + share * cycles, cycles);

/**
 * Brings its span into view.
 * @param {Place} place
 */
function choose(place) {
  chosen?.row.line.classList.remove("chosen");
  place.row.line.classList.add("chosen");
  [chosen, hovered] = [place, undefined];
  const { starts, ends } = place.row.track;
  const [start, end] = [starts, ends].map((moments) => moments[place.piece ?? -1]);
  show(end <= from || start >= from + cycles ? start - cycles / 4 : from, cycles);
}

function fit() {
  if (chosen?.piece === undefined) return;
  const { starts, ends } = chosen.row.track;
  const length = ends[chosen.piece] - starts[chosen.piece];
  const margin = Math.max(length / 4, FEWEST_CYCLES);
  show(starts[chosen.piece] - margin, length + 2 * margin);
}

/**
 * Goes on to the row's next span, or with -1 its previous one.
 * @type {(unit: Unit, row: Row, direction: number) => void}
 */
function step(unit, row, direction) {
  const { track } = row;
  const moment =
    chosen?.row.track.starts[chosen.piece ?? -1] ?? (direction > 0 ? from : from + cycles);
  const piece =
    chosen?.row === row && chosen.piece !== undefined
      ? chosen.piece + direction
      : startedBefore(track, moment) - (direction > 0 ? 0 : 1);
  choose({ unit, row, piece: track.size > 0 ? clamp(piece, 0, track.size - 1) : undefined });
  row.line.scrollIntoView({ block: "nearest" });
}

const callsOf = (/** @type {Unit} */ unit) => unit.rows.find((row) => row.track.kind === "call");

/**
 * In that unit if it has calls, or else in the first one on the screen that has.
 * @type {(direction: number, wanted?: Unit) => void}
 */
function stepCall(direction, wanted = chosen?.unit) {
  const top = element("timeline-bar").getBoundingClientRect().bottom;
  const shown = units.filter(({ box }) => box.getBoundingClientRect().bottom > top);
  const unit = [...(wanted ? [wanted] : []), ...shown, ...units].find(callsOf);
  const row = unit && callsOf(unit);
  if (unit && row) step(unit, row, direction);
}

/** @type {(unit: Unit, direction: number) => void} */
function stepRow(unit, direction) {
  const at = chosen?.unit === unit ? unit.rows.indexOf(chosen.row) + direction : 0;
  const row = unit.rows[clamp(at, 0, unit.rows.length - 1)];
  choose({ unit, row });
  row.line.scrollIntoView({ block: "nearest" });
}

/** @type {(row: Row, event: MouseEvent) => number} */
const shareAt = ({ canvas }, event) =>
  (event.clientX - canvas.getBoundingClientRect().left) / width;

/**
 * With the nearest span within so many pixels.
 * @type {(unit: Unit, row: Row, event: MouseEvent, pixels: number) => Place}
 */
function placeAt(unit, row, event, pixels) {
  const { track } = row;
  const moment = from + shareAt(row, event) * cycles;
  const distance = (/** @type {number} */ i) =>
    Math.max(track.starts[i] - moment, moment - track.ends[i]);
  const last = startedBefore(track, moment) - 1;
  const [piece] = [last, last + 1]
    .filter((i) => i < track.size && distance(i) <= (pixels * cycles) / width)
    .sort((a, b) => distance(a) - distance(b));
  return { unit, row, piece };
}

/** @type {(unit: Unit, row: Row) => void} */
function listenToPointer(unit, row) {
  const { canvas } = row;
  let [lastX, travel] = [0, 0];
  // The wheel alone scrolls the page. A touchpad's pinch comes as the wheel with Ctrl.
  canvas.onwheel = (event) => {
    const zooms = event.ctrlKey || event.metaKey;
    if (!zooms && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
    event.preventDefault();
    if (!zooms) return pan(event.deltaX / width);
    zoom(2 ** clamp(event.deltaY / (event.deltaMode ? 6 : 200), -1, 1), shareAt(row, event));
  };
  canvas.onpointerdown = (event) => {
    [lastX, travel] = [event.clientX, 0];
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (event.pointerType === "mouse") hovered = placeAt(unit, row, event, 3);
    if (!canvas.hasPointerCapture(event.pointerId)) return tell();
    travel += Math.abs(event.clientX - lastX);
    pan((lastX - event.clientX) / width);
    lastX = event.clientX;
  };
  canvas.onpointerleave = () => {
    hovered = undefined;
    tell();
  };
  canvas.onclick = (event) => {
    if (travel < 8) choose(placeAt(unit, row, event, 16));
  };
  canvas.ondblclick = (event) => {
    choose(placeAt(unit, row, event, 16));
    fit();
  };
}

/** @type {Record<string, (unit: Unit, event: KeyboardEvent) => void>} */
const KEYS_OF_UNIT = {
  ArrowUp: (unit) => stepRow(unit, -1),
  ArrowDown: (unit) => stepRow(unit, 1),
  ArrowLeft: (unit, event) => moveSideways(unit, event, -1),
  ArrowRight: (unit, event) => moveSideways(unit, event, 1),
  Enter: fit,
};

/** @type {(unit: Unit, event: KeyboardEvent, direction: number) => void} */
function moveSideways(unit, event, direction) {
  if (event.shiftKey) return pan(0.2 * direction);
  step(unit, chosen?.unit === unit ? chosen.row : unit.rows[0], direction);
}

/** @type {Record<string, (unit?: Unit) => void>} */
const KEYS = {
  "+": () => zoom(0.5),
  "=": () => zoom(0.5),
  "-": () => zoom(2),
  0: () => show(0, total),
  n: (unit) => stepCall(1, unit),
  p: (unit) => stepCall(-1, unit),
};
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const unit = units.find(({ box, rows }) => box === event.target && rows.length > 0);
  if (unit && event.key in KEYS_OF_UNIT) {
    event.preventDefault();
    KEYS_OF_UNIT[event.key](unit, event);
  } else {
    KEYS[event.key.toLowerCase()]?.(unit);
  }
});
const BUTTONS = { in: "+", out: "-", all: "0", "next-call": "n", "previous-call": "p" };
for (const [id, key] of Object.entries(BUTTONS)) element(id).onclick = () => KEYS[key]();
element("next-call").hidden = element("previous-call").hidden = !units.some(callsOf);
for (const unit of units) for (const row of unit.rows) listenToPointer(unit, row);
element("axis-units").textContent =
  `Cycles, and\ntime at ${data.clock} MHz${data.clock_is_assumed ? " (assumed)" : ""}`;
addEventListener("scroll", drawVisible);
new ResizeObserver(() => pan(0)).observe(axis);
matchMedia("(prefers-color-scheme: dark)").onchange = () => pan(0);
show(0, total);
