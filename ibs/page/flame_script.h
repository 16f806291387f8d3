#ifndef PMUKIT_IBS_PAGE_FLAME_SCRIPT_H_
#define PMUKIT_IBS_PAGE_FLAME_SCRIPT_H_

#include <string_view>

namespace pmukit::ibs::internal {

// It follows a script "flame-data", whose nodes are [depth, name, periods, miss latency], each
// after its parent. Depth 0 is an event. Names are [text, id of the function's code].
inline constexpr std::string_view kFlameHtml = R"html(<style>
#flame-tools { display: flex; flex-wrap: wrap; gap: .4em 1em; margin: .5em 0 } #flame-tools * { max-width: 100% }
#flame-view { max-height: 40em; overflow: auto } #flame { position: relative } #flame-status { min-height: 2.6em }
#flame button { position: absolute; height: 19px; padding: 0; border: 0; box-shadow: inset -1px 0 var(--back); font: 12px system-ui, sans-serif;
  color: #111; text-align: left; text-indent: 3px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis; cursor: pointer }
#flame .above { opacity: .6 } #flame .match { background: #d98cff !important } #flame button:focus { outline: 2px solid var(--text); z-index: 1 }
</style>
<div id=flame-tools><label>Width <select id=flame-weight></select></label>
<label>Search <input id=flame-search type=search></label><button id=flame-reset>Zoom out</button><output id=flame-found></output></div>
<p id=flame-status aria-live=polite></p><div id=flame-view><div id=flame></div></div>
<script>{
const $ = (name) => document.getElementById("flame" + name), data = JSON.parse($("-data").textContent);
const events = [], path = [], choices = [];
for (const [depth, name, ...weights] of data.nodes) {
  const node = path[depth] = {depth, name: data.names[name][0], code: data.names[name][1], weights, parent: path[depth - 1], children: []};
  (depth ? node.parent.children : events).push(node);
}
for (const [weight, label] of [[1, "miss latency"], [0, "sampled periods"]]) {
  for (const root of events.filter((event) => event.weights[weight] > 0)) {
    choices.push({root, weight});
    $("-weight").add(new Option(`${label} of ${root.name}`));
  }
}
let choice = choices[0], zoomed = choice.root, boxes = new Map();
const size = (node) => node.weights[choice.weight];
const share = (amount) => (100 * amount / size(choice.root)).toFixed(1) + "%";
const matches = (node) => $("-search").value && node.depth && node.name.toLowerCase().includes($("-search").value.toLowerCase());
const found = (node) => matches(node) ? size(node) : node.children.reduce((sum, child) => sum + found(child), 0);
function describe(node) {
  $("-status").textContent = `${node.name}: ${share(size(node))} `;
  if (node.code) $("-status").append(Object.assign(document.createElement("a"), {href: "#" + node.code, textContent: "Show its code"}));
}
function box(node, left, width) {
  const button = Object.assign(document.createElement("button"), {node, textContent: node.name, title: `${node.name}: ${share(size(node))}`, tabIndex: -1});
  const hue = [...node.name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 997, 0) % 45;
  button.style.cssText = `left:${100 * left}%;width:${100 * width}%;top:${20 * node.depth}px;background:hsl(${8 + hue} 85% 70%)`;
  button.classList.toggle("match", !!matches(node));
  button.classList.toggle("above", node.depth < zoomed.depth);
  boxes.set(node, button);
}
function place(node, left) {
  const width = size(node) / size(zoomed);
  if (width < 0.001) return;
  box(node, left, width);
  for (const child of node.children) {
    place(child, left);
    left += size(child) / size(zoomed);
  }
}
function draw() {
  boxes = new Map();
  for (let node = zoomed.parent; node; node = node.parent) box(node, 0, 1);
  place(zoomed, 0);
  $("").replaceChildren(...boxes.values());
  $("").style.height = 20 * (1 + Math.max(...[...boxes.keys()].map((node) => node.depth))) + "px";
  boxes.get(zoomed).tabIndex = 0;
  $("-found").value = $("-search").value ? `${share(found(choice.root))} match` : "";
  describe(zoomed);
}
function zoom(node) {
  zoomed = node;
  draw();
  boxes.get(node).focus();
}
$("").onclick = ({target}) => target.node && zoom(target.node);
$("").addEventListener("focusin", ({target}) => describe(target.node));
$("").onkeydown = (event) => {
  const node = event.target.node, shown = (nodes) => nodes.filter((one) => boxes.has(one));
  const row = [...boxes.keys()].filter((one) => one.depth == node.depth), at = row.indexOf(node);
  const next = {ArrowUp: node.parent, ArrowLeft: row[at - 1], ArrowRight: row[at + 1],
                ArrowDown: shown(node.children).sort((a, b) => size(b) - size(a))[0]};
  if (event.key == "Escape") zoom(choice.root);
  if (!(event.key in next)) return;
  event.preventDefault();
  boxes.get(next[event.key])?.focus();
};
$("-reset").onclick = () => zoom(choice.root);
$("-search").oninput = draw;
$("-weight").onchange = () => {
  choice = choices[$("-weight").selectedIndex];
  zoomed = choice.root;
  draw();
};
draw();
}</script>
)html";

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_FLAME_SCRIPT_H_
