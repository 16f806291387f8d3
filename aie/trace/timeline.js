// The timeline of a trace. Each pixel asks running sums how busy its cycles were, so a redraw costs
// the same however many spans there are.

/**
 * What page.cc writes. track.h says how pieces are packed.
 * @typedef {{name: string, kind: keyof COLOURS, grain: number, pieces: string}} PackedTrack
 * @typedef {{name: string, start: number, end: number, tracks: PackedTrack[]}} PackedUnit
 */
/** @typedef {ReturnType<typeof unpack>} Track */
/** @typedef {ReturnType<typeof addUnit>} Unit */

const LABELS = 210;
const ROW = 18;
const FEWEST_CYCLES = 10;
const COLOURS = {
  event: "#1f6fb4",
  stall: "#d9650b",
  port: "#2a8f4f",
  call: "#7b4fb0",
  gap: "#c81e1e",
};

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
const axis = /** @type {HTMLCanvasElement} */ (element("axis"));
/** @type {{clock: number, units: PackedUnit[]}} */
const data = JSON.parse(element("timeline-data").textContent);
const total = data.units.reduce((most, unit) => Math.max(most, unit.end), FEWEST_CYCLES);
const plotWidth = () => Math.max(axis.clientWidth - LABELS, 1);
const count = (/** @type {number} */ number) => Math.round(number).toLocaleString("en");
const time = (/** @type {number} */ cycles) => `${+(cycles / data.clock).toFixed(4)} \u00b5s`;
const units = data.units.map(addUnit);
let from = 0;
let cycles = total;

/**
 * Gives its pieces' starts and ends, and the busy cycles before each.
 * @param {PackedTrack} track
 */
function unpack({ name, kind, pieces }) {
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
  return { name, kind, starts, ends, before, size };
}

