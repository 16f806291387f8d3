// The timelines, in which a drag or the keys mark a stretch. A served page then narrows to it.

/**
 * What time_bars.cc writes. `start` and `width` are nanoseconds. `waits` may be empty.
 * @typedef {{title: string, scale: string, unit: string, start: number, width: number,
 *   values: number[], waits: number[], ticks: {share: number, label: string}[]}} Chart
 */

/** @type {(parent: ParentNode, selector: string) => HTMLElement} */
const part = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));
/** @type {{charts: Chart[], is_served: boolean}} */
const data = JSON.parse(part(document, "#time-bars-data").textContent);
const template = /** @type {HTMLTemplateElement} */ (part(document, "#time-bars-chart"));

/** @type {(chart: Chart, figure: ParentNode) => void} */
function draw({ title, scale, values, waits, ticks }, figure) {
  part(figure, "figcaption span").textContent = part(figure, ".bars").ariaLabel = title;
  part(figure, "small").textContent = scale + (waits.length ? "; orange waited for memory" : "");
  const highest = Math.max(...values);
  values.forEach((value, i) => {
    const bar = part(figure, ".bars").appendChild(document.createElement("i"));
    bar.style.height = value ? `max(1px, ${(100 * value) / highest}%)` : "0";
    bar.style.setProperty("--waits", `${(100 * (waits[i] ?? 0)) / (value || 1)}%`);
  });
  for (const { share, label } of ticks) {
    const tick = part(figure, ".ticks").appendChild(document.createElement("span"));
    tick.textContent = label;
    tick.style.left = `${100 * share}%`;
    tick.classList.toggle("last", share > 0.93);
  }
}

/** @type {(chart: Chart, figure: ParentNode) => void} */
function listen({ unit, start, width, values }, figure) {
  const [bars, stretch, readout] = [".bars", ".stretch", "output"].map((one) => part(figure, one));
  const seconds = (/** @type {number} */ bin) =>
    ((start + bin * width) / 1e9).toFixed(9).replace(/\.?0+$/, "");
  // The bins at which the stretch was begun, and at which it ends now.
  let anchor = 0;
  let cursor = 0;
  let isDragging = false;
  const times = () =>
    `+${seconds(Math.min(anchor, cursor))},+${seconds(Math.max(anchor, cursor) + 1)}`;

  /** @type {(bin: number, grows: boolean) => void} */
  function mark(bin, grows) {
    cursor = Math.max(0, Math.min(values.length - 1, bin));
    if (!grows) anchor = cursor;
    stretch.hidden = false;
    stretch.style.left = `${(100 * Math.min(anchor, cursor)) / values.length}%`;
    stretch.style.width = `${(100 * (Math.abs(anchor - cursor) + 1)) / values.length}%`;
    readout.textContent = `--time ${times()}${anchor === cursor ? ` has ${values[cursor]} ${unit}` : ""}`;
  }

  function choose() {
    if (!data.is_served) return;
    const query = new URLSearchParams(location.search);
    query.set("time", times());
    location.href = `?${query}#timeline`;
  }

  /** @param {PointerEvent} event */
  function binAt({ clientX }) {
    const box = bars.getBoundingClientRect();
    return Math.floor(((clientX - box.left) / box.width) * values.length);
  }

  bars.onpointerdown = (event) => {
    if (event.button !== 0) return;
    isDragging = true;
    bars.setPointerCapture(event.pointerId);
    mark(binAt(event), false);
  };
  bars.onpointermove = (event) => {
    // A stretch stays marked, so that its option can be copied.
    if (isDragging || anchor === cursor) mark(binAt(event), isDragging);
  };
  bars.onpointerup = () => {
    if (isDragging && anchor !== cursor) choose();
    isDragging = false;
  };
  bars.onpointercancel = () => (isDragging = false);
  bars.onpointerleave = () => (stretch.hidden ||= anchor === cursor);
  bars.onkeydown = (event) => {
    /** @type {Record<string, number>} */
    const bins = { ArrowLeft: cursor - 1, ArrowRight: cursor + 1, Home: 0, End: values.length };
    if (event.key === "Enter") choose();
    if (!(event.key in bins)) return;
    event.preventDefault();
    mark(bins[event.key], event.shiftKey);
  };
}

for (const chart of data.charts) {
  const figure = document.importNode(template.content, true);
  draw(chart, figure);
  listen(chart, figure);
  part(document, "#time-bars").append(figure);
}
