// The form with which a served page chooses threads, functions and types. It only changes the address.

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
/**
 * What chooser.cc writes.
 * @type {{chosen: Record<string, string>, thread_count: number,
 *   threads: {tid: number, name: string, share: string}[]}}
 */
const data = JSON.parse(element("chooser-data").textContent);
const form = /** @type {HTMLFormElement} */ (element("chooser"));
const list = element("chooser-list");
const field = (/** @type {string} */ name) =>
  /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @param {number} tid */
function isChosen(tid) {
  const ranges = field("tid").value.split(",").filter(Boolean);
  return ranges.some((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return first <= tid && tid <= last;
  });
}

function listThreads() {
  list.replaceChildren();
  for (const { tid, name, share } of data.threads) {
    const box = Object.assign(document.createElement("input"), {
      type: "checkbox",
      value: tid,
      checked: isChosen(tid),
    });
    const figure = Object.assign(document.createElement("span"), { textContent: share });
    list.appendChild(document.createElement("label")).append(box, `${name} ${tid}`, figure);
  }
  if (data.thread_count > data.threads.length) {
    list.append(`These are the busiest ${data.threads.length} of ${data.thread_count}.`);
  }
}

// A page that the browser brings back has what was typed before it was left.
addEventListener("pageshow", () => {
  for (const [name, value] of Object.entries(data.chosen)) field(name).value = value;
  element("chooser-threads").removeAttribute("open");
});
element("chooser-threads").ontoggle = field("tid").oninput = listThreads;
list.onchange = () => {
  const boxes = [...list.querySelectorAll("input")];
  field("tid").value = boxes.flatMap((box) => (box.checked ? [box.value] : [])).join(",");
};
element("chooser-undo").onclick = () => history.back();
// On the first page of a tab, going back would leave for another site.
element("chooser-undo").toggleAttribute(
  "disabled",
  Reflect.get(window, "navigation")?.canGoBack === false,
);
form.onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(data.chosen)) {
    if (field(name).value !== value) query.set(name, field(name).value);
  }
  location.href = `?${query}`;
};
