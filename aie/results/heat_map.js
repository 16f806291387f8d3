// The heat map of a report: a strip for each channel's or tile's work, and for its largest stall.

/**
 * What heat_map.cc writes. Its CellsOf says what `cells` holds.
 * @typedef {{name: string, colour: number, is_bandwidth: boolean, full: number, share: number | null, highest: number, cells: number[]}} Packed
 * @typedef {{clock: number, gb_per_s: number, run_ends: number[], strips: Packed[], ticks: {share: number, label: string}[], links: string[]}} Data
 * @typedef {ReturnType<typeof addStrip>} Strip
 * @typedef {Strip["cells"][0]} Cell
 */

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Data} */
const data = JSON.parse(element("heat-map-data").textContent);
const total = data.run_ends[data.run_ends.length - 1];
const time = (/** @type {number} */ ticks) => `${+(ticks / data.clock).toPrecision(9)} \u00b5s`;
const percent = (/** @type {number} */ share) => `${+(100 * share).toPrecision(3)}%`;
const figure = (/** @type {{is_bandwidth: boolean}} */ strip, /** @type {number} */ share) =>
  strip.is_bandwidth ? `${+(share * data.gb_per_s).toPrecision(3)} GB/s` : percent(share);
const strips = data.strips.map(addStrip);
/** @type {{strip: Strip, cell: Cell} | undefined} */
let chosen;

/**
 * @param {Packed} packed
 * @param {number} number
 */
function addStrip(packed, number) {
  const line = element("heat-map-strips").appendChild(document.createElement("div"));
  const [label, average] = [0, 1].map(() => document.createElement("span"));
  const name = document.createElement("a");
  const canvas = document.createElement("canvas");
  line.className = "heat-strip";
  name.textContent = packed.name;
  name.tabIndex = -1;
  if (data.links[number]) name.href = `#${data.links[number]}`;
  if (packed.share !== null) average.textContent = figure(packed, packed.share);
  canvas.className = `colour-${packed.colour}`;
  canvas.width = canvas.height = 0;
  label.append(name, average);
  line.append(label, canvas);
  const cells = [];
  for (let at = 0; at < packed.cells.length; at += 7) {
    const [start, ticks, measured, mean, peak, peakTicks, peakAt] = packed.cells.slice(at, at + 7);
    cells.push({ start, ticks, measured, mean: mean / 1e9, peak: peak / 1e9, peakTicks, peakAt });
  }
  return { ...packed, cells, line, canvas, isStale: true };
}

/**
 * For each column of pixels: the highest peak, and the share of its time that was measured.
 * @type {(strip: Strip, width: number) => {peaks: Float64Array, measured: Float64Array}}
 */
function columnsOf({ cells }, width) {
  const [peaks, measured] = [0, 1].map(() => new Float64Array(width));
  for (const cell of cells) {
    const [left, right] = [0, cell.ticks].map((ticks) => ((cell.start + ticks) / total) * width);
    for (let x = Math.floor(left); x < Math.min(right, width); ++x) {
      measured[x] += ((Math.min(right, x + 1) - Math.max(left, x)) * cell.measured) / cell.ticks;
      peaks[x] = Math.max(peaks[x], cell.peak);
    }
  }
  return { peaks, measured };
}

/**
 * Of each column, as much is hatched as was not measured.
 * @param {Strip} strip
 */
function draw(strip) {
  const { canvas } = strip;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width, height];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const style = getComputedStyle(canvas);
  const [colour, band, text] = [
    style.color,
    ...["--band", "--text"].map((name) => style.getPropertyValue(name)),
  ];
  const { peaks, measured } = columnsOf(strip, width);
  pen.fillStyle = band;
  pen.fillRect(0, 0, width, height);
  for (let x = 0; x < width; ++x) {
    const hatched =
      measured[x] > 0.995
        ? 0
        : Math.min(
            Math.max(Math.round(height * (1 - measured[x])), 3),
            height - (measured[x] > 0 ? 3 : 0),
          );
    pen.globalAlpha = 1;
    pen.fillStyle = "#8a8a8a";
    for (let y = 3 - (x % 4); y < hatched; y += 4) pen.fillRect(x, y, 1, 1);
    if (peaks[x] === 0) continue;
    pen.globalAlpha = 0.25 + 0.75 * Math.min(peaks[x] / strip.full, 1);
    pen.fillStyle = colour;
    pen.fillRect(x, hatched, 1, height - hatched);
  }
  strip.isStale = false;
  if (chosen?.strip !== strip) return;
  pen.globalAlpha = 1;
  pen.strokeStyle = text;
  pen.lineWidth = 2;
  pen.strokeRect(
    (chosen.cell.start / total) * width - 3,
    1,
    (chosen.cell.ticks / total) * width + 6,
    height - 2,
  );
}