/** @param {PackedUnit} unit */
function addUnit({ name, start, end, tracks }) {
  const heading = document.createElement("h3");
  const canvas = document.createElement("canvas");
  const grain = Math.max(1, ...tracks.map((track) => track.grain));
  const joined = ` (its busiest rows join the spans within ${count(grain)} cycles)`;
  heading.textContent = name + (grain > 1 ? joined : "");
  canvas.style.height = `${Math.max(tracks.length, 1) * ROW}px`;
  element("units").append(heading, canvas);
  return { start, end, canvas, tracks: tracks.map(unpack), isStale: true };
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

/** @param {HTMLCanvasElement} canvas */
function cleared(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  return pen;
}

/** @type {(pen: CanvasRenderingContext2D, track: Track, y: number, width: number) => void} */
function drawTrack(pen, track, y, width) {
  const step = cycles / width;
  pen.fillStyle = COLOURS[track.kind];
  // Neighbouring pixels of one shade are filled at once.
  for (let x = 0, left = 0, shade = 0, busy = busyBefore(track, from); x <= width; ++x) {
    const start = from + x * step;
    const after = busyBefore(track, start + step);
    const isMarked =
      track.kind === "gap" && startedBefore(track, start + step) > startedBefore(track, start);
    const share = isMarked ? 1 : (after - busy) / step;
    const next = x < width && share > 0 ? 0.3 + (0.7 * Math.round(16 * share)) / 16 : 0;
    busy = after;
    if (next === shade) continue;
    pen.globalAlpha = shade;
    if (shade) pen.fillRect(LABELS + left, y + 2, x - left, ROW - 4);
    [left, shade] = [x, next];
  }
  pen.globalAlpha = 1;
  pen.fillStyle = "#222";
  pen.fillText(track.name, 0, y + ROW - 5, LABELS - 8);
}

/** @param {Unit} unit */
function drawUnit({ canvas, start, end, tracks }) {
  const pen = cleared(canvas);
  const width = plotWidth();
  const [left, right] = [start, end].map(
    (moment) => Math.min(Math.max((moment - from) / cycles, 0), 1) * width,
  );
  pen.fillStyle = "#ddd";
  pen.fillRect(LABELS, 0, width, canvas.clientHeight);
  pen.fillStyle = "#fafafa";
  pen.fillRect(LABELS + left, 0, right - left, canvas.clientHeight);
  tracks.forEach((track, row) => drawTrack(pen, track, row * ROW, width));
}

function drawAxis() {
  const pen = cleared(axis);
  const width = plotWidth();
  const least = Math.max((cycles * 110) / width, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  pen.fillText("cycles", 0, 13);
  pen.fillText(`time at ${data.clock} MHz`, 0, 29);
  for (let i = 0, first = Math.ceil(from / step); i * step <= cycles; ++i) {
    const tick = (first + i) * step;
    const x = LABELS + ((tick - from) / cycles) * width;
    pen.fillRect(x, 2, 1, 34);
    pen.fillText(count(tick), x + 4, 13);
    pen.fillText(time(tick), x + 4, 29);
  }
}

// Only the units near the window are drawn, and each once for a range.
function drawVisible() {
  const due = units.filter(({ canvas, isStale }) => {
    const { top, bottom } = canvas.getBoundingClientRect();
    return isStale && bottom > -innerHeight && top < 2 * innerHeight;
  });
  for (const unit of due) {
    unit.isStale = false;
    drawUnit(unit);
  }
}

/** @type {(start: number, length: number) => void} */
function show(start, length) {
  cycles = Math.min(Math.max(length, FEWEST_CYCLES), total);
  from = Math.min(Math.max(start, 0), total - cycles);
  element("range").textContent =
    `Cycles ${count(from)} to ${count(from + cycles)} (${time(cycles)})`;
  for (const unit of units) unit.isStale = true;
  drawAxis();
  drawVisible();
}

/**
 * What is at that share of the width stays there.
 * @param {number} factor
 */
function zoom(factor, share = 0.5) {
  const length = Math.min(Math.max(cycles * factor, FEWEST_CYCLES), total);
  show(from + (cycles - length) * share, length);
}

const pan = (/** @type {number} */ share) => show(from + share * cycles, cycles);

/**
 * The track under the pointer, and the piece within two pixels of it.
 * @type {(unit: Unit, event: MouseEvent) => {share: number, track?: Track, piece?: number}}
 */
function pointedAt(unit, event) {
  const { left, top } = unit.canvas.getBoundingClientRect();
  const share = Math.max((event.clientX - left - LABELS) / plotWidth(), 0);
  const track = unit.tracks[Math.floor((event.clientY - top) / ROW)];
  if (!track) return { share };
  const moment = from + share * cycles;
  const reach = (2 * cycles) / plotWidth();
  const last = startedBefore(track, moment) - 1;
  const piece = [last, last + 1].find(
    (i) => track.starts[i] - reach <= moment && moment <= track.ends[i] + reach && i < track.size,
  );
  return { share, track, piece };
}

/** @param {{track?: Track, piece?: number}} pointed */
function describe({ track, piece }) {
  if (!track) return "";
  const share = (busyBefore(track, from + cycles) - busyBefore(track, from)) / cycles;
  const text = `${track.name}: ${(100 * share).toFixed(1)}% of the cycles shown`;
  if (piece === undefined) return text;
  const start = track.starts[piece];
  const length = track.ends[piece] - start;
  const busy = track.before[piece + 1] - track.before[piece];
  const joined = busy < length ? `, as joined spans that fill ${count(busy)} of them` : "";
  return `${text}. Here from cycle ${count(start)} for ${count(length)} (${time(length)})${joined}`;
}

for (const unit of units) {
  const { canvas } = unit;
  canvas.onwheel = (event) => {
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) return pan(event.deltaX / plotWidth());
    const doublings = event.deltaY / (event.deltaMode ? 6 : 200);
    zoom(2 ** Math.min(Math.max(doublings, -1), 1), pointedAt(unit, event).share);
  };
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => {
    if (event.buttons === 1) pan(-event.movementX / plotWidth());
    element("pointed").textContent = describe(pointedAt(unit, event));
  };
  canvas.ondblclick = (event) => {
    const { track, piece } = pointedAt(unit, event);
    if (!track || piece === undefined) return;
    const length = track.ends[piece] - track.starts[piece];
    const margin = Math.max(length / 4, FEWEST_CYCLES);
    show(track.starts[piece] - margin, length + 2 * margin);
  };
}

/** @type {Record<string, () => void>} */
const KEYS = {
  "+": () => zoom(0.5),
  "=": () => zoom(0.5),
  "-": () => zoom(2),
  0: () => show(0, total),
  ArrowLeft: () => pan(-0.2),
  ArrowRight: () => pan(0.2),
};
element("in").onclick = KEYS["+"];
element("out").onclick = KEYS["-"];
element("all").onclick = KEYS["0"];
addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey) KEYS[event.key]?.();
});
addEventListener("scroll", drawVisible);
addEventListener("resize", () => pan(0));
show(0, total);
