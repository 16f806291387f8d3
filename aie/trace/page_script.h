#ifndef PMUKIT_AIE_TRACE_PAGE_SCRIPT_H_
#define PMUKIT_AIE_TRACE_PAGE_SCRIPT_H_

#include <string_view>

namespace pmukit::aie::trace::internal {

// The timeline, which draws the JSON of the element "data". Each pixel asks running sums how busy
// its cycles were, so a redraw costs the same however many spans there are.
inline constexpr std::string_view kTimelineHtml = R"html(<style>
body { max-width: 1400px } canvas { display: block; width: 100% }
#bar { position: sticky; top: 0; background: #fff; padding-top: .3em }
#units canvas { cursor: grab; touch-action: pan-y } #units h3 { font-size: 13px; margin: .7em 0 .1em }
#pointed { min-height: 1.4em; white-space: nowrap; overflow: hidden }
</style>
<h2>Timeline</h2>
<p>Scroll over it to zoom, drag to move, and double-click a span to fit it; or use + &minus; &larr; &rarr; and 0.
A paler colour is busy in fewer of a pixel's cycles. Grey lies outside the unit's trace.</p>
<div id="timeline"><div id="bar">
<button id="in">Zoom in</button> <button id="out">Zoom out</button> <button id="all">Show all</button>
<span id="range"></span><p id="pointed"></p><canvas id="axis" style="height: 36px"></canvas>
</div><div id="units"></div></div>
<script>
(() => {
const LABELS = 210, ROW = 18, FEWEST_CYCLES = 10;
const COLOURS = {event: "#1f6fb4", stall: "#d9650b", port: "#2a8f4f", call: "#7b4fb0", gap: "#c81e1e"};
const element = (id) => document.getElementById(id);
const {clock, units} = JSON.parse(element("data").textContent);
const total = units.reduce((most, unit) => Math.max(most, unit.end), FEWEST_CYCLES);
const plotWidth = () => Math.max(element("axis").clientWidth - LABELS, 1);
const count = (number) => Math.round(number).toLocaleString("en");
const time = (cycles) => `${+(cycles / clock).toFixed(4)} \u00b5s`;
let from = 0, cycles = total;

// Gives a track its pieces' starts and ends, and the busy cycles before each.
function unpack(track) {
  const bytes = atob(track.pieces);
  const [starts, ends, before] = [0, 0, 1].map((more) => new Float64Array((bytes.length >> 1) + more));
  let at = 0, size = 0;
  const next = () => {
    for (let number = 0, scale = 1; ; scale *= 128) {
      const byte = bytes.charCodeAt(at++);
      number += (byte & 127) * scale;
      if (!(byte > 127)) return number;
    }
  };
  for (let end = 0; at < bytes.length; ++size) {
    starts[size] = end + next();
    const twice = next(), length = Math.floor(twice / 2);
    ends[size] = end = starts[size] + length;
    before[size + 1] = before[size] + (twice % 2 ? next() : length);
  }
  Object.assign(track, {starts, ends, before, size});
}

// The number of pieces that start before a moment.
function startedBefore({starts, size}, moment) {
  let low = 0, high = size;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (starts[middle] < moment) low = middle + 1; else high = middle;
  }
  return low;
}

function busyBefore(track, moment) {
  const {starts, ends, before} = track, i = startedBefore(track, moment) - 1;
  if (i < 0 || moment >= ends[i]) return before[i + 1];
  return before[i] + (before[i + 1] - before[i]) * (moment - starts[i]) / (ends[i] - starts[i]);
}

function cleared(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  return pen;
}

function drawTrack(pen, track, y, width) {
  const step = cycles / width;
  pen.fillStyle = COLOURS[track.kind];
  // Neighbouring pixels of one shade are filled at once.
  for (let x = 0, left = 0, shade = 0, busy = busyBefore(track, from); x <= width; ++x) {
    const start = from + x * step, after = busyBefore(track, start + step);
    const isMarked = track.kind == "gap" && startedBefore(track, start + step) > startedBefore(track, start);
    const share = isMarked ? 1 : (after - busy) / step;
    const next = x < width && share > 0 ? 0.3 + 0.7 * Math.round(16 * share) / 16 : 0;
    busy = after;
    if (next == shade) continue;
    pen.globalAlpha = shade;
    if (shade) pen.fillRect(LABELS + left, y + 2, x - left, ROW - 4);
    [left, shade] = [x, next];
  }
  pen.globalAlpha = 1;
  pen.fillStyle = "#222";
  pen.fillText(track.name, 0, y + ROW - 5, LABELS - 8);
}

function drawUnit(unit) {
  const pen = cleared(unit.canvas), width = plotWidth(), height = unit.canvas.clientHeight;
  const xOf = (moment) => Math.min(Math.max((moment - from) / cycles, 0), 1) * width;
  pen.fillStyle = "#ddd";
  pen.fillRect(LABELS, 0, width, height);
  pen.fillStyle = "#fafafa";
  pen.fillRect(LABELS + xOf(unit.start), 0, xOf(unit.end) - xOf(unit.start), height);
  unit.tracks.forEach((track, row) => drawTrack(pen, track, row * ROW, width));
}

function drawAxis() {
  const pen = cleared(element("axis")), width = plotWidth();
  const least = Math.max(cycles * 110 / width, 1), power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
  pen.fillText("cycles", 0, 13);
  pen.fillText(`time at ${clock} MHz`, 0, 29);
  for (let i = 0, first = Math.ceil(from / step); i * step <= cycles; ++i) {
    const tick = (first + i) * step, x = LABELS + (tick - from) / cycles * width;
    pen.fillRect(x, 2, 1, 34);
    pen.fillText(count(tick), x + 4, 13);
    pen.fillText(time(tick), x + 4, 29);
  }
}

// Only the units near the window are drawn, and each once for a range.
function drawVisible() {
  const isVisible = ({canvas}) => {
    const {top, bottom} = canvas.getBoundingClientRect();
    return bottom > -innerHeight && top < 2 * innerHeight;
  };
  for (const unit of units.filter((unit) => unit.isStale && isVisible(unit))) {
    unit.isStale = false;
    drawUnit(unit);
  }
}

function show(start, length) {
  cycles = Math.min(Math.max(length, FEWEST_CYCLES), total);
  from = Math.min(Math.max(start, 0), total - cycles);
  element("range").textContent = `Cycles ${count(from)} to ${count(from + cycles)} (${time(cycles)})`;
  for (const unit of units) unit.isStale = true;
  drawAxis();
  drawVisible();
}

// What is at that share of the width stays there.
function zoom(factor, share = 0.5) {
  const length = Math.min(Math.max(cycles * factor, FEWEST_CYCLES), total);
  show(from + (cycles - length) * share, length);
}

// The track under the pointer, and the piece within two pixels of it.
function pointedAt(unit, event) {
  const {left, top} = unit.canvas.getBoundingClientRect(), reach = 2 * cycles / plotWidth();
  const share = Math.max((event.clientX - left - LABELS) / plotWidth(), 0), moment = from + share * cycles;
  const track = unit.tracks[Math.floor((event.clientY - top) / ROW)];
  if (!track) return {share};
  const last = startedBefore(track, moment) - 1;
  const piece = [last, last + 1].find((i) => track.starts[i] - reach <= moment && moment <= track.ends[i] + reach && i < track.size);
  return {share, track, piece};
}

function describe({track, piece}) {
  if (!track) return "";
  const share = (busyBefore(track, from + cycles) - busyBefore(track, from)) / cycles;
  const text = `${track.name}: ${(100 * share).toFixed(1)}% of the cycles shown`;
  if (piece === undefined) return text;
  const start = track.starts[piece], length = track.ends[piece] - start;
  const busy = track.before[piece + 1] - track.before[piece];
  const joined = busy < length ? `, as joined spans that fill ${count(busy)} of them` : "";
  return `${text}. Here from cycle ${count(start)} for ${count(length)} (${time(length)})${joined}`;
}

for (const unit of units) {
  const heading = document.createElement("h3"), canvas = unit.canvas = document.createElement("canvas");
  const grain = Math.max(1, ...unit.tracks.map((track) => track.grain));
  heading.textContent = unit.name + (grain > 1 ? ` (its busiest rows join the spans within ${count(grain)} cycles)` : "");
  canvas.style.height = `${Math.max(unit.tracks.length, 1) * ROW}px`;
  element("units").append(heading, canvas);
  unit.tracks.forEach(unpack);
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) return show(from + event.deltaX * cycles / plotWidth(), cycles);
    zoom(2 ** Math.min(Math.max(event.deltaY / (event.deltaMode ? 6 : 200), -1), 1), pointedAt(unit, event).share);
  }, {passive: false});
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => {
    if (event.buttons == 1) show(from - event.movementX * cycles / plotWidth(), cycles);
    element("pointed").textContent = describe(pointedAt(unit, event));
  };
  canvas.ondblclick = (event) => {
    const {track, piece} = pointedAt(unit, event);
    if (piece === undefined) return;
    const length = track.ends[piece] - track.starts[piece], margin = Math.max(length / 4, FEWEST_CYCLES);
    show(track.starts[piece] - margin, length + 2 * margin);
  };
}
const pan = (share) => show(from + share * cycles, cycles);
const keys = {"+": () => zoom(0.5), "=": () => zoom(0.5), "-": () => zoom(2), "0": () => show(0, total),
              ArrowLeft: () => pan(-0.2), ArrowRight: () => pan(0.2)};
[element("in").onclick, element("out").onclick, element("all").onclick] = [keys["+"], keys["-"], keys["0"]];
addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || event.altKey || keys[event.key]?.());
addEventListener("scroll", drawVisible);
addEventListener("resize", () => pan(0));
show(0, total);
})();
</script>
)html";

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_PAGE_SCRIPT_H_