function drawVisible() {
  const due = strips.filter(({ line, isStale }) => {
    const { top, bottom } = line.getBoundingClientRect();
    return isStale && bottom > -innerHeight && top < 2 * innerHeight;
  });
  due.forEach(draw);
}

function redraw() {
  for (const strip of strips) strip.isStale = true;
  drawVisible();
}

/** @param {number} moment */
function whenOf(moment) {
  const run = data.run_ends.findIndex((end) => end > moment);
  return `in run ${run + 1} at ${time(moment - (data.run_ends[run - 1] ?? 0))}`;
}

/** @type {(strip: Strip, cell: Cell) => void} */
function tell(strip, { start, ticks, measured, mean, peak, peakTicks, peakAt }) {
  let text = `${strip.name}: ${figure(strip, peak)} ${whenOf(start + peakAt)}, for ${time(peakTicks)}.`;
  if (peakTicks < ticks)
    text += ` That is the peak of ${time(ticks)}, whose mean is ${figure(strip, mean)}.`;
  if (measured < ticks) text += ` Of that time, ${percent(1 - measured / ticks)} was not measured.`;
  element("heat-map-readout").textContent = text;
}

/** @type {(strip: Strip, cell: Cell) => void} */
function choose(strip, cell) {
  const last = chosen?.strip;
  chosen = { strip, cell };
  for (const one of last ? [last, strip] : [strip]) {
    one.line.classList.toggle("chosen", one === strip);
    draw(one);
  }
  tell(strip, cell);
}

/**
 * Of the cells within so many pixels, the highest, and of equals the nearest.
 * @type {(strip: Strip, event: MouseEvent, pixels: number) => Cell | undefined}
 */
function cellAt({ canvas, cells }, event, pixels) {
  const { left, width } = canvas.getBoundingClientRect();
  const moment = ((event.clientX - left) / width) * total;
  const distance = (/** @type {Cell} */ { start, ticks }) =>
    Math.max(start - moment, moment - start - ticks);
  return cells
    .filter((cell) => distance(cell) <= (pixels * total) / width)
    .sort((a, b) => b.peak - a.peak || distance(a) - distance(b))[0];
}

for (const strip of strips) {
  /** @type {(event: MouseEvent, pixels: number, use: typeof tell) => void} */
  const point = (event, pixels, use) => {
    const cell = cellAt(strip, event, pixels);
    if (cell) use(strip, cell);
    else element("heat-map-readout").textContent = `${strip.name}: not measured here.`;
  };
  strip.canvas.onmousemove = (event) => point(event, 2, tell);
  strip.canvas.onmouseleave = () => chosen && tell(chosen.strip, chosen.cell);
  strip.canvas.onclick = (event) =>
    point(event, /** @type {PointerEvent} */ (event).pointerType === "touch" ? 12 : 2, choose);
}

element("heat-map-strips").onkeydown = (event) => {
  const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const right = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if ((!down && !right) || event.altKey || strips.length === 0) return;
  event.preventDefault();
  const strip = chosen
    ? (strips[strips.indexOf(chosen.strip) + (down ?? 0)] ?? chosen.strip)
    : strips[0];
  const next =
    chosen && right
      ? (strip.cells[strip.cells.indexOf(chosen.cell) + right] ?? chosen.cell)
      : undefined;
  choose(strip, next ?? strip.cells[strip.highest]);
  strip.line.scrollIntoView({ block: "nearest" });
};

for (const { share, label } of data.ticks) {
  const tick = element("heat-map-axis").appendChild(document.createElement("span"));
  tick.textContent = label;
  tick.style.left = `${100 * share}%`;
  tick.classList.toggle("at-end", share > 0.88);
}
addEventListener("scroll", drawVisible);
new ResizeObserver(redraw).observe(element("heat-map-strips"));
matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
redraw();
